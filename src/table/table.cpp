#include "table/table.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "table/number.hpp"
#include "table/sources.hpp"

namespace limno {
namespace {

bool is_one_of(const std::string& extension, std::initializer_list<std::string_view> known) {
  return std::ranges::contains(known, extension);
}

Table read_source(const Path& path, const TableOptions& options) {
  const std::string extension = fold(path.extension().string());
  if (extension == ".xls") fail("{}: limno cannot read the old Excel format. Save it as .xlsx or .csv", path.string());
  if (is_one_of(extension, {".xlsx", ".xlsm", ".ods"})) return read_workbook(path, options);
  if (is_one_of(extension, {".csv", ".tsv", ".tab", ".txt", ".dat", ""})) return read_delimited(path, options);
  return read_vector(path, options);
}

}  // namespace

std::string Table::place(std::size_t record) const {
  return fmt::format("{}, {} {}", source, line_name, records[record].line);
}

void require_cells_within_limit(std::size_t cells, const std::string& source) {
  if (cells > max_table_cells)
    fail("{}: the table has more than {} cells, which is the limit. Split it", source, max_table_cells);
}

Table read_table(const Path& path, const TableOptions& options) {
  require_exists(path);
  Table table = read_source(path, options);
  if (table.records.empty())
    fail("{}: there are no rows of data under the header. Check that it is the right file", table.source);
  if (!options.crs.empty() && table.crs.empty()) table.crs = options.crs;
  table.date_order = options.date_order;
  table.decimal_declared = options.decimal != DecimalMark::unknown;
  table.decimals =
      table.decimal_declared ? std::vector(table.header.size(), options.decimal) : find_decimal_marks(table);
  return table;
}

}  // namespace limno
