#include "support/tables.hpp"

#include "core/text.hpp"
#include "table/columns.hpp"

namespace limno {

Path case_file(const std::string& name) { return Path(LIMNO_TESTS_DIR) / "cases" / name; }

std::string column(const Table& table, const std::string& header) {
  std::vector<std::string> cells;
  for (std::size_t r = 0; r < table.records.size(); ++r) cells.push_back(cell(table, r, header));
  return join(cells, " ");
}

std::string values_of(const Table& table, const std::string& name) {
  const Columns columns(table);
  std::vector<std::string> values;
  for (std::size_t record = 0; record < table.records.size(); ++record)
    values.push_back(to_text(columns.read(record, columns.require(name, ""))));
  return join(values, "|");
}

Table checked_file(const Path& path, const LogOptions& options, const std::string& settings, const Job& job) {
  Folder folder;
  check_log(path, options, folder.write("monitor.toml", settings), folder / "out.csv", job);
  return read_table(folder / "out.csv");
}

Table checked(const std::string& text, const std::string& zone, const std::string& settings) {
  Folder folder;
  return checked_file(folder.write("log.csv", text), {.timezone = zone}, settings);
}

}  // namespace limno
