#include "workflow/map.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "model/explain.hpp"
#include "model/model_file.hpp"
#include "spectra/bands.hpp"
#include "workflow/map_layers.hpp"
#include "workflow/preview.hpp"

namespace limno {
namespace {

// The share of a map's time that goes on tiles; the rest is overviews and compression.
constexpr double tiles_share = 0.6;

Path beside(const Path& path, const std::string& suffix) {
  return path.parent_path() / (path.stem().string() + suffix);
}

/// The image's band for each of the model's inputs.
std::vector<BandInfo> find_bands(const Model& model, const Image& image) {
  const std::vector<BandInfo> available = image.spectral_bands();
  const std::vector<double> wavelengths = wavelengths_of(available);
  Rows sources;
  std::vector<double> missing;
  for (const Input& input : model.inputs) {
    if (!input.wavelength_nm)
      fail("the model reads \"{}\", which no image has. Fit a model on bands alone to make a map", input.name);
    const auto band = find_band(wavelengths, *input.wavelength_nm);
    if (band) sources.push_back(*band);
    if (!band) missing.push_back(*input.wavelength_nm);
  }
  if (!missing.empty()) {
    fail(
        "{}: the model needs {}, which is missing: the image has {}, and a band may differ by {} nm at most. Check "
        "--bands, or fit a model on this camera's bands",
        image.name(), list_bands(missing), list_bands(wavelengths), band_tolerance_nm);
  }
  require_distinct_sources(model, sources, image.name());
  return take(available, sources);
}

/// The band whose water is furthest from the samples', in words.
std::string compare_with_samples(const Model& model, const Tally& tally) {
  std::string worst;
  double worst_distance = -1;
  for (std::size_t i = 0; i < model.inputs.size(); ++i) {
    const Input& input = model.inputs[i];
    const double mean = tally.band_sums[i] / static_cast<double>(tally.spectra);
    const double distance = std::max({0.0, std::log(mean / input.highest), std::log(input.lowest / mean)});
    if (distance <= worst_distance) continue;
    worst_distance = distance;
    worst = fmt::format("at {} nm it averages {}, and the samples run from {} to {}", input.name, rounded(mean),
                        rounded(input.lowest), rounded(input.highest));
  }
  return worst;
}

/// A wrong scale leaves a few pixels that look right, and a map of those would be plausible and wrong.
void require_believable(const Model& model, const Tally& tally, const std::string& image, bool extrapolate) {
  if (tally.count(flag::impossible) > tally.water + tally.count(flag::not_water)) {
    fail(
        "{}: most pixels are not reflectance from 0 to 1. Give --scale and --offset (reflectance = value × scale + "
        "offset)",
        image);
  }
  if (tally.water == 0) {
    fail(
        "{}: no pixel is water: {} have no data, {} are outside the outline and {} fail NDWI. Check --bands, --scale "
        "and --water, or lower --ndwi",
        image, tally.count(flag::no_data), tally.count(flag::outside_outline), tally.count(flag::not_water));
  }
  if (!extrapolate && 2 * tally.count(flag::beyond_samples) > tally.water) {
    fail(
        "{}: most of the water is much brighter or darker than any sample: {}. Check --scale, --offset, the order of "
        "the bands and the "
        "calibration; if the water really differs, sample it, or pass --extrapolate",
        image, compare_with_samples(model, tally));
  }
  if (tally.mapped == 0)
    fail("{}: the model's formulas have no finite value on any pixel. Fit it with other --features", image);
}

Metadata provenance(const Model& model, const MapOptions& options, double radius_m) {
  return {{"TIFFTAG_SOFTWARE", fmt::format("limno {}", version())},
          {"IMAGE", options.image.filename().string()},
          {"FLIGHT", options.flight},
          {"RECIPE", model.recipe},
          {"VERDICT", std::string(verdict_name(model.validation.verdict))},
          {"VALIDATION", explain_validation(model.validation)},
          {"LOG_ERROR", rounded(model.validation.scores.log_error)},
          {"INTERVAL_LEVEL", rounded(interval_level, 2)},
          {"RADIUS_M", fmt::format("{}", radius_m)},
          {"EXTRAPOLATED", options.extrapolate ? "yes" : "no"}};
}

}  // namespace

MapFiles::MapFiles(const Path& estimate_path)
    : estimate(estimate_path),
      interval(beside(estimate_path, "_interval.tif")),
      flags(beside(estimate_path, "_flags.tif")),
      style(beside(estimate_path, ".qml")) {}

MapResult map_image(const Model& model, const MapOptions& options, Staging& staging, const Path& name,
                    const Progress& progress) {
  const MapFiles files(name);
  for (const Path& file : files.all()) {
    staging.add(file);
    // A GIS keeps statistics and overviews beside a raster, and would show an older map's.
    for (const char* sidecar : {".aux.xml", ".ovr"}) staging.retire(file.string() + sidecar);
  }
  const MapFiles staged(staging.scratch(name));

  const Image image(options.image, options.image_options);
  const std::vector<BandInfo> bands = find_bands(model, image);
  const Scene scene(image, bands, bands.size(), options.water,
                    options.ndwi_min ? options.ndwi_min : model.preparation.ndwi_min);
  if (!scene.can_find_water()) {
    fail(
        "{}: without a green and a near-infrared band, water cannot be told from land. Give an outline with --water, "
        "or --ndwi -1 if it is all water",
        image.name());
  }
  if (model.validation.verdict == Verdict::no_skill && !options.force) {
    fail("the model of {} has no skill, so its map would mislead. {} Add samples, or pass --force", model.target.name,
         explain_verdict(model.validation));
  }

  const Grid& grid = scene.grid();
  const double radius_m = options.radius_m.value_or(model.preparation.radius_m);
  const Footprint footprint = with_place(image.name(), [&] { return Footprint(radius_m, grid.pixel); });
  const Window margins = window_reach(footprint, {});
  const Tiling tiling = with_place(image.name(), [&] {
    return plan_tiles(grid.whole(), image.storage(), scene.band_count(), std::max(-margins.x, -margins.y));
  });
  const Predictor predictor(model);
  const TileMapper mapper{
      .scene = &scene,
      .footprint = &footprint,
      .predictor = &predictor,
      .bands = bands.size(),
      .withhold = static_cast<Flags>(flag::undefined | (options.extrapolate ? 0 : flag::beyond_samples))};

  MapLayers layers(staged, model, provenance(model, options, radius_m), grid, tiling);
  std::vector<Tally> tallies(tiling.tiles.size());
  const auto map_tile = [&](std::size_t index) {
    const Window tile = tiling.tiles[index];
    MappedTile mapped = mapper.map(tile, {tile.x, tile.y, tiling.tile_width, tiling.tile_height});
    layers.write(tile, mapped);
    tallies[index] = std::move(mapped.tally);
  };
  for_each_tile(tiling, map_tile, [&](double done) { progress(tiles_share * done); });
  Tally total;
  for (const Tally& tally : tallies) total.add(tally);
  require_believable(model, total, image.name(), options.extrapolate);
  layers.finish([&](double done) { progress(tiles_share + (1 - tiles_share) * done); });

  const MapResult result{
      .target = model.target,
      .files = files,
      .pixel_area_m2 = grid.pixel.area_m2,
      .mapped = total.mapped,
      .withheld = total.water - total.mapped + total.count(flag::impossible),
      .flagged = total.flagged,
      .mean = total.sum / static_cast<double>(total.mapped),
      .lowest = total.lowest,
      .highest = total.highest,
      .scale = stretch(read_preview(staged, grid).values).value_or(ColourScale{total.lowest, total.highest})};
  write_file(staged.style, qgis_style(result.scale));
  return result;
}

MapResult map_to_file(const Path& model_path, const MapOptions& options, const Path& output, const Observer& observer) {
  Staging staging(output.parent_path(), {model_path, options.image, options.water});
  const Model model = load_model(model_path);
  std::ranges::for_each(Image(options.image, options.image_options).warnings(), observer.warn);
  MapResult result =
      map_image(model, options, staging, output.filename(), observer.begin("Mapping " + model.target.name));
  staging.commit();
  result.files = MapFiles(output);
  return result;
}

}  // namespace limno
