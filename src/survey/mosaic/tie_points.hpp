#pragma once

#include "mosaic/view.hpp"

namespace limno {

struct TieView {
  /// Its row and column in the lattice.
  std::pair<long, long> point;
  std::size_t capture = 0;
  View view;
};

/// Every clear view of the points of a lattice over the flight, by which overlapping captures are compared.
struct TiePoints {
  /// The views of one point are together.
  std::vector<TieView> views;
  /// Where each point's views begin, and where the last one's end.
  Rows starts;
};

/// `is_lost` marks the captures that are left out.
TiePoints find_tie_points(const PlacedFlight& flight, const BlockStore& store, const std::vector<bool>& is_lost);

}  // namespace limno
