#pragma once

#include <vector>

#include "calendar/date_order.hpp"
#include "calendar/spelling.hpp"

namespace limno {

/// One way to read a column of dates.
struct DateFormat {
  enum class Layout {
    ymd,
    dmy,
    mdy,
    /// One number that starts with two digits of the year, as 2405311410.
    short_ymd,
    /// A spreadsheet's days since the end of 1899.
    serial,
    /// Seconds since 1970, or their thousandths, millionths or billionths.
    epoch
  };
  Layout layout = Layout::ymd;
  /// That of the months' and weekdays' names.
  int language = 0;
  /// What all the column's cells have in common, as `shape_of` gives it.
  int shape = 0;

  /// Midnight, or the time that the date's own number gives, as if it were UTC. Nothing if the date does not fit this
  /// format, does not exist, or falls on another weekday than it says.
  [[nodiscard]] std::optional<Time> read(const Spelling::Day& day) const;

  [[nodiscard]] DateOrder order() const;
};

/// Dates of different shapes cannot share a column. Those that can be read in only one order, because they have a year
/// of four digits that comes first or a month's name, all have the shape 0.
int shape_of(const Spelling::Day& day);

/// Every format that reads the date.
std::vector<DateFormat> formats_of(const Spelling::Day& day);

/// The day on which a time falls, also before 1970.
inline Date date_of(Time time) { return {static_cast<int>(time / one_day - (time % one_day < 0 ? 1 : 0))}; }

/// A date more than a year from now is a slip, or the wrong reading of its numbers.
bool is_far_in_future(Time time);

}  // namespace limno
