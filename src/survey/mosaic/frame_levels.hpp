#pragma once

#include "mosaic/view.hpp"

namespace limno {

// Where pictures overlap they show the same water, so what differs between them is the camera's and the surface's. Each
// band's reflectance is modelled as
//
//   (water + glint × sparkle) × exp(capture's gain + flat field at the place in the picture)
//
// and fitted by robust least squares. The water of each point is free, so a real gradient or front costs the fit
// nothing and stays; the gains and the flat field are held towards zero.

class FrameLevels {
 public:
  /// `is_lost` marks the captures that are left out.
  FrameLevels(const PlacedFlight& flight, const BlockStore& store, const std::vector<bool>& is_lost);

  void correct(std::size_t capture, View& view) const;

 private:
  /// By band: the terms that all the captures share, and then each capture's gain.
  std::vector<std::vector<double>> parameters_;
};

}  // namespace limno
