#pragma once

#include "mosaic/block_store.hpp"
#include "mosaic/mosaic.hpp"

namespace limno {

/// Counts of a mosaic's cells.
struct CellTotals {
  /// Those with a value, and those that were seen but only through glint.
  double cells = 0;
  double glinted = 0;
  /// Those brighter in some band than any surface is, and brighter in every band than water and plants are.
  double impossible = 0;
  double bright = 0;
  double with_spread = 0;
  double squared_spreads = 0;
};

/// Levels the captures, blends their views of each cell, and writes the reflectance and the views. `is_lost` marks the
/// captures that are left out.
CellTotals write_cells(const PlacedFlight& flight, const BlockStore& store, const std::vector<bool>& is_lost,
                       const Grid& grid, const MosaicFiles& files, const Progress& progress);

}  // namespace limno
