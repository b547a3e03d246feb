#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "calendar/date_order.hpp"
#include "core/files.hpp"
#include "core/message.hpp"
#include "sheets/sheet.hpp"
#include "vocabulary/codes.hpp"

namespace limno {

enum class DecimalMark { unknown, point, comma };

/// What a user can say about a table that cannot be told from the file.
struct TableOptions {
  std::string sheet;
  /// The line of the header, from 1; or 0 to find it.
  std::size_t header_row = 0;
  std::string encoding;
  /// The system of the coordinates; WGS 84 longitude and latitude if empty.
  std::string crs;
  DecimalMark decimal = DecimalMark::unknown;
  DateOrder date_order = DateOrder::unknown;
  /// Each is "COLUMN=UNIT".
  std::vector<std::string> units;
  /// Each is "HEADER=NAME": the column is read as if it had that header, or dropped if that is "_".
  std::vector<std::string> names;
  /// They may be meant for another table.
  bool names_are_optional = false;
  /// Each is "CODE=MEANING".
  std::vector<std::string> codes;
  /// A second table, whose bands are joined on by id.
  Path spectra;
  /// Bands whose headers are bare numbers hold Rrs.
  bool is_rrs = false;
  /// A table with a row for each result stays so.
  bool keeps_long_form = false;
};

/// Trimmed UTF-8 text under one header. Every record has a cell for each column.
struct Table {
  std::string source;
  /// How the file was understood, for `inspect`.
  std::string format;
  /// What a record's `line` counts.
  std::string line_name = "line";
  std::vector<std::string> header;
  std::vector<Record> records;
  /// The texts above the header.
  std::vector<std::string> notes;
  /// Rows that are not data, such as a total, each with its place.
  std::vector<Message> skipped;
  /// As in TableOptions, and as the file itself declares where it can.
  std::string crs;
  DateOrder date_order = DateOrder::unknown;
  /// The user's own codes, folded.
  std::map<std::string, Standing> codes;
  /// For each column: the mark that its numbers use, where its cells or the rest of the file show it.
  std::vector<DecimalMark> decimals;
  bool decimal_declared = false;

  /// "lab.csv, line 12".
  [[nodiscard]] std::string place(std::size_t record) const { return place_of_line(records[record].line); }
  [[nodiscard]] std::string place_of_line(std::size_t line) const;
};

/// A file in any FileFormat, or the cells of a Frame.
using TableSource = std::variant<Path, Table>;

Table read_table(const TableSource& source, const TableOptions& options = {});

/// The first column whose header has one of these keys, which are separated by spaces.
std::optional<std::size_t> find_column(const Table& table, std::string_view keys);

/// UTF-8 CSV, in which no text can be taken for a spreadsheet formula.
std::string to_csv(const Table& table);
/// One line of that, of `cells` and then `more`.
void append_csv(std::string& csv, std::span<const std::string> cells, std::span<const std::string> more = {});
/// Without a byte-order mark, Excel garbles anything beyond ASCII.
std::string marked_as_utf8(std::string csv);

}  // namespace limno
