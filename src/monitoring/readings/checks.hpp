#pragma once

#include <cmath>
#include <cstdint>
#include <string>

#include "core/time.hpp"
#include "table/number.hpp"

// QARTOD's tests. A value's flag depends on it and its two neighbours alone, so a file, a live stream and readings
// that come out of order all end with the same flags.

namespace limno {

enum class Quality : std::uint8_t { good = 1, not_evaluated = 2, suspect = 3, fail = 4, missing = 9 };

namespace mark {
inline constexpr std::uint8_t range = 1;
inline constexpr std::uint8_t spike = 2;
inline constexpr std::uint8_t rate = 4;
inline constexpr std::uint8_t flat = 8;
inline constexpr std::uint8_t gap = 16;
/// It jumped, and the next value will show whether that was a spike.
inline constexpr std::uint8_t unsettled = 32;
/// It is a bound, as <0.01 is.
inline constexpr std::uint8_t below = 64;
inline constexpr std::uint8_t above = 128;
}  // namespace mark

/// "range;spike".
std::string mark_names(std::uint8_t marks);

/// Its bytes are stored as they are.
struct Value {
  double number = 0;
  /// For how long it has been the same.
  std::uint32_t repeated_s = 0;
  std::uint16_t field = 0;
  Quality quality = Quality::not_evaluated;
  std::uint8_t marks = 0;

  static Value of(Reading reading, std::uint16_t field);
  [[nodiscard]] Reading reading() const;
  bool operator==(const Value&) const = default;
};
static_assert(sizeof(Value) == 16);

/// Values further apart than this are not neighbours.
inline constexpr Time longest_gap = 6 * one_hour;

struct CheckRule {
  double fail_below = -HUGE_VAL;
  double fail_above = HUGE_VAL;
  double suspect_below = -HUGE_VAL;
  double suspect_above = HUGE_VAL;
  /// A step of this, plus `spike_share` of the value before, is large; 0 for no spike or rate test.
  double spike = 0;
  double spike_share = 0;
  /// What the water can change by in an hour, beyond a large step.
  double rate = 0;
  /// After repeating for this long a value is suspect, or fails; 0 for never.
  Time flat = 0;
  Time flat_fail = 0;
  /// Below this the water itself may not change. A repeated value never fails, and is suspect only when it would.
  double steady_below = -HUGE_VAL;

  bool operator==(const CheckRule&) const = default;
};

/// For a parameter; any other field has no tests.
CheckRule default_rule(std::string_view field);

/// Whether a step is large enough for the value after it to turn out a spike.
bool is_jump(const CheckRule& rule, double from, double to);

/// Whether a checked value surely keeps its flag and marks when it gets a new neighbour, whatever is on its other side.
bool is_undisturbed(const CheckRule& rule, const Value& value, double neighbour, bool neighbour_is_before);

struct Timed {
  Time time = 0;
  Value* value = nullptr;
  /// As `is_dead_sonde` says of its reading.
  bool is_of_dead_sonde = false;
};

/// A sonde that has lost its power or its cable reads zero on every channel, and no water does. Channels are the fields
/// that have tests, and `rules` are by field number.
bool is_dead_sonde(std::span<const Value> reading, std::span<const CheckRule> rules);

/// Sets the quality, marks and repetition of `series` from `first` up to `end`. It is in order of time, and a value
/// before `first` must have been checked already.
void check_series(const CheckRule& rule, std::span<const Timed> series, std::size_t first, std::size_t end);

}  // namespace limno
