#pragma once

#include <span>
#include <vector>

namespace limno {

double mean(std::span<const double> values);

/// The centre and spread that turn values into z-scores. The deviation divides by n, as scikit-learn's scaler does.
struct Moments {
  double mean = 0;
  double deviation = 0;
};
Moments moments(std::span<const double> values);
Moments moments(std::span<const float> values);

/// Linear interpolation between order statistics, as NumPy's default. `values` must not be empty.
double quantile(std::vector<double> values, double share);

std::vector<double> logarithms(std::span<const double> values);

}  // namespace limno
