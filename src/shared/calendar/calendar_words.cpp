#include "calendar/calendar_words.hpp"

#include <unicode/dtfmtsym.h>

#include <algorithm>
#include <map>
#include <vector>

#include "core/text.hpp"
#include "vocabulary/words.hpp"

namespace limno {
namespace {

constexpr std::string_view languages =
    "en es es_MX es_PE pt fr fr_CA de de_AT it nl ca ro sv da nb fi is et lv lt pl cs sk sl hr sr sr_Latn hu bg ru uk "
    "el tr id ms "
    "af sw zh zh_Hant ja ko";

struct Lexicon {
  std::map<std::string, std::vector<CalendarWord>, std::less<>> words;
  std::map<std::string, bool, std::less<>> halves;
};

std::vector<std::string> words_in(const icu::UnicodeString& name) {
  std::string text;
  text = casefold(name.toUTF8String(text));
  std::ranges::replace_if(text, [](char c) { return c == '.' || c == '-' || c == '\''; }, ' ');
  std::vector<std::string> words = split(text, ' ');
  std::erase_if(words, [](const std::string& word) { return word.empty() || is_joining_word(word); });
  return words;
}

void add_name(const icu::UnicodeString& name, CalendarWord meaning, Lexicon& lexicon) {
  const std::vector<std::string> words = words_in(name);
  if (words.size() != 1 || words.front().find_first_of("0123456789") != std::string::npos) return;
  lexicon.words[words.front()].push_back(meaning);
  // Many programs cut a name to three letters, where the CLDR has more.
  if (words.front().size() > 3 && is_printable(words.front().substr(0, 3)))
    lexicon.words[words.front().substr(0, 3)].push_back(meaning);
}

void add_language(const std::string& name, int language, Lexicon& lexicon) {
  using Symbols = icu::DateFormatSymbols;
  using Names = std::span<const icu::UnicodeString>;
  UErrorCode status = U_ZERO_ERROR;
  const Symbols symbols(icu::Locale(name.c_str()), status);
  if (U_FAILURE(status)) return;
  std::int32_t count = 0;
  for (const auto context : {Symbols::FORMAT, Symbols::STANDALONE}) {
    for (const auto width : {Symbols::WIDE, Symbols::ABBREVIATED}) {
      const icu::UnicodeString* months = symbols.getMonths(count, context, width);
      for (int month = 1; const auto& one : Names(months, static_cast<std::size_t>(count)))
        add_name(one, {.language = language, .month = month++}, lexicon);
      const icu::UnicodeString* weekdays = symbols.getWeekdays(count, context, width);
      // The first is empty, so that Sunday is 1.
      for (int day = 0; const auto& one : Names(weekdays, static_cast<std::size_t>(count)))
        add_name(one, {.language = language, .weekday = day++}, lexicon);
    }
  }
  if (language == 0) add_name("Sept", {.month = 9}, lexicon);
  const icu::UnicodeString* halves = symbols.getAmPmStrings(count);
  for (bool is_afternoon = false; const auto& half : Names(halves, static_cast<std::size_t>(count))) {
    if (const auto words = words_in(half); words.size() == 1 && words.front().size() > 1)
      lexicon.halves.emplace(words.front(), is_afternoon);
    is_afternoon = true;
  }
}

const Lexicon& lexicon() {
  static const Lexicon loaded = [] {
    Lexicon built;
    for (int language = 0; const std::string& name : split(languages, ' ')) add_language(name, language++, built);
    return built;
  }();
  return loaded;
}

}  // namespace

std::span<const CalendarWord> meanings_of(std::string_view word) {
  const auto found = lexicon().words.find(word);
  return found == lexicon().words.end() ? std::span<const CalendarWord>() : found->second;
}

std::optional<bool> means_afternoon(std::string_view word) {
  if (word == "am" || word == "pm") return word == "pm";
  const auto found = lexicon().halves.find(word);
  return found == lexicon().halves.end() || !meanings_of(word).empty() ? std::nullopt : std::optional(found->second);
}

bool is_joining_word(std::string_view word) {
  return find_key(
             "t h at of the st nd rd th de del d a as la las les le er alle ore v pukul στισ s om um den uhr kl klo "
             "hrs hs feira г р в о",
             word)
      .has_value();
}

}  // namespace limno
