#pragma once

#include <span>

#include "raster/band_info.hpp"
#include "spectra/cameras.hpp"

namespace limno {

/// The wavelengths of a camera's unnamed bands: in rising order or in the maker's, whichever gives the image's pixels
/// the spectra of plants and of water. Empty if neither does, if both do, or if the bands are not reflectance.
std::vector<double> order_shown_by_pixels(GDALDataset& dataset, std::span<BandInfo* const> bands, const Camera& camera);

}  // namespace limno
