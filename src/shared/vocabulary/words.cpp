#include "vocabulary/words.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace limno {
namespace {

constexpr std::size_t longest_name_bytes = 250;
constexpr std::size_t most_pieces = 40;
/// UTF-8 starts Chinese, Japanese and Korean characters with this byte or a higher one, and gives them three bytes.
constexpr unsigned char first_ideographic_byte = 0xe3;

bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// With a space at each change of case, and with the signs that are words spelled out.
std::string spaced(std::string_view text) {
  constexpr auto signs = std::to_array<std::pair<std::string_view, std::string_view>>({{"°", " deg "},
                                                                                       {"º", " deg "},
                                                                                       {"˚", " deg "},
                                                                                       {"℃", " deg c "},
                                                                                       {"℉", " deg f "},
                                                                                       {"?", " \ufffd "},
                                                                                       {"%", " % "}});
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto* sign =
        std::ranges::find_if(signs, [&](const auto& one) { return text.substr(i).starts_with(one.first); });
    if (sign != signs.end()) {
      result += sign->second;
      i += sign->first.size() - 1;
      continue;
    }
    const bool starts_word = i + 1 < text.size() && is_lower(text[i + 1]);
    if (i > 0 && is_upper(text[i]) && (is_lower(text[i - 1]) || starts_word)) result += ' ';
    result += text[i];
  }
  return result;
}

bool is_ideographic(char c) { return static_cast<unsigned char>(c) >= first_ideographic_byte; }

std::size_t first_piece_length(std::string_view word) {
  if (is_ideographic(word.front())) return std::min<std::size_t>(3, word.size());
  std::size_t length = 1;
  while (length < word.size() && !is_ideographic(word[length]) && is_digit(word[length]) == is_digit(word.front()))
    ++length;
  return length;
}

}  // namespace

std::vector<std::string> words_of(std::string_view text) {
  const std::string folded = casefold(text);
  std::vector<std::string> words(1);
  for (std::string_view rest = folded; !rest.empty();) {
    const auto c = static_cast<unsigned char>(rest.front());
    const bool is_micro = rest.starts_with("μ");
    const bool is_sign = rest.starts_with("°") || rest.starts_with("·");
    if (is_micro) {
      words.back() += 'u';
    } else if (!is_sign && (c >= 0x80 || c == '%' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z'))) {
      words.back() += rest.front();
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
    rest.remove_prefix(is_micro || is_sign ? 2 : 1);
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

std::string key_of(std::string_view text) { return join(words_of(text), ""); }

std::optional<std::size_t> find_key(std::string_view keys, std::string_view key) {
  for (std::size_t position = 0; !keys.empty(); ++position) {
    const std::string_view first = keys.substr(0, keys.find(' '));
    if (first == key) return position;
    keys.remove_prefix(std::min(keys.size(), first.size() + 1));
  }
  return std::nullopt;
}

bool is_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

Pieces::Pieces(std::string_view text) {
  if (text.size() > longest_name_bytes) return;
  for (const std::string& word : words_of(spaced(text))) {
    for (std::string_view rest = word; !rest.empty();) {
      const std::string_view piece = rest.substr(0, first_piece_length(rest));
      rest.remove_prefix(piece.size());
      if (!find_key("、 。 【 】", piece)) pieces_.emplace_back(piece);
    }
  }
  if (pieces_.size() > most_pieces) pieces_.clear();
}

std::string Pieces::key() const { return join(pieces_, ""); }

std::vector<std::string> Pieces::phrases() const {
  std::vector<std::string> keys;
  for (std::size_t first = 0; first < pieces_.size(); ++first) {
    std::string key;
    for (std::size_t last = first; last < pieces_.size(); ++last) keys.push_back(key += pieces_[last]);
  }
  std::ranges::stable_sort(keys, std::greater(), &std::string::size);
  return keys;
}

std::optional<std::vector<std::string>> Pieces::divide(const IsKnown& is_known) const {
  // For each piece, the end of the longest phrase from it that leaves a rest which can be divided too.
  const std::size_t count = pieces_.size();
  std::vector<std::size_t> ends(count, 0);
  for (std::size_t first = count; first-- > 0;) {
    std::string key;
    for (std::size_t end = first + 1; end <= count; ++end) {
      key += pieces_[end - 1];
      if ((end == count || ends[end] > 0) && is_known(key, first)) ends[first] = end;
    }
  }
  if (count == 0 || ends.front() == 0) return std::nullopt;
  std::vector<std::string> keys;
  for (std::size_t first = 0; first < count; first = ends[first])
    keys.push_back(join(std::span(pieces_).subspan(first, ends[first] - first), ""));
  return keys;
}

}  // namespace limno
