#pragma once

#include "geo/gdal.hpp"

namespace limno {

/// The variables of a NetCDF file that hold its best quantity, and its quality layer, as the bands of one dataset.
/// `file` is what GDAL opens at `path`: a list of those variables. Fails if none is reflectance.
Dataset stack_variables(GDALDataset& file, const Path& path);

}  // namespace limno
