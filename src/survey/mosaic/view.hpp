#pragma once

#include "mosaic/block_store.hpp"
#include "mosaic/placed_flight.hpp"

namespace limno {

inline constexpr std::size_t max_frame_bands = 12;

/// What one capture shows of one point.
struct View {
  /// Without the sky that the water reflects.
  std::array<float, max_frame_bands> reflectance{};
  /// With that sky, and so in exact proportion to the light.
  float green_with_sky = 0;
  /// The light that sparkle adds to the mean there, as a reflectance. It is 0 on land.
  float sparkle = 0;
  /// Where it is in the picture, from -1 to 1 each way.
  float across = 0;
  float down = 0;
  /// It falls towards the picture's edge and with the sparkle, and is 0 where the water cannot be seen through that.
  float weight = 0;
  bool is_land = false;
};

/// One capture's blocks, on the water.
class Viewer {
 public:
  /// `flight` must outlive it.
  Viewer(const PlacedFlight& flight, std::size_t capture, const BlockStore& store);

  /// Nothing where any band does not see the point. A saturated band is NaN, and the view then has no weight.
  [[nodiscard]] std::optional<View> at(Point point) const;

 private:
  const PlacedFlight* flight_;
  std::size_t capture_;
  CaptureBlocks blocks_;
  Point half_view_;
  /// From radiance, by band.
  std::vector<float> to_reflectance_;
  std::size_t green_ = 0;
  std::size_t nir_ = 0;
};

}  // namespace limno
