#pragma once

#include <string_view>

#include "vocabulary/words.hpp"

namespace limno {

/// The lists of data/words.toml, which says what each holds.
enum class WordList {
  blank,
  not_detected,
  not_a_sample,
  summary,
  limits,
  beside_limits,
  about_result,
  later_step,
  dated,
  timed,
  other_time,
  specific,
  naming,
  zone_setting
};

/// Whether the whole text is on the list.
bool is_listed(WordList list, std::string_view text);

/// Whether any run of its whole words is.
bool mentions(std::string_view text, WordList list);

/// Whether it names a limit or a standard, and says nothing else: "Class III limit", but not "City Limit Bridge".
bool is_label_of_limits(std::string_view text);

}  // namespace limno
