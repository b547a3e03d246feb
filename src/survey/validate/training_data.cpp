#include "validate/training_data.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "recipe/folds.hpp"
#include "vocabulary/parameters.hpp"

namespace limno {

FeatureSpace TrainingData::space() const {
  FeatureSpace space{.given = features, .shift = target.shift};
  for (const Input& input : inputs) {
    space.names.push_back(input.name);
    if (input.wavelength_nm) space.wavelengths_nm.push_back(*input.wavelength_nm);
  }
  space.band_count = space.wavelengths_nm.size();
  if (features.empty()) space.world = WorldChannels::of(space.wavelengths_nm);
  // The world knows only true reflectance.
  const Parameter* parameter = preprocessing.is_relative ? nullptr : find_parameter(target.name);
  if (parameter != nullptr && parameter->name == target.name &&
      target.unit.value_or(std::string(parameter->unit)) == parameter->unit) {
    space.parameter = target.name;
    space.world_target = world_prior().find_target(target.name);
  }
  return space;
}

bool TrainingData::is_too_few_to_validate() const {
  return rows.target.size() < min_samples || (group_name.empty() && count_groups(rows.groups) < min_samples);
}

double TrainingData::floor() const {
  const bool is_never_negative = target.shift != 0 && std::ranges::min(rows.target) >= target.shift;
  return is_never_negative ? target.shift : -HUGE_VAL;
}

void require_enough(const TrainingData& data) {
  const std::size_t rows = data.rows.target.size();
  const std::size_t groups = count_groups(data.rows.groups);
  if (rows < min_samples) {
    fail(Code::too_few_samples,
         "too few samples: {} with {} and a whole spectrum, and cross-validation needs at least {}. Add samples. Only "
         "the recipe auto, on a camera's own bands, works with fewer",
         rows, data.target.name, min_samples);
  }
  if (rows > max_samples)
    fail(Code::over_limit, "{} samples is more than the limit of {}. Fit on a subset", rows, max_samples);
  if (data.group_name.empty() && groups < min_samples) {
    fail(Code::too_few_samples,
         "too few samples: the {} rows have only {} between them, and at least {} are needed. Add samples from other "
         "water",
         rows, groups == 1 ? "one spectrum or place" : fmt::format("{} different spectra, places or ids", groups),
         min_samples);
  }
  if (groups < 2)
    fail(Code::too_few_samples,
         "every sample has the same {}, so none can be held out. Group by another column, or by none", data.group_name);
  if (std::ranges::min(data.rows.target) == std::ranges::max(data.rows.target)) {
    fail(Code::too_few_samples, "{} is {} in every sample, so there is nothing to learn. Choose another target",
         data.target.name, rounded(data.rows.target.front() - data.target.shift, 6));
  }
}

double shift_for(const std::vector<double>& values) {
  constexpr double least_with_a_logarithm = 1e-30;
  const auto [lowest, highest] = std::ranges::minmax(values);
  if (lowest >= least_with_a_logarithm) return 0;
  // Models compute in single precision, where adding and then taking away the shift must give zero back.
  if (highest < least_with_a_logarithm || -lowest > highest / 10)
    return static_cast<float>(10 * std::max(highest - lowest, least_with_a_logarithm) - lowest);
  std::vector<double> positive = values;
  std::erase_if(positive, [](double value) { return value < least_with_a_logarithm; });
  return static_cast<float>(quantile(positive, 0.25) - 2 * lowest);
}

}  // namespace limno
