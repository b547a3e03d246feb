#pragma once

#include "masks/quadrats.hpp"
#include "masks/scene_statistics.hpp"

namespace limno {

// Glint that is too fine to resolve, and reflected sky, add about as much to the red edge as to near-infrared. What is
// in the water adds two to four times as much to the red edge, since water itself absorbs less there. The two are
// separated with the near-infrared similarity spectrum (Ruddick et al. 2005, 2006), relative to the image's darkest
// water.

/// What the surface adds at one wavelength, for each unit that it adds in near-infrared.
struct GlintShares {
  float white = 1;
  /// What the sky's part adds beyond that.
  float sky = 0;

  [[nodiscard]] float of(float amount, float from_sky) const { return white * amount + sky * from_sky; }
};

struct GlintSpectrum {
  double nir_nm = 0;
  double red_edge_nm = 0;
  /// Below 1 where the red edge is calibrated too low.
  double red_edge_gain = 1;

  [[nodiscard]] GlintShares at(const BandInfo& band) const;
};

struct BroadGlint {
  /// For each quadrat, what is added in near-infrared, and the part of that which has the sky's blue. Both are empty
  /// where too little is added.
  std::vector<float> amounts;
  std::vector<float> from_sky;
  GlintSpectrum spectrum;
};

/// Finds none without a red edge.
BroadGlint find_broad_glint(const Quadrats& quadrats, const KeyBands& key);

}  // namespace limno
