#include "model/model.hpp"

#include <algorithm>

namespace limno {

InputRange trusted_range(const Input& input) {
  if (!input.wavelength_nm) {
    const float margin = (input.highest - input.lowest) / 2;
    return {.from = input.lowest - margin, .to = input.highest + margin};
  }
  // Wide enough for the water between a few dozen samples, narrow enough to catch land, deep shadow and a wrong scale.
  constexpr float factor = 1.5F;
  constexpr float sensor_noise = 0.001F;
  return {.from = input.lowest / factor - sensor_noise, .to = input.highest * factor + sensor_noise};
}

InputRange trusted_class_range(const Input& input) {
  const float margin = (input.highest - input.lowest) / 10;
  return {.from = input.lowest - margin, .to = input.highest + margin};
}

void note_ranges(std::vector<Input>& inputs, const Matrix& rows) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    inputs[i].lowest = std::ranges::min(rows.column(i));
    inputs[i].highest = std::ranges::max(rows.column(i));
  }
}

InputRange sampled_range(const Model& model) {
  if (const auto range = model.new_flight.validation.range) return *range;
  const auto [lowest, highest] = std::ranges::minmax(model.new_flight.validation.samples, {}, &HeldOutSample::observed);
  return {.from = static_cast<float>(lowest.observed), .to = static_cast<float>(highest.observed)};
}

double signature_of(std::span<const float> inputs) {
  double sum = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) sum += static_cast<double>(i + 1) * inputs[i];
  return sum;
}

}  // namespace limno
