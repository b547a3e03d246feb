#include "core/toml_file.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace limno {
namespace {

/// toml++ recurses once for each part of a key, and has no limit of its own, so a long key overflows the stack. limno's
/// deepest setting has four levels.
constexpr int most_levels = 16;

/// The position after the string that opens at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  std::string delimiter(3, quote);
  if (!text.substr(start).starts_with(delimiter)) delimiter.resize(1);
  for (std::size_t at = start + delimiter.size(); at < text.size(); ++at) {
    if (quote == '"' && text[at] == '\\') {
      ++at;
    } else if (text.substr(at).starts_with(delimiter)) {
      // A string of several lines may itself end in quotation marks.
      return text.find_first_not_of(quote, at);
    }
  }
  return text.size();
}

/// It need follow only valid TOML, since the parser stops at the first fault and builds nothing beyond it.
void require_shallow(std::string_view text, const std::string& source) {
  int key_parts = 1;
  int brackets = 0;
  std::size_t at = 0;
  while (at < text.size()) {
    const char c = text[at];
    if (c == '.') ++key_parts;
    if (c == '=' || c == ',' || c == '\n') key_parts = 1;
    if (c == '[' || c == '{') ++brackets;
    if (c == ']' || c == '}') --brackets;
    if (key_parts > most_levels || brackets > most_levels)
      fail_at(Code::bad_setting, fmt::format("{}, line {}", source, 1 + std::ranges::count(text.substr(0, at), '\n')),
              "this has over {} levels of dots or brackets, and no setting has so many. Put text in quotation marks",
              most_levels);
    if (c == '"' || c == '\'') {
      at = end_of_string(text, at);
    } else if (c == '#') {
      at = text.find('\n', at);
    } else {
      ++at;
    }
  }
}

}  // namespace

toml::table parse_toml(std::string_view text, const std::string& source) {
  require_shallow(text, source);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    fail_at(Code::bad_setting, fmt::format("{}, line {}", source, error.source().begin.line),
            "this is not valid TOML ({}). Put text in quotation marks, use / in paths, and save the file as UTF-8",
            error.description());
  }
}

toml::table read_toml(const Path& path) { return parse_toml(read_file(path, 1), shown(path)); }

}  // namespace limno
