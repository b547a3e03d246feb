#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "calendar/calendar_words.hpp"
#include "core/time.hpp"

namespace limno {

/// What one cell says of a time, before it is known which of its numbers is the day. Nothing of the cell is left out.
struct Spelling {
  struct Number {
    std::int64_t value = 0;
    std::size_t digits = 0;
    bool operator==(const Number&) const = default;
  };
  /// A month or a weekday.
  struct Name {
    std::span<const CalendarWord> meanings;
    /// How many of the date's numbers come before it.
    std::size_t position = 0;
    bool operator==(const Name& other) const {
      return meanings.data() == other.meanings.data() && position == other.position;
    }
  };
  struct Day {
    /// One long number, such as 20240531 or 45443, is a whole date.
    std::array<Number, 3> numbers;
    std::size_t number_count = 0;
    std::array<Name, 2> names;
    std::size_t name_count = 0;
    /// What follows a long number's decimal mark.
    std::optional<double> fraction;
    /// The character between the first two numbers.
    char separator = 0;
    bool operator==(const Day&) const = default;
  };

  Day day;
  /// Since midnight.
  std::optional<Time> clock;
  bool has_am_or_pm = false;
  /// Dragging a cell down a spreadsheet counts its seconds past 60. That leaves the day sound, and not the instant.
  bool has_impossible_seconds = false;
  /// From UTC. A zone's name may stand for several.
  std::optional<Time> offset;
  std::span<const Time> possible_offsets;
};

/// A date, with or without a time of day and a zone. Nothing if any character is not understood.
std::optional<Spelling> spell_date(std::string_view cell);

/// The same for a time of day that stands alone: "6:10", "06:10:00.5 PM", "6h10".
std::optional<Spelling> spell_clock(std::string_view cell);

}  // namespace limno
