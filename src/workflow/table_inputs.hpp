#pragma once

#include <expected>
#include <string>
#include <vector>

#include "core/matrix.hpp"
#include "table/columns.hpp"

namespace limno {

/// reflectance = a table's band × scale + offset.
struct BandScaling {
  double scale = 1;
  double offset = 0;
};

/// One cell as a number for a model, or why it has none. A non-detect counts as half its limit, and a value above a
/// limit as that limit.
std::expected<double, std::string> read_value(const Table& table, const Columns& columns, std::size_t record,
                                              std::size_t column);

/// One record's values in the columns `inputs`, not yet floored, or why it lacks one.
std::expected<std::vector<float>, std::string> read_inputs(const Table& table, const Columns& columns,
                                                           std::size_t record, const Rows& inputs, BandScaling scaling);

}  // namespace limno
