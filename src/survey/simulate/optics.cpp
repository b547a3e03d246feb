#include "simulate/optics.hpp"

#include <cmath>
#include <numbers>

namespace limno {
namespace {

// Per metre, and per unit of each constituent, in each band.
constexpr Spectrum water_absorption{0.009, 0.062, 0.34, 1.9, 4.0};
constexpr Spectrum water_backscatter{0.0023, 0.0009, 0.0005, 0.0003, 0.0002};
constexpr Spectrum pigment_absorption{0.030, 0.006, 0.011, 0.0005, 0};
constexpr Spectrum cdom_absorption{0.86, 0.165, 0.043, 0.013, 0.002};
constexpr Spectrum sediment_absorption{0.036, 0.011, 0.004, 0.0017, 0.0005};
constexpr Spectrum particle_backscatter{0.0125, 0.0105, 0.0093, 0.0085, 0.0076};

struct Coefficients {
  double absorption;
  double backscatter;
};

Coefficients coefficients(const Water& water, std::size_t band) {
  const double algae_mg_l = 0.12 * water.chla_ug_l;
  return {
      .absorption = water_absorption.at(band) + water.chla_ug_l * pigment_absorption.at(band) +
                    water.cdom_per_m * cdom_absorption.at(band) + water.sediment_mg_l * sediment_absorption.at(band),
      .backscatter = water_backscatter.at(band) + (water.sediment_mg_l + algae_mg_l) * particle_backscatter.at(band)};
}

}  // namespace

Spectrum water_reflectance(const Water& water) {
  Spectrum reflectance{};
  for (std::size_t band = 0; band < reflectance.size(); ++band) {
    const auto [absorption, backscatter] = coefficients(water, band);
    // Below the surface rrs = g0 u + g1 u², and above it Rrs = 0.52 rrs / (1 - 1.7 rrs) (Lee, Carder and Arnone 2002).
    const double u = backscatter / (absorption + backscatter);
    const double below = 0.089 * u + 0.125 * u * u;
    reflectance.at(band) = std::numbers::pi * 0.52 * below / (1 - 1.7 * below);
  }
  return reflectance;
}

Spectrum shallow_reflectance(const Water& water, double depth_m, const Spectrum& bottom) {
  constexpr double through_surface = 0.52;
  Spectrum reflectance = water_reflectance(water);
  for (std::size_t band = 0; std::isfinite(depth_m) && band < reflectance.size(); ++band) {
    const auto [absorption, backscatter] = coefficients(water, band);
    const double reaching = std::exp(-2.2 * (absorption + backscatter) * depth_m);
    reflectance.at(band) = std::lerp(reflectance.at(band), through_surface * bottom.at(band), reaching);
  }
  return reflectance;
}

double secchi_depth_m(const Water& water) {
  // About one attenuation length, in the green that inland water lets through best.
  const auto [absorption, backscatter] = coefficients(water, 1);
  return 1 / (1.15 * absorption + 3.5 * backscatter);
}

}  // namespace limno
