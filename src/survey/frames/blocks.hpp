#pragma once

#include <span>

#include "frames/frame.hpp"

namespace limno {

/// The radiance of a square of pixels. Glint only adds light, so its darker pixels are the water's.
struct PixelBlock {
  /// The 20th percentile, or in a square under three pixels wide, the mean. It is NaN where that is saturated.
  float level = 0;
  /// How far the mean is above that.
  float excess = 0;
};

/// The squares of `side` pixels that cover a frame.
inline Window blocks_of(Window frame, int side) { return cells_under(frame, side, side); }

/// Row by row. A large square is judged by 36 of its pixels.
std::vector<PixelBlock> summarise_blocks(const RawFrame& frame, const Counts& counts, int side);

/// Fails unless the pixels are as many as the tags said.
Counts read_counts(const RawFrame& frame);

struct PanelReading {
  double radiance = 0;
  /// The standard deviation over the mean.
  double variation = 0;
  bool is_saturated = false;
};

/// Over the pixels within a convex polygon. The radiance is NaN if there are none.
PanelReading read_panel(const RawFrame& frame, const Counts& counts, std::span<const Point> corners);

}  // namespace limno
