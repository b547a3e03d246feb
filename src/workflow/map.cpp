#include "workflow/map.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "model/explain.hpp"
#include "model/model_file.hpp"
#include "spectra/bands.hpp"
#include "validate/map_folds.hpp"
#include "workflow/believability.hpp"
#include "workflow/diagnosis.hpp"
#include "workflow/footing.hpp"
#include "workflow/map_layers.hpp"
#include "workflow/preview.hpp"
#include "workflow/whereabouts.hpp"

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

Metadata provenance(const Model& model, const MapOptions& options, const Footing& footing,
                    const Preparation& preparation) {
  const Validation& validation = footing.use->validation;
  const std::string sampled = footing.flight ? model.flights[*footing.flight].label() : "";
  const auto yes_or_no = [](bool is) { return is ? "yes" : "no"; };
  return {{"TIFFTAG_SOFTWARE", fmt::format("limno {}", version())},
          {"IMAGE", (options.image / "").parent_path().filename().string()},
          {"FLIGHT", options.flight.empty() ? sampled : options.flight},
          {"ANCHORED", yes_or_no(footing.use->anchored)},
          {"RECIPE", model.recipe},
          {"VERDICT", std::string(verdict_name(validation.verdict))},
          {"TESTED", yes_or_no(footing.is_tested())},
          {"VALIDATION", explain_validation(validation)},
          {"LOG_ERROR", score_text(validation.scores, &Scores::log_error)},
          {"RMSE", score_text(validation.scores, &Scores::rmse)},
          {"INTERVAL_LEVEL", rounded(interval_level, 2)},
          {"RADIUS_M", fmt::format("{}", preparation.radius_m)},
          {"PREPARATION", steps_text(preparation)},
          {"EXTRAPOLATED", yes_or_no(options.extrapolate)}};
}

std::string refuse_no_skill(const Model& model, const Footing& footing) {
  const bool is_new = model.sampled && footing.use == &model.general;
  return fmt::format(
      "the model of {} has no skill{}, so its map would mislead. {} {}, or pass --force", model.target.name,
      is_new ? " on a new flight" : "", explain_verdict(footing.use->validation),
      is_new && model.sampled->validation.verdict != Verdict::no_skill ? "Sample this flight too" : "Add samples");
}

/// The errors were measured at the distances that the fit expected, which a table alone may not have told it.
void warn_if_remote(const Tally& tally, const PixelPlaces& places, const SampledFlight& flight, Spacings tested,
                    const Observer& observer) {
  const std::vector<Place> samples = sample_places(flight);
  std::vector<double> distances;
  for (const Pixel pixel : tally.probes) distances.push_back(nearest_m(places.at(pixel), samples));
  const double typical = distances.empty() ? 0 : quantile(distances, 0.5);
  if (typical <= 2 * tested.held_out_m) return;
  observer.warn(
      fmt::format("the water of {} is typically {} from a sample, but the errors were measured at {}, and may be "
                  "larger here. Spread "
                  "the samples over the water",
                  flight.label(), distance_text(typical), distance_text(tested.held_out_m)));
}

MapResult summarise(const Model& model, const MapOptions& options, const Footing& footing, const Tally& total,
                    const Path& name) {
  return {.target = model.target,
          .files = MapFiles(name),
          .sampled_flight = footing.flight ? model.flights[*footing.flight].label() : "",
          .anchored = footing.use->anchored,
          .tested = footing.is_tested(),
          .verdict = footing.use->validation.verdict,
          .scores = footing.use->validation.scores,
          .limit = options.limit,
          .likely_above = total.likely_above,
          .very_likely_above = total.very_likely_above,
          .mapped = total.mapped,
          .withheld = total.water - total.mapped + total.count(flag::impossible) + total.count(flag::glint) +
                      total.count(flag::shadow) + total.count(flag::shore),
          .extrapolated = total.extrapolated,
          .flagged = total.flagged,
          .mean = total.sum / static_cast<double>(total.mapped),
          .lowest = total.lowest,
          .highest = total.highest};
}

Tally map_tiles(const TileMapper& mapper, const Tiling& tiling, MapLayers& layers, const Progress& progress) {
  std::vector<Tally> tallies(tiling.tiles.size());
  const auto map_tile = [&](std::size_t index) {
    const Window tile = tiling.tiles[index];
    MappedTile mapped = mapper.map(tile, {tile.x, tile.y, tiling.tile_width, tiling.tile_height});
    layers.write(tile, mapped);
    tallies[index] = std::move(mapped.tally);
  };
  for_each_tile(tiling, map_tile, progress);
  Tally total;
  for (const Tally& tally : tallies) total.add(tally);
  return total;
}

}  // namespace

MapFiles::MapFiles(const Path& estimate_path)
    : estimate(estimate_path),
      interval(beside(estimate_path, "_interval.tif")),
      flags(beside(estimate_path, "_flags.tif")),
      style(beside(estimate_path, ".qml")),
      exceedance(beside(estimate_path, "_exceedance.tif")) {}

std::vector<Path> MapFiles::all(bool with_exceedance) const {
  std::vector<Path> files{estimate, interval, flags, style};
  if (with_exceedance) files.push_back(exceedance);
  return files;
}

std::expected<MapResult, std::string> map_image(const Model& model, const MapOptions& options, Staging& staging,
                                                const Path& name, const Observer& observer) {
  const std::vector<Path> outputs = MapFiles(name).all(options.limit.has_value());
  for (const Path& file : outputs) staging.add(file);
  // Nothing of an older map may outlive it: not its chances, and not what a GIS keeps beside a raster.
  for (const Path& file : MapFiles(name).all(true)) {
    for (const char* ending : {"", ".aux.xml", ".ovr"}) staging.retire(file.string() + ending);
  }
  const auto refuse = [&](std::string why) {
    for (const Path& file : outputs) staging.withdraw(file);
    return std::unexpected(std::move(why));
  };
  const MapFiles staged(staging.scratch(name));

  const Preparation preparation = options.preparation.over(model.preparation);
  const Scenery scenery(options.image, options.image_options, options.water, preparation);
  const Image& image = scenery.image();
  if (!options.flight_is_certain) std::ranges::for_each(scenery.warnings(), observer.warn);
  if (model.preparation.radius_m > 0 && preparation.glint != model.preparation.glint &&
      (preparation.corrects_glint() || model.preparation.corrects_glint()))
    observer.warn("glint is treated otherwise than it was for the samples, so the model's errors may not hold");
  const std::vector<BandInfo> bands = find_bands(model, image);
  const Scene scene(scenery, bands, bands.size());
  if (!scene.can_find_water()) {
    fail(
        "{}: without a green and a near-infrared band, water cannot be told from land. Give an outline with --water, "
        "or --ndwi -1 if it is all water",
        image.name());
  }
  const Footing footing = find_footing(model, options, scenery);
  const Use& use = *footing.use;
  std::ranges::for_each(footing.warnings, observer.warn);
  if (use.validation.verdict == Verdict::no_skill && !options.force) return refuse(refuse_no_skill(model, footing));

  const Grid& grid = scene.grid();

  const Footprint footprint = with_place(image.name(), [&] { return Footprint(preparation.radius_m, grid.pixel); });
  const Window margins = window_reach(footprint, {});
  const Tiling tiling = with_place(image.name(), [&] {
    return plan_tiles(grid.whole(), image.storage(), scene.band_count(),
                      std::max(-margins.x, -margins.y) + scene.margin());
  });
  std::optional<PixelPlaces> places;
  if (footing.flight && (use.anchored || use.validation.spacings) && !model.flights[*footing.flight].samples.empty())
    places =
        with_place(image.name(), [&] { return PixelPlaces(grid, model.flights[*footing.flight], *footing.flight); });
  const Predictor predictor(model, use, options.limit);
  const TileMapper mapper{
      .scene = &scene,
      .footprint = &footprint,
      .predictor = &predictor,
      .places = places ? &*places : nullptr,
      .anchored = use.anchored,
      .bands = bands.size(),
      .withhold = static_cast<Flags>(flag::undefined | (options.extrapolate ? 0 : flag::unsupported))};

  const Progress progress = observer.begin("Mapping " + model.target.name);
  MapLayers layers(staged, model, options.limit, provenance(model, options, footing, preparation), grid, tiling);
  const Tally total = map_tiles(mapper, tiling, layers, [&](double done) { progress(tiles_share * done); });
  const auto find_cause = [&](double water_share) { return diagnose(model, scenery, bands, footprint, water_share); };
  if (auto unlike = judge_image(model, total, image.name(), options.extrapolate, find_cause, observer))
    return refuse(std::move(*unlike));
  if (places && footing.flight && use.validation.spacings)
    warn_if_remote(total, *places, model.flights[*footing.flight], *use.validation.spacings, observer);
  layers.finish([&](double done) { progress(tiles_share + (1 - tiles_share) * done); });

  if (!footing.is_tested()) {
    observer.warn(fmt::format(
        "the model of {} is untested on a new flight{}, where its error may be far larger than stated. Testing that "
        "takes samples from three flights, each with a flight or date",
        model.target.name, options.flight.empty() ? "" : " such as " + options.flight));
  }
  MapResult result = summarise(model, options, footing, total, name);
  result.pixel_area_m2 = grid.pixel.area_m2;
  result.scale = stretch(read_preview(staged, grid).values).value_or(ColourScale{total.lowest, total.highest});
  result.scale.logarithmic = model.target.shift == 0;
  write_file(staged.style, qgis_style(result.scale));
  return result;
}

MapResult map_to_file(const Path& model_path, const MapOptions& options, const Path& output, const Observer& observer) {
  Staging staging(output.parent_path(), {model_path, options.image, options.water});
  const Model model = load_model(model_path);

  auto result = map_image(model, options, staging, output.filename(), observer);
  if (!result) fail("{}", result.error());
  staging.commit();
  result->files = MapFiles(output);
  return std::move(*result);
}

}  // namespace limno
