#include "spectra/preprocessing.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "spectra/cameras.hpp"

namespace limno {
namespace {

/// Visits each setting that is a choice, with its option. The default is the first choice.
void for_each_choice(auto& preprocessing, const auto& visit) {
  visit(option::glint, preprocessing.glint);
  visit(option::shadow, preprocessing.shadow);
  visit(option::shallow, preprocessing.shallow);
  visit(option::lighting, preprocessing.lighting);
  visit(option::calibration, preprocessing.calibration);
}

/// Returns whether there is such a choice.
bool set_choice(Preprocessing& preprocessing, std::string_view key, std::string_view value) {
  bool is_known = false;
  for_each_choice(preprocessing, [&]<typename Choice>(const Option& option, Choice& setting) {
    const auto found = std::ranges::find(option.choices, value);
    if (option.name != key || found == option.choices.end()) return;
    setting = static_cast<Choice>(found - option.choices.begin());
    is_known = true;
  });
  return is_known;
}

}  // namespace

Preprocessing PreprocessingChanges::over(const Preprocessing& base) const {
  // A model that learned from no image has no footprint to keep to.
  const bool is_new_footprint = base.radius_m == 0 && radius_m > 0;
  return {.radius_m = radius_m.value_or(base.radius_m),
          .quantile = is_new_footprint ? dark_quantile : base.quantile,
          .ndwi_min = ndwi_min ? ndwi_min : base.ndwi_min,
          .shore_m = shore_m.value_or(base.shore_m),
          .glint = glint.value_or(base.glint),
          .shadow = shadow.value_or(base.shadow),
          .shallow = shallow.value_or(base.shallow),
          .lighting = lighting.value_or(base.lighting),
          .calibration = calibration.value_or(base.calibration),
          .resolution_m = resolution_m.value_or(base.resolution_m),
          .to_camera = to_camera.empty() ? base.to_camera : find_camera(to_camera).name(),
          .is_relative = base.is_relative};
}

PreprocessingChanges preprocessing_from(const Arguments& arguments) {
  return {.radius_m = arguments.number(option::radius),
          .ndwi_min = arguments.number(option::ndwi),
          .shore_m = arguments.number(option::shore),
          .glint = arguments.choice(option::glint, {Glint::mask, Glint::keep, Glint::hedley, Glint::nir}),
          .shadow = arguments.choice(option::shadow, {Masking::mask, Masking::keep}),
          .shallow = arguments.choice(option::shallow, {Masking::mask, Masking::keep}),
          .lighting = arguments.choice(option::lighting, {Correcting::correct, Correcting::keep}),
          .calibration = arguments.choice(option::calibration, {Correcting::correct, Correcting::keep}),
          .resolution_m = arguments.number(option::resolution),
          .to_camera = arguments.text(option::to_camera)};
}

std::string steps_text(const Preprocessing& preprocessing) {
  const Preprocessing usual;
  std::vector<std::string> steps;
  if (preprocessing.quantile != usual.quantile) steps.push_back(fmt::format("quantile={}", preprocessing.quantile));
  if (preprocessing.shore_m != usual.shore_m) steps.push_back(fmt::format("shore={}", preprocessing.shore_m));
  for_each_choice(preprocessing, [&](const Option& option, auto setting) {
    if (const std::size_t chosen = std::to_underlying(setting); chosen > 0)
      steps.push_back(fmt::format("{}={}", option.name, option.choices[chosen]));
  });
  if (preprocessing.resolution_m > 0) steps.push_back(fmt::format("resolution={}", preprocessing.resolution_m));
  if (!preprocessing.to_camera.empty()) steps.push_back("to_camera=" + preprocessing.to_camera);
  if (preprocessing.is_relative) steps.emplace_back(relative_step);
  return join(steps, ";");
}

Preprocessing with_steps(Preprocessing preprocessing, std::string_view text) {
  for (const std::string& step : split(casefold(text), ';')) {
    const std::vector<std::string> parts = split(step, '=');
    const std::string& key = parts.front();
    const std::string& value = parts.back();
    const double length = parse_double(value).value_or(-1);
    const bool is_length = length >= 0 && length <= option::max_length_m;
    if (key == "shore" && is_length) {
      preprocessing.shore_m = length;
    } else if (key == "quantile" && length > 0 && length < 1) {
      preprocessing.quantile = length;
    } else if (key == "resolution" && is_length) {
      preprocessing.resolution_m = length;
    } else if (key == "to_camera" && std::ranges::contains(camera_names(), value)) {
      preprocessing.to_camera = value;
    } else if (step == relative_step) {
      preprocessing.is_relative = true;
    } else if (!step.empty() && !set_choice(preprocessing, key, value)) {
      fail(Code::bad_value, "\"{}\" is not a step of preparation that limno knows", step.substr(0, 60));
    }
  }
  return preprocessing;
}

}  // namespace limno
