#pragma once

#include <optional>
#include <vector>

#include "raster/image.hpp"
#include "raster/outline.hpp"
#include "spectra/reflectance.hpp"

namespace limno {

/// Reflectance for a window, a row for each pixel, and what each pixel is. A missing value is NaN.
struct Patch {
  Window window;
  Matrix reflectance;
  std::vector<Flags> flags;
};

/// An image seen through its masks: the one place that decides which pixels are valid water, for `match` and `map`.
class Scene {
 public:
  /// A patch's first columns are `bands`. Its pixels are judged on the first `judged` of them, and on green and
  /// near-infrared for NDWI. `image` must outlive the scene. An empty `outline` means none.
  Scene(const Image& image, std::vector<BandInfo> bands, std::size_t judged, const Path& outline,
        std::optional<double> ndwi_min);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] std::size_t band_count() const { return bands_.size(); }
  /// False where there is no outline, no NDWI, and the user has not said that everything is water.
  [[nodiscard]] bool can_find_water() const { return outline_ || green_and_nir_ || ndwi_min_ <= -1; }

  /// The part of `window` that is on the image.
  [[nodiscard]] Patch read(Window window) const;

 private:
  std::size_t judged_column(const BandInfo& band);
  void flag_fill(Patch& patch) const;
  void calibrate(Patch& patch) const;
  void flag_land(Patch& patch) const;

  const Image* image_;
  Grid grid_;
  std::vector<BandInfo> bands_;
  std::vector<std::size_t> judged_;
  std::optional<std::pair<std::size_t, std::size_t>> green_and_nir_;
  std::optional<Outline> outline_;
  float ndwi_min_;
};

}  // namespace limno
