#include "core/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace limno {

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

Moments moments(std::span<const double> values) {
  // Rounding in the mean would give a constant a tiny spread, and standardising would then magnify it.
  if (std::ranges::min(values) == std::ranges::max(values)) return {.mean = values.front(), .deviation = 0};
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return {.mean = centre, .deviation = std::sqrt(squares / static_cast<double>(values.size()))};
}

Moments moments(std::span<const float> values) { return moments(std::vector<double>(values.begin(), values.end())); }

double quantile(std::vector<double> values, double share) {
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::ranges::nth_element(values, below);
  if (below + 1 == values.end()) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()), position - std::floor(position));
}

std::vector<double> logarithms(std::span<const double> values) {
  std::vector<double> logs(values.size());
  std::ranges::transform(values, logs.begin(), [](double value) { return std::log(value); });
  return logs;
}

}  // namespace limno
