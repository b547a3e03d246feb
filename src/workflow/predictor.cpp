#include "workflow/predictor.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace limno {

Predictor::Predictor(const Model& model, const Use& use, std::optional<double> limit)
    : inputs_(model.inputs),
      sampled_(sampled_range(model)),
      shift_(model.target.shift),
      validation_(&use.validation),
      limit_(limit),
      engine_(use.graph) {}

Flags Predictor::judge(const Matrix& values, std::size_t row, Flags flags) const {
  const float estimate = values[row, output::estimate];
  if (std::isnan(estimate)) return flags | flag::undefined;
  if (!(flags & flag::beyond_samples) && values[row, output::unlikeness] > 1)
    flags |= flag::beyond_samples | flag::odd_shape;
  if (!(flags & flag::beyond_samples)) return flags;
  // Where the estimate is within the samples' range it may only be capped, and the trend tells.
  const float level = sampled_.contains(estimate) ? values[row, output::trend] : estimate;
  return flags | (level > sampled_.to ? flag::looks_higher : 0) | (level < sampled_.from ? flag::looks_lower : 0);
}

float Predictor::exceedance(double limit, double estimate, double upper) const {
  if (std::isnan(estimate)) return NAN;
  if (limit < 0 && sampled_.from >= 0) return 1;
  const auto above_estimate = [&](double value) {
    return std::log(std::max(value + shift_, 0.0) / (estimate + shift_));
  };
  return static_cast<float>(chance_above(*validation_, above_estimate(limit) / std::max(above_estimate(upper), 1e-9)));
}

Predictions Predictor::predict(Matrix& inputs) const {
  std::vector<Flags> flags(inputs.rows());
  for (std::size_t c = 0; c < inputs_.size(); ++c) {
    const InputRange range = trusted_range(inputs_[c]);
    const bool is_band = inputs_[c].wavelength_nm.has_value();
    const std::span<float> values = inputs.column(c);
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (is_band) flags[row] |= apply_floor(values[row]);
      flags[row] |= range.contains(values[row]) ? 0 : flag::beyond_samples;
    }
  }
  Predictions predictions{.values = engine_.predict(inputs), .flags = std::move(flags)};
  for (std::size_t row = 0; row < inputs.rows(); ++row) {
    const Matrix& values = predictions.values;
    predictions.flags[row] = judge(values, row, predictions.flags[row]);
    if (limit_)
      predictions.exceedance.push_back(exceedance(*limit_, values[row, output::estimate], values[row, output::upper]));
  }
  return predictions;
}

void require_distinct_sources(const Model& model, const Rows& sources, const std::string& place) {
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const auto first = static_cast<std::size_t>(std::ranges::find(sources, sources[i]) - sources.begin());
    if (first == i) continue;
    fail(
        "{}: one band would have to stand for both {} and {} nm. Fit the model on this sensor's own bands, or with "
        "--to-camera 10nm",
        place, model.inputs[first].name, model.inputs[i].name);
  }
}

}  // namespace limno
