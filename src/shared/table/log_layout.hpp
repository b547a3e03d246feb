#pragma once

#include "table/table.hpp"

namespace limno {

/// Some of the readings under one header.
struct LogPart {
  Table table;
  /// The number of that header within the file.
  std::size_t block = 0;
};

/// Sorts a logger's export into blocks of readings, each under a header of its own. Preambles, notes and summaries are
/// left out, and a zone or unit that the preamble gives goes into the header.
class BlockFinder {
 public:
  /// `blank` has the file's source and format.
  BlockFinder(Table blank, const TableOptions& options);

  /// The parts within the file's next records.
  std::vector<LogPart> add(std::vector<Record> records);

 private:
  [[nodiscard]] bool is_reading(const Record& record) const;
  /// Whether what seemed the next header was only a note among the readings.
  [[nodiscard]] bool goes_on_under_last_header(const Record& record) const;
  void add_other(Record record);
  void skip(const Record& record);
  [[nodiscard]] std::optional<std::size_t> date_column_if_header(const Record& record) const;
  void start_block();

  Table blank_;
  const TableOptions* options_;
  std::size_t header_row_;
  std::vector<LogPart> parts_;
  std::size_t blocks_ = 0;
  std::vector<std::string> header_;
  std::vector<std::string> notes_;
  /// That of `header_`, and that of the next header once there is one.
  std::size_t block_date_column_ = SIZE_MAX;
  std::size_t date_column_ = SIZE_MAX;
  std::vector<Message> skipped_;
  /// The records since the last reading, and which of them is the next block's header.
  std::vector<Record> preamble_;
  std::optional<std::size_t> next_header_;
  /// As "UTC+08:00".
  std::string zone_;
};

/// A logger gives every row the same cells, so a rare short one among whole ones was cut off or has lost a cell.
void skip_damaged_rows(Table& block);

}  // namespace limno
