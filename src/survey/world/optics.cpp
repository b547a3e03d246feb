#include "world/optics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "spectra/cameras.hpp"

namespace limno {
namespace {

/// As a column, so that later formulas stay short.
Formula kept(Graph& graph, const Formula& formula) { return input_formula(graph.add_formula(formula)); }

/// `if_above` where `test` is above zero, and otherwise `if_not`.
Formula choose(const Formula& test, const Formula& if_above, const Formula& if_not) {
  constexpr double steepness = 1e9;
  const Formula is_above = clamp(test * steepness, 0, 1);
  return is_above * if_above + (number(1) - is_above) * if_not;
}

/// IOCCG (2018), in 1/m, at the wavelengths that can be QAA's reference.
double water_absorption(double nm) {
  return look_up(std::array{550.0, 555.0, 560.0, 565.0, 660.0, 665.0, 670.0, 675.0},
                 std::array{0.0565, 0.0596, 0.0619, 0.0642, 0.41, 0.429, 0.439, 0.448}, nm);
}

/// Morel (1974), in 1/m.
double water_backscattering(double nm) { return 0.00144 * std::pow(nm / 500, -4.32); }

struct QaaBand {
  double nm = 0;
  /// Rrs above the surface, and below it.
  Formula above;
  Formula below;
  /// Backscattering over the sum of absorption and backscattering.
  Formula u;
};

QaaBand qaa_band(Graph& graph, const FormulaBand& band) {
  constexpr double g0 = 0.08945;
  constexpr double g1 = 0.1247;
  // At this Rrs, Lee's contrast with a white disk reaches the eye's threshold.
  constexpr double brightest = 0.126;
  const Formula above = kept(graph, clamp(band.reflectance * std::numbers::inv_pi, 0, brightest));
  const Formula below = kept(graph, above / (above * 1.7 + 0.52));
  // The root of g1 u² + g0 u = r, in the form that loses no digits in dark water.
  return {band.wavelength_nm, above, below,
          kept(graph, below * 2 / (apply(Op::sqrt, below * (4 * g1) + g0 * g0) + g0))};
}

/// CIE 1931's three curves, as the sums of two-sided Gaussians of Wyman, Sloan and Shirley (2013).
std::array<double, 3> colour_matching(double nm) {
  const auto lobe = [&](double centre, double below, double above) {
    return std::exp(-std::pow((nm - centre) / (nm < centre ? below : above), 2) / 2);
  };
  return {1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7) - 0.065 * lobe(501.1, 20.4, 26.2),
          0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
          1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8)};
}

using Tristimulus = std::array<Linear, 3>;

/// The weights of a spectrum that runs straight from band to band.
Tristimulus interpolated_weights(std::span<const double> wavelengths_nm) {
  constexpr int first_nm = 400;
  constexpr int last_nm = 710;
  Tristimulus weights;
  for (std::size_t band = 0; band < wavelengths_nm.size(); ++band) {
    std::vector<double> alone(wavelengths_nm.size());
    alone[band] = 1;
    for (Linear& curve : weights) curve.weights.push_back(0);
    for (int nm = first_nm; nm <= last_nm; ++nm) {
      const double share = look_up(wavelengths_nm, alone, nm);
      for (std::size_t c = 0; c < weights.size(); ++c)
        weights.at(c).weights.back() += static_cast<float>(share * colour_matching(nm).at(c));
    }
  }
  return weights;
}

/// The angle of a vector in degrees, from -45 to 315. No water is purple, so the cut at -45 is never met.
Formula angle_of(Graph& graph, const Formula& x, const Formula& y) {
  constexpr double middle_degrees = 135;
  const Formula along = kept(graph, y - x);
  const Formula across = kept(graph, (x + y) * -1);
  const Formula length = apply(Op::sqrt, apply(Op::square, along) + apply(Op::square, across));
  // The tangent of half the angle, halved twice more, is small enough for the series.
  Formula tangent = kept(graph, across / (length + along + 1e-12));
  for (int halving = 0; halving < 2; ++halving)
    tangent = kept(graph, tangent / (apply(Op::sqrt, apply(Op::square, tangent) + 1) + 1));
  Formula series = number(0);
  for (const double term : {1.0 / 9, -1.0 / 7, 1.0 / 5, -1.0 / 3, 1.0})
    series = series * apply(Op::square, tangent) + term;
  return kept(graph, series * tangent * (8 * 180 * std::numbers::inv_pi) + middle_degrees);
}

}  // namespace

double look_up(std::span<const double> wavelengths_nm, std::span<const double> values, double at_nm) {
  const double within = std::clamp(at_nm, wavelengths_nm.front(), wavelengths_nm.back());
  return interpolate(wavelengths_nm, values, within).value_or(values.back());
}

FormulaValue qaa_secchi(Graph& graph, std::span<const FormulaBand> bands) {
  constexpr double sun_zenith_degrees = 30;
  constexpr double clear_red_rrs = 0.0015;
  const std::array all{qaa_band(graph, bands[0]), qaa_band(graph, bands[1]), qaa_band(graph, bands[2]),
                       qaa_band(graph, bands[3])};
  const auto& [violet, blue, green, red] = all;

  const Formula chi = kept(graph, apply(Op::log, (violet.below + blue.below) /
                                                     (green.below + apply(Op::square, red.below) * 5 / blue.below)) *
                                      (1 / std::numbers::ln10));
  const Formula clear_absorption = power(number(10), (chi * -0.469 - 1.366) * chi - 1.146) + water_absorption(green.nm);
  const Formula turbid_absorption =
      power(red.above / (violet.above + blue.above), number(1.14)) * 0.39 + water_absorption(red.nm);
  const Formula slope = kept(graph, apply(Op::exp, violet.below / green.below * -0.9) * -2.4 + 2);
  const auto particles_at = [&](double nm, const QaaBand& reference, const Formula& absorption) {
    const Formula own = reference.u * absorption / (number(1) - reference.u) - water_backscattering(reference.nm);
    return kept(graph, clamp(own, 0, INFINITY) * apply(Op::exp, slope * std::log(reference.nm / nm)));
  };

  Formula least_attenuation = number(1e6);
  Formula its_rrs = number(0);
  for (const QaaBand& band : all) {
    const double of_water = water_backscattering(band.nm);
    const Formula particles = choose(red.above - clear_red_rrs, particles_at(band.nm, red, turbid_absorption),
                                     particles_at(band.nm, green, clear_absorption));
    const Formula backscattering = kept(graph, particles + of_water);
    const Formula absorption = kept(graph, (number(1) - band.u) * backscattering / band.u);
    const Formula attenuation =
        kept(graph, absorption * (1 + 0.005 * sun_zenith_degrees) +
                        (backscattering - 0.265 * of_water) * (apply(Op::exp, absorption * -10.8) * -0.52 + 1) * 4.259);
    its_rrs = kept(graph, choose(least_attenuation - attenuation, band.above, its_rrs));
    least_attenuation = kept(graph, apply(Op::min, least_attenuation, attenuation));
  }
  return {apply(Op::log, (number(0.14) - its_rrs) * (1 / 0.013)) / (least_attenuation * 2.5)};
}

FormulaValue hue_angle(Graph& graph, std::span<const FormulaBand> bands) {
  constexpr std::array sentinel_nm{443.0, 492.0, 560.0, 665.0, 704.0};
  std::vector<double> wavelengths;
  std::vector<Column> columns;
  for (const FormulaBand& band : bands) {
    wavelengths.push_back(band.wavelength_nm);
    columns.push_back(graph.add_formula(band.reflectance));
  }
  const bool is_sentinel = std::ranges::equal(
      wavelengths, sentinel_nm, [](double own, double wanted) { return std::abs(own - wanted) <= band_tolerance_nm; });
  Tristimulus weights{Linear{.weights = {11.756F, 6.423F, 53.696F, 32.028F, 0.529F}},
                      Linear{.weights = {1.744F, 22.289F, 65.702F, 16.808F, 0.192F}},
                      Linear{.weights = {62.696F, 31.101F, 1.778F, 0.015F, 0}}};
  if (!is_sentinel) weights = interpolated_weights(wavelengths);
  const auto tristimulus = [&](std::size_t c) { return input_formula(graph.add(columns, weights.at(c))); };
  const Formula total = kept(graph, tristimulus(0) + tristimulus(1) + tristimulus(2));
  const Formula angle = angle_of(graph, tristimulus(0) / total - 1.0 / 3, tristimulus(1) / total - 1.0 / 3);
  if (!is_sentinel) return {angle};
  Formula correction = number(0);
  for (const double term : {-68.76, 495.18, -1315.60, 1547.60, -748.36, 113.25})
    correction = correction * angle * 0.01 + term;
  return {angle + correction};
}

}  // namespace limno
