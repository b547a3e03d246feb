#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/matrix.hpp"
#include "raster/grid.hpp"

namespace limno {

/// One file's part of a mosaic. Its bands are numbered as the mosaic's, from 0.
struct Strip {
  Window extent;
  Rows bands;
  /// Its bands on the mosaic's grid, with NaN where it has no data.
  std::function<Matrix(Window)> read;
};

/// How strips are merged where they overlap. Each band of each strip gets the gain that best matches it to its
/// neighbours. A pixel is then the strips' mean, weighted by how deep within each it lies.
class StripBlend {
 public:
  /// Reads the overlaps. Without `levels`, every gain is 1.
  StripBlend(std::span<const Strip> strips, std::size_t band_count, bool levels);

  [[nodiscard]] float gain(std::size_t strip, std::size_t band) const { return gains_[strip, band]; }
  /// Always above zero.
  [[nodiscard]] float weight(std::size_t strip, Pixel pixel) const;

 private:
  /// The cells of a strip in and around its overlaps.
  struct Depths {
    Window cells;
    /// To the strip's nearest edge or gap, in cells.
    std::vector<float> values;
  };

  /// A cell's side in pixels.
  int step_ = 1;
  std::vector<Depths> depths_;
  Matrix gains_;
};

}  // namespace limno
