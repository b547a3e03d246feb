#pragma once

#include <string>

#include "table/columns.hpp"

namespace limno {

/// A sample that was not used, and why.
struct LeftOut {
  std::string id;
  std::size_t line = 0;
  /// "line 12", "row 3".
  std::string place;
  std::string reason;
};

inline LeftOut leave_out(const Table& table, const Columns& columns, std::size_t record, std::string reason) {
  const std::size_t line = table.records[record].line;
  return {.id = columns.id(record),
          .line = line,
          .place = table.line_name + " " + std::to_string(line),
          .reason = std::move(reason)};
}

}  // namespace limno
