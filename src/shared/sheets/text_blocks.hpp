#pragma once

#include <fstream>
#include <memory>
#include <optional>
#include <string>

#include "core/files.hpp"

namespace limno {

inline constexpr std::size_t max_line_bytes = 1'000'000;

/// Whole lines of UTF-8, each ending in \n alone.
struct TextBlock {
  std::string text;
  std::size_t first_line = 1;
};

/// A text file in any encoding, a block at a time. Unless the encoding is given, the first block that goes beyond ASCII
/// tells it.
class TextBlocks {
 public:
  TextBlocks(const Path& path, std::string encoding, std::size_t block_bytes);

  /// It does not end within quotation marks.
  std::optional<TextBlock> next();
  [[nodiscard]] std::string encoding() const { return encoding_.empty() ? "ASCII" : encoding_; }
  /// The share of the file that has been read.
  [[nodiscard]] double done() const { return static_cast<double>(bytes_read_) / static_cast<double>(size_); }

 private:
  void read_more();
  void open_converter();

  Path path_;
  std::ifstream file_;
  std::size_t size_ = 0;
  std::size_t block_bytes_;
  std::string encoding_;
  std::unique_ptr<void, int (*)(void*)> converter_{nullptr, nullptr};
  std::size_t bytes_read_ = 0;
  /// What is read but not yet converted, and converted but not yet handed out.
  std::string bytes_;
  std::string text_;
  std::size_t line_ = 1;
};

/// All of a text file, as a block has it.
std::string read_text(const Path& path, const std::string& encoding);

}  // namespace limno
