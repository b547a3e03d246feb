#pragma once

#include <expected>
#include <string>
#include <vector>

#include "geo/crs.hpp"
#include "table/columns.hpp"

namespace limno {

struct Positions {
  Crs crs;
  /// For each record, its position in `crs`, or why it has none.
  std::vector<std::expected<Point, std::string>> points;
};

/// Reads decimal coordinates, and degrees with minutes, seconds or a hemisphere letter. A column of datums is
/// applied, unless the table has a system of its own.
Positions read_positions(const Table& table, const Columns& columns);

}  // namespace limno
