#include <cpl_csv.h>

#include <algorithm>
#include <map>
#include <memory>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/text.hpp"
#include "geo/gdal.hpp"
#include "table/csv_guard.hpp"
#include "table/sources.hpp"

namespace limno {
namespace {

constexpr std::size_t max_line_bytes = 1'000'000;

/// One kind of line end, and no NULs, which would cut a line short in GDAL's tokenizer.
std::string tidy(std::string_view text) {
  if (text.starts_with("\ufeff")) text.remove_prefix(3);
  std::string tidied;
  tidied.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\0' || text.substr(i).starts_with("\r\n")) continue;
    tidied += text[i] == '\r' ? '\n' : text[i];
  }
  return tidied;
}

struct Tokens {
  std::vector<Record> records;
  /// The line at which the tokenizer gave up, or 0.
  std::size_t broken_line = 0;
  /// The first line with a quoted cell that holds a whole row, as two ditto marks make, or 0.
  std::size_t swallowing_line = 0;
};

Tokens tokenize(std::string& text, char separator, std::size_t most_records, const std::string& source) {
  start_gdal();
  take_gdal_failure();
  const std::unique_ptr<VSILFILE, decltype([](VSILFILE* file) { static_cast<void>(VSIFCloseL(file)); })> file(
      VSIFileFromMemBuffer(nullptr, reinterpret_cast<GByte*>(text.data()), text.size(), FALSE));
  const std::string delimiter(1, separator);
  Tokens tokens;
  std::size_t cells = 0;
  for (std::size_t line = 1, offset = 0; offset < text.size() && tokens.records.size() < most_records;) {
    check_interrupt();
    const CPLStringList fields(
        CSVReadParseLine3L(file.get(), max_line_bytes, delimiter.c_str(), true, false, false, false));
    const std::size_t end = VSIFTellL(file.get());
    if (!take_gdal_failure().empty() || end <= offset)
      return {.records = std::move(tokens.records), .broken_line = line};
    Record record{.line = line};
    for (const std::string_view field : fields) {
      record.cells.emplace_back(unguard(trim(field)));
      const bool holds_row =
          field.contains('\n') && fields.size() > 1 && std::ranges::count(field, separator) + 1 >= fields.size();
      if (holds_row && tokens.swallowing_line == 0) tokens.swallowing_line = line;
    }
    require_cells_within_limit(cells += record.cells.size(), source);
    if (!record.cells.empty()) tokens.records.push_back(std::move(record));
    line += static_cast<std::size_t>(std::ranges::count(std::string_view(text).substr(offset, end - offset), '\n'));
    offset = end;
  }
  return tokens;
}

/// The separator that gives the most records the same number of cells. A comma comes last, so that it loses a tie
/// against a file of decimal commas.
char find_separator(std::string& text, const std::string& source) {
  char best = ',';
  std::size_t best_agreement = 0;
  for (const char separator : {'\t', ';', '|', ','}) {
    std::map<std::size_t, std::size_t> records_by_width;
    for (const Record& record : tokenize(text, separator, 200, source).records) {
      if (record.cells.size() < 2 || ++records_by_width[record.cells.size()] <= best_agreement) continue;
      best_agreement = records_by_width[record.cells.size()];
      best = separator;
    }
  }
  return best;
}

}  // namespace

Table read_delimited(const Path& path, const TableOptions& options) {
  Table table{.source = path.string()};
  const std::string bytes = read_file(path, max_table_mb);
  if (trim(bytes).empty()) fail("{}: the file is empty. Export it again", table.source);
  const DecodedText decoded = with_place(table.source, [&] { return decode(bytes, options.encoding); });
  std::string text = tidy(decoded.utf8);

  // Excel's "sep=;" line. Blanking it keeps the line numbers.
  const bool declared = text.size() > 5 && text.starts_with("sep=") && text[5] == '\n';
  const char separator = declared ? text[4] : find_separator(text, table.source);
  if (declared) text.erase(0, 5);

  Tokens tokens = tokenize(text, separator, SIZE_MAX, table.source);
  if (tokens.broken_line > 0) {
    fail("{}, line {}: a quotation mark is never closed, or the line is over {} bytes. Mend that line", table.source,
         tokens.broken_line, max_line_bytes);
  }
  if (tokens.swallowing_line > 0) {
    fail(
        "{}, line {}: a quotation mark here makes the next row part of one cell. Remove stray quotation marks, such as "
        "ditto marks",
        table.source, tokens.swallowing_line);
  }
  table.records = std::move(tokens.records);
  table.format = fmt::format("{} text, separated by {}", decoded.encoding,
                             separator == '\t' ? "tabs" : fmt::format("\"{}\"", separator));
  find_layout(table);

  return table;
}

}  // namespace limno
