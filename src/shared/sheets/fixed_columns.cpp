#include "sheets/fixed_columns.hpp"

#include <algorithm>
#include <ranges>
#include <span>

#include "core/text.hpp"

namespace limno {
namespace {

using Extent = FixedColumns::Extent;

constexpr std::size_t most_lines_tried = 1000;
constexpr std::size_t longest_line_bytes = 10'000;
/// A header, its units, and a rule under them.
constexpr std::size_t most_heading_lines = 3;

struct Word {
  std::string_view text;
  Extent extent;
};
using Line = std::vector<Word>;

Line words_in(std::string_view line) {
  Line words;
  std::size_t character = 0;
  for (const auto part : std::views::split(line, ' ')) {
    const std::string_view text(part);
    const auto length =
        static_cast<std::size_t>(std::ranges::count_if(text, [](unsigned char c) { return c < 0x80 || c >= 0xc0; }));
    if (!text.empty()) words.push_back({text, {character, character + length}});
    character += length + 1;
  }
  return words;
}

bool has_values(const Line& line) {
  const auto is_value = [](const Word& word) {
    return word.text.find_first_not_of("0123456789+-.,:/<>") == std::string_view::npos &&
           word.text.find_first_of("0123456789") != std::string_view::npos;
  };
  return line.size() > 1 && 3 * std::ranges::count_if(line, is_value) >= std::ssize(line);
}

bool is_rule(const Line& line) {
  return std::ranges::all_of(
      line, [](const Word& word) { return word.text.find_first_not_of("-=_") == std::string_view::npos; });
}

bool overlap(Extent one, Extent other) { return one.first < other.end && other.first < one.end; }

bool has_word_in(std::span<const Line> lines, Extent column) {
  return std::ranges::any_of(std::views::join(lines), [&](const Word& word) { return overlap(word.extent, column); });
}

/// The stretches between the gaps that run through every line. Across a gap of one space, a stretch that lacks a header
/// or values belongs to its neighbour, as a date does to its time.
std::vector<Extent> aligned_columns(const Line& header, std::span<const Line> rows) {
  std::vector<Extent> words;
  for (const Word& word : header) words.push_back(word.extent);
  for (const Word& word : std::views::join(rows)) words.push_back(word.extent);
  std::ranges::sort(words, {}, &Extent::first);
  std::vector<Extent> stretches;
  for (const Extent word : words) {
    if (stretches.empty() || word.first > stretches.back().end) stretches.push_back(word);
    stretches.back().end = std::max(stretches.back().end, word.end);
  }
  const auto is_whole = [&](Extent column) { return has_word_in({&header, 1}, column) && has_word_in(rows, column); };
  std::vector<Extent> columns;
  for (const Extent stretch : stretches) {
    const bool adjoins = !columns.empty() && stretch.first == columns.back().end + 1;
    if (!adjoins || (is_whole(columns.back()) && is_whole(stretch))) columns.push_back(stretch);
    columns.back().end = stretch.end;
  }
  return columns;
}

}  // namespace

std::optional<FixedColumns> FixedColumns::find(std::string_view text) {
  std::vector<Line> lines;
  for (const auto line : std::views::split(text, '\n') | std::views::take(most_lines_tried)) {
    if (line.size() > longest_line_bytes) return std::nullopt;
    if (Line words = words_in(std::string_view(line)); !is_rule(words)) lines.push_back(std::move(words));
  }
  std::span<const Line> rows;
  for (const auto run :
       std::views::chunk_by(lines, [](const Line& a, const Line& b) { return has_values(a) == has_values(b); })) {
    if (has_values(run.front()) && run.size() >= rows.size()) rows = run;
  }
  if (rows.empty() || rows.data() == lines.data()) return std::nullopt;
  const std::span<const Line> above(std::as_const(lines).data(), rows.data());
  const std::span<const Line> heading = above.last(std::min(above.size(), most_heading_lines));

  FixedColumns found;
  found.lines_ = rows.size() + 1;
  const std::size_t words = rows.front().size();
  const auto has_as_many = [&](const Line& line) { return line.size() == words; };
  found.columns_ = aligned_columns(above.back(), rows);
  const bool are_words = std::ranges::all_of(rows, has_as_many) && has_as_many(above.back());
  if (are_words && found.columns_.size() < words) found.words_ = words;
  // A line of units may be too sparse to be the header.
  const auto heads_most = [&](const Line& line) {
    return 2 * std::ranges::count_if(found.columns_, [&](Extent column) { return has_word_in({&line, 1}, column); }) >
           std::ssize(found.columns_);
  };
  if (found.words_ == 0 && (found.columns_.size() < 2 || std::ranges::none_of(heading, heads_most)))
    return std::nullopt;
  return found;
}

std::vector<std::string> FixedColumns::cells_of(std::string_view line) const {
  const Line words = words_in(line);
  const auto unfit = [&] { return std::vector{std::string(trim(line))}; };
  if (words_ > 0 && words.size() != words_) return unfit();
  std::vector<std::string> cells(words_ > 0 ? words_ : columns_.size());
  for (std::size_t w = 0; w < words.size(); ++w) {
    std::size_t column = w;
    if (words_ == 0) {
      const auto holds_word = [&](Extent one) { return overlap(one, words[w].extent); };
      if (std::ranges::count_if(columns_, holds_word) != 1) return unfit();
      column = static_cast<std::size_t>(std::ranges::find_if(columns_, holds_word) - columns_.begin());
    }
    cells[column].append(cells[column].empty() ? "" : " ").append(words[w].text);
  }
  return cells;
}

}  // namespace limno
