#pragma once

#include <map>
#include <memory>

#include "table/log_layout.hpp"

namespace limno {

class DelimitedText;

/// A logger's export, a few parts at a time and with the options applied. Text takes constant memory, unless it is in
/// long form; that, and other formats, are subject to `read_table`'s limits.
class LogParts {
 public:
  LogParts(const Path& path, const TableOptions& options, std::size_t part_bytes);
  LogParts(const LogParts&) = delete;
  LogParts& operator=(const LogParts&) = delete;
  ~LogParts();

  /// None at the end. Fails if the whole file has no readings.
  std::vector<LogPart> next();

  /// The share of the file that has been read.
  [[nodiscard]] double done() const;

 private:
  std::vector<LogPart> next_unfinished();
  void release(std::vector<LogPart>& ready);
  void finish(std::vector<LogPart>& parts);

  const TableOptions* options_;
  std::string source_;
  std::unique_ptr<DelimitedText> text_;
  /// All of a file that is not read in parts, until it is handed out.
  std::optional<Table> whole_;
  std::optional<BlockFinder> finder_;
  /// A block in long form, until it is whole.
  std::optional<LogPart> held_;
  /// The decimal marks of each block's first part.
  std::map<std::size_t, std::vector<DecimalMark>> first_marks_;
};

}  // namespace limno
