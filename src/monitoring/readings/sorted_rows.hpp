#pragma once

#include <queue>

#include "core/files.hpp"
#include "core/platform.hpp"
#include "readings/checks.hpp"

namespace limno {

/// Rows of readings, with their stations and fields by number.
struct LogRows {
  struct Row {
    Time time = 0;
    std::uint32_t station = 0;
    std::uint32_t line = 0;
    /// Its values, from `first` up to `end`.
    std::uint32_t first = 0;
    std::uint32_t end = 0;
  };
  std::vector<Row> rows;
  std::vector<Value> values;

  [[nodiscard]] std::span<const Value> values_of(const Row& row) const {
    return std::span(values).subspan(row.first, row.end - row.first);
  }
  /// Copies a row of another.
  void add(Row row, std::span<const Value> its_values);
};

/// An external merge sort: sorted runs go to a scratch file, and come back in order of time, station and line.
class SortedRows {
 public:
  /// The scratch file is on the same disk as `beside`.
  explicit SortedRows(const Path& beside);

  /// `run` is in that order already. Any thread may call it.
  static std::vector<std::uint8_t> pack(const LogRows& run);
  void add(std::span<const std::uint8_t> packed_run);

  /// Ends the adding. `station_ranks` has each station's place in the order.
  void start_merging(std::vector<std::uint32_t> station_ranks);
  /// The next few thousand rows; none at the end.
  LogRows next();

 private:
  struct Run {
    /// What is still in the file.
    std::uint64_t offset = 0;
    std::uint64_t end = 0;
    std::string buffer;
    std::size_t at = 0;
  };
  /// The next row of a run.
  struct Head {
    Time time = 0;
    std::uint32_t station_rank = 0;
    std::uint32_t line = 0;
    std::uint32_t station = 0;
    std::uint32_t values = 0;
    std::size_t run = 0;
    auto operator<=>(const Head&) const = default;
  };

  /// The next bytes of a run, which stay valid until the next call.
  const char* take(Run& run, std::size_t count);
  void queue_next(std::size_t run);

  Path beside_;
  platform::ScratchFile file_;
  std::uint64_t size_ = 0;
  std::vector<Run> runs_;
  std::vector<std::uint32_t> station_ranks_;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads_;
};

}  // namespace limno
