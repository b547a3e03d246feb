#include "frames/sun.hpp"

#include <algorithm>
#include <cmath>

namespace limno {

SunPosition sun_position(Time time, Point degrees) {
  constexpr double noon_of_2000 = 10'957.5;
  const double days = static_cast<double>(time) / static_cast<double>(one_day) - noon_of_2000;
  const double anomaly = (357.529 + 0.98560028 * days) * radians_in_degree;
  const double longitude =
      (280.459 + 0.98564736 * days + 1.915 * std::sin(anomaly) + 0.020 * std::sin(2 * anomaly)) * radians_in_degree;
  const double obliquity = (23.439 - 3.6e-7 * days) * radians_in_degree;
  const double declination = std::asin(std::sin(obliquity) * std::sin(longitude));
  const double right_ascension = std::atan2(std::cos(obliquity) * std::sin(longitude), std::cos(longitude));
  const double hour_angle = (280.46061837 + 360.98564736629 * days + degrees.x) * radians_in_degree - right_ascension;
  const double latitude = degrees.y * radians_in_degree;
  const double elevation = std::asin(std::sin(latitude) * std::sin(declination) +
                                     std::cos(latitude) * std::cos(declination) * std::cos(hour_angle));
  const double above = std::max(0.0, elevation / radians_in_degree);
  const double refraction_minutes = 1 / std::tan((above + 7.31 / (above + 4.4)) * radians_in_degree);
  return {
      .elevation = elevation + refraction_minutes / 60 * radians_in_degree,
      .azimuth = std::numbers::pi + std::atan2(std::sin(hour_angle), std::cos(hour_angle) * std::sin(latitude) -
                                                                         std::tan(declination) * std::cos(latitude))};
}

}  // namespace limno
