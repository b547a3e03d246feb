#pragma once

#include "mosaic/block_store.hpp"
#include "mosaic/placed_flight.hpp"

namespace limno {

/// Finds the light on each capture that has no sound reading of the light sensor, from the captures that overlap it.
/// The same water is brighter in one picture than in another by the ratio of their irradiances, so the light is carried
/// outwards from the captures with readings, one overlap at a time. A capture that this does not reach is marked in
/// `is_lost`, and added to those that are left out.
void carry_light_over_overlaps(PlacedFlight& flight, const BlockStore& store, std::vector<bool>& is_lost);

}  // namespace limno
