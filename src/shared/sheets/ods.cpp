// OpenDocument spreadsheets. GDAL's driver shifts the cells that follow a run of merged ones, so it is not used.

#include <algorithm>
#include <optional>
#include <utility>

#include "core/text.hpp"
#include "sheets/readers.hpp"
#include "sheets/zipped_xml.hpp"

namespace limno {
namespace {

/// "PT10H30M00S" as "10:30:00".
std::string clock_from(std::string duration) {
  std::erase_if(duration, [](char c) { return c == 'P' || c == 'T' || c == 'S'; });
  std::ranges::replace_if(duration, [](char c) { return c == 'H' || c == 'M'; }, ':');
  return duration;
}

/// The stored value, whatever its format shows.
std::string value_of(ZippedXml& cell) {
  if (std::string number = cell.attribute("value"); !number.empty()) return number;
  if (std::string date = cell.attribute("date-value"); !date.empty()) return date;
  if (std::string time = cell.attribute("time-value"); !time.empty()) return clock_from(time);
  if (const std::string truth = cell.attribute("boolean-value"); !truth.empty()) return truth == "true" ? "1" : "0";
  return cell.is_empty() ? "" : cell.text();
}

/// Gathers one sheet. A cell or a row may stand for a run of equal ones, and most such runs are empty.
class OdsSheet {
 public:
  OdsSheet(const std::string& name, std::string source)
      : source_(std::move(source)),
        sheet_{.name = name, .format = fmt::format("workbook, sheet \"{}\"", name), .line_name = "row"} {}

  void start_row(std::size_t repeats) {
    end_row();
    line_ += std::exchange(repeats_, repeats);
    column_ = 0;
  }

  void add_cell(const std::string& text, std::size_t repeats, std::size_t rows_spanned, std::size_t columns_spanned) {
    if (rows_spanned > 1 || columns_spanned > 1)
      merges_.push_back({column_, line_, line_ + rows_spanned - 1, columns_spanned});
    column_ += repeats;
    if (text.empty()) return;
    require_columns_within_limit(column_, source_);
    columns_ = std::max(columns_, column_);
    filled_ += repeats * repeats_;
    require_cells_within_limit(weight_ += repeats * repeats_ * (1 + text.size() / sizeof(std::string)), source_);
    require_compact(sheet_.records.size() + repeats_, columns_, filled_, source_);
    cells_.resize(column_ - repeats);
    cells_.resize(column_, text);
  }

  Sheet take() {
    end_row();
    fill_merged(sheet_, merges_, source_);
    return std::move(sheet_);
  }

 private:
  void end_row() {
    for (std::size_t r = 0; r < repeats_ && !cells_.empty(); ++r) sheet_.records.push_back({line_ + r, cells_});
    cells_.clear();
  }

  std::string source_;
  Sheet sheet_;
  std::vector<Merge> merges_;
  std::vector<std::string> cells_;
  std::size_t line_ = 1;
  std::size_t repeats_ = 0;
  std::size_t column_ = 0;
  std::size_t columns_ = 0;
  std::size_t filled_ = 0;
  /// The filled cells, with a long text counting for several.
  std::size_t weight_ = 0;
};

}  // namespace

std::vector<Sheet> read_ods(const Path& path) {
  std::vector<Sheet> sheets;
  std::optional<OdsSheet> sheet;
  ZippedXml tags(path, "content.xml");
  for (std::string_view tag = tags.next(); !tag.empty(); tag = tags.next()) {
    if (tag == "table") {
      if (sheet) sheets.push_back(sheet->take());
      sheet.emplace(tags.attribute("name"), path.string());
    }
    if (sheet && tag == "table-row") sheet->start_row(tags.count("number-rows-repeated"));
    if (sheet && tag == "covered-table-cell") sheet->add_cell("", tags.count("number-columns-repeated"), 1, 1);
    if (sheet && tag == "table-cell")
      sheet->add_cell(value_of(tags), tags.count("number-columns-repeated"), tags.count("number-rows-spanned"),
                      tags.count("number-columns-spanned"));
  }
  if (sheet) sheets.push_back(sheet->take());
  return sheets;
}

}  // namespace limno
