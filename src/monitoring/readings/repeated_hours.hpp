#pragma once

#include <map>

#include "readings/sorted_rows.hpp"
#include "table/table.hpp"

namespace limno {

/// Holds the rows that fall in an hour which the clocks repeat, until the order of each station's rows can place them.
class RepeatedHours {
 public:
  /// Every row comes here, in the file's order. `repeats_after` is as in RowTime, and a row that has it is held.
  void add(const LogRows::Row& row, std::span<const Value> values, Time repeats_after);
  void add(const RepeatedHours& later);

  /// The rows that were held, with their true times. Fails where the rows do not show them. `table` is any part of the
  /// file.
  [[nodiscard]] LogRows placed(const Table& table) const;

 private:
  LogRows held_;
  std::vector<Time> repeats_after_;
  /// The times of each station's first and last rows, which show whether the newest comes first.
  std::map<std::uint32_t, std::pair<Time, Time>> ends_;
};

}  // namespace limno
