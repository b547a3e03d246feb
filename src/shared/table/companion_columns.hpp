#pragma once

#include "table/columns.hpp"

namespace limno {

/// Ties each column of units, or of codes such as < and R, to the column of values that it is about. Ignoring one would
/// silently change those values, so it fails where it cannot tell which.
void attach_companion_columns(const Table& table, std::vector<ColumnMeaning>& meanings);

}  // namespace limno
