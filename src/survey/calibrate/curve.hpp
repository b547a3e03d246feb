#pragma once

#include <string>
#include <vector>

#include "core/files.hpp"

namespace limno {

/// A calibration with one value for each wavelength, such as a panel's reflectance or a sensor's gains.
struct Curve {
  std::string source;
  /// Ascending.
  std::vector<double> wavelengths_nm;
  std::vector<double> values;
};

/// Reads two bare columns, or a table in which `keys` finds the values' header.
Curve read_curve(const Path& path, std::string_view keys);

}  // namespace limno
