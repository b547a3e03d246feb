#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/message.hpp"
#include "table/code_columns.hpp"
#include "table/number.hpp"
#include "table/table.hpp"
#include "vocabulary/header.hpp"

namespace limno {

struct ColumnMeaning : Header {
  /// The header under which limno writes the column: a parameter's own name only where that is unambiguous, and
  /// nothing for a column that has gone into another's values.
  std::string name;
  /// The user named the unit, and so answers for the values.
  bool declared = false;
  /// Columns that give each row's unit, and its codes, such as < or R.
  std::optional<std::size_t> unit_column;
  std::vector<CodeColumn> code_columns;
};

/// The meaning of each column of a table, which must outlive it. At most one column plays each descriptive role.
class Columns {
 public:
  /// Each of `units` is "COLUMN=UNIT".
  explicit Columns(const Table& table, const std::vector<std::string>& units = {});

  [[nodiscard]] std::size_t size() const { return meanings_.size(); }
  const ColumnMeaning& operator[](std::size_t column) const { return meanings_[column]; }

  [[nodiscard]] std::optional<std::size_t> find(Role role) const;
  /// The best column for the purpose.
  [[nodiscard]] std::optional<std::size_t> find(Purpose purpose) const;
  /// By its header, or by any name of the parameter or role that it holds. Fails if several columns fit.
  [[nodiscard]] std::optional<std::size_t> find(const std::string& name) const;
  /// As `find`, but fails with the columns that there are. `purpose` is what the user wanted one for.
  [[nodiscard]] std::size_t require(const std::string& name, std::string_view purpose) const;
  /// The headers that mention a parameter, but are not read as it.
  [[nodiscard]] std::vector<std::string> lookalikes(const Parameter& parameter) const;
  /// In order of wavelength.
  [[nodiscard]] std::vector<std::size_t> bands() const;
  [[nodiscard]] std::vector<double> wavelengths_nm() const;

  [[nodiscard]] const std::vector<std::string>& declared_units() const { return declared_units_; }

  /// Skipped rows, rejected values, and declared units that contradict their headers.
  [[nodiscard]] std::vector<Message> warnings() const;

  /// A cell in limno's unit for its parameter.
  [[nodiscard]] Reading read(std::size_t record, std::size_t column) const;
  /// Fails on the first value that is too high for the column's unit, unless the unit was declared.
  void require_plausible(std::size_t column) const;
  /// The sample's id, or else its site, or else its line.
  [[nodiscard]] std::string id(std::size_t record) const;
  /// The cell of the column that plays `role`, or nothing.
  [[nodiscard]] std::string text(std::size_t record, Role role) const;

 private:
  void declare_unit(const std::string& declaration);
  void settle_rivals(std::size_t column);
  void adopt_date_column();
  [[nodiscard]] Reading read_converted(std::size_t record, std::size_t column) const;

  const Table* table_;
  std::vector<std::string> declared_units_;
  std::vector<ColumnMeaning> meanings_;
};

/// Says that a column which looks like a missing parameter is not read, and how to have it read.
Text lookalike_advice(const std::string& header, const Parameter& parameter);

}  // namespace limno
