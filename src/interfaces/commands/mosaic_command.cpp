#include <cmath>

#include "calibrate/write_calibrated.hpp"
#include "commands/card_summary.hpp"
#include "commands/definitions.hpp"
#include "commands/text_layout.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "mosaic/mosaic.hpp"
#include "options/imagery.hpp"
#include "raster/folder.hpp"
#include "raster/image_options.hpp"
#include "spectra/bands.hpp"

namespace limno {
namespace {

constexpr Option folders =
    input("folders", "FOLDER", "A memory card, any folders of its raw frames, or a folder of placed strips").repeated();
constexpr Option resolution = option::resolution.described("M", "The width of a cell in metres")
                                  .by_default("0.5 or 1, to suit the positions")
                                  .with(&Option::least, 0.001)
                                  .in_group("");

/// Whether the one folder holds images that other software has placed.
bool holds_strips(const Arguments& arguments) {
  const std::vector<Path> paths = arguments.paths(folders);
  if (paths.size() != 1 || !std::filesystem::is_directory(paths.front()) || is_card(paths.front())) return false;
  return attempt([&] { return open_folder(paths.front(), image_options_from(arguments)); }).has_value();
}

Summary blend(const Arguments& arguments, const Job& job) {
  const Path output = arguments.path(option::output);
  const std::vector<double> wavelengths =
      blend_strips(arguments.path(folders), image_options_from(arguments),
                   {.resolution_m = arguments.number(resolution).value_or(0)}, output, job);
  return summary_of(
      line(fmt::format("Wrote {}: the strips at {}, levelled and blended", output.string(), list_bands(wavelengths))),
      {{"wavelengths_nm", wavelengths}, {"files", JsonOut::array({output.string()})}});
}

Summary run(const Arguments& arguments, const Job& job) {
  if (holds_strips(arguments)) return blend(arguments, job);
  MosaicOptions options = mosaic_options_from(arguments);
  options.folders = arguments.paths(folders);
  options.resolution_m = arguments.number(resolution);
  const MosaicFiles files(arguments.path(option::output));
  const MosaicResult result = mosaic_to_file(options, files.reflectance, job);

  std::string text = card_text(result.flight, result.coverage);
  if (result.tied > 0)
    text += line(fmt::format("Lined up {} on features of the land", counted(result.tied, "capture")));
  text += fmt::format("{} ha has a value in cells of {} m, and {} ha was seen only through glint",
                      rounded(result.hectares), result.resolution_m, rounded(result.glinted_ha, 2));
  text += line(std::isnan(result.spread) ? "" : fmt::format(". A cell's views differ by {:.1f}%", 100 * result.spread));
  text += line(fmt::format("Wrote {}, and beside it {} and {}", files.reflectance.string(),
                           files.views.filename().string(), files.coverage.filename().string()));
  JsonOut json = card_entry(result.flight, result.coverage);
  json.update({{"resolution_m", result.resolution_m},
               {"tied_on_land", result.tied},
               {"mosaic_ha", result.hectares},
               {"glinted_ha", result.glinted_ha},
               {"spread", result.spread},
               {"files", list_of(files.all(), [](const Path& file) { return file.string(); })}});
  return summary_of(text, json);
}

}  // namespace

Command mosaic_command() {
  Command command{
      .name = "mosaic",
      .purpose = "Turn a drone's raw frames into a reflectance mosaic",
      .inputs = {folders},
      .options = {output_option("OUT.tif", "The mosaic; its views and a picture of its coverage go beside it"),
                  resolution},
      .run = run};
  return command.take(card_options).take(band_options);
}

}  // namespace limno
