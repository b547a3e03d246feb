#pragma once

#include <optional>

#include "sheets/fixed_columns.hpp"
#include "sheets/sheet.hpp"
#include "sheets/text_blocks.hpp"

namespace limno {

/// Delimited text or fixed columns, a block at a time. The first block tells which, and the separator.
class DelimitedText {
 public:
  DelimitedText(const Path& path, const std::string& encoding, std::size_t block_bytes);

  /// The records of the next few blocks, one list for each; none at the end.
  std::vector<std::vector<Record>> next(std::size_t most_blocks);

  [[nodiscard]] double done() const { return blocks_.done(); }
  [[nodiscard]] std::string format() const;

 private:
  [[nodiscard]] std::vector<Record> parse(TextBlock& block) const;

  std::string source_;
  TextBlocks blocks_;
  std::optional<TextBlock> first_;
  char separator_ = ',';
  std::optional<FixedColumns> fixed_;
};

Sheet read_delimited(const Path& path, const std::string& encoding);

}  // namespace limno
