#include "simulate/defects.hpp"

#include <algorithm>
#include <cmath>

namespace limno {
namespace {

/// From 0 to 1 across an edge of some width, which is at a `distance_m` of 0.
double ramp(double distance_m, double width_m) {
  const double t = std::clamp(0.5 + distance_m / width_m, 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

enum Purpose : std::uint16_t { for_strips = 2000, for_whitecaps };

}  // namespace

double Defects::exposure(Point point, Seed seed) const {
  constexpr double strip_width_m = 42;
  constexpr double blend_m = 2;
  const double across = (point.y + 0.18 * point.x) / strip_width_m;
  const auto level = [&](double strip) {
    return strips * Random(derive_seed(derive_seed(seed, for_strips), static_cast<std::uint64_t>(strip))).normal();
  };
  const double seam = std::round(across);
  const double of_strip =
      strips == 0 ? 0 : std::lerp(level(seam), level(seam + 1), ramp((across - seam) * strip_width_m, blend_m));
  return std::exp(of_strip) * (point.x + 0.3 * point.y > 262 ? step : 1);
}

double Defects::sunshine(Point point) const {
  if (!cloud_shadow) return 1;
  constexpr double penumbra_m = 12;
  const Point from{point.x - 178, (point.y - 118) * 1.3};
  const double radius_m = 26 + 4 * std::sin(3 * std::atan2(from.y, from.x));
  return ramp(std::hypot(from.x, from.y) - radius_m, penumbra_m);
}

double Defects::white_light(Point point, Seed seed) const {
  const double glint = broad_glint * std::exp(-std::pow(std::hypot(point.x - 262, point.y - 84) / 55, 2));
  if (!whitecaps) return glint;
  // One square in five has a streak of foam along the wind.
  constexpr double square_m = 12;
  const auto column = static_cast<std::uint64_t>(point.x / square_m);
  const auto row = static_cast<std::uint64_t>(point.y / square_m);
  Random random(derive_seed(derive_seed(seed, for_whitecaps), column << 16U | row));
  if (random.uniform() > 0.2) return glint;
  const double along = point.x - (static_cast<double>(column) + random.uniform(0.3, 0.7)) * square_m;
  const double across = point.y - (static_cast<double>(row) + random.uniform(0.3, 0.7)) * square_m - 0.4 * along;
  const double length_m = random.uniform(1, 3);
  return glint + random.uniform(0.05, 0.3) * std::max(0.0, 1 - std::hypot(along / length_m, across / 0.7));
}

double Defects::times_sky(Point point) const { return std::lerp(sky, 1.0, ramp(point.y - 90, 120)); }

bool Defects::is_on_boat(Point point) const {
  return boat && std::hypot((point.x - 236) / 2.6, (point.y - 128) / 1.0) < 1;
}

double Defects::depth_m(Point point, double offshore_m) const {
  const double from_bay = std::abs(point.x - 185) / 35;
  if (!shallows || from_bay >= 1 || point.y > 110) return INFINITY;
  return (0.1 * offshore_m + 0.008 * offshore_m * offshore_m) / (1 - from_bay * from_bay);
}

double Defects::scum_cover(Point point) const {
  return scum ? ramp(15 - std::hypot(point.x - 322, point.y - 30), 3) : 0;
}

}  // namespace limno
