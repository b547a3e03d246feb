#include "samples/table_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "samples/matchup_schema.hpp"

namespace limno {

bool says_scale(const Columns& columns, BandScaling scaling) {
  return scaling.is_given || columns.find(radius_column) ||
         std::ranges::any_of(columns.bands(), [&](std::size_t band) { return columns[band].is_rrs; });
}

std::expected<double, std::string> read_value(const Table& table, const Columns& columns, std::size_t record,
                                              std::size_t column) {
  const Reading reading = columns.read(record, column);
  const bool is_band = columns[column].role == Role::band;
  const auto name = [&] {
    if (is_band) return fmt::format("the {} nm band", columns[column].name);
    return columns[column].name;
  };
  if (reading.kind == Reading::Kind::missing) return std::unexpected("it has no value for " + name());
  const bool is_censored_band = is_band && reading.kind != Reading::Kind::value;
  if (!reading.has_number() || is_censored_band || std::abs(reading.value) > largest_input) {
    return std::unexpected(
        fmt::format("its value for {}, \"{}\", is not a usable number", name(), table.records[record].cells[column]));
  }
  if (reading == non_detect)
    return std::unexpected(fmt::format("its value for {} is a non-detect with no limit", name()));
  if (reading.kind == Reading::Kind::below) return reading.value / 2;
  return reading.value;
}

std::expected<std::vector<float>, std::string> read_inputs(const Table& table, const Columns& columns,
                                                           std::size_t record, const Rows& inputs,
                                                           BandScaling scaling) {
  std::vector<float> values;
  for (const std::size_t column : inputs) {
    const auto value = read_value(table, columns, record, column);
    if (!value) return std::unexpected(value.error());
    values.push_back(as_input(*value, columns[column], scaling));
  }
  return values;
}

std::vector<std::string> header_with(std::vector<std::string> header, std::span<const std::string_view> added) {
  for (std::string& name : header) {
    if (!std::ranges::contains(added, casefold(name), casefold)) continue;
    std::string renamed = "input_" + name;
    while (std::ranges::contains(header, renamed)) renamed.insert(0, "input_");
    name = std::move(renamed);
  }
  header.insert(header.end(), added.begin(), added.end());
  return header;
}

void make_plain(Table& table, const Columns& columns, std::size_t record) {
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (!may_hold_numbers(columns[column].role)) continue;
    std::string& cell = table.records[record].cells[column];
    if (table.decimals[column] != DecimalMark::point || cell.contains(',')) cell = plain_cell(table, record, column);
  }
}

Table copy_input(const Table& table, const Columns& columns, std::span<const std::string_view> added) {
  Table copy = table;
  for (std::size_t record = 0; record < copy.records.size(); ++record) make_plain(copy, columns, record);
  copy.header = header_with(table.header, added);
  return copy;
}

}  // namespace limno
