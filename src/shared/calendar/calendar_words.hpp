#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace limno {

// The names of months, weekdays and halves of the day in some forty languages, from ICU's copy of the Unicode CLDR.
// Each function takes one word, folded.

struct CalendarWord {
  /// English is 0.
  int language = 0;
  /// From 1, or 0 if the word is not one.
  int month = 0;
  /// From 1 for Sunday, or 0.
  int weekday = 0;
};

/// Every meaning of the word. "mar" is a month in English, and both a month and a weekday in Spanish.
std::span<const CalendarWord> meanings_of(std::string_view word);

/// Whether the word means after noon or before it, if it means either.
std::optional<bool> means_afternoon(std::string_view word);

/// Whether it only joins the parts of a date, as "de" and "at" do.
bool is_joining_word(std::string_view word);

}  // namespace limno
