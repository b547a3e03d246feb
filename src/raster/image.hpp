#pragma once

#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "core/date.hpp"
#include "core/matrix.hpp"
#include "geo/gdal.hpp"
#include "raster/band_info.hpp"
#include "raster/grid.hpp"

namespace limno {

/// The values of a window as stored, a row for each pixel.
struct RawPixels {
  Matrix values;
  /// Zero where an alpha band or the file's mask hides the pixel; empty where there is neither.
  std::vector<float> visible;
};

/// How a file's pixels lie on disk.
struct Storage {
  int block_width = 0;
  int block_height = 0;
  /// For all the bands.
  std::size_t pixel_bytes = 0;
};

/// Any raster that GDAL opens. Any number of threads may read it.
class Image {
 public:
  Image(const Path& path, const ImageOptions& options);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<BandInfo>& bands() const { return bands_; }
  [[nodiscard]] Window whole() const;
  [[nodiscard]] Storage storage() const;
  /// "GTiff, Float32".
  [[nodiscard]] std::string format() const;
  /// From its metadata, or else its file name.
  [[nodiscard]] std::optional<Date> date() const;
  /// Where the user's wavelengths disagree with the file's.
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// Fails unless the image is georeferenced.
  [[nodiscard]] Grid grid() const;
  /// The bands that have a wavelength, in its order. Fails if there are none, or if their scale is unknown.
  [[nodiscard]] std::vector<BandInfo> spectral_bands() const;

  [[nodiscard]] RawPixels read(Window window, std::span<const BandInfo> bands) const;
  /// The whole of one band at a smaller size, by nearest pixel or from its overviews.
  [[nodiscard]] std::vector<float> read_preview(int band, int width, int height) const;

 private:
  void require_read(bool succeeded) const;

  Path path_;
  std::string name_;
  Dataset dataset_;
  std::vector<BandInfo> bands_;
  mutable std::mutex mutex_;
};

std::vector<double> wavelengths_of(std::span<const BandInfo> bands);

}  // namespace limno
