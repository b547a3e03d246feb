#include "readings/reading_days.hpp"

#include <algorithm>
#include <utility>

#include "calendar/date_format.hpp"
#include "core/error.hpp"

namespace limno {
namespace {

/// A wrong year puts a reading at least this far from the others of a short deployment.
constexpr int isolating_days = 300;
/// A stray period is further from the main one than this many times the main one's length.
constexpr int isolating_lengths = 3;
constexpr std::size_t least_rows_for_each_stray = 3;

/// Days with readings, with no long gap among them.
struct Period {
  Date first;
  Date last;
  std::size_t days = 0;
  std::size_t rows = 0;
  std::size_t first_line = 0;

  [[nodiscard]] int length() const { return last.days_since_1970 - first.days_since_1970 + 1; }
  /// Lab samples have gaps of any length, and a logger's readings come several times a day.
  [[nodiscard]] bool is_logged() const { return rows >= 2 * days && std::cmp_greater_equal(2 * days, length()); }
};

/// Whether a clock without power starts from about that day, in any zone.
bool is_start_of_clocks(Date day, std::initializer_list<int> years) {
  return std::ranges::any_of(years, [&](int year) {
    return std::abs(day.days_since_1970 - make_date(year, 1, 1).value_or(Date()).days_since_1970) <= 1;
  });
}

}  // namespace

void ReadingDays::add(Time time, std::size_t line) {
  ++days_.try_emplace(days_.end(), date_of(time), Day{0, line})->second.rows;
}

void ReadingDays::add(const ReadingDays& later) {
  for (const auto& [date, day] : later.days_)
    days_.try_emplace(date, Day{0, day.first_line}).first->second.rows += day.rows;
}

void ReadingDays::require_plausible(const Table& table) const {
  std::vector<Period> periods;
  for (const auto& [date, day] : days_) {
    if (periods.empty() || date.days_since_1970 - periods.back().last.days_since_1970 > isolating_days)
      periods.push_back({.first = date, .first_line = day.first_line});
    periods.back().last = date;
    ++periods.back().days;
    periods.back().rows += day.rows;
  }
  if (periods.empty()) return;
  const Period main = std::ranges::max(periods, {}, &Period::rows);
  for (const Period& period : periods) {
    const bool may_be_reset =
        periods.size() > 1 && periods.back().first != period.first && (period.is_logged() || main.is_logged());
    if (is_start_of_clocks(period.first, {1900, 1904, 1970}) ||
        (may_be_reset && is_start_of_clocks(period.first, {1980, 2000, 2001, 2010})))
      fail_at(Code::bad_time, table.place_of_line(period.first_line),
              "the time is on {}, where a clock starts after it has lost power. Correct or delete such rows",
              iso(period.first));
    const int gap = std::max(period.first.days_since_1970 - main.last.days_since_1970,
                             main.first.days_since_1970 - period.last.days_since_1970);
    // A second deployment is no stray.
    const bool is_stray =
        period.rows == 1 || (!period.is_logged() && least_rows_for_each_stray * period.rows <= main.rows);
    if (is_stray && main.is_logged() && gap > isolating_lengths * main.length())
      fail_at(Code::bad_time, table.place_of_line(period.first_line),
              "the time is on {}, and most readings are from {} to {}. Correct it, or move it to a file of its own",
              iso(period.first), iso(main.first), iso(main.last));
  }
}

}  // namespace limno
