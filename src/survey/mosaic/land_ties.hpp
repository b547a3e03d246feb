#pragma once

#include "mosaic/view.hpp"

namespace limno {

/// Shifts and turns the captures that show land, so that its features agree between them. Each is held to its own GPS
/// and heading within their errors, so the mosaic as a whole stays where they put it. `cell_m` is a block's width.
/// Returns how many captures were tied.
std::size_t tie_on_land(PlacedFlight& flight, const BlockStore& store, const std::vector<bool>& is_lost, double cell_m);

}  // namespace limno
