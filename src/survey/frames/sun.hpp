#pragma once

#include <numbers>

#include "core/time.hpp"
#include "geo/crs.hpp"

namespace limno {

inline constexpr double radians_in_degree = std::numbers::pi / 180;

/// In radians.
struct SunPosition {
  double elevation = 0;
  /// Clockwise from north.
  double azimuth = 0;
};

/// The Astronomical Almanac's formulas of low precision, which are good to 0.01 degrees, with Bennett's refraction.
SunPosition sun_position(Time time, Point degrees);

}  // namespace limno
