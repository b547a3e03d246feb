#include "vocabulary/codes.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/text.hpp"
#include "vocabulary/data.hpp"
#include "vocabulary/words.hpp"

namespace limno {

struct CodeScheme {
  Keys names;
  Keys affixes;
  Keys beside;
  bool is_open = false;
  bool is_whole = false;
  bool is_of_sample = false;
  std::unordered_map<std::string, Standing> codes;
};

namespace {

/// Signs are part of a code: <0> is not 0, and <-3> is not <3>.
std::string code_key(std::string_view code) {
  std::string key = casefold(code);
  std::erase_if(key, [](char c) { return std::string_view(" _.,").contains(c); });
  return key;
}

const std::vector<CodeScheme>& schemes() {
  static const std::vector<CodeScheme> loaded = [] {
    std::vector<CodeScheme> built;
    for (const DataView data : tables_in(vocabulary_file("codes.toml")["schemes"])) {
      CodeScheme scheme{.names = key_set_of(data["names"]),
                        .affixes = key_set_of(data["affixes"]),
                        .beside = key_set_of(data["beside"]),
                        .is_open = data["is_open"].value_or(false),
                        .is_whole = data["is_whole"].value_or(false),
                        .is_of_sample = data["is_of_sample"].value_or(false)};
      for (const auto& [list, standing] : {std::pair("measured", Standing::measured),
                                           {"above", Standing::above},
                                           {"below", Standing::below},
                                           {"rejected", Standing::rejected}}) {
        for (const std::string& code : texts_in(data[list])) scheme.codes[code_key(code)] = standing;
      }
      built.push_back(std::move(scheme));
    }
    return built;
  }();
  return loaded;
}

/// Whether the pieces are one of the scheme's names, with or without words beside it.
bool is_named(const CodeScheme& scheme, std::span<const std::string> pieces) {
  const auto is_name = [&](const std::string& key) { return scheme.names.contains(key); };
  const auto keys = Pieces(join(pieces, " ")).divide([&](const std::string& key, std::size_t /*first*/) {
    return is_name(key) || scheme.beside.contains(key);
  });
  return keys && std::ranges::any_of(*keys, is_name);
}

/// The gravest code among the runs of whole words in a cell.
std::optional<Standing> gravest_within(const CodeScheme& scheme, std::string_view cell) {
  constexpr std::size_t longest_code_words = 5;
  std::string spaced = casefold(cell);
  std::ranges::replace_if(spaced, [](char c) { return std::string_view(",;:|/()[]").contains(c); }, ' ');
  const std::vector<std::string> words = split(spaced, ' ');
  std::optional<Standing> gravest;
  for (std::size_t first = 0; first < words.size(); ++first) {
    std::string key;
    for (std::size_t last = first; last < std::min(words.size(), first + longest_code_words); ++last) {
      key += code_key(words[last]);
      if (const auto code = scheme.codes.find(key); code != scheme.codes.end())
        gravest = std::max(gravest, std::optional(code->second));
    }
    // "Sample-Field Blank".
    for (const std::string& part : split(words[first], '-')) {
      const auto code = scheme.codes.find(part);
      if (part.size() > 2 && code != scheme.codes.end()) gravest = std::max(gravest, std::optional(code->second));
    }
  }
  return gravest;
}

}  // namespace

std::vector<CodeHeader> read_code_header(std::string_view text) {
  const Pieces words(text);
  const std::span<const std::string> pieces = words.all();
  const std::vector<std::string> phrases = words.phrases();
  std::vector<CodeHeader> found;
  for (const CodeScheme& scheme : schemes()) {
    const auto is_its_word = [&](const std::string& key) {
      return scheme.names.contains(key) || scheme.affixes.contains(key);
    };
    if (std::ranges::none_of(phrases, is_its_word)) continue;
    const auto try_with = [&](std::span<const std::string> name, std::span<const std::string> subject) {
      if (is_named(scheme, name) || (!subject.empty() && scheme.affixes.contains(join(name, ""))))
        found.push_back({&scheme, join(subject, ""), scheme.is_open, scheme.is_of_sample});
    };
    try_with(pieces, {});
    for (std::size_t cut = 1; cut < pieces.size(); ++cut) {
      try_with(pieces.subspan(cut), pieces.first(cut));
      try_with(pieces.first(cut), pieces.subspan(cut));
    }
  }
  std::ranges::stable_partition(found, [](const CodeHeader& header) { return header.subject.empty(); });
  return found;
}

CodeHeader header_of_signs() { return read_code_header("remark").front(); }

std::optional<Standing> read_code(const CodeScheme& scheme, std::string_view cell) {
  const std::string key = code_key(cell);
  if (const auto code = scheme.codes.find(key); code != scheme.codes.end()) return code->second;
  const std::optional<Standing> within = scheme.is_whole ? std::nullopt : gravest_within(scheme, cell);
  // In a list such as "J;XYZ", a known code does not vouch for the others.
  if (const std::size_t mark = cell.find_first_of(";,");
      within == Standing::measured && !scheme.is_of_sample && mark != std::string_view::npos) {
    const auto is_known = [&](const std::string& code) { return code.empty() || gravest_within(scheme, code); };
    if (!std::ranges::all_of(split(cell, cell[mark]), is_known)) return std::nullopt;
  }
  // <1> is a code in brackets, and not a sign.
  if (within == Standing::rejected || (key.starts_with('<') && key.contains('>'))) return within;
  if (key.starts_with('<') || key.starts_with("≤")) return Standing::below;
  if (key.starts_with('>') || key.starts_with("≥")) return Standing::above;
  return within;
}

}  // namespace limno
