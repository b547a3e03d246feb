#pragma once

#include <span>

#include "raster/image.hpp"

namespace limno {

/// Whether a panel's values in one band are clipped. A file seldom states its sensor's range, so the signs are that
/// they pile up at a value where a range can end, and that nothing in the image is brighter.
bool is_saturated(const Image& image, const BandInfo& band, std::span<const double> panel);

}  // namespace limno
