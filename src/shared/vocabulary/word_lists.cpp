#include "vocabulary/word_lists.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "vocabulary/data.hpp"

namespace limno {
namespace {

/// In the order of WordList.
constexpr auto list_names = std::to_array<std::string_view>(
    {"blank", "not_detected", "not_a_sample", "summary", "limits", "beside_limits", "about_result", "later_step",
     "dated", "timed", "other_time", "specific", "naming", "zone_setting"});

/// A blank may be punctuation alone, which a key would lose.
std::string key_on(WordList list, std::string_view text) {
  return list == WordList::blank ? casefold(text) : Pieces(text).key();
}

const Keys& keys_of(WordList list) {
  static const auto loaded = [] {
    std::array<Keys, list_names.size()> built;
    for (std::size_t number = 0; number < built.size(); ++number) {
      for (const std::string& text : texts_in(vocabulary_file("words.toml")[list_names.at(number)]))
        built.at(number).insert(key_on(static_cast<WordList>(number), text));
    }
    return built;
  }();
  return loaded.at(static_cast<std::size_t>(list));
}

}  // namespace

bool is_listed(WordList list, std::string_view text) { return keys_of(list).contains(key_on(list, text)); }

bool mentions(std::string_view text, WordList list) {
  return std::ranges::any_of(Pieces(text).phrases(),
                             [&](const std::string& key) { return keys_of(list).contains(key); });
}

bool is_label_of_limits(std::string_view text) {
  const auto names_limit = [](const std::string& key) { return keys_of(WordList::limits).contains(key); };
  const auto keys = Pieces(text).divide([&](const std::string& key, std::size_t /*first*/) {
    return names_limit(key) || keys_of(WordList::beside_limits).contains(key) || is_digits(key);
  });
  return keys && std::ranges::any_of(*keys, names_limit);
}

}  // namespace limno
