#pragma once

#include <optional>
#include <vector>

#include "core/date.hpp"
#include "table/table.hpp"

namespace limno {

/// The day in each cell of a column, as typed: a time or zone after it is ignored. Blank cells give nothing.
/// Whether 01/02/2024 starts with the day is settled by the table's `date_order`, or else by the column's other
/// dates. Fails where neither settles it, and on a cell that is not a date.
std::vector<std::optional<Date>> read_dates(const Table& table, std::size_t column);

}  // namespace limno
