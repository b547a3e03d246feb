#include "core/time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

#include "core/text.hpp"

namespace limno {
namespace {

constexpr std::string_view digits = "0123456789";

/// Takes up to `most` digits off the text.
std::optional<Time> take_number(std::string_view& text, std::size_t most) {
  const std::size_t length = std::min({text.find_first_not_of(digits), text.size(), most});
  Time number = 0;
  std::from_chars(text.begin(), text.begin() + length, number);
  text.remove_prefix(length);
  return length > 0 ? std::optional(number) : std::nullopt;
}

bool take(std::string_view& text, std::string_view start) {
  const bool is_there = text.starts_with(start);
  if (is_there) text.remove_prefix(start.size());
  return is_there;
}

Time take_fraction(std::string_view& text) {
  Time fraction = 0;
  for (Time worth = one_second / 10; !text.empty() && digits.contains(text.front()); worth /= 10)
    fraction += worth * take_number(text, 1).value_or(0);
  return fraction;
}

}  // namespace

Time time_now() { return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count(); }

std::string iso_time(Time time) {
  const Time within = (time % one_day + one_day) % one_day;
  std::string fraction = within % one_second == 0 ? "" : fmt::format(".{:09}", within % one_second);
  while (fraction.ends_with("000")) fraction.resize(fraction.size() - 3);
  return fmt::format("{}T{:02}:{:02}:{:02}{}Z", iso({static_cast<int>((time - within) / one_day)}), within / one_hour,
                     within / one_minute % 60, within / one_second % 60, fraction);
}

std::string duration_text(Time duration) {
  for (const auto& [unit, name] : {std::pair(one_day, "d"), {one_hour, "h"}, {one_minute, "min"}}) {
    if (duration >= 2 * unit) return fmt::format("{} {}", duration / unit, name);
  }
  return fmt::format("{} s", duration / one_second);
}

std::optional<Time> parse_duration(std::string_view text) {
  const std::size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto count = parse_double(text.substr(0, end));
  const std::string word = casefold(text.substr(end));
  for (const auto& [unit, names] : {std::pair(one_second, "s sec second seconds"),
                                    {one_minute, "m min minute minutes"},
                                    {one_hour, "h hour hours"},
                                    {one_day, "d day days"}}) {
    const double length = count.value_or(0) * static_cast<double>(unit);
    if (count && std::ranges::contains(split(names, ' '), word) && length <= 50.0 * 366 * one_day)
      return std::llround(length);
  }
  return std::nullopt;
}

std::optional<Time> from_epoch(std::int64_t count, Time unit) {
  // Each unit takes the years from 1973 on.
  for (Time guess = one_second; unit == 0; guess /= 1000)
    unit = guess == 1 || count < 100'000'000'000 * (one_second / guess) ? guess : 0;
  return count >= 0 && count < end_of_time / unit ? std::optional(count * unit) : std::nullopt;
}

std::optional<Time> parse_offset(std::string_view text) {
  const std::string folded = casefold(text);
  std::string_view rest = folded;
  const bool is_named = take(rest, "utc") || take(rest, "gmt") || take(rest, "z");
  rest = trim(rest);
  if (rest.empty()) return is_named ? std::optional<Time>(0) : std::nullopt;
  const bool is_west = take(rest, "-");
  if (!is_west && !take(rest, "+")) return std::nullopt;
  const auto hours = take_number(rest, rest.size() == 3 ? 1 : 2);
  take(rest, ":");
  const Time minutes = take_number(rest, 2).value_or(0);
  if (!hours || *hours > 14 || minutes > 59 || !rest.empty()) return std::nullopt;
  return (is_west ? -1 : 1) * (*hours * one_hour + minutes * one_minute);
}

std::optional<ClockTime> find_clock_time(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos || colon == 0) return std::nullopt;

  std::string tail(text.substr(text.find_last_not_of(digits, colon - 1) + 1));
  std::ranges::transform(tail, tail.begin(),
                         [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 'a' - 'A') : c; });
  std::string_view rest = tail;
  const auto hours = take_number(rest, 2);
  const auto minutes = take(rest, ":") ? take_number(rest, 2) : std::nullopt;
  const auto seconds = take(rest, ":") ? take_number(rest, 2) : 0;
  const Time fraction = take(rest, ".") || take(rest, ",") ? take_fraction(rest) : 0;
  take(rest, "\u202f");
  rest = trim(rest);
  const bool is_pm = take(rest, "pm") || take(rest, "p.m.") || take(rest, "p. m.");
  const bool is_am = take(rest, "am") || take(rest, "a.m.") || take(rest, "a. m.");
  if (!hours || !minutes || !seconds || *hours > (is_pm || is_am ? 12 : 24) || *minutes > 59 || *seconds > 60)
    return std::nullopt;
  const Time hour = is_pm || is_am ? *hours % 12 + (is_pm ? 12 : 0) : *hours;
  ClockTime clock{.since_midnight = hour * one_hour + *minutes * one_minute + *seconds * one_second + fraction};
  if (trim(rest).empty()) return clock;
  clock.offset = parse_offset(rest);
  return clock.offset ? std::optional(clock) : std::nullopt;
}

std::optional<Time> parse_instant(std::string_view text) {
  std::int64_t count = 0;
  if (const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
      error == std::errc() && end == text.end()) {
    // A smaller number is a date such as 20240531, or a logger's time since it started; and 202405311410 is a date too.
    const bool is_count = count >= 100'000'000 && text.size() != 12 && text.size() != 14;
    return is_count ? from_epoch(count) : std::nullopt;
  }
  // Nothing may stand between the day and the hour.
  if (text.find(':') > std::string_view("2024-05-31T14").size()) return std::nullopt;
  const auto date = find_date(text.substr(0, 10));
  const auto clock = find_clock_time(text);
  if (!date || !clock || !clock->offset) return std::nullopt;
  return start_of(*date) + clock->since_midnight - *clock->offset;
}

}  // namespace limno
