#include "workflow/predictor.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace limno {

Predictor::Predictor(const Model& model) : inputs_(model.inputs), engine_(model.graph) {}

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
    if (std::isnan(predictions.values[row, output::estimate])) predictions.flags[row] |= flag::undefined;
  }
  return predictions;
}

void require_distinct_sources(const Model& model, const Rows& sources, const std::string& place) {
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const auto first = static_cast<std::size_t>(std::ranges::find(sources, sources[i]) - sources.begin());
    if (first == i) continue;
    fail("{}: one band would have to stand for both {} and {} nm. Fit the model on this sensor's own bands", place,
         model.inputs[first].name, model.inputs[i].name);
  }
}

}  // namespace limno
