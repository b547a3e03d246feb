#pragma once

#include <array>

// A simple bio-optical model: reflectance from absorption and backscattering. Its coefficients are typical of inland
// water. It shows the workflow, and says nothing about any real lake.

namespace limno {

inline constexpr std::array<double, 5> p4m_wavelengths_nm{450, 560, 650, 730, 840};
using Spectrum = std::array<double, p4m_wavelengths_nm.size()>;

struct Water {
  double chla_ug_l = 0;
  double sediment_mg_l = 0;
  /// Absorption by dissolved organic matter at 440 nm.
  double cdom_per_m = 0;
};

/// Water-leaving reflectance, π Rrs, in the bands of a DJI P4 Multispectral.
Spectrum water_reflectance(const Water& water);
/// The same over a bottom (Maritorena, Morel and Gentili 1994).
Spectrum shallow_reflectance(const Water& water, double depth_m, const Spectrum& bottom);

double secchi_depth_m(const Water& water);

}  // namespace limno
