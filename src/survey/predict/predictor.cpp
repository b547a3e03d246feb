#include "predict/predictor.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "options/imagery.hpp"
#include "spectra/pixel_loops.hpp"

namespace limno {

Predictor::Predictor(const Model& model, const SubModel& submodel)
    : inputs_(model.inputs),
      sampled_(submodel.validation.range.value_or(sampled_range(model))),
      shift_(model.target.shift),
      validation_(&submodel.validation),
      engine_(submodel.graph, Arithmetic::fused) {}

Flags Predictor::judge(const Matrix& values, std::size_t row, Flags flags) const {
  const float estimate = values[row, output::estimate];
  if (std::isnan(estimate)) return flags | flag::undefined;
  if (!(flags & flag::beyond_samples) && values[row, output::dissimilarity_index] > 1)
    flags |= flag::beyond_samples | flag::odd_shape;
  if (!(flags & flag::beyond_samples)) return flags;
  // Where the estimate is within the samples' range it may only be capped, and the trend tells.
  const float level = sampled_.contains(estimate) ? values[row, output::trend] : estimate;
  if (level > sampled_.to) flags |= flag::looks_higher;
  if (level < sampled_.from) flags |= flag::looks_lower;
  return flags;
}

Predictions Predictor::predict(Matrix& inputs, std::optional<double> limit) const {
  std::vector<Flags> flags(inputs.rows());
  for (std::size_t c = 0; c < inputs_.size(); ++c) {
    if (inputs_[c].wavelength_nm) floor_band(inputs.column(c), flags);
    const InputRange trusted = trusted_range(inputs_[c]);
    flag_beyond(inputs.column(c), trusted.from, trusted.to, flags);
  }
  Predictions predictions{.values = engine_.predict(inputs), .flags = std::move(flags)};
  for (std::size_t row = 0; row < inputs.rows(); ++row) {
    const Matrix& values = predictions.values;
    predictions.flags[row] = judge(values, row, predictions.flags[row]);
    if (!limit) continue;
    const double chance = exceedance(*validation_, shift_, sampled_.from >= 0, *limit, values[row, output::estimate],
                                     values[row, output::upper]);
    predictions.exceedance.push_back(static_cast<float>(chance));
  }
  return predictions;
}

void require_distinct_sources(const Model& model, const Rows& sources, const std::string& place) {
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const auto first = static_cast<std::size_t>(std::ranges::find(sources, sources[i]) - sources.begin());
    if (first == i) continue;
    fail_at(Code::missing_band, place,
            "one band would have to stand for both {} and {} nm. Fit the model on this sensor's own bands, or with {}",
            model.inputs[first].name, model.inputs[i].name, option::to_camera("10nm"));
  }
}

}  // namespace limno
