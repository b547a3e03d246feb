#pragma once

#include <expected>
#include <string>
#include <vector>

#include "masks/footprint.hpp"

namespace limno {

/// What an image shows at a sample.
struct ExtractedSpectrum {
  Point pixel;
  /// In order of wavelength; NaN for a band that has no value there.
  std::vector<float> spectrum;
  std::size_t pixels = 0;
  Flags flags = 0;
};

struct ExtractionFailure {
  Text reason;
  /// Zero for a sample that is on the image.
  double distance_m = 0;
};

/// Takes spectra from one flight at positions in the samples' coordinate system.
class SpectrumExtractor {
 public:
  /// `scene` must outlive it.
  SpectrumExtractor(const Scene& scene, const Crs& samples_crs);

  [[nodiscard]] std::expected<ExtractedSpectrum, ExtractionFailure> sample(Point position) const;

  /// Up to a hundred pixels of valid water from across the image.
  [[nodiscard]] std::vector<Pixel> scattered_water() const;

 private:
  const Scene* scene_;
  [[nodiscard]] std::optional<Point> to_pixel(Point position) const;
  [[nodiscard]] ExtractionFailure explain_off_image(Point position) const;

  /// The bands that the masks check come first.
  std::vector<BandInfo> bands_;
  MaskedReader reader_;
  Footprint footprint_;
  Reprojection to_image_;
};

}  // namespace limno
