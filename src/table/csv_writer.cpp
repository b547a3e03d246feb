#include <algorithm>

#include "table/csv_guard.hpp"
#include "table/table.hpp"

namespace limno {
namespace {

void append_line(std::string& csv, const std::vector<std::string>& cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i > 0) csv += ',';
    const std::string cell = guard(cells[i]);
    // Semicolons and tabs are quoted too, for spreadsheets that split on them.
    if (cell.find_first_of(",;\t\"\r\n") == std::string::npos) {
      csv += cell;
      continue;
    }
    csv += '"';
    for (const char c : cell) csv.append(c == '"' ? 2 : 1, c);
    csv += '"';
  }
  csv += '\n';
}

}  // namespace

std::string to_csv(const Table& table) {
  std::string csv;
  append_line(csv, table.header);
  for (const Record& record : table.records) append_line(csv, record.cells);
  // Without a byte-order mark, Excel garbles anything beyond ASCII.
  if (std::ranges::any_of(csv, [](unsigned char c) { return c >= 0x80; })) csv.insert(0, "\ufeff");
  return csv;
}

}  // namespace limno
