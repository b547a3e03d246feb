#pragma once

#include <map>

#include "core/message.hpp"
#include "raster/image.hpp"
#include "raster/outline.hpp"

namespace limno {

/// The bands that masks are made from, where the image has them.
struct KeyBands {
  explicit KeyBands(const std::vector<BandInfo>& spectral);

  /// Blue, green, red, the red edge and near-infrared, with green for any that is missing.
  [[nodiscard]] std::array<BandInfo, 5> of_cells() const;

  std::optional<BandInfo> blue;
  std::optional<BandInfo> green;
  std::optional<BandInfo> red;
  std::optional<BandInfo> red_edge;
  std::optional<BandInfo> nir;
  std::optional<BandInfo> swir;
};

/// What small windows from across an image say of it as a whole. It depends on the image, its outline and the
/// preprocessing alone, so that `match` and `map` agree.
struct SceneStatistics {
  /// Water has an NDWI above this.
  float ndwi_min = 0;
  /// The standard deviation of the water's near-infrared from pixel to pixel, apart from glint.
  float nir_noise = 0;
  /// The water's median green, or 0 where none was seen.
  double green = 0;
  /// Brighter than this at 1600 nm is a roof, a boat or cloud, unless it is far brighter still in near-infrared, as
  /// scum is.
  std::optional<float> highest_swir;
  /// For Hedley's correction: the near-infrared of water without glint, and each band's slope on it by number.
  float clean_nir = 0;
  std::map<int, float> glint_slopes;
  std::vector<Message> warnings;
};

/// `outline` may be null. Fails on an image that still carries Sentinel-2's offset, unless an offset was given.
SceneStatistics measure_scene(const Image& image, const Outline* outline, const ImageOptions& options,
                              const Preprocessing& preprocessing);

}  // namespace limno
