#include "mosaic/daylight.hpp"

#include "core/statistics.hpp"
#include "mosaic/overlap_light.hpp"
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

TEST_CASE_METHOD(RealData, "a light sensor that is covered for the whole flight never sets the light", "[mosaic]") {
  const Path lake = real_data("frames/lake");
  Shots shots = sort_shots(read_card(std::array{lake / "flight", lake / "panel"}, {}), {});
  const auto green = [&](SensorUse use) {
    return measure_daylight(shots, std::vector<double>(shots.flight.size()), use).irradiance[0, 1];
  };
  const auto change_frames = [&](const auto& change) {
    for (Capture& capture : shots.flight) std::ranges::for_each(capture.frames, change);
  };
  const double right = green(SensorUse::check);
  change_frames([](RawFrame& frame) { frame.irradiance = 0.1 * frame.irradiance.value_or(0); });
  CHECK_THAT(green(SensorUse::check), near(right, 0.02));
  // By the sensor's own reading the water would be as bright as land, and its glint would not be used.
  const Daylight light = measure_daylight(shots, tagged_headings(shots.flight));
  CHECK_THAT(find_headings(shots.flight, light.irradiance, std::nullopt).source, ContainsSubstring("the glint"));

  // With all its light diffuse, it reads as it would under heavy cloud.
  change_frames([](RawFrame& frame) { frame.diffuse_share = 1; });
  CHECK_THROWS_WITH(green(SensorUse::check), ContainsSubstring("covered or heavy cloud"));
  CHECK_THAT(green(SensorUse::ignore), near(right, 0.02));
  CHECK_THAT(green(SensorUse::trust), near(right / 10, 0.1));
  shots.panels.clear();
  CHECK_THROWS_WITH(green(SensorUse::check), ContainsSubstring("times the light of a clear sky"));
}

TEST_CASE_METHOD(RealData, "the overlaps of real pictures of water give their light", "[mosaic]") {
  const Path lake = real_data("frames/lake");
  const PlacedFlight whole = place_flight({.folders = {lake / "flight", lake / "panel"}}, {});
  const std::size_t captures = whole.poses.size();
  const Folder folder;
  const BlockStore store(folder / "blocks", whole.shots.flight, 16);
  for (std::size_t i = 0; i < captures; ++i) store.put(i, whole.shots.flight[i]);
  std::vector<double> errors;
  for (std::size_t read = 0; read < captures; ++read) {
    PlacedFlight flight = whole;
    for (std::size_t i = 0; i < captures; ++i) {
      if (i == read) continue;
      flight.daylight.captures[i] = {};
      for (std::size_t band = 0; band < 5; ++band) flight.daylight.irradiance[i, band] *= 1.5F;
    }
    std::vector<bool> is_lost(captures);
    carry_light_over_overlaps(flight, store, is_lost);
    for (std::size_t i = 0; i < captures; ++i) {
      if (i != read && !is_lost[i])
        errors.push_back(std::abs(flight.daylight.irradiance[i, 1] / whole.daylight.irradiance[i, 1] - 1));
    }
  }
  REQUIRE(errors.size() == 90);
  CHECK(mean(errors) < 0.04);
  CHECK(std::ranges::max(errors) < 0.15);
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
