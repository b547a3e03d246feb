#pragma once

#include <deque>

#include "readings/config.hpp"
#include "readings/sorted_rows.hpp"

namespace limno {

struct CheckedRows : LogRows {
  /// For each row: an earlier row of the same station and time has one of its fields too.
  std::vector<bool> is_duplicate;
};

/// Runs the checks over rows that come in order of time. It holds rows back only while one of them has jumped, and the
/// next value may yet show that to be a spike.
class LogChecker {
 public:
  LogChecker(std::span<const std::string> fields, std::size_t stations, const MonitorConfig& config);

  /// Takes the next rows, or none at the end. Returns those whose flags are now final, in order.
  std::vector<CheckedRows> add(LogRows rows);

 private:
  /// The last two values of one field of one station.
  struct Series {
    Value before;
    Value latest;
    Time before_time = 0;
    Time latest_time = INT64_MIN;
    /// The latest value within the held rows, if it has jumped.
    Value* jumped = nullptr;
  };
  struct Held {
    CheckedRows rows;
    std::vector<Series*> jumps;
  };

  /// False for a second value at one time.
  bool check(Series& series, Timed here, Held& held) const;

  std::vector<CheckRule> rules_;
  /// By station and field. A station's series are made when it first appears.
  std::vector<std::vector<Series>> series_;
  std::deque<Held> held_;
};

}  // namespace limno
