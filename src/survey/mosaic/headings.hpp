#pragma once

#include "core/matrix.hpp"
#include "mosaic/shots.hpp"

namespace limno {

/// Where the top of each of a flight's pictures points, and how well that is known. Angles are in radians.
struct Headings {
  std::vector<double> values;
  double error = 0;
  /// Of the camera from straight down, or from what its gimbal says.
  double tilt_error = 0;
  /// "the gimbal", or what a MicaSense's was estimated from.
  std::string source;
  std::vector<Message> warnings;
};

/// Each capture's heading by its tags, or without them by its track. All may be off by the camera's mounting.
std::vector<double> tagged_headings(const std::vector<Capture>& flight);

/// A MicaSense's tags describe its light sensor, which may be mounted at any angle and whose compass drifts. Glint lies
/// towards the sun, which gives the mounting; and a drone flies along one of its own axes, which gives the heading on a
/// straight line. `irradiance`, by capture and band, tells glint on water from bright land.
Headings find_headings(const std::vector<Capture>& flight, const Matrix& irradiance,
                       std::optional<double> mount_degrees);

}  // namespace limno
