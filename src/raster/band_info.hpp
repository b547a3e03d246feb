#pragma once

#include <optional>
#include <string>
#include <vector>

class GDALDataset;

namespace limno {

/// What a user can say about an image. Each overrides the file's own metadata.
struct ImageOptions {
  /// A wavelength in nm, `_` or `alpha` for each band, separated by commas.
  std::string bands;
  /// reflectance = value × scale + offset.
  std::optional<double> scale;
  std::optional<double> offset;
};

struct BandInfo {
  /// From 1, as GDAL and QGIS count.
  int number = 0;
  std::string description;
  /// Unset for a band that is not used as reflectance.
  std::optional<double> wavelength_nm;
  /// What the file itself says.
  std::optional<double> labelled_nm;
  bool is_alpha = false;
  /// Unset for whole numbers whose scale nobody has given. It is never guessed.
  std::optional<double> scale;
  double offset = 0;
  std::optional<float> nodata;
  /// The top value of a whole-number type.
  std::optional<float> saturation;
};

std::vector<BandInfo> describe_bands(GDALDataset& dataset, const ImageOptions& options);

}  // namespace limno
