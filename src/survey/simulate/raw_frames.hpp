#pragma once

#include <functional>

#include "core/files.hpp"
#include "core/random.hpp"
#include "geo/crs.hpp"
#include "simulate/optics.hpp"

namespace limno {

/// A simulated flight of a P4 Multispectral with a fifth of its pixels each way. Points are in metres east and south of
/// `corner`, which is in the UTM zone 49 north.
struct FramePlan {
  Point corner{740'000, 2'570'000};
  Point size_m{160, 120};
  double height_m = 60;
  double water_level_m = 40;
  std::string date = "2025-06-17";
  /// The share of a picture that the next one shows too, along and across the lines.
  double overlap = 0.7;
  bool has_panel = true;
  Seed seed = 0;

  // Its faults. The first three are standard deviations.
  double gps_error_m = 1.5;
  double attitude_error_degrees = 0.8;
  double sensor_noise = 0.02;
  /// How much higher the light sensor reads when the drone faces the sun.
  double sensor_by_heading = 0.06;
  /// The share of the light that a cloud takes from part of the flight.
  double cloud = 0.4;
  /// How much brighter a picture's corners are than its tags say.
  double flat_field = 0.12;
  /// The share of the water's pixels that sparkle where the camera looks most nearly at the sun's reflection.
  double glint = 0.5;
};

/// Writes the raw frames as the camera would, each where `path_of` says for its name. `reflectance` is the surface's,
/// without the sky and the sun that water reflects, and is called from any thread.
void write_raw_frames(const std::function<Path(const std::string&)>& path_of, const FramePlan& plan,
                      const std::function<Spectrum(Point)>& reflectance);

}  // namespace limno
