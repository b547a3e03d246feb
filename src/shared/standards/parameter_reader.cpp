#include "standards/parameter_reader.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "options/table.hpp"

namespace limno {

std::vector<Quantity> quantities_of(const Standard& standard) {
  std::vector<Quantity> quantities;
  for (const Limit& limit : standard.limits) quantities.push_back(limit.quantity);
  return quantities;
}

ParameterReader::ParameterReader(const Table& table, const Columns& columns, std::vector<Quantity> quantities)
    : table_(&table), columns_(&columns), quantities_(std::move(quantities)) {
  for (const Quantity& quantity : quantities_) {
    sources_.push_back(quantity.parameter ? std::vector<Source>() : find_others(quantity));
    if (const auto column = quantity.parameter ? columns.find(quantity.name) : std::nullopt)
      sources_.back().push_back({*column});
  }
}

/// By its name, with or without a unit after it. A table in long form gives a column for each unit.
std::vector<ParameterReader::Source> ParameterReader::find_others(const Quantity& quantity) const {
  std::vector<Source> sources;
  for (std::size_t c = 0; c < columns_->size(); ++c) {
    const std::string unit = (*columns_)[c].unit.value_or("");
    const std::string header = key_of(table_->header[c]);
    if (header != key_of(quantity.name) && header != key_of(quantity.name + " " + unit)) continue;
    const bool is_same = unit.empty() || key_of(unit) == key_of(quantity.unit) || header == key_of(quantity.name);
    // Suspended solids have every unit of mass in a volume.
    const auto from = is_same ? Conversion() : find_conversion(*find_parameter("tss"), unit);
    const auto to = is_same ? Conversion() : find_conversion(*find_parameter("tss"), quantity.unit);
    if (!from || !to)
      fail_at(Code::unknown_unit, table_->source,
              "\"{}\" is in {}, and its limit is in {}. Convert one of them, and give the limit its unit",
              table_->header[c], unit, quantity.unit.empty() ? "no stated unit" : quantity.unit);
    sources.push_back({c, from->factor / to->factor});
  }
  return sources;
}

std::optional<std::size_t> ParameterReader::column(std::size_t quantity) const {
  return sources_[quantity].empty() ? std::nullopt : std::optional(sources_[quantity].front().column);
}

void ParameterReader::read(std::size_t record, std::span<Reading> readings, std::span<Fault> faults) const {
  for (std::size_t q = 0; q < sources_.size(); ++q) {
    readings[q] = {};
    for (const Source& source : sources_[q]) {
      Reading reading = columns_->read(record, source.column);
      reading.value *= source.factor;
      if (readings[q].kind == Reading::Kind::missing || (reading.has_number() && reading.value > readings[q].value))
        readings[q] = reading;
    }
    faults[q] = screen(readings[q], quantities_[q]);
  }
}

std::vector<Message> ParameterReader::warnings() const {
  std::vector<Message> warnings;
  for (std::size_t q = 0; q < sources_.size(); ++q) {
    const Quantity& quantity = quantities_[q];
    const std::string_view unit = quantity.parameter ? quantity.parameter->unit : std::string_view(quantity.unit);
    const auto column = this->column(q);
    if (column && !unit.empty() && !(*columns_)[*column].unit) {
      const std::string& header = table_->header[*column];
      const Text or_declare =
          quantity.parameter ? phrase(", or declare it with {}", option::unit(header + "=UNIT")) : Text();
      warnings.push_back(message_at(Code::unknown_unit, table_->source,
                                    "the unit of \"{}\" is unknown, and is taken to be {}. Put it in the header{}",
                                    header, unit, or_declare));
    }
    for (std::size_t c = 0; !column && c < columns_->size(); ++c) {
      const std::string& header = table_->header[c];
      const Parameter* held = (*columns_)[c].parameter;
      const bool is_other_demand = held != nullptr && held->name == "cod" && quantity.name == "codmn";
      if (quantity.parameter != nullptr && (held == quantity.parameter || is_other_demand))
        warnings.push_back(
            message_at(Code::missing_column, table_->source, "{}", lookalike_advice(header, *quantity.parameter)));
      if (quantity.parameter == nullptr && std::ranges::contains(Pieces(header).phrases(), Pieces(quantity.name).key()))
        warnings.push_back(message_at(
            Code::missing_column, table_->source, "\"{}\" is not taken for {}. If it is that, name it with {}", header,
            quantity.name, option::column(fmt::format("{}={} {}", header, quantity.name, unit))));
    }
  }
  return warnings;
}

void ParameterReader::require_plausible() const {
  constexpr std::size_t fewest = 4;
  for (std::size_t q = 0; q < sources_.size(); ++q) {
    const auto column = this->column(q);
    const Parameter* parameter = quantities_[q].parameter;
    if (!column || !parameter || (*columns_)[*column].declared) continue;
    std::size_t numbers = 0;
    std::size_t high = 0;
    for (std::size_t record = 0; record < table_->records.size(); ++record) {
      const Reading reading = columns_->read(record, *column);
      numbers += reading.has_number() ? 1 : 0;
      high += reading.has_number() && reading.value > parameter->plausible_max ? 1 : 0;
    }
    if (high >= fewest && 2 * high > numbers)
      fail_at(Code::implausible_value, table_->source,
              "most of \"{}\" is above {:g} {}, which is implausible for {}. Declare its unit with {}, or if it is "
              "something else, such as saturation, drop it with {}",
              table_->header[*column], parameter->plausible_max, parameter->unit, parameter->name,
              option::unit(fmt::format("{}=UNIT", table_->header[*column])),
              option::column(fmt::format("{}=_", table_->header[*column])));
  }
}

std::optional<Standard> standard_within(const TableSource& source, TableOptions options) {
  options.keeps_long_form = true;
  options.units.clear();
  const Table table = read_table(source, options);
  const auto name = find_column(table, "variable parameter param analyte");
  const auto unit = find_column(table, "unit units");
  const auto lower = find_column(table, "lowerlimit");
  const auto upper = find_column(table, "upperlimit");
  if (!name || !(lower || upper)) return std::nullopt;
  Standard standard{.name = table.source,
                    .title = "the table's own limits",
                    .source = table.source,
                    .verified = true,
                    .classes = {"within the limits", "breaks a limit"}};
  for (std::size_t record = 0; record < table.records.size(); ++record) {
    const auto bound = [&](std::optional<std::size_t> column) {
      const Reading reading = column ? read_cell(table, record, *column) : Reading();
      return reading.has_number() ? std::vector{reading.value} : std::vector<double>();
    };
    const std::vector<std::string>& cells = table.records[record].cells;
    Limit limit{.min = bound(lower), .max = bound(upper)};
    if (limit.min.empty() && limit.max.empty()) continue;
    with_context(table.place(record), [&] { set_quantity(limit, cells[*name], unit ? cells[*unit] : ""); });
    const auto known = std::ranges::find(standard.limits, casefold(limit.quantity.name),
                                         [](const Limit& one) { return casefold(one.quantity.name); });
    if (known == standard.limits.end()) {
      standard.limits.push_back(std::move(limit));
    } else if (known->min != limit.min || known->max != limit.max) {
      fail_at(Code::bad_value, table.place(record),
              "the limits of {} differ from those above. Grade each set of limits by itself", cells[*name]);
    }
  }
  return standard;
}

}  // namespace limno
