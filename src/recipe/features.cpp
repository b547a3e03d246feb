#include "recipe/features.hpp"

#include <algorithm>

namespace limno {

std::vector<Formula> default_features(std::size_t band_count) {
  const std::size_t used = std::min<std::size_t>(band_count, 16);
  // The middle band of each of `used` equal parts.
  const auto band = [&](std::size_t part) { return (2 * part + 1) * band_count / (2 * used); };
  std::vector<Formula> features;
  features.reserve(used * (used + 1) / 2);
  for (std::size_t i = 0; i < used; ++i) features.push_back(apply(Op::log, input_formula(band(i))));
  for (std::size_t i = 0; i < used; ++i) {
    for (std::size_t j = 0; j < i; ++j) features.push_back(log_ratio(band(i), band(j)));
  }
  return features;
}

Formula log_ratio(std::size_t numerator, std::size_t denominator) {
  return apply(Op::log, apply(Op::divide, input_formula(numerator), input_formula(denominator)));
}

std::vector<float> feature_values(const Formula& feature, const Matrix& inputs) {
  std::vector<const float*> columns(inputs.columns());
  for (std::size_t c = 0; c < columns.size(); ++c) columns[c] = inputs.column(c).data();
  std::vector<float> values(inputs.rows());
  evaluate(feature, columns, values);
  return values;
}

}  // namespace limno
