#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace limno {

// Text as words, so that names are matched whole and never by a part of a word.

/// The words of a text, folded. Joined, they are its key: "Chl-a (μg/L)" has the key "chlaugl".
std::vector<std::string> words_of(std::string_view text);
std::string key_of(std::string_view text);

/// The position of `key` in a list of keys separated by spaces.
std::optional<std::size_t> find_key(std::string_view keys, std::string_view key);

/// A text, cut wherever a word could end: at punctuation, at a change of case, between letters and digits, and between
/// Chinese characters. A phrase is a run of whole pieces, and its key is those pieces joined.
class Pieces {
 public:
  /// A text that is too long to be a name has no pieces.
  explicit Pieces(std::string_view text);

  [[nodiscard]] const std::vector<std::string>& all() const { return pieces_; }
  [[nodiscard]] std::string key() const;

  /// The key of every phrase, longest first.
  [[nodiscard]] std::vector<std::string> phrases() const;

  using IsKnown = std::function<bool(const std::string& key, std::size_t first_piece)>;
  /// The keys of known phrases that use up every piece, each as long as it can be. Nothing if there are none.
  [[nodiscard]] std::optional<std::vector<std::string>> divide(const IsKnown& is_known) const;

 private:
  std::vector<std::string> pieces_;
};

bool is_digits(std::string_view text);

}  // namespace limno
