// NASA's SeaBASS format: lines of /key=value, and then rows with no header of their own. Its times are in UTC.
#include <algorithm>
#include <map>
#include <ranges>

#include "core/error.hpp"
#include "core/text.hpp"
#include "sheets/readers.hpp"
#include "sheets/text_blocks.hpp"

namespace limno {
namespace {

using Settings = std::map<std::string, std::string>;

std::vector<std::string> header_from(Settings& settings, const std::string& source) {
  std::vector<std::string> header = split(settings["fields"], ',');
  const std::vector<std::string> units = split(settings["units"], ',');
  if (settings["fields"].empty() || units.size() != header.size())
    fail_at(Code::bad_layout, source, "a SeaBASS header needs /fields and as many /units. Download the file again");
  require_columns_within_limit(header.size(), source);
  for (std::size_t c = 0; c < header.size(); ++c) {
    const std::string field = casefold(header[c]);
    const bool is_plain = std::ranges::contains(
        split("none unitless degrees yyyymmdd yyyy mo dd hh mn ss hh:mm:ss", ' '), casefold(units[c]));
    if (!is_plain) header[c] += fmt::format(" ({})", units[c]);
    if (field == "date" || field == "time" || field == "year") header[c] += field == "year" ? "" : " UTC";
  }
  return header;
}

/// A file from one place and time gives them in its header alone, as "/north_latitude=23.2[DEG]".
void add_constant_columns(Settings& settings, Sheet& sheet) {
  const auto add = [&](const std::string& field, const std::string& name, const std::string& from,
                       const std::string& to) {
    const auto value_of = [&](const std::string& key) { return split(settings[key], '[').front(); };
    const bool is_there = std::ranges::contains(split(casefold(settings["fields"]), ','), field);
    if (is_there || value_of(from).empty() || value_of(from) != value_of(to)) return;
    sheet.header.push_back(name);
    for (Record& record : sheet.records) record.cells.push_back(value_of(from));
  };
  add("station", "station", "station", "station");
  if (!casefold(settings["fields"]).contains("year")) add("date", "date UTC", "start_date", "end_date");
  add("lat", "lat", "north_latitude", "south_latitude");
  add("lon", "lon", "east_longitude", "west_longitude");
}

/// The header names the numbers that stand for no value, and for one beyond the limits of detection.
void decode(std::string& cell, Settings& settings) {
  const std::optional<double> number = parse_double(cell);
  if (!number) return;
  if (number == parse_double(settings["missing"])) cell.clear();
  if (number == parse_double(settings["below_detection_limit"])) cell = "ND";
  if (number == parse_double(settings["above_detection_limit"])) cell = "above the limit of detection";
}

}  // namespace

Sheet read_seabass(const Path& path, const std::string& encoding) {
  Sheet sheet{.format = "SeaBASS"};
  Settings settings;
  std::size_t number = 0;
  std::size_t cells = 0;
  for (std::string& line : split(read_text(path, encoding), '\n')) {
    ++number;
    if (line.empty() || line.starts_with('!')) continue;
    if (sheet.header.empty()) {
      if (casefold(line).starts_with("/end_header")) sheet.header = header_from(settings, path.string());
      if (const std::size_t equals = line.find('='); line.starts_with('/') && equals != std::string::npos)
        settings[casefold(line.substr(1, equals - 1))] = trim(line.substr(equals + 1));
      continue;
    }
    const bool has_commas = casefold(settings["delimiter"]) == "comma";
    std::ranges::replace(line, '\t', ' ');
    Record record{number, split(line, has_commas ? ',' : ' ')};
    if (!has_commas) std::erase(record.cells, "");
    if (record.cells.size() != sheet.header.size())
      fail_at(Code::bad_layout, fmt::format("{}, line {}", path.string(), number),
              "there are {} values for {} fields. Mend that line", record.cells.size(), sheet.header.size());
    require_cells_within_limit(cells += record.cells.size(), path.string());
    for (std::string& cell : record.cells) decode(cell, settings);
    sheet.records.push_back(std::move(record));
  }
  if (sheet.header.empty())
    fail_at(Code::bad_layout, path.string(), "the SeaBASS header has no /end_header. Download the file again");
  add_constant_columns(settings, sheet);
  return sheet;
}

}  // namespace limno
