#include "table/dates.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "options/table.hpp"
#include "table/number.hpp"
#include "vocabulary/word_lists.hpp"

namespace limno {
namespace {

/// The order that a header such as "Date (MM/DD/YYYY)" gives.
DateOrder order_stated(const std::string& header) {
  for (const std::string& phrase : Pieces(header).phrases()) {
    if (find_key("ddmmyyyy ddmmyy dmy dmyyyy ttmmjjjj jjmmaaaa ddmmaaaa", phrase)) return DateOrder::day_first;
    if (find_key("mmddyyyy mmddyy mdy mdyyyy", phrase)) return DateOrder::month_first;
    if (find_key("yyyymmdd yymmdd ymd", phrase)) return DateOrder::year_first;
  }
  return DateOrder::unknown;
}

std::string date_text(const Record& record, const DateColumns& columns) {
  const std::string& first = record.cells[columns.first];
  if (columns.month && columns.day)
    return fmt::format("{}-{}-{}", first, record.cells[*columns.month], record.cells[*columns.day]);
  if (!columns.day_of_year) return first;
  const std::string& count = record.cells[*columns.day_of_year];
  const std::optional<Date> new_year = first.size() == 4 ? find_date(first + "-01-01") : std::nullopt;
  const std::string day =
      new_year && is_digits(count) && count.size() <= 3 ? iso({new_year->days_since_1970 + std::stoi(count) - 1}) : "";
  return day.starts_with(first) ? day : fmt::format("day {} of {}", count, first);
}

[[noreturn]] void reject(const Table& table, std::size_t record, const DateColumns& columns, const Text& cause) {
  fail_at(Code::bad_time, table.place(record), "\"{}\" under \"{}\" {}", date_text(table.records[record], columns),
          table.header[columns.first], cause);
}

std::vector<std::optional<Date>> read_dates(const Table& table, const DateColumns& columns) {
  const auto is_dated = [&](std::size_t record) { return !is_blank(table.records[record].cells[columns.first]); };
  FormatSearch search = start_search(table, columns);
  for (std::size_t r = 0; r < table.records.size(); ++r) {
    if (is_dated(r)) add_row(search, table, r, columns, spell_row(table, r, columns));
  }
  const DateFormat format = format_found(search, table);
  std::vector<std::optional<Date>> dates(table.records.size());
  for (std::size_t r = 0; r < dates.size(); ++r) {
    if (is_dated(r)) dates[r] = date_of(read_day(table, r, columns, spell_row(table, r, columns), format));
  }
  return dates;
}

}  // namespace

std::optional<DateColumns> find_date_parts(std::span<const std::string> header) {
  const auto year = find_purpose(header, Purpose::year);
  if (!year) return std::nullopt;
  const DateColumns columns{*year, find_purpose(header, Purpose::month), find_purpose(header, Purpose::day)};
  if (columns.month && columns.day) return columns;
  // Alone, MM and DD say too little.
  if (*year + 2 < header.size() && find_key("mm mo", key_of(header[*year + 1])) &&
      find_key("dd dy", key_of(header[*year + 2])))
    return DateColumns{*year, *year + 1, *year + 2};
  return find_purpose(header, Purpose::day_of_year).transform([&](std::size_t count) {
    return DateColumns{.first = *year, .day_of_year = count};
  });
}

Spelling spell_row(const Table& table, std::size_t record, const DateColumns& columns) {
  const Record& row = table.records[record];
  const bool is_one_cell = !columns.day && !columns.day_of_year;
  const std::optional<Spelling> spelling =
      is_one_cell ? spell_date(row.cells[columns.first]) : spell_date(date_text(row, columns));
  if (!spelling)
    reject(table, record, columns,
           phrase("is not a date, or has a part that limno does not understand. Write it as 2024-05-31 or 2024-05-31 "
                  "14:10+08:00"));
  return *spelling;
}

FormatSearch start_search(const Table& table, const DateColumns& columns) {
  if (columns.day) return {DateOrder::year_first, DateOrder::year_first};
  return {table.date_order, order_stated(table.header[columns.first])};
}

void add_row(FormatSearch& search, const Table& table, std::size_t record, const DateColumns& columns,
             const Spelling& spelling) {
  const Record& row = table.records[record];
  const auto added = search.add(spelling.day, spelling.clock.value_or(0), row.cells[columns.first], row.line);
  if (!added) reject(table, record, columns, added.error());
}

DateFormat format_found(const FormatSearch& search, const Table& table) {
  const auto format = search.choose();
  if (!format) fail_at(Code::ambiguous_date, table.place_of_line(format.error().line), "{}", format.error().cause);
  return *format;
}

Time read_day(const Table& table, std::size_t record, const DateColumns& columns, const Spelling& spelling,
              const DateFormat& format) {
  const std::optional<Time> day = format.read(spelling.day);
  if (!day || is_far_in_future(*day)) reject(table, record, columns, misfit(spelling.day, ""));
  return *day;
}

std::vector<std::optional<Date>> read_dates(const Table& table, std::size_t column) {
  return read_dates(table, DateColumns{column});
}

bool may_be_sampling_date(const Table& table, std::size_t column) {
  constexpr std::size_t most_rows_tried = 100;
  // A code like 1-2-24 is shorter.
  constexpr std::size_t shortest_spelled_date = 8;
  if (mentions(table.header[column], WordList::later_step)) return false;
  const bool is_named = mentions(table.header[column], WordList::dated);
  std::size_t dates = 0;
  std::size_t others = 0;
  for (const Record& record : std::span(table.records).first(std::min(table.records.size(), most_rows_tried))) {
    const std::string& cell = record.cells[column];
    if (is_blank(cell)) continue;
    // A bare number is a date only under such a header.
    const bool is_spelled_out =
        cell.size() >= shortest_spelled_date && !parse_double(cell) && !parse_number(cell, DecimalMark::comma);
    const std::optional<Spelling> spelling = is_named || is_spelled_out ? spell_date(cell) : std::nullopt;
    ++(spelling && !formats_of(spelling->day).empty() ? dates : others);
  }
  return dates > 4 * others;
}

std::vector<std::optional<Date>> sampling_dates(const Table& table, const Columns& columns) {
  if (const auto column = columns.find(Role::date)) return read_dates(table, *column);
  std::vector<std::string> candidates;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (columns[column].role == Role::other && may_be_sampling_date(table, column))
      candidates.push_back(table.header[column]);
  }
  if (!candidates.empty())
    fail_at(Code::ambiguous_column, table.source,
            "any of {} could be the day of sampling. Rename the right one to date", join_some(candidates));
  if (const auto parts = find_date_parts(table.header)) return read_dates(table, *parts);
  for (const auto column : {columns.find(Purpose::year), columns.find(Purpose::month)}) {
    for (std::size_t r = 0; column && r < table.records.size(); ++r) {
      if (table.records[r].cells[*column] != table.records.front().cells[*column])
        fail_at(Code::bad_time, table.place(r),
                "the samples are from several months or years, and have no day. Add a date column");
    }
  }
  return std::vector<std::optional<Date>>(table.records.size());
}

}  // namespace limno
