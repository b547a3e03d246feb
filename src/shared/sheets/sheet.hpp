#pragma once

#include <string>
#include <vector>

#include "core/files.hpp"

namespace limno {

// A file's cells, before anything is known of their meaning.

inline constexpr std::uintmax_t max_table_mb = 200;
inline constexpr std::size_t max_table_cells = 30'000'000;
/// As many as a spreadsheet has.
inline constexpr std::size_t max_table_columns = 16'384;

struct Record {
  /// The line of a text file, the row of a sheet, or the feature of a layer, from 1.
  std::size_t line = 0;
  /// Trimmed UTF-8.
  std::vector<std::string> cells;
};

struct Sheet {
  /// Its name within the file.
  std::string name;
  /// How the file was understood.
  std::string format;
  /// What a record's `line` counts.
  std::string line_name = "line";
  /// Empty unless the format keeps it apart from the records.
  std::vector<std::string> header;
  std::vector<Record> records;
  /// The system of a layer's coordinates.
  std::string crs;
};

enum class FileFormat { text, seabass, html, xml, xls, xlsx, ods, vector };

/// By the file's content, whatever its name.
FileFormat format_of(const Path& path);

/// The sheet, layer or HTML table of that name, or without a name, all that could hold samples.
std::vector<Sheet> read_sheets(const Path& path, const std::string& name, const std::string& encoding);

void require_cells_within_limit(std::size_t cells, const std::string& source);
void require_columns_within_limit(std::size_t columns, const std::string& source);

}  // namespace limno
