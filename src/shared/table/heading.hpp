#pragma once

#include <span>

#include "table/table.hpp"
#include "vocabulary/parameters.hpp"

namespace limno {

// The rows that name a table's columns: a header, with any row of groups above it and of units below.

struct Heading {
  /// Its rows among the records, from `first` up to `end`.
  std::size_t first = 0;
  std::size_t end = 0;
  /// One for each column.
  std::vector<std::string> names;
};

/// The heading around the line `header_row`; or with 0, around the row that looks most like a header.
Heading find_heading(std::span<const Record> records, std::size_t header_row, const std::string& source);

/// The heading around the record `header`.
Heading heading_around(std::span<const Record> records, std::size_t header);

/// Whether the row under a header gives its units. Ignoring "cm" there would be a silent factor of 100.
bool is_row_of_units(std::span<const std::string> header, const Record& row);

/// One name for each column. Where its rows do not make one name together, the row `main` gives it.
std::vector<std::string> merge_heading(std::span<const Record> rows, std::size_t main);

/// The unit that a text such as "Results (mg/L)" gives to a parameter.
std::optional<std::string> unit_within(const std::string& text, const Parameter& parameter);

/// The texts of the rows above a heading, which may state units.
std::vector<std::string> notes_in(std::span<const Record> preamble);

std::size_t filled_cells(const Record& record);
/// An empty row, a comment or a rule.
bool is_decoration(const Record& record);
/// A number, a limit, a non-detect or a date.
bool is_value(const std::string& cell);
/// A date that cannot be taken for a number.
bool is_spelled_date(const std::string& cell);

/// Whether the header is that of a table with a row for each result.
bool is_long_form(std::span<const std::string> header);

}  // namespace limno
