#pragma once

#include "calendar/format_search.hpp"
#include "core/date.hpp"
#include "table/columns.hpp"

namespace limno {

/// The day in each cell of a column, as typed: a time or zone after it must be understood, and does not change it.
/// Blank cells give nothing. Fails unless one format reads every cell, as FormatSearch finds it.
std::vector<std::optional<Date>> read_dates(const Table& table, std::size_t column);

/// Whether a column holds dates that could be the day of sampling: its header says "date" or its cells are written as
/// dates, and its header does not name a later step, such as the analysis.
bool may_be_sampling_date(const Table& table, std::size_t column);

/// Each record's day of sampling: from the date column, or else from columns of year, month and day.
std::vector<std::optional<Date>> sampling_dates(const Table& table, const Columns& columns);

/// The columns of a date: one, or those of its year and of its month and day or its day of the year.
struct DateColumns {
  std::size_t first = 0;
  std::optional<std::size_t> month;
  std::optional<std::size_t> day;
  std::optional<std::size_t> day_of_year;
};

/// Nothing unless the table has columns that make a whole date together.
std::optional<DateColumns> find_date_parts(std::span<const std::string> header);

/// Fails on a cell that is not understood.
Spelling spell_row(const Table& table, std::size_t record, const DateColumns& columns);

FormatSearch start_search(const Table& table, const DateColumns& columns);
/// Fails, with the row's place, once no format is left.
void add_row(FormatSearch& search, const Table& table, std::size_t record, const DateColumns& columns,
             const Spelling& spelling);
/// Fails where several formats are left. `table` is any part of the table.
DateFormat format_found(const FormatSearch& search, const Table& table);

/// As `DateFormat::read`, but fails on a date that does not fit.
Time read_day(const Table& table, std::size_t record, const DateColumns& columns, const Spelling& spelling,
              const DateFormat& format);

}  // namespace limno
