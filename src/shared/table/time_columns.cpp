#include "table/time_columns.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "core/error.hpp"
#include "core/matrix.hpp"
#include "core/text.hpp"
#include "options/table.hpp"
#include "table/number.hpp"
#include "vocabulary/word_lists.hpp"

namespace limno {
namespace {

using ClockNumber = TimeColumns::ClockNumber;

constexpr std::size_t most_rows_tried = 2000;

std::vector<std::string_view> first_cells(const Table& table, std::size_t column) {
  std::vector<std::string_view> cells;
  for (const Record& record : std::span(table.records).first(std::min(table.records.size(), most_rows_tried))) {
    if (!is_blank(record.cells[column])) cells.emplace_back(record.cells[column]);
  }
  return cells;
}

bool all_cells(const Table& table, std::size_t column, const std::function<bool(std::string_view)>& holds) {
  const std::vector<std::string_view> cells = first_cells(table, column);
  return !cells.empty() && std::ranges::all_of(cells, holds);
}

std::optional<double> number_in(std::string_view cell) {
  if (const auto number = parse_double(cell)) return number;
  return cell.contains(',') ? parse_number(cell, DecimalMark::comma) : std::nullopt;
}

bool has_clock(std::string_view cell) {
  const std::optional<Spelling> spelling = spell_date(cell);
  const bool is_packed = spelling && (spelling->day.fraction > 0 || spelling->day.numbers[0].digits > 8);
  return is_packed || (spelling && spelling->clock > 0);
}

/// A spreadsheet's bare time is on a day at the end of 1899.
std::string_view without_null_date(std::string_view cell) {
  constexpr std::size_t date_length = std::string_view("1899-12-30 ").size();
  return cell.size() > date_length && (cell.starts_with("1899") || cell.starts_with("1900")) ? cell.substr(date_length)
                                                                                             : cell;
}

bool is_clock(std::string_view cell) { return cell.contains(':') && spell_clock(without_null_date(cell)); }

bool is_date_with_clock(std::string_view cell) {
  const std::optional<Spelling> spelling = is_clock(cell) || number_in(cell) ? std::nullopt : spell_date(cell);
  return spelling && spelling->clock > 0 && !formats_of(spelling->day).empty();
}

bool holds_clocks(const Table& table, std::size_t column) {
  const std::string& header = table.header[column];
  if (mentions(header, WordList::other_time) || mentions(header, WordList::later_step)) return false;
  const auto is_hhmm = [](std::string_view cell) {
    return is_digits(cell) && (cell.size() == 3 || cell.size() == 4) && spell_clock(cell);
  };

  return all_cells(table, column, is_clock) ||
         (mentions(header, WordList::timed) &&
          (all_cells(table, column, is_hhmm) || std::ranges::any_of(first_cells(table, column), is_date_with_clock)));
}

/// One with a clock's header, or else the only one whose cells are clocks.
std::optional<std::size_t> find_clock_column(const Table& table, const Columns& columns, std::size_t date_column) {
  Rows found;
  for (const Purpose purpose : {Purpose::clock, Purpose::hour, Purpose::none}) {
    for (std::size_t c = 0; c < columns.size(); ++c) {
      if (c == date_column || columns[c].purpose != purpose || columns[c].role != Role::other ||
          first_cells(table, c).empty())
        continue;
      if (purpose != Purpose::none || holds_clocks(table, c)) found.push_back(c);
    }
    if (purpose != Purpose::none && !found.empty())
      return std::ranges::min(found, {}, [&](std::size_t c) { return columns[c].rank; });
  }
  if (found.size() > 1)
    fail_at(Code::ambiguous_column, table.source, "any of {} could be the time of day. Name the right one with {}",
            join_some(take(table.header, found)), option::column("HEADER=time"));
  return found.empty() ? std::nullopt : std::optional(found.front());
}

ClockNumber clock_number_of(const Table& table, const Columns& columns, std::size_t clock) {
  if (!all_cells(table, clock, [](std::string_view cell) { return number_in(cell).has_value(); }))
    return ClockNumber::none;
  const std::vector<std::string_view> cells = first_cells(table, clock);
  const bool is_hour = columns[clock].purpose == Purpose::hour;
  if (!std::ranges::all_of(cells, is_digits)) {
    const bool is_share = std::ranges::all_of(cells, [](std::string_view cell) { return number_in(cell) < 1; });
    if (is_share && !is_hour) return ClockNumber::share_of_day;
    fail_at(Code::bad_time, table.source,
            "\"{}\" holds decimal numbers, and 10.30 could be 10:30 or 10:18. Write the times as 10:30",
            table.header[clock]);
  }
  const std::size_t digits = std::ranges::max(cells, {}, &std::string_view::size).size();
  if (digits > 4) return ClockNumber::hhmmss;
  return digits > 2 ? ClockNumber::hhmm : ClockNumber::hours;
}

std::optional<Spelling> spell_clock_cell(const Record& record, std::size_t column, const TimeColumns& columns) {
  const std::string_view cell = without_null_date(record.cells[column]);
  const std::string_view half = columns.half_of_day ? std::string_view(record.cells[*columns.half_of_day]) : "";
  if (columns.clock_number == ClockNumber::none) {
    if (number_in(cell)) return std::nullopt;
    return half.empty() ? spell_clock(cell) : spell_clock(fmt::format("{} {}", cell, half));
  }
  if (columns.clock_number == ClockNumber::share_of_day) {
    const double share = number_in(cell).value_or(-1);
    return share >= 0 && share <= 1 ? std::optional(Spelling{.clock = std::llround(share * 86'400) * one_second})
                                    : std::nullopt;
  }
  const std::size_t digits =
      2 * (static_cast<std::size_t>(columns.clock_number) - static_cast<std::size_t>(ClockNumber::share_of_day));
  return is_digits(cell) && cell.size() <= digits ? spell_clock(fmt::format("{:0>{}} {}", cell, digits, half))
                                                  : std::nullopt;
}

void add_clock(const Table& table, std::size_t record, std::size_t column, const TimeColumns& columns,
               Spelling& spelling) {
  const std::vector<std::string>& cells = table.records[record].cells;
  const std::optional<Spelling> clock = spell_clock_cell(table.records[record], column, columns);
  if (!clock || clock->has_impossible_seconds)
    fail_at(Code::bad_time, table.place(record),
            "\"{}\" under \"{}\" is not a time of day. Write it as 14:10, with any zone as an offset such as +08:00",
            cells[column], table.header[column]);
  if ((spelling.clock > 0 && spelling.clock != clock->clock) || spelling.day.fraction > 0)
    fail_at(Code::bad_time, table.place(record), "\"{}\" and \"{}\" give two times of day. Drop the wrong one with {}",
            cells[columns.date.first], cells[column], option::column(table.header[column] + "=_"));
  spelling.clock = clock->clock;
  spelling.has_am_or_pm = clock->has_am_or_pm;
  // A date that a program stamped with midnight in UTC says nothing of the clock's zone.
  if (clock->offset || !clock->possible_offsets.empty() || spelling.offset.value_or(0) == 0) {
    spelling.offset = clock->offset;
    spelling.possible_offsets = clock->possible_offsets;
  }
}

void find_finer_columns(const Table& table, const Columns& columns, TimeColumns& found) {
  const bool is_by_hour = found.clock_number == ClockNumber::hours;
  for (const auto& [purpose, unit] : {std::pair(Purpose::minute, one_minute),
                                      {Purpose::second, one_second},
                                      {Purpose::second_fraction, one_second},
                                      {Purpose::millisecond, one_second / 1000}}) {
    auto column = columns.find(purpose);
    const std::size_t after_hour = found.clock.value_or(0) + 1;
    if (purpose == Purpose::minute && after_hour < columns.size() &&
        find_key("mm mn", key_of(table.header[after_hour])))
      column = after_hour;
    // Beside a whole clock, "Min" is a minimum.
    if (column && (is_by_hour || purpose >= Purpose::second_fraction)) found.finer.emplace_back(*column, unit);
  }
  const auto is_half = [](std::string_view cell) { return means_afternoon(key_of(cell)).has_value(); };
  const std::size_t next = found.clock.value_or(found.date.first) + 1;
  if (next < columns.size() && !first_cells(table, next).empty() && !number_in(first_cells(table, next).front()) &&
      all_cells(table, next, is_half))
    found.half_of_day = next;
}

/// A line of a preamble, such as "Start time = 10:00", may mention a time too.
bool is_label(const std::string& text) {
  constexpr std::size_t most_words = 8;
  return !text.contains('=') && !text.contains(" : ") && !text.starts_with('%') && !is_digits(text.substr(0, 1)) &&
         words_of(text).size() <= most_words;
}

}  // namespace

bool TimeColumns::has(std::size_t column) const {
  return column == date.first || column == date.month || column == date.day || column == date.day_of_year ||
         column == clock || column == half_of_day || column == zone ||
         std::ranges::contains(finer, column, &std::pair<std::size_t, Time>::first);
}

std::optional<std::size_t> find_date_column(std::span<const std::string> header) {
  constexpr std::size_t longest_header = 60;
  enum Rank : std::size_t { dated = 1000, clock, none };
  std::optional<std::size_t> best;
  std::size_t best_rank = none;
  for (std::size_t c = 0; c < header.size(); ++c) {
    const std::string& text = header[c];
    // A preamble has "Create date:".
    if (text.empty() || text.size() > longest_header || text.ends_with(':') || parse_double(text)) continue;
    const Header meaning = read_header(text);
    std::size_t rank = meaning.role == Role::date ? meaning.rank : none;
    if (rank == none && is_label(text) && !mentions(text, WordList::later_step) &&
        !mentions(text, WordList::other_time)) {
      if (mentions(text, WordList::timed)) rank = clock;
      if (mentions(text, WordList::dated) && meaning.purpose != Purpose::clock) rank = dated;
    }
    if (rank < best_rank) best = c;
    best_rank = std::min(best_rank, rank);
  }
  if (const auto parts = best_rank >= dated ? find_date_parts(header) : std::nullopt) return parts->first;
  return best;
}

TimeColumns find_time_columns(const Table& table, const Columns& columns) {
  const auto date = columns.find(Role::date).or_else([&] { return find_date_column(table.header); });
  if (!date)
    fail_at(Code::missing_column, table.source, "no column gives the time. Name it with {}",
            option::column("HEADER=date"));
  TimeColumns found{.date = DateColumns{*date}};
  if (columns[*date].purpose == Purpose::year) found.date = find_date_parts(table.header).value_or(found.date);
  const bool is_whole = std::ranges::any_of(first_cells(table, *date), has_clock);
  const bool says_whole = mentions(table.header[*date], WordList::timed) || !columns.find(Purpose::clock);
  if (!is_whole || !says_whole) found.clock = find_clock_column(table, columns, *date);
  // Beside a column of days, "Time" may hold the day again.
  if (found.clock && std::ranges::any_of(first_cells(table, *found.clock), is_date_with_clock))
    found.date = {std::exchange(found.clock, std::nullopt).value_or(0)};
  if (found.clock) found.clock_number = clock_number_of(table, columns, *found.clock);
  find_finer_columns(table, columns, found);
  found.zone = columns.find(Purpose::american_zone).or_else([&] { return columns.find(Purpose::zone); });
  for (std::size_t r = 0; r < std::min(table.records.size(), most_rows_tried) && !found.has_am_or_pm; ++r) {
    if (const Spelling spelling = spell_time(table, r, found); spelling.clock)
      found.has_am_or_pm = spelling.has_am_or_pm;
  }
  return found;
}

Spelling spell_time(const Table& table, std::size_t record, const TimeColumns& columns) {
  const std::vector<std::string>& cells = table.records[record].cells;
  Spelling spelling = spell_row(table, record, columns.date);
  if (columns.clock) add_clock(table, record, *columns.clock, columns, spelling);
  if (!columns.clock && columns.half_of_day)
    spelling = spell_date(cells[columns.date.first] + " " + cells[*columns.half_of_day]).value_or(Spelling());
  for (const auto& [column, unit] : columns.finer) {
    const std::optional<double> count = cells[column].empty() ? 0 : number_in(cells[column]);
    if (!count || *count < 0 || *count >= (unit < one_second ? 1000 : 60))
      fail_at(Code::bad_time, table.place(record),
              "\"{}\" under \"{}\" is not a part of a time. Correct it, or drop the column with {}", cells[column],
              table.header[column], option::column(table.header[column] + "=_"));
    spelling.clock = spelling.clock.value_or(0) + std::llround(*count * static_cast<double>(unit));
  }
  if (spelling.has_impossible_seconds)
    fail_at(Code::bad_time, table.place(record), "\"{}\" has more than 60 seconds. Correct it",
            cells[columns.date.first]);
  if (spelling.clock && columns.has_am_or_pm && spelling.has_am_or_pm != *columns.has_am_or_pm)
    fail_at(Code::bad_time, table.place(record),
            "some times have AM or PM, and some do not. Write them all alike, as 14:10");
  return spelling;
}

}  // namespace limno
