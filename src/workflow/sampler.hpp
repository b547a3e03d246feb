#pragma once

#include <expected>
#include <string>
#include <vector>

#include "raster/footprint.hpp"
#include "workflow/match.hpp"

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
  Sampler(const Flight& flight, const Crs& samples_crs, const Preparation& preparation);
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  ~Sampler() = default;

  [[nodiscard]] const Image& image() const { return image_; }
  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] std::expected<Sighting, Miss> sample(Point position) const;

  /// The median distance from the image's valid water to the nearest of some positions in pixels, if it can be told.
  [[nodiscard]] std::optional<double> water_distance_m(std::span<const Point> pixels) const;

 private:
  [[nodiscard]] std::optional<Point> to_pixel(Point position) const;
  [[nodiscard]] Miss explain_off_image(Point position) const;

  Image image_;
  /// Those that pixels are judged on come first.
  std::vector<BandInfo> bands_;
  Scene scene_;
  Footprint footprint_;
  Reprojection to_image_;
};

}  // namespace limno
