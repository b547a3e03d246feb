#include <ogrsf_frmts.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/date.hpp"
#include "core/text.hpp"
#include "sheets/layer_features.hpp"
#include "sheets/readers.hpp"
#include "sheets/zipped_xml.hpp"

namespace limno {
namespace {

/// What GDAL does not say of a workbook. It is read in constant memory, and a sheet that is past the limits fails
/// before GDAL would load it.
struct WorkbookOutline {
  /// By the sheets' names.
  std::map<std::string, std::vector<Merge>> merges;
  /// Workbooks from Excel for Mac can count days from 1904.
  bool counts_from_1904 = false;
};

/// From 1.
struct Cell {
  std::size_t row = 0;
  std::size_t column = 0;
};

/// "AB12".
Cell cell_at(std::string_view reference) {
  Cell cell;
  for (const char c : reference.substr(0, 12)) {
    if (c >= 'A' && c <= 'Z') cell.column = 26 * cell.column + static_cast<std::size_t>(c - 'A' + 1);
    if (c >= '0' && c <= '9') cell.row = 10 * cell.row + static_cast<std::size_t>(c - '0');
  }
  return cell;
}

std::vector<Merge> scan_sheet(const Path& path, const std::string& part) {
  ZippedXml tags(path, part);
  std::vector<Merge> merges;
  Cell last;
  std::size_t filled = 0;
  Cell at;
  for (std::string_view tag = tags.next(); !tag.empty(); tag = tags.next()) {
    if (tag == "row") at = {std::max(at.row + 1, tags.count("r")), 0};
    if (tag == "c") {
      at.column = std::max(at.column + 1, cell_at(tags.attribute("r")).column);
      if (!tags.is_empty()) last = {at.row, std::max(last.column, at.column)};
      filled += tags.is_empty() ? 0 : 1;
    }
    if (tag != "mergeCell") continue;
    const std::vector<std::string> corners = split(tags.attribute("ref"), ':');
    const Cell first = cell_at(corners.front());
    const Cell end = cell_at(corners.back());
    if (first.column > 0 && end.column >= first.column)
      merges.push_back({first.column - 1, first.row, end.row, end.column - first.column + 1});
  }
  require_compact(last.row, last.column, filled, path.string());
  return merges;
}

WorkbookOutline read_outline(const Path& path) {
  std::map<std::string, std::string> parts;
  ZippedXml links(path, "xl/_rels/workbook.xml.rels");
  for (std::string_view tag = links.next(); !tag.empty(); tag = links.next()) {
    const std::string target = links.attribute("Target");
    parts[links.attribute("Id")] = target.starts_with('/') ? target.substr(1) : "xl/" + target;
  }
  WorkbookOutline outline;
  ZippedXml book(path, "xl/workbook.xml");
  for (std::string_view tag = book.next(); !tag.empty(); tag = book.next()) {
    if (tag == "workbookPr")
      outline.counts_from_1904 = book.attribute("date1904") == "1" || book.attribute("date1904") == "true";
    // Each part is read once, however many sheets point to it.
    if (tag == "sheet")
      outline.merges[book.attribute("name")] = scan_sheet(path, std::exchange(parts[book.attribute("id")], "none"));
  }
  return outline;
}

/// GDAL writes a date cell as 2020/01/31.
void move_to_1904(std::string& cell) {
  constexpr int days_between_epochs = 1462;
  std::string day = cell.substr(0, 10);
  if (std::ranges::count(day, '/') != 2) return;
  std::ranges::replace(day, '/', '-');
  if (const auto date = find_date(day)) cell.replace(0, 10, iso({date->days_since_1970 + days_between_epochs}));
}

std::vector<Record> read_rows(OGRLayer& layer, bool counts_from_1904, const std::string& source) {
  // GDAL takes the first row of some sheets for field names even when told not to.
  Record names{.line = 1};
  for (const OGRFieldDefn* field : layer.GetLayerDefn()->GetFields()) {
    const std::string_view name = field->GetNameRef();
    names.cells.emplace_back(name == fmt::format("Field{}", names.cells.size() + 1) ? "" : trim(name));
  }
  std::vector<Record> records;
  if (!std::ranges::all_of(names.cells, &std::string::empty)) records.push_back(std::move(names));
  read_features(layer, source, [&](const OGRFeature& feature, std::vector<std::string> cells) {
    if (counts_from_1904) std::ranges::for_each(cells, move_to_1904);
    records.push_back({.line = static_cast<std::size_t>(feature.GetFID()), .cells = std::move(cells)});
  });
  return records;
}

}  // namespace

std::vector<Sheet> read_xlsx(const Path& path, const std::string& name) {
  WorkbookOutline outline = read_outline(path);
  // The driver's own guesses at headers and types go wrong under a title.
  constexpr std::array<const char*, 3> as_typed{"HEADERS=DISABLE", "FIELD_TYPES=STRING", nullptr};
  const Dataset dataset = open_layers(path, "XLSX:", as_typed.data());
  std::vector<Sheet> sheets;
  for (OGRLayer* layer : dataset->GetLayers()) {
    Sheet& sheet = sheets.emplace_back(Sheet{.name = layer->GetName(),
                                             .format = fmt::format("workbook, sheet \"{}\"", layer->GetName()),
                                             .line_name = "row"});
    if (!name.empty() && casefold(name) != casefold(sheet.name)) continue;
    sheet.records = read_rows(*layer, outline.counts_from_1904, path.string());
    fill_merged(sheet, outline.merges[sheet.name], path.string());
  }
  return sheets;
}

}  // namespace limno
