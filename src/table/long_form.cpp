// A sheet with a row for each result becomes one with a row for each sample.

#include <algorithm>
#include <map>
#include <set>

#include "core/error.hpp"
#include "core/matrix.hpp"
#include "core/text.hpp"
#include "table/header.hpp"
#include "table/number.hpp"
#include "table/sources.hpp"

namespace limno {
namespace {

struct LongColumns {
  std::size_t name = 0;
  std::size_t value = 0;
  std::optional<std::size_t> unit;
  std::optional<std::size_t> qualifier;
  std::optional<std::size_t> limit;

  [[nodiscard]] bool has(std::size_t column) const {
    return column == name || column == value || column == unit || column == qualifier || column == limit;
  }
};

std::optional<std::size_t> column_named(const Table& table, std::string_view keys) {
  const auto found = std::ranges::find_if(
      table.header, [&](const std::string& text) { return find_key(keys, key_of(text)).has_value(); });
  return found == table.header.end() ? std::nullopt
                                     : std::optional(static_cast<std::size_t>(found - table.header.begin()));
}

std::optional<LongColumns> find_long_columns(const Table& table) {
  const auto name =
      column_named(table,
                   "parameter param parametername analyte determinand variable characteristicname parametro analito "
                   "band banda wavelength wavelengthnm 指标 项目 监测项目 参数");
  const auto value =
      column_named(table,
                   "value result resultvalue resultmeasurevalue concentration valor resultado reflect reflectance rrs "
                   "数值 结果 监测值 浓度");
  if (!name || !value) return std::nullopt;
  return LongColumns{
      .name = *name,
      .value = *value,
      .unit = column_named(table, "unit units uom resultunit resultmeasuremeasureunitcode unidad unidades 单位"),
      .qualifier = column_named(table,
                                "qualifier sign operator remark resultqualifier measurequalifiercode "
                                "resultdetectionconditiontext calificador 符号"),
      .limit = column_named(table,
                            "detectionlimit limit mdl lod reportinglimit detectionquantitationlimitmeasuremeasurevalue "
                            "limitededeteccion 检出限")};
}

/// The columns that say which sample a result is of.
Rows key_columns(const Table& table, const LongColumns& columns) {
  Rows keys;
  for (std::size_t c = 0; c < table.header.size(); ++c) {
    const std::string key = key_of(table.header[c]);
    const bool tells = read_header(table.header[c]).role < Role::band ||
                       std::ranges::any_of(
                           split("date fecha 日期 时间 depth profundidad 深度 punto year month day replicate", ' '),
                           [&](const std::string& word) { return key.contains(word) && !key.contains("anal"); });
    if (tells && !columns.has(c)) keys.push_back(c);
  }
  // Some labs number each result.
  const auto numbers_results = [&](std::size_t c) {
    std::set<std::string_view> values;
    for (const Record& record : table.records) values.insert(record.cells[c]);
    return read_header(table.header[c]).role == Role::id && values.size() == table.records.size();
  };
  if (keys.size() > 1) std::erase_if(keys, numbers_results);
  if (keys.empty())
    fail(
        "{}: it has a row for each result, and nothing says which sample each is of. Add an id, or a date and position",
        table.source);
  return keys;
}

bool says_not_detected(const std::string& cell) {
  return find_key("nd bdl u notdetected nondetect belowdetectionlimit nodetectado 未检出", key_of(cell)).has_value();
}

/// A blank is a failed analysis, whatever the limit beside it, unless something says that nothing was detected.
std::string result_in(const Record& record, const LongColumns& columns) {
  const auto cell = [&](std::optional<std::size_t> column) { return column ? record.cells[*column] : ""; };
  std::string value = record.cells[columns.value];
  const std::string qualifier = cell(columns.qualifier);
  const bool is_below = qualifier.starts_with('<') || says_not_detected(qualifier) || says_not_detected(value);
  if (is_below && (is_blank(value) || says_not_detected(value) || parse_double(value) == 0) &&
      !is_blank(cell(columns.limit)))
    value = cell(columns.limit);
  if (is_blank(value) || says_not_detected(value) || value.starts_with('<') || value.starts_with('>')) return value;
  if (is_below) return "<" + value;
  return qualifier.starts_with('>') ? ">" + value : value;
}

/// One parameter's column.
struct Measured {
  std::string name;
  /// By their keys.
  std::map<std::string, std::string> units;
};

std::vector<Measured> list_measured(const Table& table, const LongColumns& columns, Rows& measured_in) {
  std::vector<Measured> list;
  std::map<std::string, std::size_t> numbers;
  for (const Record& record : table.records) {
    const std::string& name = record.cells[columns.name];
    const auto [entry, is_new] = numbers.emplace(fold(name), list.size());
    if (is_new) list.push_back({.name = name});
    measured_in.push_back(entry->second);
    if (!columns.unit || is_blank(result_in(record, columns))) continue;
    const std::string& unit = record.cells[*columns.unit];
    list[entry->second].units.emplace(is_blank(unit) ? "" : key_of(unit), is_blank(unit) ? "" : unit);
  }
  return list;
}

/// One unit goes in the header. Several go in the cells, under the parameter's own name.
std::string header_for(const Table& table, const Measured& measured, bool is_rrs) {
  if (is_rrs) return "Rrs_" + measured.name;
  const Header header = read_header(measured.name);
  const bool takes_unit = header.role != Role::band && (header.parameter == nullptr || !header.parameter->unit.empty());
  if (measured.units.empty() || !takes_unit) return measured.name;
  if (measured.units.size() == 1) {
    const auto& [key, unit] = *measured.units.begin();
    const bool is_there = key.empty() || (header.unit && key_of(measured.name).ends_with(key));
    return is_there ? measured.name : fmt::format("{} ({})", measured.name, unit);
  }
  for (const auto& [key, unit] : measured.units) {
    if (header.role != Role::parameter || !find_conversion(*header.parameter, key))
      fail("{}: {} is in several units, and limno cannot convert \"{}\". Put it all in one unit", table.source,
           measured.name, unit);
  }
  return std::string(header.parameter->name);
}

}  // namespace

bool widen(Table& table) {
  const std::optional<LongColumns> found = find_long_columns(table);
  if (!found) return false;
  const LongColumns& columns = *found;
  const Rows keys = key_columns(table, columns);
  Rows measured_in;
  const std::vector<Measured> measured = list_measured(table, columns, measured_in);

  // A second result for one sample and parameter starts a row of its own, as a replicate.
  std::map<std::pair<std::vector<std::string>, std::size_t>, std::size_t> results_so_far;
  std::map<std::pair<std::vector<std::string>, std::size_t>, std::size_t> row_of;
  std::vector<Record> rows;
  std::vector<std::vector<std::string>> results;
  std::vector<bool> describes_sample(table.header.size(), true);
  for (std::size_t r = 0; r < table.records.size(); ++r) {
    const Record& record = table.records[r];
    std::vector<std::string> key = take(record.cells, keys);
    std::ranges::transform(key, key.begin(), fold);
    const std::size_t replicate = results_so_far[{key, measured_in[r]}]++;
    const auto [entry, is_new] = row_of.emplace(std::pair(std::move(key), replicate), rows.size());
    if (is_new) {
      require_cells_within_limit((rows.size() + 1) * measured.size(), table.source);
      rows.push_back(record);
      results.emplace_back(measured.size());
    }
    for (std::size_t c = 0; c < record.cells.size(); ++c)
      describes_sample[c] =
          describes_sample[c] && (std::ranges::contains(keys, c) || rows[entry->second].cells[c] == record.cells[c]);
    std::string& result = results[entry->second][measured_in[r]] = result_in(record, columns);
    const bool keeps_unit = measured[measured_in[r]].units.size() > 1 && !is_blank(result) &&
                            read_header(measured[measured_in[r]].name).parameter != find_parameter("ph");
    if (keeps_unit && columns.unit) result += " " + record.cells[*columns.unit];
  }

  Rows kept = all_rows(table.header.size());
  std::erase_if(kept, [&](std::size_t c) { return columns.has(c) || !describes_sample[c]; });
  const bool is_rrs = key_of(table.header[columns.value]) == "rrs";
  table.header = take(table.header, kept);
  for (const Measured& one : measured) table.header.push_back(header_for(table, one, is_rrs));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    rows[row].cells = take(rows[row].cells, kept);
    rows[row].cells.append_range(results[row]);
  }
  table.format += fmt::format(", with {} in long form", counted(table.records.size(), "result"));
  table.records = std::move(rows);
  return true;
}

}  // namespace limno
