#pragma once

#include "masks/quadrats.hpp"
#include "masks/scene_statistics.hpp"

namespace limno {

// Glint that is too fine to resolve, and reflected sky, add about as much to the red edge as to near-infrared. What is
// in the water adds two to four times as much to the red edge, since water itself absorbs less there. The two are
// separated with the near-infrared similarity spectrum (Ruddick et al. 2005, 2006), relative to the image's darkest
// water.

struct BroadGlint {
  /// For each quadrat, what is added in near-infrared. Empty where too little is.
  std::vector<float> amounts;
  double nir_nm = 0;
  double red_edge_nm = 0;
  /// Below 1 where the red edge is calibrated too low.
  double red_edge_gain = 1;
  /// It is 0 for the sun's white light, and higher for the sky's blue.
  double exponent = 0;

  /// How many times that amount is added at a wavelength.
  [[nodiscard]] float share_at(double nm) const;
};

/// Finds none without a red edge.
BroadGlint find_broad_glint(const Quadrats& quadrats, const KeyBands& key);

}  // namespace limno
