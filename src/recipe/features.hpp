#pragma once

#include <span>
#include <vector>

#include "core/matrix.hpp"
#include "spectra/formula.hpp"

namespace limno {

/// The log of each band and of each ratio of two bands, for inputs that are bands in order of wavelength. Of more than
/// 16 bands, 16 evenly spaced ones are used: neighbouring bands of a spectrometer say nearly the same.
std::vector<Formula> default_features(std::size_t band_count);

Formula log_ratio(std::size_t numerator, std::size_t denominator);

std::vector<float> feature_values(const Formula& feature, const Matrix& inputs);

}  // namespace limno
