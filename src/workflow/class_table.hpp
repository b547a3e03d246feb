#pragma once

#include "validate/class_validation.hpp"
#include "workflow/fit.hpp"

// From a table to rows of classes.

namespace limno {

inline constexpr std::size_t max_class_rows = 200'000;

/// Numbers each label, adding to `classes` those that are new. Labels are equal whatever their letter case, and 3.0
/// is 3.
class ClassNames {
 public:
  explicit ClassNames(std::vector<std::string> classes = {});
  /// Nothing for a blank cell.
  std::optional<std::size_t> number_of(const Table& table, std::size_t record, std::size_t column);
  [[nodiscard]] const std::vector<std::string>& classes() const { return classes_; }

 private:
  std::vector<std::string> classes_;
  std::map<std::string, std::size_t> numbers_;
};

/// One row's inputs, NaN where one is missing.
struct ClassReading {
  std::vector<float> values;
  /// For each missing input, such as "do impossible" or "do missing".
  std::vector<std::string> gaps;
};

/// An input that has no column is missing.
ClassReading read_class_inputs(const Table& table, const Columns& columns, std::size_t record,
                               const std::vector<ClassInput>& inputs,
                               const std::vector<std::optional<std::size_t>>& sources, BandScaling scaling);

/// The column of each input. Fails unless at most `most_absent` have none.
std::vector<std::optional<std::size_t>> find_class_inputs(const Table& table, const Columns& columns,
                                                          const std::vector<ClassInput>& inputs,
                                                          std::size_t most_absent, const Observer& observer);

struct ClassStudy {
  std::string target;
  std::vector<std::string> classes;
  std::vector<ClassInput> inputs;
  ClassRows rows;
  /// The table's record for each row.
  Rows records;
  std::vector<LeftOut> left_out;
};

ClassStudy prepare_class_study(const Table& table, const Columns& columns, const FitOptions& options,
                               const Observer& observer);

/// A shipped standard whose grades are most of the labels.
struct ExplainingRule {
  std::string standard;
  /// For each row. A row that it cannot grade gets a class that is not its label.
  std::vector<Decision> decisions;
  double accuracy = 0;
};

std::optional<ExplainingRule> find_rule(const Table& table, const Columns& columns, const Rows& records,
                                        const Rows& labels, const std::vector<std::string>& classes);

}  // namespace limno
