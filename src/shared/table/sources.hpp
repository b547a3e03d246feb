#pragma once

#include "table/table.hpp"

namespace limno {

// The steps of read_table. A sheet gives every record of the file, and then `find_layout` picks out the table.

/// The file's only sheet, or the one that the user named, or the only one that holds samples, with no layout found yet.
/// It has a header only if its format keeps that apart.
Table read_records(const Path& path, const TableOptions& options);

/// Takes the header from among the records, and drops titles, empty rows, repeated headers, totals and rows of limits.
/// Returns the rows of the header as they were typed.
std::vector<Record> find_layout(Table& table, std::size_t header_row);
/// The same for more records under a header that is known.
void continue_layout(Table& table, std::span<const Record> heading);
/// Such as a total, a mean or a row of limits. Each is noted among the skipped rows.
void skip_summary_rows(Table& table);

/// Applies the options to a table whose layout is found, and widens one that is in long form.
void finish_table(Table& table, const TableOptions& options);
/// Applies the options to one part of a table. False unless every column that they name is in its header.
bool finish_part(Table& part, const TableOptions& options);
/// Where a later part's decimal marks differ from the first part's, nothing settles a number such as 1,250.
void reconcile_decimals(Table& part, std::span<const DecimalMark> of_first_part);

/// Adds the bands of `spectra` to the records with the same id. Both have their decimal marks.
void join_spectra(Table& table, const Table& spectra);

}  // namespace limno
