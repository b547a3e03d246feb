#include "predict/table_bands.hpp"

#include <algorithm>

#include "table/columns.hpp"
#include "table/parts.hpp"

namespace limno {

std::vector<double> bands_of_table(const TableSource& source, const TableOptions& options) {
  const Table part = first_part(source, options);
  const Columns columns(part, options.units);
  std::vector<double> wavelengths;
  for (const std::size_t band : columns.bands()) {
    const auto has_value = [&](const Record& record) { return !is_blank(record.cells[band]); };
    if (std::ranges::any_of(part.records, has_value)) wavelengths.push_back(columns[band].wavelength_nm);
  }
  return wavelengths;
}

}  // namespace limno
