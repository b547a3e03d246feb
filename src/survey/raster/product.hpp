#pragma once

#include "raster/band_info.hpp"

namespace limno {

/// What the product to which a file belongs says of its bands, outside GDAL's own scale and offset.
struct ImageProduct {
  /// The band that the file's name gives it, or empty.
  std::string label;
  std::string camera;
  std::optional<double> scale;
  double offset = 0;
  std::optional<float> nodata;
  /// The layer that comes with it.
  std::optional<QualityLayer> quality;
  Path metadata_file;
  bool is_acolite = false;
  /// Anywhere in the file's name.
  bool mentions_rrs = false;
};

/// Fails for a satellite's level 1, which is not reflectance at the surface.
ImageProduct product_of(GDALDataset& dataset, const Path& path);

}  // namespace limno
