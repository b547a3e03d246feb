#pragma once

#include <optional>

#include "core/files.hpp"
#include "geo/crs.hpp"
#include "options/arguments.hpp"
#include "options/mosaic.hpp"

namespace limno {

/// A panel that the camera did not find itself.
struct UserPanel {
  /// Part of its capture's name.
  std::string capture;
  /// In pixels.
  std::vector<Point> corners;
  /// One for all the bands, or one for each in order of wavelength.
  std::vector<double> reflectances;
};

enum class SensorUse { check, trust, ignore };

struct MosaicOptions {
  std::vector<Path> folders;
  /// On the frames' own GPS scale.
  std::optional<double> water_level_m;
  std::optional<double> resolution_m;
  /// From the light sensor's heading to the top of the picture, clockwise.
  std::optional<double> mount_degrees;
  /// From 1, in order of time.
  std::optional<std::size_t> flight;
  std::optional<UserPanel> panel;
  SensorUse light_sensor = SensorUse::check;
};

/// What `mosaic`, `inspect` and a project's flight share.
inline constexpr std::array card_options{option::water_level, option::mount,        option::card_flight,
                                         option::panel,       option::panel_albedo, option::light_sensor};

/// Leaves the folders and the resolution alone.
MosaicOptions mosaic_options_from(const Arguments& arguments);

}  // namespace limno
