#pragma once

#include "core/message.hpp"
#include "raster/virtual_raster.hpp"
#include "spectra/cameras.hpp"
#include "spectra/preprocessing.hpp"

namespace limno {

/// A flight's imagery at the resolution, and in the bands, that a preparation asks for. Any number of threads may read
/// it.
class Image {
 public:
  Image(const Path& path, const ImageOptions& options, const Preprocessing& preprocessing = {});

  [[nodiscard]] const std::string& name() const { return raster_.name(); }
  [[nodiscard]] const std::vector<BandInfo>& bands() const { return bands_; }
  [[nodiscard]] Window whole() const { return whole_; }
  [[nodiscard]] std::vector<Path> files() const { return raster_.files(); }
  /// As RasterFile's.
  [[nodiscard]] bool is_self_contained() const { return raster_.is_self_contained(); }
  [[nodiscard]] Storage storage() const;
  [[nodiscard]] std::string format() const { return raster_.format(); }
  [[nodiscard]] std::optional<Date> date() const { return raster_.date(); }
  [[nodiscard]] bool is_georeferenced() const { return raster_.placement().has_value(); }
  [[nodiscard]] bool is_relative() const { return raster_.metadata(quantity_item) == relative_quantity; }
  /// 0 unless the file states it.
  [[nodiscard]] double position_error_m() const;
  [[nodiscard]] bool is_convolved() const { return !responses_.empty(); }
  /// What was assumed of the bands, and where the user's word on them disagrees with the file's.
  [[nodiscard]] std::vector<Message> warnings() const;

  /// Fails unless the image is georeferenced.
  [[nodiscard]] Grid grid() const;
  /// The bands that have a wavelength, in its order. Fails if there are none.
  [[nodiscard]] std::vector<BandInfo> labelled_bands() const;
  /// The same, and fails unless they are known to hold reflectance.
  [[nodiscard]] std::vector<BandInfo> spectral_bands() const;

  /// As RasterFile's. Only `bands`, or those that they are mixed from, are read.
  [[nodiscard]] Matrix read(Window window, std::span<const BandInfo> bands) const;
  [[nodiscard]] std::optional<QualityLayer> quality_layer() const { return raster_.quality_layer(); }
  /// Row by row, and empty where there is no quality layer. A resampled pixel is as bad as the worst within it.
  [[nodiscard]] std::vector<PixelQuality> read_quality(Window window) const;

 private:
  void resample_to(double resolution_m);
  void convolve_to(const Camera& camera);
  /// The mosaic's pixels within some of the image's.
  [[nodiscard]] Window finer(Window coarse) const;
  [[nodiscard]] Matrix read_resampled(Window window, std::span<const BandInfo> bands) const;

  VirtualRaster raster_;
  std::vector<BandInfo> bands_;
  Window whole_;
  /// How many of the mosaic's pixels one of the image's spans, across and down.
  Point shrink_{1, 1};
  /// For each band, if the image is convolved; their sources are among `narrow_`.
  std::vector<SpectralResponse> responses_;
  std::vector<BandInfo> narrow_;
};

std::vector<double> wavelengths_of(std::span<const BandInfo> bands);

}  // namespace limno
