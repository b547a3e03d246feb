#include "store/field_names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace limno {

std::optional<std::string> name_fault(std::string_view name, std::string_view of) {
  if (name.empty() || name.size() > max_name_bytes)
    return fmt::format("a {}'s name must have 1 to {} bytes", of, max_name_bytes);
  if (!is_printable(name)) return fmt::format("a {}'s name must be UTF-8, with no control characters", of);
  return std::nullopt;
}

FieldNames::FieldNames(Store& store, const MonitorConfig& config)
    : store_(&store), config_(&config), all_(store.fields()) {}

std::expected<FieldNames::Meaning, std::string> FieldNames::meaning_of(const std::string& sent) {
  if (const auto known = meanings_.find(sent); known != meanings_.end()) return known->second;
  if (const auto fault = name_fault(sent, "field")) return std::unexpected(*fault);
  const auto [name, conversion] = config_->field_for(sent);
  if (name == "_") return meanings_[sent] = Meaning();
  const auto number = static_cast<std::size_t>(std::ranges::find(all_, name) - all_.begin());
  if (number == max_fields)
    return std::unexpected(fmt::format("there are {} fields already, which is the limit", max_fields));
  if (number == all_.size()) store_->add_field(number, all_.emplace_back(name));
  return meanings_[sent] = {static_cast<std::uint16_t>(number), conversion};
}

std::optional<std::string> FieldNames::find_garbled(std::span<const Measurement> measurements) {
  for (const auto& [field, reading] : measurements) {
    if (reading.has_number()) continue;
    const auto [known, is_new] = are_parameters_.try_emplace(field);
    if (is_new) known->second = find_parameter(config_->field_for(field).first) != nullptr;
    if (known->second)
      return fmt::format("{} is text, and is left out. Send a number, with a decimal point and no unit",
                         field.substr(0, max_name_bytes));
  }
  return std::nullopt;
}

std::expected<std::vector<Value>, std::string> FieldNames::number(std::span<const Measurement> measurements) {
  if (measurements.size() > max_fields_in_reading)
    return std::unexpected(fmt::format("it has over {} fields, which is the limit", max_fields_in_reading));
  std::vector<Value> values;
  values.reserve(measurements.size());
  for (const auto& [field, reading] : measurements) {
    if (!reading.has_number()) continue;
    const auto meaning = meaning_of(field);
    if (!meaning) return std::unexpected(meaning.error());
    const std::optional<std::uint16_t> number = meaning->number;
    if (!number) continue;
    if (std::ranges::contains(values, *number, &Value::field))
      return std::unexpected(fmt::format("two of its fields are {}. Rename or drop one under [fields]", all_[*number]));
    values.push_back(Value::of({reading.kind, meaning->conversion(reading.value)}, *number));
    if (!std::isfinite(values.back().number)) return std::unexpected(field + " is too large");
  }
  if (values.empty()) return std::unexpected("it has no field that is a number, and is not dropped");
  return values;
}

}  // namespace limno
