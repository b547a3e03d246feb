#include <cmath>

#include "commands/card_summary.hpp"
#include "commands/definitions.hpp"
#include "commands/text_layout.hpp"
#include "core/text.hpp"
#include "mosaic/mosaic.hpp"
#include "options/imagery.hpp"

namespace limno {
namespace {

constexpr Option folders = input("folders", "FOLDER", "A memory card, or any folders of its raw frames").repeated();
constexpr Option resolution = option::resolution.described("M", "The width of a cell in metres")
                                  .by_default("0.5 or 1, to suit the positions")
                                  .with(&Option::least, 0.001)
                                  .in_group("");

Summary run(const Arguments& arguments, const Job& job) {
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
  return command.take(card_options);
}

}  // namespace limno
