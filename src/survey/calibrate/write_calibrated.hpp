#pragma once

#include <functional>

#include "core/job.hpp"
#include "raster/image.hpp"

namespace limno {

/// Changes one band's values along a row of an image in place. `column` is that of the first.
using RowChange = std::function<void(std::size_t band, int column, std::span<float> values)>;

/// Writes `bands` of an image, changed, as a Float32 GeoTIFF that says what `quantity` it holds and keeps the
/// wavelengths, the date and any position. A saturated pixel gets no value. Returns how many values were saturated.
std::size_t write_calibrated(const Image& image, const std::vector<BandInfo>& bands, const RowChange& change,
                             const std::string& quantity, const Path& path, const Progress& progress);

/// Writes a folder of strips that are already placed as one image, levelled and blended. Returns its wavelengths.
std::vector<double> blend_strips(const Path& folder, const ImageOptions& options, const Preprocessing& preprocessing,
                                 const Path& output, const Job& job);

}  // namespace limno
