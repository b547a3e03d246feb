#include "workflow/table_inputs.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace limno {

std::expected<double, std::string> read_value(const Table& table, const Columns& columns, std::size_t record,
                                              std::size_t column) {
  const Reading reading = columns.read(record, column);
  const bool is_band = columns[column].role == Role::band;
  const auto name = [&] {
    return is_band ? fmt::format("the {} nm band", columns[column].name) : columns[column].name;
  };
  if (reading.kind == Reading::Kind::missing) return std::unexpected("it has no value for " + name());
  if (!reading.has_number() || (is_band && reading.kind != Reading::Kind::value) || std::abs(reading.value) > 1e30) {
    return std::unexpected(
        fmt::format("its value for {}, \"{}\", is not a usable number", name(), table.records[record].cells[column]));
  }
  return reading.kind == Reading::Kind::below ? reading.value / 2 : reading.value;
}

std::expected<std::vector<float>, std::string> read_inputs(const Table& table, const Columns& columns,
                                                           std::size_t record, const Rows& inputs,
                                                           BandScaling scaling) {
  std::vector<float> values;
  for (const std::size_t column : inputs) {
    const auto value = read_value(table, columns, record, column);
    if (!value) return std::unexpected(value.error());
    const double reflectance =
        (*value * scaling.scale + scaling.offset) * (columns[column].is_rrs ? std::numbers::pi : 1);
    values.push_back(static_cast<float>(columns[column].role == Role::band ? reflectance : *value));
  }
  return values;
}

}  // namespace limno
