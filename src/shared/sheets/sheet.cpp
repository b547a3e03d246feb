#include "sheets/sheet.hpp"

#include <gdal.h>

#include <algorithm>
#include <fstream>

#include "core/error.hpp"
#include "core/text.hpp"
#include "geo/gdal.hpp"
#include "options/table.hpp"
#include "sheets/delimited.hpp"
#include "sheets/readers.hpp"
#include "vocabulary/parameters.hpp"

namespace limno {
namespace {

std::string first_bytes(const Path& path) {
  std::string bytes(4096, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(bytes.data(), std::ssize(bytes));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return bytes;
}

/// In lower case and without leading spaces. What is left of ASCII text is the same in any encoding.
std::string printable_part(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) {
    if (c > ' ' || (c == ' ' && !text.empty())) text += static_cast<char>(std::tolower(c));
  }
  return text;
}

bool is_in_zip(const Path& path, std::string_view part) {
  start_gdal();
  VSIStatBufL status;
  const bool found = VSIStatL(fmt::format("/vsizip/{{{}}}/{}", path.string(), part).c_str(), &status) == 0;
  take_gdal_failure();
  return found;
}

/// Any text passes for CSV with GDAL, and a workbook's name is enough for its drivers of those.
bool is_vector_file(const Path& path) {
  start_gdal();
  GDALDriverH driver = GDALIdentifyDriverEx(path.c_str(), GDAL_OF_VECTOR, nullptr, nullptr);
  take_gdal_failure();
  return driver != nullptr && !std::ranges::contains(split("CSV XLS XLSX ODS", ' '), GDALGetDriverShortName(driver));
}

std::vector<Sheet> read_all(const Path& path, const std::string& name, const std::string& encoding) {
  switch (format_of(path)) {
    case FileFormat::text:
      return {read_delimited(path, encoding)};
    case FileFormat::seabass:
      return {read_seabass(path, encoding)};
    case FileFormat::html:
      return read_html(path, encoding);
    case FileFormat::xml:
      return read_xml(path, encoding);
    case FileFormat::xls:
      return read_xls(path);
    case FileFormat::xlsx:
      return read_xlsx(path, name);
    case FileFormat::ods:
      return read_ods(path);
    case FileFormat::vector:
      break;
  }
  return read_layers(path, name);
}

}  // namespace

FileFormat format_of(const Path& path) {
  require_exists(path);
  if (std::filesystem::is_directory(path)) return FileFormat::vector;
  if (!std::filesystem::is_regular_file(path)) return FileFormat::text;
  const std::string bytes = first_bytes(path);
  if (bytes.starts_with("\xd0\xcf\x11\xe0")) return FileFormat::xls;
  if (bytes.starts_with("PK\x03\x04")) {
    if (is_in_zip(path, "xl/workbook.xml")) return FileFormat::xlsx;
    return is_in_zip(path, "content.xml") ? FileFormat::ods : FileFormat::vector;
  }
  const std::string text = printable_part(bytes);
  if (text.starts_with("/begin_header")) return FileFormat::seabass;
  const bool is_markup = text.starts_with('<') && text.contains("</");
  if (text.starts_with("<!doctype html") || text.starts_with("<table") ||
      (text.starts_with('<') && text.contains("<html")))
    return FileFormat::html;
  if (is_vector_file(path)) return FileFormat::vector;
  return is_markup || text.starts_with("<?xml") ? FileFormat::xml : FileFormat::text;
}

std::vector<Sheet> read_sheets(const Path& path, const std::string& name, const std::string& encoding) {
  require_exists(path);
  require_size_under(path, max_table_mb);
  std::vector<Sheet> sheets = read_all(path, name, encoding);
  if (sheets.empty())
    fail_at(Code::wrong_file, path.string(), "the file holds no table. Check that it is the right file");
  if (name.empty() || sheets.front().name.empty()) return sheets;
  std::vector<std::string> names;
  for (Sheet& sheet : sheets) {
    if (casefold(sheet.name) == casefold(name)) return {std::move(sheet)};
    names.push_back(sheet.name);
  }
  fail_at(Code::bad_layout, path.string(), "there is no sheet or layer \"{}\". Choose one of {} with {}", name,
          join_some(names), option::sheet);
}

void require_cells_within_limit(std::size_t cells, const std::string& source) {
  if (cells > max_table_cells)
    fail_at(Code::over_limit, source, "the table has more than {} cells, which is the limit. Split it",
            max_table_cells);
}

void require_columns_within_limit(std::size_t columns, const std::string& source) {
  if (columns > max_table_columns)
    fail_at(Code::over_limit, source,
            "the table has more than {} columns, which is the limit. Give it a row for each sample", max_table_columns);
}

void require_compact(std::size_t rows, std::size_t columns, std::size_t filled, const std::string& source) {
  constexpr std::size_t harmless_cells = 2'000'000;
  constexpr std::size_t most_cells_for_one_filled = 50;
  require_columns_within_limit(columns, source);
  require_cells_within_limit(rows, source);
  const std::size_t cells = rows * columns;
  if (cells > harmless_cells && cells > most_cells_for_one_filled * filled)
    fail_at(Code::over_limit, source,
            "a sheet's {} are spread over {} rows and {} columns, which is past the limit. Delete the stray cells far "
            "from the table",
            counted(filled, "cell"), rows, columns);
  require_cells_within_limit(cells, source);
}

void fill_merged(Sheet& sheet, std::span<const Merge> merges, const std::string& source) {
  // A long text over many rows must not take more memory than a file may.
  std::size_t bytes = 0;
  for (const Merge& merge : merges) {
    const auto first = std::ranges::lower_bound(sheet.records, merge.first_row, {}, &Record::line);
    if (first == sheet.records.end() || first->line != merge.first_row || merge.column >= first->cells.size()) continue;
    const std::string text = first->cells[merge.column];
    if (merge.columns > 1 && is_unit(text)) {
      require_columns_within_limit(merge.column + merge.columns, source);
      require_cells_within_limit((bytes += merge.columns * sizeof(std::string)) / sizeof(std::string), source);
      first->cells.resize(std::max(first->cells.size(), merge.column + merge.columns));
      std::ranges::fill(std::span(first->cells).subspan(merge.column, merge.columns), text);
    }
    for (auto row = first + 1; row != sheet.records.end() && row->line <= merge.last_row; ++row) {
      bytes += text.size() + sizeof(std::string) * (merge.column + 1 - std::min(merge.column, row->cells.size()));
      require_cells_within_limit(bytes / sizeof(std::string), source);
      row->cells.resize(std::max(row->cells.size(), merge.column + 1));
      row->cells[merge.column] = text;
    }
  }
}

}  // namespace limno
