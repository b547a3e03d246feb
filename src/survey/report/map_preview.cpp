#include "report/map_preview.hpp"

#include "findings/overview_files.hpp"

namespace limno {
namespace {

Rgba colour_of(const MapOverview& overview, std::size_t cell, ColourScale scale) {
  if (overview.is_shown(cell)) return scale.colour(overview.estimate[cell]);
  if (overview.flags[cell] & flag::no_data) return {};
  return overview.flags[cell] & flag::land ? land_colour : withheld_colour;
}

}  // namespace

MapPreview preview_of(const SurveyMap& map, const SurveyFlight& flight, ColourScale scale) {
  constexpr int longest_side = 600;
  const MapOverview overview = load_overview(map, flight);
  const OverviewGrid smaller(flight.cells, longest_side);
  MapPreview preview{.cells = smaller.cells(),
                     .picture = Picture{.width = smaller.cells().width, .height = smaller.cells().height}};
  for (const std::size_t cell : smaller.pick<std::size_t>(all_rows(overview.flags.size())))
    preview.picture.pixels.push_back(colour_of(overview, cell, scale));
  return preview;
}

std::vector<SampleMark> marks_on(const SurveyMap& map, const SurveyTarget& target, const SurveyFlight& flight) {
  const Locator locator(flight.cells);
  std::vector<SampleMark> marks;
  for (const Observation& one : target.observations) {
    if (one.flight != map.flight || one.kind != Reading::Kind::value) continue;
    if (const std::optional<Point> cell = locator.pixel_of(one.degrees))
      marks.push_back({.id = one.name, .position = *cell, .observed = one.value, .is_sample = one.is_sample});
  }
  return marks;
}

}  // namespace limno
