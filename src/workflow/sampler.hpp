#pragma once

#include <expected>
#include <string>
#include <vector>

#include "raster/footprint.hpp"

namespace limno {

/// What an image shows at a sample.
struct Sighting {
  Point pixel;
  /// In order of wavelength; NaN for a band that has no value there.
  std::vector<float> spectrum;
  std::size_t pixels = 0;
  Flags flags = 0;
};

struct Miss {
  std::string reason;
  /// Zero for a sample that is on the image.
  double distance_m = 0;
};

/// Takes spectra from one flight at positions in the samples' coordinate system.
class Sampler {
 public:
  /// `scenery` must outlive it.
  Sampler(const Scenery& scenery, const Crs& samples_crs);

  [[nodiscard]] std::expected<Sighting, Miss> sample(Point position) const;

  /// Up to a hundred pixels of valid water from across the image.
  [[nodiscard]] std::vector<Pixel> scattered_water() const;

 private:
  [[nodiscard]] std::optional<Point> to_pixel(Point position) const;
  [[nodiscard]] Miss explain_off_image(Point position) const;

  /// Those that pixels are judged on come first.
  std::vector<BandInfo> bands_;
  Scene scene_;
  Footprint footprint_;
  Reprojection to_image_;
};

}  // namespace limno
