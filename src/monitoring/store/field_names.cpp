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

std::optional<std::string> FieldNames::learn(const std::string& sent) {
  if (meanings_.contains(sent)) return std::nullopt;
  if (auto fault = name_fault(sent, "field")) return fault;
  const auto [name, conversion] = config_->field_for(sent);
  if (name == "_") {
    meanings_[sent] = Meaning();
    return std::nullopt;
  }
  const auto number = static_cast<std::size_t>(std::ranges::find(all_, name) - all_.begin());
  if (number == max_fields) return fmt::format("there are {} fields already, which is the limit", max_fields);
  if (number == all_.size()) store_->add_field(number, all_.emplace_back(name));
  meanings_[sent] = {static_cast<std::uint16_t>(number), conversion};
  return std::nullopt;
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

std::optional<std::string> FieldNames::number(std::span<const Measurement> measurements, std::vector<Value>& values) {
  if (measurements.size() > max_fields_in_reading)
    return fmt::format("it has over {} fields, which is the limit", max_fields_in_reading);
  const std::size_t start = values.size();
  last_sent_.resize(measurements.size());
  for (std::size_t i = 0; i < measurements.size(); ++i) {
    const auto& [field, reading] = measurements[i];
    if (!reading.has_number()) continue;
    if (!last_sent_[i] || last_sent_[i]->first != field) {
      if (auto fault = learn(field)) return fault;
      last_sent_[i] = &*meanings_.find(field);
    }
    const auto& [number, conversion] = last_sent_[i]->second;
    if (!number) continue;
    if (std::ranges::contains(std::span(values).subspan(start), *number, &Value::field))
      return fmt::format("two of its fields are {}. Rename or drop one under [fields]", all_[*number]);
    values.push_back(Value::of({reading.kind, conversion(reading.value)}, *number));
    if (!std::isfinite(values.back().number)) return field + " is too large";
  }
  if (values.size() == start) return "it has no field that is a number, and is not dropped";
  return std::nullopt;
}

}  // namespace limno
