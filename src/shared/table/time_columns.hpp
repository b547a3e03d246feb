#pragma once

#include "table/dates.hpp"

namespace limno {

/// The columns that together give a reading's time.
struct TimeColumns {
  /// How a clock that is a bare number is meant.
  enum class ClockNumber { none, share_of_day, hours, hhmm, hhmmss };

  DateColumns date;
  std::optional<std::size_t> clock;
  ClockNumber clock_number = ClockNumber::none;
  /// AM or PM.
  std::optional<std::size_t> half_of_day;
  /// Columns of minutes, seconds and their parts, each with the length of its unit.
  std::vector<std::pair<std::size_t, Time>> finer;
  std::optional<std::size_t> zone;
  /// Whether the clock has twelve hours. Unset where the first rows have no time of day.
  std::optional<bool> has_am_or_pm;

  [[nodiscard]] bool has(std::size_t column) const;
};

/// The column that says when each record was taken, or starts to, by the headers alone.
std::optional<std::size_t> find_date_column(std::span<const std::string> header);

/// From the first rows of a table. Fails where it has no time, or several that could be the readings'.
TimeColumns find_time_columns(const Table& table, const Columns& columns);

/// What all of a record's columns say of its time. Fails on any part that is not understood.
Spelling spell_time(const Table& table, std::size_t record, const TimeColumns& columns);

}  // namespace limno
