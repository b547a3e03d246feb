#pragma once

#include "table/table.hpp"

namespace limno {

/// The wavelengths of the bands that have a value in a table's first part, in rising order.
std::vector<double> bands_of_table(const TableSource& source, const TableOptions& options);

}  // namespace limno
