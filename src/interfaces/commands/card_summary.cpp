#include "commands/card_summary.hpp"

#include <map>

#include "commands/text_layout.hpp"
#include "core/text.hpp"
#include "spectra/bands.hpp"

namespace limno {
namespace {

std::string left_out_text(const std::vector<LeftOutFrames>& left_out) {
  constexpr std::size_t most_named = 3;
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const LeftOutFrames& one : left_out) by_reason[one.reason].push_back(one.name);
  std::string text;
  for (const auto& [reason, names] : by_reason)
    text += line(fmt::format("Left out {}: {}", join_some(names, most_named), reason));
  return text;
}

std::string start_time(const Shots& shots) {
  return iso_time(shots.flight.front().first().time / one_second * one_second);
}

}  // namespace

std::string card_text(const PlacedFlight& flight, const Coverage& coverage) {
  const Shots& shots = flight.shots;
  return line(fmt::format("{}: {} at {}, {} and {}", shots.flight.front().first().camera,
                          counted(shots.flight.size(), "capture"), list_bands(flight.wavelengths_nm()),
                          counted(shots.panels.size(), "panel shot"), counted(shots.skies.size(), "sky shot"))) +
         line(fmt::format("Flown from {}, at {:.0f} m above {} at {:.1f} m; a pixel is {} m", start_time(shots),
                          shots.height_m(), shots.is_water_level_given ? "the water" : "the take-off",
                          shots.water_level_m, rounded(flight.pixel_m, 2))) +
         line(fmt::format("The pictures cover {} ha. Fewer than three see {} ha of it, and gaps leave out {} ha",
                          rounded(coverage.hectares), rounded(coverage.thin_ha, 2), rounded(coverage.gap_ha, 2))) +
         line(fmt::format("The irradiance is from {}, and the reflected sky from {}", flight.daylight.source,
                          flight.daylight.sky_source)) +
         line(fmt::format("The headings are from {}. Expect positions to be off by {} m", flight.headings.source,
                          rounded(flight.position_error_m, 2))) +
         left_out_text(shots.left_out);
}

JsonOut card_entry(const PlacedFlight& flight, const Coverage& coverage) {
  const Shots& shots = flight.shots;
  const auto names_of = [](const std::vector<Capture>& captures) {
    return list_of(captures, [](const Capture& one) { return one.name; });
  };
  return {{"camera", shots.flight.front().first().camera},
          {"wavelengths_nm", flight.wavelengths_nm()},
          {"time", start_time(shots)},
          {"flights_on_card", shots.flights_on_card},
          {"captures", shots.flight.size()},
          {"panel_shots", names_of(shots.panels)},
          {"sky_shots", names_of(shots.skies)},
          {"left_out",
           list_of(shots.left_out,
                   [](const LeftOutFrames& one) -> JsonOut { return {{"name", one.name}, {"reason", one.reason}}; })},
          {"water_level_m", shots.water_level_m},
          {"height_m", shots.height_m()},
          {"pixel_m", flight.pixel_m},
          {"crs", flight.crs.name()},
          {"irradiance", flight.daylight.source},
          {"sky", flight.daylight.sky_source},
          {"relative", flight.daylight.is_relative},
          {"headings", flight.headings.source},
          {"position_error_m", flight.position_error_m},
          {"covered_ha", coverage.hectares},
          {"thin_ha", coverage.thin_ha},
          {"gap_ha", coverage.gap_ha}};
}

}  // namespace limno
