#pragma once

#include "raster/grid.hpp"

class GDALRasterBand;

namespace limno {

/// The regular grid, in degrees or in a zone of UTM, whose pixels' centres have these coordinates. It recovers the grid
/// of a Sentinel-2 or Landsat scene, so that no pixel is resampled. Fails if there is none, as for a swath.
Placement fit_placement(GDALRasterBand& longitudes, GDALRasterBand& latitudes);

}  // namespace limno
