#include "sheets/delimited.hpp"

#include <cpl_csv.h>

#include <algorithm>
#include <map>
#include <memory>
#include <ranges>
#include <utility>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "geo/gdal.hpp"
#include "sheets/csv_guard.hpp"

namespace limno {
namespace {

struct Tokens {
  std::vector<Record> records;
  /// The line at which the tokenizer gave up, or 0.
  std::size_t broken_line = 0;
  /// The first line with a quoted cell that holds a whole row, as two ditto marks make, or 0.
  std::size_t swallowing_line = 0;
};

/// A line without quotation marks needs no tokenizer, which is slow.
std::vector<std::string> plain_cells(std::string_view line, char separator) {
  std::vector<std::string> cells;
  cells.reserve(static_cast<std::size_t>(std::ranges::count(line, separator)) + 1);
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = std::min(line.find(separator, start), line.size());
    cells.emplace_back(unguard(trim(line.substr(start, end - start))));
    start = end + 1;
  }
  return cells;
}

Tokens tokenize(TextBlock& block, char separator, std::size_t most_records, const std::string& source) {
  std::string& text = block.text;
  start_gdal();
  take_gdal_failure();
  const std::unique_ptr<VSILFILE, decltype([](VSILFILE* file) { static_cast<void>(VSIFCloseL(file)); })> file(
      VSIFileFromMemBuffer(nullptr, reinterpret_cast<GByte*>(text.data()), text.size(), FALSE));
  const std::string delimiter(1, separator);
  Tokens tokens;
  std::size_t cells = 0;
  for (std::size_t line = block.first_line, offset = 0; offset < text.size() && tokens.records.size() < most_records;) {
    check_interrupt();
    const std::string_view plain = std::string_view(text).substr(offset, text.find('\n', offset) - offset);
    if (!plain.contains('"') && plain.size() < max_line_bytes) {
      if (!plain.empty()) tokens.records.push_back({.line = line, .cells = plain_cells(plain, separator)});
      require_cells_within_limit(cells += plain.empty() ? 0 : tokens.records.back().cells.size(), source);
      ++line;
      offset += plain.size() + 1;
      continue;
    }
    static_cast<void>(VSIFSeekL(file.get(), offset, SEEK_SET));
    const CPLStringList fields(
        CSVReadParseLine3L(file.get(), max_line_bytes, delimiter.c_str(), true, false, false, false));
    const std::size_t end = VSIFTellL(file.get());
    if (!take_gdal_failure().empty() || end <= offset)
      return {.records = std::move(tokens.records), .broken_line = line};
    Record record{.line = line};
    for (const std::string_view field : fields) {
      record.cells.emplace_back(unguard(trim(field)));
      const bool holds_row =
          field.contains('\n') && fields.size() > 1 && std::ranges::count(field, separator) + 1 >= fields.size();
      if (holds_row && tokens.swallowing_line == 0) tokens.swallowing_line = line;
    }
    require_cells_within_limit(cells += record.cells.size(), source);
    if (!record.cells.empty()) tokens.records.push_back(std::move(record));
    line += static_cast<std::size_t>(std::ranges::count(std::string_view(text).substr(offset, end - offset), '\n'));
    offset = end;
  }
  return tokens;
}

struct Separator {
  char character = ',';
  /// How many records it gives the same number of cells.
  std::size_t agreement = 0;
};

/// A comma comes last, so that it loses a tie against a file of decimal commas.
Separator find_separator(TextBlock& block, const std::string& source) {
  constexpr std::size_t most_records_tried = 1000;
  Separator best;
  for (const char separator : {'\t', ';', '|', ','}) {
    std::map<std::size_t, std::size_t> records_by_width;
    for (const Record& record : tokenize(block, separator, most_records_tried, source).records) {
      // A long preamble of comments has commas of its own.
      if (record.cells.size() < 2 || record.cells.front().starts_with("# ")) continue;
      if (++records_by_width[record.cells.size()] > best.agreement)
        best = {separator, records_by_width[record.cells.size()]};
    }
  }
  return best;
}

}  // namespace

DelimitedText::DelimitedText(const Path& path, const std::string& encoding, std::size_t block_bytes)
    : source_(path.string()), blocks_(path, encoding, block_bytes), first_(blocks_.next()) {
  if (!first_ || (trim(first_->text).empty() && blocks_.done() == 1))
    fail_at(Code::bad_layout, source_, "the file is empty. Export it again");
  // Excel's "sep=;" line. Blanking it keeps the line numbers.
  std::string& text = first_->text;
  if (text.size() > 5 && text.starts_with("sep=") && text[5] == '\n') {
    separator_ = text[4];
    text.erase(0, 5);
    return;
  }
  const Separator separator = find_separator(*first_, source_);
  separator_ = separator.character;
  fixed_ = FixedColumns::find(text);
  if (fixed_ && fixed_->lines() <= separator.agreement) fixed_.reset();
}

std::vector<std::vector<Record>> DelimitedText::next(std::size_t most_blocks) {
  std::vector<TextBlock> blocks;
  while (blocks.size() < most_blocks) {
    std::optional<TextBlock> block = first_ ? std::exchange(first_, std::nullopt) : blocks_.next();
    if (!block) break;
    blocks.push_back(std::move(*block));
  }
  std::vector<std::vector<Record>> records(blocks.size());
  parallel_for(blocks.size(), [&](std::size_t index) { records[index] = parse(blocks[index]); });
  return records;
}

std::string DelimitedText::format() const {
  if (fixed_) return fmt::format("{} text, in columns that spaces separate", blocks_.encoding());
  return fmt::format("{} text, separated by {}", blocks_.encoding(),
                     separator_ == '\t' ? "tabs" : fmt::format("\"{}\"", separator_));
}

std::vector<Record> DelimitedText::parse(TextBlock& block) const {
  if (fixed_) {
    std::vector<Record> records;
    std::size_t cells = 0;
    for (std::size_t number = block.first_line; const auto line : std::views::split(block.text, '\n')) {
      if (!line.empty()) records.push_back({number, fixed_->cells_of(std::string_view(line))});
      if (!line.empty()) require_cells_within_limit(cells += records.back().cells.size(), source_);
      ++number;
    }
    return records;
  }
  Tokens tokens = tokenize(block, separator_, SIZE_MAX, source_);
  if (tokens.broken_line > 0) {
    fail_at(Code::bad_layout, fmt::format("{}, line {}", source_, tokens.broken_line),
            "a quotation mark is never closed, or the line is over {} bytes. Mend that line", max_line_bytes);
  }
  if (tokens.swallowing_line > 0) {
    fail_at(
        Code::bad_layout, fmt::format("{}, line {}", source_, tokens.swallowing_line),
        "a quotation mark here makes the next row part of one cell. Remove stray quotation marks, such as ditto marks");
  }
  for (const Record& record : tokens.records) require_columns_within_limit(record.cells.size(), source_);
  return std::move(tokens.records);
}

Sheet read_delimited(const Path& path, const std::string& encoding) {
  DelimitedText text(path, encoding, SIZE_MAX);
  return {.format = text.format(), .records = std::move(text.next(1).front())};
}

}  // namespace limno
