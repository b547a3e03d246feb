#include "mosaic/mosaic.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <ranges>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "mosaic/band_alignment.hpp"
#include "mosaic/frame_levels.hpp"
#include "mosaic/land_ties.hpp"
#include "options/imagery.hpp"
#include "raster/cog_writer.hpp"
#include "raster/raster_file.hpp"
#include "spectra/bands.hpp"

namespace limno {
namespace {

constexpr int tile_side = 128;
/// In cells that are wider than this many pixels, the makers' alignment of the bands is good enough.
constexpr int widest_aligned_block = 4;
/// A view that is this share further from the cell's median counts half: a whitecap, a boat, or a shore that is out of
/// place.
constexpr float outlying = 0.1F;
constexpr float brightest_water = 0.08F;

/// Water varies over metres, and a cell must hold enough pixels to see between the sparkle.
double usual_resolution(const PlacedFlight& flight) {
  constexpr double fewest_pixels_across = 6;
  constexpr double exact_position_m = 2.5;
  const double by_position = flight.position_error_m < exact_position_m ? 0.5 : 1;
  return std::max(by_position, std::ceil(2 * fewest_pixels_across * flight.pixel_m) / 2);
}

/// Returns which captures could not be read, and adds them to those that are left out.
std::vector<bool> read_frames(PlacedFlight& flight, const BlockStore& store, bool aligns, const Progress& progress) {
  std::vector<Capture>& captures = flight.shots.flight;
  std::vector<std::expected<void, Message>> read(captures.size());
  std::mutex mutex;
  double done = 0;
  parallel_for(captures.size(), [&](std::size_t i) {
    check_interrupt();
    read[i] = attempt([&] {
      if (aligns) align_bands(captures[i]);
      store.put(i, captures[i]);
    });
    const std::scoped_lock lock(mutex);
    progress(++done / static_cast<double>(captures.size()));
  });
  std::vector<bool> is_lost;
  for (std::size_t i = 0; i < read.size(); ++i) {
    is_lost.push_back(!read[i]);
    if (!read[i]) flight.shots.left_out.push_back({captures[i].name, read[i].error().worded(), true});
  }
  return is_lost;
}

struct Cell {
  std::array<float, max_frame_bands> reflectance{};
  /// The weighted standard deviation of the views' brightness, as a share of it.
  float spread = NAN;
};

/// A weighted mean in which the views that are far from the weighted median count little. There is at least one.
Cell combine(std::span<View> views, std::size_t bands) {
  const auto brightness = [&](const View& view) {
    return std::accumulate(view.reflectance.begin(), view.reflectance.begin() + static_cast<std::ptrdiff_t>(bands),
                           0.0F);
  };
  std::ranges::sort(views, {}, brightness);
  float total = 0;
  for (const View& view : views) total += view.weight;
  float below = 0;
  const auto middle = std::ranges::find_if(views.first(views.size() - 1),
                                           [&](const View& view) { return (below += view.weight) >= total / 2; });
  const float median = std::max(1e-4F, brightness(*middle));
  Cell cell;
  float kept = 0;
  float squares = 0;
  for (const View& view : views) {
    const float off = brightness(view) / median - 1;
    const float weight = view.weight / (1 + off * off / (outlying * outlying));
    for (std::size_t band = 0; band < bands; ++band) cell.reflectance[band] += weight * view.reflectance[band];
    kept += weight;
    squares += view.weight * off * off;
  }
  for (float& value : cell.reflectance) value /= kept;
  if (views.size() > 1) cell.spread = std::sqrt(squares / total);
  return cell;
}

struct TileTotals {
  double cells = 0;
  double glinted = 0;
  /// Those brighter in some band than any surface is, and brighter in every band than water and plants are.
  double impossible = 0;
  double bright = 0;
  double with_spread = 0;
  double squared_spreads = 0;
};

Layer reflectance_layer(const PlacedFlight& flight, const Path& path) {
  const RawFrame& first = flight.shots.flight.front().first();
  // The date is the local one, by the sun.
  const auto local = first.time + std::llround(first.degrees.value_or(Point()).x / 15 * one_hour);
  Layer layer{.path = path,
              .metadata = {{"TIFFTAG_SOFTWARE", fmt::format("limno {}", version())},
                           {quantity_item, flight.daylight.is_relative ? relative_quantity : "reflectance"},
                           {"ACQUISITIONDATETIME", iso(Date{static_cast<int>(local / one_day)})},
                           {"CAMERA", first.camera},
                           {"IRRADIANCE", flight.daylight.source},
                           {"SKY", flight.daylight.sky_source},
                           {position_error_item, fmt::format("{:.1f}", flight.position_error_m)}}};
  for (const double nm : flight.wavelengths_nm())
    layer.bands.push_back({.name = band_name(nm) + " nm",
                           .metadata = {{"wavelength", band_name(nm)}, {"wavelength_units", "Nanometers"}}});
  return layer;
}

class MosaicWriter {
 public:
  MosaicWriter(const PlacedFlight& flight, const BlockStore& store, const std::vector<bool>& is_lost, Grid grid,
               const MosaicFiles& files)
      : flight_(&flight),
        store_(&store),
        levels_(flight, store, is_lost),
        grid_(std::move(grid)),
        bands_(flight.wavelengths_nm().size()),
        reflectance_(reflectance_layer(flight, files.reflectance), grid_, tile_side, tile_side),
        views_(Layer{.path = files.views, .bands = {LayerBand{.name = "views"}, LayerBand{.name = "spread"}}}, grid_,
               tile_side, tile_side) {
    for (std::size_t capture = 0; capture < is_lost.size(); ++capture)
      seen_.push_back(is_lost[capture] ? Window() : cells_seen(flight, capture, grid_));
  }

  /// From any thread.
  TileTotals write(Window tile) {
    const Window whole{tile.x, tile.y, tile_side, tile_side};
    std::vector<std::vector<View>> views(whole.size());
    std::vector<bool> is_seen(whole.size());
    for (std::size_t capture = 0; capture < seen_.size(); ++capture) gather(capture, tile, views, is_seen);

    TileTotals totals;
    Matrix values(whole.size(), bands_ + 2);
    for (std::size_t column = 0; column < values.columns(); ++column) std::ranges::fill(values.column(column), NAN);
    for (std::size_t i = 0; i < views.size(); ++i) {
      if (!is_seen[i]) continue;
      values[i, bands_] = static_cast<float>(views[i].size());
      ++(views[i].empty() ? totals.glinted : totals.cells);
      if (views[i].empty()) continue;
      const Cell cell = combine(views[i], bands_);
      for (std::size_t band = 0; band < bands_; ++band) values[i, band] = cell.reflectance.at(band);
      const auto [darkest, brightest] = std::ranges::minmax(std::span(cell.reflectance).first(bands_));
      if (brightest > 1) ++totals.impossible;
      if (darkest > brightest_water) ++totals.bright;
      values[i, bands_ + 1] = cell.spread;
      if (std::isnan(cell.spread)) continue;
      ++totals.with_spread;
      totals.squared_spreads += cell.spread * cell.spread;
    }
    for (std::size_t band = 0; band < bands_; ++band) reflectance_.write(tile, band, values.column(band));
    for (const std::size_t band : {0UZ, 1UZ}) views_.write(tile, band, values.column(bands_ + band));
    return totals;
  }

  void finish() {
    reflectance_.finish();
    views_.finish();
  }

 private:
  void gather(std::size_t capture, Window tile, std::vector<std::vector<View>>& views,
              std::vector<bool>& is_seen) const {
    const Window cells = seen_[capture].within(tile);
    if (cells.size() == 0) return;
    const Viewer viewer(*flight_, capture, *store_);
    const Window whole{tile.x, tile.y, tile_side, tile_side};
    const auto& corner = grid_.placement.transform;
    for (int y = cells.y; y < cells.y + cells.height; ++y) {
      for (int x = cells.x; x < cells.x + cells.width; ++x) {
        std::optional<View> view = viewer.at({corner[0] + (x + 0.5) * corner[1], corner[3] + (y + 0.5) * corner[5]});
        if (!view) continue;
        is_seen[whole.index(x, y)] = true;
        if (view->weight == 0) continue;
        levels_.correct(capture, *view);
        keep(*view, views[whole.index(x, y)]);
      }
    }
  }

  /// A drone that hovers sees one place hundreds of times, so only the best views are kept.
  static void keep(const View& view, std::vector<View>& views) {
    constexpr std::size_t most_views = 32;
    if (views.size() < most_views) {
      views.push_back(view);
      return;
    }
    View& worst = *std::ranges::min_element(views, {}, &View::weight);
    if (worst.weight < view.weight) worst = view;
  }

  const PlacedFlight* flight_;
  const BlockStore* store_;
  FrameLevels levels_;
  Grid grid_;
  std::size_t bands_;
  /// By capture.
  std::vector<Window> seen_;
  CogWriter reflectance_;
  CogWriter views_;
};

void warn_of_doubts(const MosaicResult& result, int side, double bright_ha, const Job& job) {
  constexpr int narrowest_for_glint = 3;
  constexpr double doubtful_spread = 0.2;
  constexpr double doubtful_glint_share = 0.1;
  if (side < narrowest_for_glint)
    job.warn(message(Code::untested,
                     "cells under three pixels wide keep their glint. For water, give a {} of at least {}",
                     option::resolution, rounded(narrowest_for_glint * result.flight.pixel_m, 2)));
  if (side >= narrowest_for_glint && result.spread > doubtful_spread)
    job.warn(message(Code::uneven_lighting,
                     "a cell's views differ by {:.0f}%, so the light changed or the pictures are out of place",
                     100 * result.spread));
  if (result.glinted_ha > doubtful_glint_share * result.hectares)
    job.warn(message(Code::no_water, "{} ha was seen only through glint or saturation, and has no value",
                     rounded(result.glinted_ha, 2)));
  if (!result.flight.daylight.is_relative && 2 * bright_ha > result.hectares)
    job.warn(message(Code::bad_calibration,
                     "most of the mosaic is brighter in every band than water is. Unless it shows sand or snow, the "
                     "irradiance from {} is too low",
                     result.flight.daylight.source));
}

}  // namespace

MosaicFiles::MosaicFiles(const Path& mosaic)
    : reflectance(mosaic),
      views(mosaic.parent_path() / (mosaic.stem().string() + "_views.tif")),
      coverage(mosaic.parent_path() / (mosaic.stem().string() + "_coverage.png")) {}

MosaicResult write_mosaic(const MosaicOptions& options, const MosaicFiles& files, const Job& job) {
  MosaicResult result{.flight = place_flight(options, job)};
  PlacedFlight& flight = result.flight;
  if (flight.wavelengths_nm().size() > max_frame_bands)
    fail(Code::over_limit, "a capture has over {} bands, which is the limit", max_frame_bands);
  result.resolution_m = options.resolution_m.value_or(usual_resolution(flight));
  if (result.resolution_m < flight.pixel_m / 2)
    fail(Code::bad_value, "a pixel is {} m wide on the water. Give a {} of at least half that",
         rounded(flight.pixel_m, 2), option::resolution);
  if (const double widest_m = flight.pixel_m * flight.shots.flight.front().first().lens.frame.height / 4;
      result.resolution_m > widest_m)
    fail(Code::bad_value, "a picture must span several cells. Give a {} of at most {}", option::resolution,
         rounded(widest_m, 2));
  // A mosaic that is too large is refused before the long work.
  static_cast<void>(grid_over(flight, result.resolution_m));
  constexpr double widest_block = 64;
  const auto side = static_cast<int>(std::clamp(std::round(result.resolution_m / flight.pixel_m), 1.0, widest_block));

  const BlockStore store(files.reflectance, flight.shots.flight, side);
  const std::vector<bool> is_lost =
      read_frames(flight, store, side <= widest_aligned_block, job.begin("Reading the frames"));
  std::ranges::for_each(flight.warnings(), job.warn);

  const Progress progress = job.begin("Blending the frames");
  result.tied = tie_on_land(flight, store, is_lost, side * flight.pixel_m);
  const Grid grid = grid_over(flight, result.resolution_m);
  MosaicWriter writer(flight, store, is_lost, grid, files);
  const std::vector<Window> tiles = cut_up(grid.whole(), tile_side, tile_side);
  std::vector<TileTotals> totals(tiles.size());
  std::mutex mutex;
  double done = 0;
  parallel_for(tiles.size(), [&](std::size_t i) {
    check_interrupt();
    totals[i] = writer.write(tiles[i]);
    const std::scoped_lock lock(mutex);
    progress(++done / static_cast<double>(tiles.size()));
  });
  writer.finish();

  const auto sum_of = [&](double TileTotals::* part) {
    return std::ranges::fold_left(totals | std::views::transform(part), 0.0, std::plus());
  };
  const double cell_ha = grid.pixel.area_m2 / square_metres_in_hectare;
  result.hectares = sum_of(&TileTotals::cells) * cell_ha;
  result.glinted_ha = sum_of(&TileTotals::glinted) * cell_ha;
  result.spread = std::sqrt(sum_of(&TileTotals::squared_spreads) / sum_of(&TileTotals::with_spread));
  if (result.hectares == 0)
    fail_at(Code::no_water, options.folders.front().string(),
            "no frame has a view that is free of glint and saturation");
  if (!flight.daylight.is_relative && 2 * sum_of(&TileTotals::impossible) > sum_of(&TileTotals::cells))
    fail_at(Code::bad_calibration, options.folders.front().string(),
            "most of the mosaic would have a reflectance over 1, so the irradiance from {} is wrong",
            flight.daylight.source);
  warn_of_doubts(result, side, sum_of(&TileTotals::bright) * cell_ha, job);
  result.coverage = coverage_of(flight);
  write_file(files.coverage, png_bytes(result.coverage.picture));
  return result;
}

MosaicResult mosaic_to_file(const MosaicOptions& options, const Path& output, const Job& job) {
  if (!casefold(output.extension().string()).starts_with(".tif"))
    fail_usage("a mosaic is a GeoTIFF. End its name with .tif");
  std::vector<Path> frames = frame_files(options.folders);
  // An earlier mosaic in the card's folder may be replaced, and a frame may not.
  std::erase_if(frames, [&](const Path& file) {
    return file.filename().string().starts_with(output.stem().string()) && !attempt([&] { return read_frame(file); });
  });
  Staging staging(output.parent_path(), std::move(frames));
  for (const Path& file : MosaicFiles(output.filename()).all()) {
    staging.add(file);
    for (const char* ending : {".aux.xml", ".ovr"}) staging.retire(file.string() + ending);
  }
  MosaicResult result = write_mosaic(options, MosaicFiles(staging.scratch(output.filename())), job);
  staging.commit();
  return result;
}

}  // namespace limno
