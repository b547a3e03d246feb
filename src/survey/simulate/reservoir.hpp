#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "core/random.hpp"
#include "geo/crs.hpp"
#include "simulate/defects.hpp"
#include "simulate/optics.hpp"

// A made-up reservoir whose water is known at every point. Points are in metres east and south of its north-west
// corner. A river enters at the west end, and trees line the southern shore.

namespace limno {

inline constexpr Point reservoir_size_m{360, 240};

/// Where the upstream zone ends.
inline constexpr double upstream_m = 160;

struct SimulatedFlight {
  std::string_view name;
  std::string_view date;
  /// The open water, away from the inflow.
  Water background;
  /// The sediment that the river adds at its mouth.
  double plume_mg_l;
  /// The share of the pixels that sparkle, where the glint is worst.
  double glint;
  /// The chlorophyll that a bloom in the north-eastern cove adds at its centre. No sample is taken in it.
  double bloom_ug_l = 0;
  Defects defects;
};

/// Three flights in the dry season, and three in the rainy one.
inline constexpr auto simulated_flights = std::to_array<SimulatedFlight>({
    {"january", "2025-01-14", {7, 3.0, 0.55}, 0, 0.01, 0, {.shallows = true}},
    {"february", "2025-02-18", {9, 3.5, 0.60}, 4, 0.02, 0, {.shallows = true, .strips = 0.08}},
    {"march",
     "2025-03-20",
     {12, 4.0, 0.65},
     6,
     0.05,
     0,
     {.whitecaps = true, .boat = true, .shallows = true, .sky = 2.5}},
    {"june", "2025-06-17", {17, 6.0, 0.95}, 26, 0.14, 0, {.shallows = true, .strips = 0.08, .broad_glint = 0.012}},
    {"july", "2025-07-22", {26, 5.5, 1.00}, 18, 0.10, 0, {.cloud_shadow = true, .shallows = true, .step = 1.3}},
    {"august",
     "2025-08-19",
     {21, 6.5, 0.90},
     22,
     0.06,
     130,
     {.shallows = true, .scum = true, .gains = {1, 1, 0.85, 1, 1}}},
});

struct WaterQuality {
  double chla_ug_l;
  double secchi_m;
  double codmn_mg_l;
  double tn_mg_l;
  double tp_mg_l;
};

/// The deviation of the log of a simulated lab value.
inline constexpr WaterQuality lab_errors{0.07, 0.06, 0.04, 0.05, 0.07};

class Reservoir {
 public:
  /// `defects` replace the flight's own.
  Reservoir(std::size_t flight, Seed seed, const std::optional<Defects>& defects = std::nullopt);

  [[nodiscard]] const Defects& defects() const { return flight_.defects; }

  [[nodiscard]] WaterQuality truth(Point point) const;
  /// The chlorophyll that the flight's bloom adds.
  [[nodiscard]] double bloom_ug_l(Point point) const;
  /// The share of the river's sediment that reaches a point.
  [[nodiscard]] double plume(Point point) const;
  /// What the camera records, with sky reflection, glint, shadow, its defects and noise; NaN outside the flight's
  /// coverage.
  [[nodiscard]] Spectrum observe(Point point, Random& noise) const;

  /// Roughly how far a point is from the shore: positive on water, negative on land.
  static double offshore_m(Point point);
  static bool in_shadow(Point point);
  static std::vector<Point> shoreline();

 private:
  /// A smooth random field of about unit variance; each `channel` is independent.
  [[nodiscard]] double field(Point point, double scale_m, std::uint64_t channel) const;

  [[nodiscard]] Water water(Point point) const;
  [[nodiscard]] Spectrum land_reflectance(Point point) const;
  /// What lies on the water or shows through it, without the light that its surface reflects.
  [[nodiscard]] Spectrum lake_reflectance(Point point) const;

  SimulatedFlight flight_;
  Seed seed_;
};

}  // namespace limno
