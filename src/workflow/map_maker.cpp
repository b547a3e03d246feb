#include "workflow/map_maker.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "model/explain.hpp"
#include "spectra/bands.hpp"
#include "validate/map_folds.hpp"
#include "workflow/believability.hpp"
#include "workflow/diagnosis.hpp"
#include "workflow/whereabouts.hpp"

namespace limno {
namespace {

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

MapResult summarise(const MapJob& job, const Footing& footing, const Tally& total) {
  const Model& model = *job.model;
  return {.target = model.target,
          .files = job.files,
          .sampled_flight = footing.flight ? model.flights[*footing.flight].label() : "",
          .anchored = footing.use->anchored,
          .tested = footing.is_tested(),
          .verdict = footing.use->validation.verdict,
          .scores = footing.use->validation.scores,
          .limit = job.limit,
          .likely_above = total.likely_above,
          .very_likely_above = total.very_likely_above,
          .very_likely_below = total.very_likely_below,
          .mapped = total.mapped,
          .withheld = total.water - total.mapped + total.count(flag::impossible) + total.count(flag::glint) +
                      total.count(flag::shadow) + total.count(flag::shore),
          .extrapolated = total.extrapolated,
          .flagged = total.flagged,
          .mean = total.sum / static_cast<double>(total.mapped),
          .lowest = total.lowest,
          .highest = total.highest};
}

/// From the 2nd to the 98th percentile, so that a few odd pixels do not take the whole legend.
ColourScale stretch(const MapResult& result) {
  std::vector<double> finite;
  std::ranges::copy_if(result.sketch.estimate, std::back_inserter(finite),
                       [](float value) { return !std::isnan(value); });
  if (finite.empty()) return {result.lowest, result.highest, result.target.shift == 0};
  return {quantile(finite, 0.02), quantile(finite, 0.98), result.target.shift == 0};
}

}  // namespace

MapGround::MapGround(const Model& model, const MapOptions& options, const std::function<void(const std::string&)>& warn,
                     bool in_part)
    : scenery(options.image, options.image_options, options.water, options.preparation.over(model.preparation),
              in_part),
      bands(find_bands(model, scenery.image())),
      scene(scenery, bands, bands.size()),
      footprint(with_place(name(), [&] { return Footprint(scenery.preparation().radius_m, scene.grid().pixel); })),
      lattice(scene.grid()) {
  if (!options.flight_is_certain) std::ranges::for_each(scenery.warnings(), warn);
  const Preparation& asked = scenery.preparation();
  if (model.preparation.radius_m > 0 && asked.glint != model.preparation.glint &&
      (asked.corrects_glint() || model.preparation.corrects_glint()))
    warn("glint is treated otherwise than it was for the samples, so the model's errors may not hold");
  if (!scene.can_find_water()) {
    fail(
        "{}: without a green and a near-infrared band, water cannot be told from land. Give an outline with --water, "
        "or --ndwi -1 if it is all water",
        name());
  }
  const Window margins = window_reach(footprint, {});
  tiling = with_place(name(), [&] {
    return plan_tiles(scene.grid().whole(), scenery.image().storage(), scene.band_count(),
                      std::max(-margins.x, -margins.y) + scene.margin());
  });
}

MapGround::Tile MapGround::read(std::size_t index) const {
  Tile tile{.index = index, .patch = scene.read(window_reach(footprint, tiling.tiles[index]))};
  tile.spectra = window_spectra(tile.patch, tiling.tiles[index], footprint, bands.size());
  return tile;
}

std::expected<Footing, std::string> choose_footing(const MapJob& job, const MapOptions& options,
                                                   const MapGround& ground) {
  Footing footing = find_footing(*job.model, options, ground.scenery);
  std::ranges::for_each(footing.warnings, job.warn);
  if (footing.use->validation.verdict == Verdict::no_skill && !options.force)
    return std::unexpected(refuse_no_skill(*job.model, footing));
  return footing;
}

MapMaker::MapMaker(const MapJob& job, const MapOptions& options, const MapGround& ground, Footing footing)
    : job_(&job),
      options_(&options),
      ground_(&ground),
      footing_(std::move(footing)),
      predictor_(*job.model, *footing_.use, job.limit),
      layers_(job.files, *job.model, job.limit, provenance(*job.model, options, footing_, ground.scenery.preparation()),
              ground.scene.grid(), ground.tiling),
      tallies_(ground.tiling.tiles.size()),
      sketch_(ground.lattice.cells().whole().size()) {
  const Use& use = *footing_.use;
  if (const auto flight = footing_.flight;
      flight && (use.anchored || use.validation.spacings) && !job.model->flights[*flight].samples.empty())
    places_ = with_place(ground.name(), [&, number = *flight] {
      return PixelPlaces(ground.scene.grid(), job.model->flights[number], number);
    });
}

Window MapMaker::whole_tile(std::size_t index) const {
  const Tiling& tiling = ground_->tiling;
  return {tiling.tiles[index].x, tiling.tiles[index].y, tiling.tile_width, tiling.tile_height};
}

MappedTile MapMaker::predict(const MapGround::Tile& tile) const {
  const TileMapper mapper{
      .image = ground_->scene.grid().whole(),
      .predictor = &predictor_,
      .places = places_ ? &*places_ : nullptr,
      .anchored = footing_.use->anchored,
      .withhold = static_cast<Flags>(flag::undefined | (options_->extrapolate ? 0 : flag::unsupported))};
  return mapper.map(tile.patch, tile.spectra, ground_->tiling.tiles[tile.index], whole_tile(tile.index));
}

void MapMaker::add(std::size_t index, MappedTile mapped) {
  const Window tile = ground_->tiling.tiles[index];
  const Window whole = whole_tile(index);
  for (const auto& [cell, pixel] : ground_->lattice.within(tile)) {
    const std::size_t at = whole.index(pixel.column, pixel.row);
    sketch_.estimate[cell] = mapped.values[at, output::estimate];
    sketch_.lower[cell] = mapped.values[at, output::lower];
    sketch_.upper[cell] = mapped.values[at, output::upper];
    sketch_.flags[cell] = mapped.flags[at];
  }
  layers_.write(tile, mapped);
  tallies_[index] = std::move(mapped.tally);
}

std::expected<MapResult, std::string> MapMaker::finish() {
  const Model& model = *job_->model;
  const Observer observer{.warn = job_->warn};
  Tally total;
  for (const Tally& tally : tallies_) total.add(tally);
  const auto find_cause = [&](double water_share) {
    return diagnose(model, ground_->scenery, ground_->bands, ground_->footprint, water_share);
  };
  if (auto unlike = judge_image(model, total, ground_->name(), options_->extrapolate, find_cause, observer))
    return std::unexpected(std::move(*unlike));
  if (const auto spacings = footing_.use->validation.spacings; places_ && footing_.flight && spacings)
    warn_if_remote(total, *places_, model.flights[*footing_.flight], *spacings, observer);
  layers_.finish();
  if (!footing_.is_tested()) {
    observer.warn(
        fmt::format("the model of {} is untested on a new flight{}, where its error may be far larger than stated. "
                    "Testing that takes samples from three flights, each with a flight or date",
                    model.target.name, options_->flight.empty() ? "" : " such as " + options_->flight));
  }
  MapResult result = summarise(*job_, footing_, total);
  result.pixel_area_m2 = ground_->scene.grid().pixel.area_m2;
  result.sketch = std::move(sketch_);
  result.scale = stretch(result);
  write_file(job_->files.style, qgis_style(result.scale));
  return result;
}

}  // namespace limno
