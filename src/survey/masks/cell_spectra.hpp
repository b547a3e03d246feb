#pragma once

#include <array>
#include <vector>

#include "raster/image.hpp"
#include "raster/outline.hpp"

namespace limno {

/// The key bands of square cells, each from nine of its pixels. A cell under three pixels wide borrows its neighbours'.
/// Every vector has the cells of `window`, row by row.
struct CellSpectra {
  /// A camera without one of them has green there.
  enum Band : std::uint8_t { blue, green, red, red_edge, nir };
  static constexpr std::size_t band_count = 5;
  using Bands = std::array<std::vector<float>, band_count>;

  Window window;
  /// The second darkest of the nine, which is about the 20th percentile: glint only ever adds light. It is infinite
  /// for a cell without data.
  Bands floors;
  Bands means;
  /// The third brightest in near-infrared.
  std::vector<float> high_nir;
  /// Whether the centre is within the outline.
  std::vector<std::uint8_t> inside;

  [[nodiscard]] bool has_data(std::size_t cell) const;
};

/// `cells` are `step` pixels wide, and are laid from the image's corner. The image has green and near-infrared, and
/// `outline` may be null.
CellSpectra read_cells(const Image& image, const Outline* outline, Window cells, int step);

}  // namespace limno
