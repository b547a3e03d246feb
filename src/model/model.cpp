#include "model/model.hpp"

#include <array>

namespace limno {

std::string_view verdict_name(Verdict verdict) {
  constexpr std::array<std::string_view, 3> names{"usable", "weak", "no_skill"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::vector<std::pair<std::string, Scores>> baselines(const Validation& validation) {
  std::vector<std::pair<std::string, Scores>> named{{"best band or ratio", validation.ratio_baseline}};
  if (validation.flight_baseline) named.emplace_back("each flight's mean", *validation.flight_baseline);
  named.emplace_back("the samples' mean", validation.mean_baseline);
  return named;
}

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

}  // namespace limno
