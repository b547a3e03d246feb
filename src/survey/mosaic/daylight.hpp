#pragma once

#include "core/matrix.hpp"
#include "mosaic/shots.hpp"

namespace limno {

struct CaptureLight {
  /// The light sensor gave a sound reading. Otherwise the irradiance begins as the flight's usual one.
  bool is_measured = false;
  /// For a reading so far from the flight's others that the sensor may have been covered or faulty, its logarithm over
  /// the usual one.
  std::optional<double> doubted_change;
};

/// The light on a flight.
struct Daylight {
  /// A row for each capture and a column for each band: π × radiance / irradiance is reflectance.
  Matrix irradiance;
  /// By band, π × the sky's radiance / irradiance.
  std::vector<double> sky;
  /// The result is reflectance times an unknown factor.
  bool is_relative = false;
  std::vector<CaptureLight> captures;
  /// "the panel", "the light sensor" or "the light sensor, scaled to the panel".
  std::string source;
  /// "sky shots", "the light sensor" or "a clear sky's model".
  std::string sky_source;
  std::vector<Message> warnings;
};

/// `headings` are the captures', in radians. Ruined panel shots are added to those that are left out. Fails if there is
/// neither a sensor nor a panel, or if the whole flight is so dark that cloud cannot be told from a covered sensor.
Daylight measure_daylight(Shots& shots, std::span<const double> headings, SensorUse use = SensorUse::check);

}  // namespace limno
