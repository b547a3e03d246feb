#pragma once

#include <cmath>

namespace limno {

/// Fresnel's reflectance for unpolarised light that passes between two refractive indices. `incoming` is the cosine of
/// its angle from the normal.
inline double fresnel_reflectance(double incoming, double from_index, double into_index) {
  const double ratio = into_index / from_index;
  const double refracted = std::sqrt(1 - (1 - incoming * incoming) / (ratio * ratio));
  const double across = (incoming - ratio * refracted) / (incoming + ratio * refracted);
  const double along = (ratio * incoming - refracted) / (ratio * incoming + refracted);
  return (across * across + along * along) / 2;
}

}  // namespace limno
