#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/observer.hpp"
#include "model/model.hpp"
#include "raster/image.hpp"
#include "report/colours.hpp"

namespace limno {

struct MapOptions {
  Path image;
  ImageOptions image_options;
  Path water;
  /// Recorded in the map's metadata.
  std::string flight;
  /// Each overrides what the model records.
  std::optional<double> radius_m;
  std::optional<double> ndwi_min;
  /// Give values to water that is much brighter or darker than any sample.
  bool extrapolate = false;
  /// Map with a model that has no skill.
  bool force = false;
};

/// The files of one map, named after the estimate's.
struct MapFiles {
  explicit MapFiles(const Path& estimate_path);
  [[nodiscard]] std::array<Path, 4> all() const { return {estimate, interval, flags, style}; }

  Path estimate;
  Path interval;
  Path flags;
  Path style;
};

struct MapResult {
  Target target;
  /// Within the destination folder.
  MapFiles files;
  double pixel_area_m2 = 0;
  std::size_t mapped = 0;
  /// Pixels that may be water, but got no value.
  std::size_t withheld = 0;
  /// How many pixels have each flag, in the order of `flag_meanings`.
  std::array<std::size_t, flag_meanings.size()> flagged{};
  double mean = 0;
  double lowest = 0;
  double highest = 0;
  /// The 2nd and 98th percentiles, from a picture-sized sample of the pixels.
  ColourScale scale;

  [[nodiscard]] double hectares(std::size_t pixels) const {
    return static_cast<double>(pixels) * pixel_area_m2 / 10'000;
  }
};

/// Maps an image into the staged files `MapFiles(name)`.
MapResult map_image(const Model& model, const MapOptions& options, Staging& staging, const Path& name,
                    const Progress& progress = ignore_progress);

/// `limno map`.
MapResult map_to_file(const Path& model_path, const MapOptions& options, const Path& output,
                      const Observer& observer = {});

}  // namespace limno
