#pragma once

#include "core/matrix.hpp"
#include "mosaic/shots.hpp"

namespace limno {

/// The light on a flight.
struct Daylight {
  /// A row for each capture and a column for each band: π × radiance / irradiance is reflectance.
  Matrix irradiance;
  /// By band, π × the sky's radiance / irradiance.
  std::vector<double> sky;
  /// The result is reflectance times an unknown factor.
  bool is_relative = false;
  /// Every capture has a light sensor's reading.
  bool follows_cloud = false;
  /// "the panel", "the light sensor" or "the light sensor, scaled to the panel".
  std::string source;
  /// "sky shots", "the light sensor" or "a clear sky's model".
  std::string sky_source;
  std::vector<Message> warnings;
};

/// `headings` are the captures', in radians. Ruined panel shots are added to those that are left out. Fails if there is
/// neither a sensor nor a panel.
Daylight measure_daylight(Shots& shots, std::span<const double> headings);

}  // namespace limno
