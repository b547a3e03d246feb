#pragma once

#include "table/table.hpp"

// The steps of read_table. A source gives every record of the file, and then `find_layout` picks out the table.

namespace limno {

struct DecodedText {
  std::string utf8;
  std::string encoding;
};
DecodedText decode(const std::string& bytes, const std::string& encoding);

Table read_delimited(const Path& path, const TableOptions& options);
Table read_workbook(const Path& path, const TableOptions& options);
Table read_vector(const Path& path, const TableOptions& options);

/// Takes the header from among the records, and drops titles, empty rows and columns, repeated headers and totals.
void find_layout(Table& table);

/// If the table has a row for each result, gives it a row for each sample and a column for each parameter, and returns
/// true.
bool widen(Table& table);

/// Adds the bands of `spectra` to the records with the same id. Both have their decimal marks.
void join_spectra(Table& table, const Table& spectra);

void require_cells_within_limit(std::size_t cells, const std::string& source);

}  // namespace limno
