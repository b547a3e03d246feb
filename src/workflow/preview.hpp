#pragma once

#include <span>

#include "report/report.hpp"
#include "workflow/map.hpp"

namespace limno {

/// A finished map at the size of a picture, never mirrored.
MapPreview read_preview(const MapFiles& files, const Grid& grid);

/// Where a position in an image's pixels falls on its preview.
Point to_preview(Point pixel, const Grid& grid, const MapPreview& preview);

/// From the 2nd to the 98th percentile, so that a few odd pixels do not take the whole legend. Nothing if all are NaN.
std::optional<ColourScale> stretch(std::span<const float> values);

}  // namespace limno
