#include "simulate/reservoir.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace limno {
namespace {

constexpr double inlet_x_m = 4;
constexpr double dam_x_m = 338;

constexpr Spectrum vegetation{0.030, 0.075, 0.042, 0.26, 0.40};
constexpr Spectrum bare_bank{0.085, 0.130, 0.170, 0.22, 0.26};
constexpr Spectrum sand{0.14, 0.22, 0.27, 0.31, 0.34};
constexpr Spectrum scum{0.035, 0.115, 0.050, 0.21, 0.28};
constexpr Spectrum grey_hull{0.16, 0.16, 0.16, 0.155, 0.15};
constexpr Spectrum sky_reflection{0.0060, 0.0040, 0.0030, 0.0024, 0.0020};
/// The share of daylight that comes from the sky, and so still reaches a shadow.
constexpr Spectrum skylight{0.42, 0.30, 0.24, 0.24, 0.26};

double channel_y_m(double x) { return 116 + 22 * std::sin(x / 62 + 0.4); }

/// From the channel to the northern shore, or the southern.
double half_width_m(double x, bool south) {
  const double open = std::clamp((x - 20) / 170, 0.0, 1.0);
  const double coves =
      south ? 9 * std::sin(x / 19 + 2) + 4 * std::sin(x / 7.3) : 11 * std::sin(x / 23) + 3 * std::sin(x / 8.1 + 1);
  return 7 + open * (3 - 2 * open) * open * (66 + coves);
}

double smooth(double t) { return t * t * (3 - 2 * t); }

}  // namespace

Reservoir::Reservoir(std::size_t flight, Seed seed, const std::optional<Defects>& defects)
    : flight_(simulated_flights.at(flight)), seed_(derive_seed(seed, flight)) {
  if (defects) flight_.defects = *defects;
  // Each flight's panel calibration is a little off too, differently in each band.
  for (std::size_t band = 0; double& gain : flight_.defects.gains)
    gain *= 1 + 0.015 * Random(derive_seed(seed_, band++)).normal();
}

double Reservoir::offshore_m(Point point) {
  const double across = point.y - channel_y_m(point.x);
  return std::min({half_width_m(point.x, across > 0) - std::abs(across), point.x - inlet_x_m, dam_x_m - point.x});
}

bool Reservoir::in_shadow(Point point) {
  const double crowns_m = 3.5 + 2.5 * std::abs(std::sin(point.x / 2.9)) + 2 * std::sin(point.x / 13);
  return point.x > 90 && point.x < 290 && point.y > channel_y_m(point.x) && offshore_m(point) < crowns_m;
}

std::vector<Point> Reservoir::shoreline() {
  constexpr int steps = 167;
  std::vector<Point> ring;
  for (const bool south : {true, false}) {
    for (int step = 0; step <= steps; ++step) {
      const double x = std::lerp(inlet_x_m, dam_x_m, (south ? step : steps - step) / double{steps});
      ring.push_back({x, channel_y_m(x) + (south ? 1 : -1) * half_width_m(x, south)});
    }
  }
  ring.push_back(ring.front());
  return ring;
}

double Reservoir::field(Point point, double scale_m, std::uint64_t channel) const {
  // Random values on a lattice, turned so that its axes do not show, with smooth steps between them.
  const double u = (0.8 * point.x + 0.6 * point.y) / scale_m + 1000;
  const double v = (0.8 * point.y - 0.6 * point.x) / scale_m + 1000;
  const auto corner = [&](unsigned right, unsigned down) {
    const std::uint64_t cell =
        (channel << 48U) | ((static_cast<std::uint64_t>(u) + right) << 24U) | (static_cast<std::uint64_t>(v) + down);
    return Random(derive_seed(seed_, cell)).uniform(-2.2, 2.2);
  };
  const double across = smooth(u - std::floor(u));
  return std::lerp(std::lerp(corner(0, 0), corner(1, 0), across), std::lerp(corner(0, 1), corner(1, 1), across),
                   smooth(v - std::floor(v)));
}

double Reservoir::plume(Point point) const {
  const double spread_m = 9 + 0.17 * point.x;
  const double off_axis = (point.y - channel_y_m(point.x) + 0.06 * point.x * field(point, 34, 0)) / spread_m;
  return std::exp(-point.x / 135 - off_axis * off_axis / 2);
}

double Reservoir::bloom_ug_l(Point point) const {
  return flight_.bloom_ug_l * std::exp(-std::pow(std::hypot(point.x - 312, point.y - 48) / 16, 2));
}

Water Reservoir::water(Point point) const {
  const Water& background = flight_.background;
  // While the river flows, it feeds the algae near its end.
  const double enrichment = flight_.plume_mg_l > 0 ? 0.4 : 0;
  const double inflow = plume(point) * flight_.plume_mg_l;
  return {.chla_ug_l = background.chla_ug_l * std::exp(0.25 * field(point, 85, 1) + 0.08 * field(point, 24, 2) +
                                                       enrichment * (0.5 - point.x / reservoir_size_m.x)) +
                       bloom_ug_l(point),
          .sediment_mg_l = background.sediment_mg_l * std::exp(0.12 * field(point, 70, 3)) + inflow,
          .cdom_per_m = background.cdom_per_m * std::exp(0.10 * field(point, 110, 4)) + 0.03 * inflow};
}

WaterQuality Reservoir::truth(Point point) const {
  const Water here = water(point);
  // Nutrients have no colour: they follow what does, loosely.
  return {.chla_ug_l = here.chla_ug_l,
          .secchi_m = secchi_depth_m(here),
          .codmn_mg_l = (1.1 + 1.5 * here.cdom_per_m + 0.035 * here.chla_ug_l) * std::exp(0.05 * field(point, 60, 5)),
          .tn_mg_l = (0.45 + 0.35 * here.cdom_per_m + 0.02 * here.sediment_mg_l) * std::exp(0.15 * field(point, 60, 6)),
          .tp_mg_l =
              (0.008 + 0.0022 * here.sediment_mg_l + 0.0006 * here.chla_ug_l) * std::exp(0.12 * field(point, 60, 7))};
}

Spectrum Reservoir::land_reflectance(Point point) const {
  // The ground keeps its pattern from flight to flight, but shadows move and leaves grow.
  const double pattern = 0.15 * std::sin(point.x / 1.7 + 2 * std::sin(point.y / 2.3)) * std::sin(point.y / 1.9);
  const bool is_bank = offshore_m(point) > -3;
  const double texture = std::exp(pattern + (is_bank ? 0.04 : 0.16) * field(point, 3, 8));
  // Leaves, like algae, are thickest in summer.
  const double leafiness = is_bank ? 0 : std::min(1.0, 0.8 + 0.01 * flight_.background.chla_ug_l);
  Spectrum reflectance{};
  for (std::size_t band = 0; band < reflectance.size(); ++band)
    reflectance.at(band) = texture * std::lerp(bare_bank.at(band), vegetation.at(band), leafiness);
  return reflectance;
}

Spectrum Reservoir::lake_reflectance(Point point) const {
  if (defects().is_on_boat(point)) return grey_hull;
  Spectrum reflectance = shallow_reflectance(water(point), defects().depth_m(point, offshore_m(point)), sand);
  const double cover = defects().scum_cover(point);
  for (std::size_t band = 0; band < reflectance.size(); ++band)
    reflectance.at(band) = std::lerp(reflectance.at(band), scum.at(band), cover);
  return reflectance;
}

Spectrum Reservoir::observe(Point point, Random& noise) const {
  Spectrum seen{};
  if (std::min(point.y, reservoir_size_m.y - point.y) < 5 + 3 * std::sin(point.x / 16)) {
    seen.fill(std::numeric_limits<double>::quiet_NaN());
    return seen;
  }
  const bool is_land = offshore_m(point) <= 0;
  const double sunshine = !is_land && in_shadow(point) ? 0 : defects().sunshine(point);
  const Spectrum surface = is_land ? land_reflectance(point) : lake_reflectance(point);
  double white = 0;
  double times_sky = 0;
  if (!is_land) {
    const double from_glint_m = std::hypot(point.x - 262, point.y - 84);
    const bool sparkles = noise.uniform() < flight_.glint * std::exp(-std::pow(from_glint_m / 55, 2));
    white = sunshine * (defects().white_light(point, seed_) + (sparkles ? std::exp(noise.uniform(-3.5, 0.4)) : 0));
    times_sky = defects().times_sky(point);
  }
  const double exposure = defects().exposure(point, seed_);
  for (std::size_t band = 0; band < seen.size(); ++band) {
    const double light =
        surface.at(band) * std::lerp(skylight.at(band), 1.0, sunshine) + times_sky * sky_reflection.at(band) + white;
    seen.at(band) = exposure * defects().gains.at(band) * light;
    if (!is_land) seen.at(band) += (0.02 * light + 0.0006) * noise.normal();
  }
  return seen;
}

}  // namespace limno
