#pragma once

#include <span>

#include "sheets/sheet.hpp"

namespace limno {

// The reader of each format but delimited text. One that takes a `name` may leave other sheets without their records.

Sheet read_seabass(const Path& path, const std::string& encoding);
std::vector<Sheet> read_html(const Path& path, const std::string& encoding);
std::vector<Sheet> read_xml(const Path& path, const std::string& encoding);
std::vector<Sheet> read_xls(const Path& path);
std::vector<Sheet> read_ods(const Path& path);
std::vector<Sheet> read_xlsx(const Path& path, const std::string& name);
std::vector<Sheet> read_layers(const Path& path, const std::string& name);

/// Cells that are merged into one. Rows count from 1, as records do, and columns from 0.
struct Merge {
  std::size_t column = 0;
  std::size_t first_row = 0;
  std::size_t last_row = 0;
  std::size_t columns = 1;
};

/// Gives a merged cell's text to each of its rows. Across columns only a unit is repeated, since a title or a
/// value would then count several times.
void fill_merged(Sheet& sheet, std::span<const Merge> merges, const std::string& source);

/// Refuses a sheet whose few cells lie so far apart that the rectangle around them would fill the memory.
void require_compact(std::size_t rows, std::size_t columns, std::size_t filled, const std::string& source);

}  // namespace limno
