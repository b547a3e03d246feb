#pragma once

#include "raster/scene_levels.hpp"
#include "spectra/flags.hpp"

// Shadow on water is dark, and so is clear water, so brightness alone cannot tell them apart. What a tree or a bank
// casts is a strip with land on one side and, on the other, a sharp step up to sunlit water of nearly the same colour.
// Such strips are found on a coarse grid, and their edges pixel by pixel.

namespace limno {

class Shadows {
 public:
  /// Reads the key bands of the whole image once. It has green and near-infrared; `outline` may be null.
  Shadows(const Image& image, const Outline* outline, float ndwi_min);

  /// Flags the pixels of `window` whose green is that of shadow.
  void mark(Window window, std::span<const float> green, std::span<Flags> flags) const;

 private:
  int step_ = 1;
  Window cells_;
  /// For each cell, the green below which a pixel is in shadow, or minus infinity.
  std::vector<float> limits_;
};

}  // namespace limno
