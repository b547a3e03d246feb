#pragma once

#include <map>

#include "core/time.hpp"
#include "table/table.hpp"

namespace limno {

/// The days on which a file has readings, which show a clock that was reset or a year that was mistyped.
class ReadingDays {
 public:
  void add(Time time, std::size_t line);
  void add(const ReadingDays& later);

  /// Fails on a time that is implausible for the file. `table` is any part of it.
  void require_plausible(const Table& table) const;

 private:
  struct Day {
    std::size_t rows = 0;
    std::size_t first_line = 0;
  };
  std::map<Date, Day> days_;
};

}  // namespace limno
