#include <catch2/generators/catch_generators.hpp>
#include <cmath>

#include "support/check.hpp"
#include "support/masked.hpp"
#include "support/survey.hpp"

namespace limno {
namespace {

using Spectrum = std::array<double, 5>;

constexpr Spectrum algae{0.035, 0.115, 0.05, 0.21, 0.28};
/// As dark in green and as bright in near-infrared as leaves, but not the bank's.
constexpr Spectrum duckweed{0.02, 0.08, 0.025, 0.25, 0.36};

/// A lake from 20 to 140 m across and down, among woods. `patch` lies where `is_on_patch` says.
double scum_found(const Spectrum& patch, const std::function<bool(int, int)>& is_on_patch, bool has_outline,
                  double roughness = 0) {
  const auto value = [&](int x, int y, int band) -> double {
    const double crowns = 2 * chance(x / 3, y / 3) - 1;
    if (is_on_patch(x, y)) return patch.at(static_cast<std::size_t>(band)) * (1 + roughness * crowns);
    if (std::max(std::abs(x - 79.5), std::abs(y - 79.5)) > 60) return leaf(band) * (1 + 0.3 * crowns);
    return water(0.5, band);
  };
  const Masked masked({.width = 160, .height = 160, .value = value}, {},
                      has_outline ? rectangle_outline(20, 20, 140, 140) : "");
  const auto pixels = static_cast<double>(std::ranges::count(masked.patch.flags, flag::scum));
  CHECK_THAT(scum_hectares(masked.scene), WithinAbs(pixels / 10'000, 0.002));
  return pixels;
}

}  // namespace

TEST_CASE("scum is a class of its own, against a wooded bank or afloat, with an outline or without", "[masks]") {
  const bool has_outline = GENERATE(true, false);
  const Spectrum colour = GENERATE(algae, duckweed);
  INFO(has_outline << " " << colour[1]);
  CHECK_THAT(scum_found(
                 colour, [](int x, int y) { return x >= 60 && x < 90 && y >= 60 && y < 90; }, has_outline),
             near(900, 0.05));
  // Nothing then tells it from a lawn.
  if (!has_outline && colour == duckweed) return;
  CHECK_THAT(scum_found(
                 colour, [](int x, int y) { return x >= 20 && x < 50 && y >= 20 && y < 140; }, has_outline),
             near(3600, 0.08));
}

TEST_CASE("scum is found however the grid falls on the outline, if it passes the water index, and if it fills the lake",
          "[masks]") {
  for (const int over : {1, 2, 3})
    CHECK_THAT(
        scum_found(
            algae, [=](int x, int y) { return x >= 20 - over && x < 70 && y >= 20 - over && y < 140 + over; }, true),
        near(6000, 0.03));
  const auto is_in_lake = [](int x, int y) { return std::max(std::abs(x - 79.5), std::abs(y - 79.5)) < 60; };
  CHECK_THAT(scum_found(
                 {0.05, 0.15, 0.06, 0.22, 0.25}, [&](int x, int y) { return is_in_lake(x, y) && x < 50; }, true),
             near(3600, 0.03));
  CHECK_THAT(scum_found(algae, is_in_lake, true), near(14'400, 0.03));
}

TEST_CASE("banks, overhanging trees, a headland within the outline and a wooded island are not scum", "[masks]") {
  const bool has_outline = GENERATE(true, false);
  INFO(has_outline);
  CHECK(scum_found(leaves, [](int, int) { return false; }, has_outline) == 0);
  CHECK(scum_found(leaves, [](int x, int y) { return x >= 20 && x < 28 && y > 30 && y < 130; }, has_outline, 0.3) == 0);
  CHECK(scum_found(leaves, [](int x, int y) { return x >= 20 && x < 50 && y >= 20 && y < 50; }, has_outline, 0.3) == 0);
  const auto is_on_island = [](int x, int y) { return std::hypot(x - 80, y - 80) < 15; };
  CHECK(scum_found(leaves, is_on_island, false) == 0);
  CHECK(scum_found(leaves, is_on_island, has_outline, 0.3) == 0);
  CHECK(scum_found({0.03, 0.06, 0.03, 0.2, 0.42}, is_on_island, false, 0.3) == 0);
}

}  // namespace limno
