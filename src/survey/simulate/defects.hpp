#pragma once

#include "core/random.hpp"
#include "geo/crs.hpp"
#include "simulate/optics.hpp"

namespace limno {

/// What spoils a simulated mosaic, beyond sparkle and the shadow of the bank. Each is off by default. Points are as the
/// reservoir's.
struct Defects {
  bool whitecaps = false;
  bool boat = false;
  bool cloud_shadow = false;
  /// The bottom shows in a bay of the northern shore.
  bool shallows = false;
  /// Scum has blown into the north-eastern cove.
  bool scum = false;
  /// How many times as bright the east is, since the light changed during the flight.
  double step = 1;
  /// The deviation of the logarithm of each flight line's brightness.
  double strips = 0;
  /// The reflectance that unresolved glint adds at its worst.
  double broad_glint = 0;
  /// How many times as much sky the northern water reflects.
  double sky = 1;
  /// Each band's error of calibration.
  Spectrum gains{1, 1, 1, 1, 1};

  /// The factor by which the step and the strips brighten a point.
  [[nodiscard]] double exposure(Point point, Seed seed) const;
  /// The share of the sun's direct light that passes the cloud.
  [[nodiscard]] double sunshine(Point point) const;
  /// The reflectance that broad glint and foam add to every band.
  [[nodiscard]] double white_light(Point point, Seed seed) const;
  [[nodiscard]] double times_sky(Point point) const;
  [[nodiscard]] bool is_on_boat(Point point) const;
  /// Infinite where the bottom is out of sight.
  [[nodiscard]] double depth_m(Point point, double offshore_m) const;
  /// The share of the water that scum covers.
  [[nodiscard]] double scum_cover(Point point) const;
};

}  // namespace limno
