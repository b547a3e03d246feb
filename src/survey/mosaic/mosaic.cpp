#include "mosaic/mosaic.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "mosaic/band_alignment.hpp"
#include "mosaic/land_ties.hpp"
#include "mosaic/mosaic_writer.hpp"
#include "mosaic/overlap_light.hpp"
#include "mosaic/view.hpp"
#include "options/imagery.hpp"

namespace limno {
namespace {

/// In cells that are wider than this many pixels, the makers' alignment of the bands is good enough.
constexpr int widest_aligned_block = 4;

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
  std::vector<bool> is_lost = read_frames(flight, store, side <= widest_aligned_block, job.begin("Reading the frames"));
  carry_light_over_overlaps(flight, store, is_lost);
  std::ranges::for_each(flight.warnings(), job.warn);

  const Progress progress = job.begin("Blending the frames");
  result.tied = tie_on_land(flight, store, is_lost, side * flight.pixel_m);
  const Grid grid = grid_over(flight, result.resolution_m);
  const CellTotals totals = write_cells(flight, store, is_lost, grid, files, progress);

  const double cell_ha = grid.pixel.area_m2 / square_metres_in_hectare;
  result.hectares = totals.cells * cell_ha;
  result.glinted_ha = totals.glinted * cell_ha;
  result.spread = std::sqrt(totals.squared_spreads / totals.with_spread);
  if (result.hectares == 0)
    fail_at(Code::no_water, options.folders.front().string(),
            "no frame has a view that is free of glint and saturation");
  if (!flight.daylight.is_relative && 2 * totals.impossible > totals.cells)
    fail_at(Code::bad_calibration, options.folders.front().string(),
            "most of the mosaic would have a reflectance over 1, so the irradiance from {} is wrong",
            flight.daylight.source);
  warn_of_doubts(result, side, totals.bright * cell_ha, job);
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
