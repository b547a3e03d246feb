#pragma once

#include <optional>
#include <string_view>

#include "table/table.hpp"

namespace limno {

/// A number as people type it, with the given decimal mark and the other mark, or spaces, between thousands.
std::optional<double> parse_number(std::string_view text, DecimalMark mark);

/// Whether a cell is empty, or says that it is: NA, n/a, a dash.
bool is_blank(std::string_view cell);

/// Whether a cell is a number, a limit such as <0.01, or a non-detect.
bool spells_reading(std::string_view cell);

/// For each column, the mark that its own cells prove, or else the one that the whole table's do.
std::vector<DecimalMark> find_decimal_marks(const Table& table);

/// Loggers' and databases' numbers for "no value".
inline bool is_missing_code(double value) { return value == -9999 || value == -999; }

/// A cell of measurements.
struct Reading {
  enum class Kind { missing, unreadable, value, below, above };
  Kind kind = Kind::missing;
  /// For "<0.01" and ">200", the limit.
  double value = 0;

  [[nodiscard]] bool has_number() const { return kind != Kind::missing && kind != Kind::unreadable; }
  bool operator==(const Reading&) const = default;
};

/// A non-detect whose limit is not given.
inline constexpr Reading non_detect{.kind = Reading::Kind::below, .value = 0};

/// Fails on a number such as 1,234 where nothing settles whether the mark is decimal or thousands.
Reading read_cell(const Table& table, std::size_t record, std::size_t column);

/// The same, for the part of the cell that is `typed`.
Reading read_cell(const Table& table, std::size_t record, std::size_t column, std::string_view typed);

/// A reading as limno writes it: "0.5", "<0.01", "ND", or nothing.
std::string to_text(Reading reading);
void append_text(std::string& text, Reading reading);

/// A cell for copying into one of limno's tables: as typed, except that a number gets a decimal point.
std::string plain_cell(const Table& table, std::size_t record, std::size_t column);

}  // namespace limno
