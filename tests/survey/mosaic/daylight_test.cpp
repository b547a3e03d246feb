#include "mosaic/daylight.hpp"
#include "support/check.hpp"
#include "support/survey.hpp"

namespace limno {

TEST_CASE_METHOD(RealData, "a shaded light sensor or panel is outvoted, and warned of", "[mosaic]") {
  const auto green_with = [&](double beside_panel, double in_flight, double panel, bool warns) {
    const Path lake = real_data("frames/lake");
    Shots shots = sort_shots(read_card(std::array{lake / "flight", lake / "panel"}, {}), {});
    for (RawFrame& frame : shots.panels.front().frames) {
      frame.irradiance = beside_panel * frame.irradiance.value_or(0);
      frame.radiometry.scale *= panel;
    }
    for (Capture& capture : shots.flight) {
      for (RawFrame& frame : capture.frames) frame.irradiance = in_flight * frame.irradiance.value_or(0);
    }
    const Daylight light = measure_daylight(shots, std::vector<double>(shots.flight.size()));
    CHECK(light.warnings.empty() != warns);
    return light.irradiance[0, 1];
  };
  const double right = green_with(1, 1, 1, false);
  for (const double shade : {0.07, 0.33, 0.62}) CHECK(green_with(shade, 1, 1, true) == right);
  CHECK(green_with(0.2, 0.2, 1, true) == right);
  CHECK_THAT(green_with(1, 1, 0.5, true), near(right, 0.2));
  CHECK_THAT(green_with(1, 0.5, 1, true), near(right / 2, 0.1));
}

TEST_CASE_METHOD(RealData, "a stray position or height, and a panel from elsewhere, cost nothing else", "[mosaic]") {
  const Path lake = real_data("frames/lake");
  Card card = read_card(std::array{lake / "flight", lake / "panel"}, {});
  Capture elsewhere = card.captures.front();
  elsewhere.frames.front().degrees = Point{-83, 41.8};
  elsewhere.frames.front().altitude_m = 70;
  card.captures[3].frames.front().degrees = Point{-83.45, 41.83};
  card.captures[8].frames.front().altitude_m += 400;
  card.captures.insert(card.captures.begin(), elsewhere);
  const Shots shots = sort_shots(card, {});
  CHECK((shots.flights_on_card == 1 && shots.flight.size() == 8 && shots.panels.size() == 1));
  CHECK_THAT(shots.water_level_m, WithinAbs(172.7, 0.1));
}

}  // namespace limno
