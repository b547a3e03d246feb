#include "mapping/map_key.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "core/bytes.hpp"
#include "core/sha256.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "raster/exclusion.hpp"
#include "raster/tiling.hpp"

namespace limno {

std::string scene_key(const Image& image, const ImageOptions& options, const Outline* outline) {
  const Grid grid = image.grid();
  std::string key =
      fmt::format("grid {} {} {} {}\ndate {}\noffset given {}\noutline {}\n", grid.width, grid.height,
                  grid.placement.transform, grid.placement.crs.name(), image.date().transform(iso).value_or(""),
                  options.offset.has_value(), outline ? outline->digest() : "");
  if (!options.exclude.empty()) key += fmt::format("exclude {}\n", Exclusion(options.exclude, grid).digest());
  for (const BandInfo& band : image.bands()) {
    key += fmt::format("band {} {} {} {} {} {} {} {}\n", band.number, band.wavelength_nm.value_or(0), band.gain(),
                       band.base(), band.is_subsurface, band.is_alpha, band.nodata.value_or(NAN),
                       band.saturation.value_or(NAN));
  }
  return key;
}

std::string map_key(const std::string& scene, const std::string& model_file, const Preprocessing& preprocessing,
                    const MapOptions& options) {
  std::string samples;
  for (const LabValue& one : options.samples)
    samples += fmt::format("sample {} {} {}\n", one.degrees.x, one.degrees.y, to_text(one.reading));
  return samples +
         fmt::format("limno {}\n{}preprocessing {} {} {}\nflight {} {}\nlimit {}\nextrapolate {}\nforce {}\n{}",
                     version(), scene, preprocessing.radius_m, preprocessing.ndwi_min.value_or(NAN),
                     steps_text(preprocessing), std::to_underlying(options.flight_match), options.flight,
                     options.limit.value_or(NAN), options.extrapolate, options.force, model_file);
}

std::string pixel_digest(const Image& image, Window window, std::span<const BandInfo> bands) {
  const Matrix values = image.read(window, bands);
  std::string digests;
  for (std::size_t band = 0; band < values.columns(); ++band) digests += sha256(bytes_of(values.column(band)));
  const std::vector<PixelQuality> qualities = image.read_quality(window);
  digests += bytes_of(std::span(qualities));
  return sha256(digests);
}

std::string pixel_digest(const Image& image) {
  const std::vector<BandInfo> bands = image.spectral_bands();
  const Tiling tiling = plan_tiles(image.whole(), image.storage(), bands.size(), 0);
  std::vector<std::string> digests(tiling.tiles.size());
  for_each_tile(
      tiling, [&](std::size_t tile) { digests[tile] = pixel_digest(image, tiling.tiles[tile], bands); },
      ignore_progress);
  return sha256(join(digests));
}

}  // namespace limno
