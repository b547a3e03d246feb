#include "mosaic/view.hpp"

#include <algorithm>
#include <cmath>

#include "frames/fresnel.hpp"
#include "spectra/bands.hpp"

namespace limno {
namespace {

/// A view with this much sparkle counts a quarter as much as one with none. With more than the most, even its darker
/// pixels are glint.
constexpr float usual_sparkle = 0.01F;
constexpr float most_sparkle = 0.035F;
/// Land is this bright in near-infrared, and this many times as bright as in green, beneath any sparkle.
constexpr float least_land_nir = 0.06F;
constexpr float land_nir_to_green = 1.15F;
constexpr double water_refractive_index = 1.34;

}  // namespace

Viewer::Viewer(const PlacedFlight& flight, std::size_t capture, const BlockStore& store)
    : flight_(&flight),
      capture_(capture),
      blocks_(store.get(capture, flight.shots.flight[capture])),
      half_view_(flight.shots.flight[capture].first().lens.half_view()) {
  for (const float irradiance : flight.daylight.irradiance.row(capture))
    to_reflectance_.push_back(std::numbers::pi_v<float> / irradiance);
  const std::vector<double> wavelengths = flight.wavelengths_nm();
  green_ = nearest_band(wavelengths, 560, {}).value_or(0);
  nir_ = nearest_band(wavelengths, 840, {}).value_or(0);
}

std::optional<View> Viewer::at(Point point) const {
  const Pose& pose = flight_->poses[capture_];
  const std::optional<Point> ray = pose.ray_to(point);
  if (!ray) return std::nullopt;
  View view{.across = static_cast<float>(ray->x / half_view_.x), .down = static_cast<float>(ray->y / half_view_.y)};
  if (std::abs(view.across) > 1 || std::abs(view.down) > 1) return std::nullopt;
  const std::size_t bands = to_reflectance_.size();
  for (std::size_t band = 0; band < bands; ++band) {
    const std::optional<PixelBlock> block = blocks_.along(band, *ray);
    if (!block) return std::nullopt;
    view.reflectance[band] = block->level * to_reflectance_[band];
    view.sparkle += block->excess * to_reflectance_[band] / static_cast<float>(bands);
  }
  if (std::isnan(std::ranges::fold_left(view.reflectance, 0.0F, std::plus()))) return view;
  view.green_with_sky = view.reflectance[green_];
  const float nir = view.reflectance[nir_];
  const bool is_land = nir > least_land_nir && nir > land_nir_to_green * view.reflectance[green_] && view.sparkle < nir;
  view.is_land = is_land;
  view.sparkle = is_land ? 0 : std::max(0.0F, view.sparkle);
  if (!is_land) {
    const double reflected = fresnel_reflectance(pose.steepness_at(point), 1, water_refractive_index);
    for (std::size_t band = 0; band < bands; ++band)
      view.reflectance[band] -= static_cast<float>(reflected * flight_->daylight.sky[band]);
  }
  constexpr float edge_weight = 0.02F;
  const float central = (1 - view.across * view.across) * (1 - view.down * view.down) + edge_weight;
  const float clear = 1 / (1 + view.sparkle * view.sparkle / (usual_sparkle * usual_sparkle));
  view.weight = view.sparkle > most_sparkle ? 0 : central * clear * clear;
  return view;
}

}  // namespace limno
