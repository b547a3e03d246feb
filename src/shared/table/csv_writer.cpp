#include <algorithm>

#include "sheets/csv_guard.hpp"
#include "table/table.hpp"

namespace limno {
namespace {

void append_cell(std::string& csv, const std::string& cell) {
  // Semicolons and tabs are quoted too, for spreadsheets that split on them.
  const bool is_quoted = std::ranges::any_of(
      cell, [](char c) { return c == ',' || c == ';' || c == '"' || c == '\t' || c == '\r' || c == '\n'; });
  if (is_quoted) csv += '"';
  if (looks_like_formula(cell)) csv += '\'';
  if (!is_quoted) {
    csv += cell;
    return;
  }
  for (const char c : cell) csv.append(c == '"' ? 2 : 1, c);
  csv += '"';
}

}  // namespace

void append_csv(std::string& csv, std::span<const std::string> cells, std::span<const std::string> more) {
  for (std::size_t i = 0; i < cells.size() + more.size(); ++i) {
    if (i > 0) csv += ',';
    append_cell(csv, i < cells.size() ? cells[i] : more[i - cells.size()]);
  }
  csv += '\n';
}

std::string marked_as_utf8(std::string csv) {
  if (std::ranges::any_of(csv, [](unsigned char c) { return c >= 0x80; })) csv.insert(0, "\ufeff");
  return csv;
}

std::string to_csv(const Table& table) {
  std::string csv;
  append_csv(csv, table.header);
  for (const Record& record : table.records) append_csv(csv, record.cells);
  return marked_as_utf8(std::move(csv));
}

}  // namespace limno
