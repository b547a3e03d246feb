#pragma once

#include <memory>

#include "raster/raster_file.hpp"
#include "raster/strip_blend.hpp"

namespace limno {

inline constexpr std::size_t max_folder_images = 500;

/// A file, or a folder of files that hold a band each or a strip each, as one raster on the grid of the finest. Other
/// grids are read by nearest pixel, and strips that overlap are blended.
class VirtualRaster {
 public:
  /// With `levels_strips`, they are levelled to each other first.
  VirtualRaster(const Path& path, const ImageOptions& options, bool levels_strips);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const FileBands& described() const { return described_; }
  [[nodiscard]] Window whole() const { return whole_; }
  [[nodiscard]] const std::optional<Placement>& placement() const { return placement_; }
  [[nodiscard]] std::vector<Path> files() const;
  [[nodiscard]] bool is_self_contained() const;
  [[nodiscard]] Storage storage() const;
  [[nodiscard]] std::string format() const;
  [[nodiscard]] std::optional<Date> date() const;
  /// An item of the first file's, or nothing.
  [[nodiscard]] std::string metadata(const char* key) const { return parts_.front().file->metadata(key); }

  /// As RasterFile's.
  [[nodiscard]] Matrix read(Window window, std::span<const BandInfo> bands) const;

 private:
  struct Part {
    std::unique_ptr<RasterFile> file;
    /// From the mosaic's pixels to the file's.
    std::array<double, 6> to_file{0, 1, 0, 0, 0, 1};
    /// What it covers of the mosaic; empty for a file given by itself.
    Window extent;
  };

  void lay_out();
  void drop_duplicates();
  void merge_bands();
  /// Some of a part's own bands on the mosaic's grid, with NaN where it has no data.
  static Matrix read_part(const Part& part, Window window, std::span<const BandInfo> own);
  /// The mosaic's bands that a part has, by their positions, and its own for each.
  [[nodiscard]] static std::pair<Rows, std::vector<BandInfo>> bands_in(const Part& part,
                                                                       std::span<const BandInfo> bands);
  /// It takes a reading of the overlaps, so it waits for the first pixels to be asked for.
  [[nodiscard]] const StripBlend& blend() const;
  void add_part(std::size_t part, Window window, std::span<const BandInfo> bands, Matrix& values,
                Matrix& weights) const;

  Path path_;
  std::string name_;
  std::vector<Part> parts_;
  FileBands described_;
  Window whole_;
  std::optional<Placement> placement_;
  bool levels_strips_;
  std::unique_ptr<std::mutex> blend_mutex_ = std::make_unique<std::mutex>();
  mutable std::optional<StripBlend> blend_;
};

}  // namespace limno
