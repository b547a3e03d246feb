#pragma once

#include "standards/gauges.hpp"
#include "standards/lake_list.hpp"
#include "workflow/grade_table.hpp"

namespace limno {

/// Grades the rows of one part of a table. All its arguments must outlive it.
class RowGrader {
 public:
  RowGrader(const Scheme& scheme, const LakeList& lakes, const Table& table, const Columns& columns,
            const std::string& by);

  /// The headers of the cells that `grade` gives.
  static std::vector<std::string_view> added_columns(const Scheme& scheme);

  /// Fails where the table has nothing to grade. Notes which of the standard's parameters it has.
  void check(GradedTable& result, const Observer& observer) const;
  /// Fails where a column is in another unit.
  void require_plausible() const;
  void add_to_sites(std::size_t record, std::map<std::string, Ccme>& sites);
  std::vector<std::string> grade(std::size_t record, const std::map<std::string, Ccme>& sites, GradeCounts& counts);

 private:
  /// Some quantities, and one row's readings of them.
  struct Panel {
    Panel(const Table& table, const Columns& columns, std::vector<Quantity> wanted);
    std::vector<Quantity> quantities;
    Gauges gauges;
    std::vector<Reading> readings;
    std::vector<Fault> faults;
  };
  struct Findings;

  /// Reads the row into the panel of its standard, and returns its station if that is on a lake.
  const std::string* read(std::size_t record);
  [[nodiscard]] std::string site_of(std::size_t record) const;
  void apply_standard(const Standard& standard, const Panel& panel, Findings& findings) const;
  void apply_trophic_index(std::size_t record, Findings& findings);

  const Scheme* scheme_;
  const LakeList* lakes_;
  const Table* table_;
  std::optional<std::size_t> site_column_;
  std::optional<std::size_t> group_column_;
  std::vector<std::string> classes_;
  std::vector<std::string> index_classes_;
  Panel usual_;
  Panel on_lakes_;
  Panel trophic_;
};

}  // namespace limno
