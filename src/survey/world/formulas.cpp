#include "world/formulas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"
#include "world/optics.hpp"

namespace limno {
namespace {

using Bands = std::span<const FormulaBand>;

/// Keeps a value finite where its denominator, and so its domain, is not above zero.
Formula over_positive(const Formula& numerator, const Formula& denominator) {
  constexpr double least_denominator = 1e-3;
  return numerator / clamp(denominator, least_denominator, INFINITY);
}

/// A ρ / (1 - ρ / C).
FormulaValue single_band(const Formula& reflectance, double a, double c) {
  const Formula headroom = reflectance * (-1 / c) + 1;
  return {.value = over_positive(reflectance * a, headroom), .domain = headroom};
}

using NechadTable = std::array<double, 9>;

FormulaValue nechad(const FormulaBand& red, const NechadTable& a, const NechadTable& b) {
  constexpr NechadTable nm{640, 645, 650, 655, 660, 665, 670, 675, 680};
  constexpr NechadTable c{0.1619, 0.1641, 0.1661, 0.1686, 0.1708, 0.1728, 0.1747, 0.1764, 0.1788};
  const auto at_band = [&](const NechadTable& table) { return look_up(nm, table, red.wavelength_nm); };
  const FormulaValue plain = single_band(red.reflectance, at_band(a), at_band(c));
  return {.value = plain.value + at_band(b), .domain = plain.domain};
}

FormulaValue nechad_solids(Graph& /*graph*/, Bands bands) {
  return nechad(bands[0], {249.96, 253.51, 268.95, 289.29, 327.84, 355.85, 384.11, 401.61, 408.84},
                {2.26, 2.32, 2.17, 2.1, 1.91, 1.74, 1.44, 1.09, 0.82});
}

FormulaValue nechad_turbidity(Graph& /*graph*/, Bands bands) {
  return nechad(bands[0], {202.39, 208.41, 217.79, 235.32, 261.11, 282.95, 294.24, 294.47, 290.81},
                {0.37, 0.36, 0.35, 0.33, 0.29, 0.23, 0.16, 0.12, 0.11});
}

FormulaValue dogliotti(Graph& /*graph*/, Bands bands) {
  const FormulaValue by_red = single_band(bands[0].reflectance, 228.1, 0.1641);
  const FormulaValue by_infrared = single_band(bands[1].reflectance, 3078.9, 0.2112);
  const Formula share = clamp((bands[0].reflectance - 0.05) * (1 / 0.02), 0, 1);
  return {.value = by_red.value * (number(1) - share) + by_infrared.value * share, .domain = by_infrared.domain};
}

/// The red edge over the red, which are the second band and the first.
Formula edge_ratio(Bands bands) { return bands[1].reflectance / bands[0].reflectance; }

FormulaValue gons(Graph& /*graph*/, Bands bands) {
  const Formula headroom = bands[2].reflectance * -0.6 + 0.082;
  const Formula backscattering = over_positive(bands[2].reflectance * 1.61, headroom);
  const Formula absorption = edge_ratio(bands) * (backscattering + 0.70) - 0.40 - power(backscattering, number(1.063));
  return {.value = absorption * (1 / 0.016), .domain = headroom};
}

FormulaValue gilerson(Graph& /*graph*/, Bands bands) {
  const Formula base = edge_ratio(bands) * 35.75 - 19.30;
  return {.value = power(base, number(1.124)), .domain = base};
}

FormulaValue gurlin(Graph& /*graph*/, Bands bands) {
  return {(edge_ratio(bands) * 25.28 + 14.85) * edge_ratio(bands) - 15.18};
}

/// Of the second band over the first.
FormulaValue normalised_difference(Graph& /*graph*/, Bands bands) {
  return {apply(Op::nd, bands[1].reflectance, bands[0].reflectance)};
}

FormulaValue mishra(Graph& graph, Bands bands) {
  // Below this the parabola turns upward again.
  constexpr double lowest_index = -0.22;
  const Formula index = normalised_difference(graph, bands).value;
  return {.value = (index * 194.325 + 86.115) * index + 14.039, .domain = index - lowest_index};
}

FormulaValue ficek(Graph& /*graph*/, Bands bands) {
  return {power(bands[0].reflectance / bands[1].reflectance, number(-1.93)) * 3.65};
}

/// The height of the middle band above the line between the other two.
FormulaValue line_height(Graph& /*graph*/, Bands bands) {
  const double share =
      (bands[1].wavelength_nm - bands[0].wavelength_nm) / (bands[2].wavelength_nm - bands[0].wavelength_nm);
  return {bands[1].reflectance - bands[0].reflectance - (bands[2].reflectance - bands[0].reflectance) * share};
}

FormulaValue cyanobacteria_index(Graph& graph, Bands bands) { return {line_height(graph, bands).value * -1}; }

constexpr WantedBand any_red{665, {640, 680}};
constexpr WantedBand chlorophyll_red{665, {660, 672}};
constexpr WantedBand red_edge{708, {700, 712}};
constexpr WantedBand green{560, {545, 575}};
constexpr WantedBand infrared{859, {830, 875}};

constexpr WavelengthWindow visible{400, 710};
/// The hue needs a blue, a green and a red band.
constexpr std::array<WavelengthWindow, 3> primaries{{{430, 500}, {540, 575}, {630, 680}}};

}  // namespace

const std::vector<PublishedFormula>& published_formulas() {
  // clang-format off
  static const std::vector<PublishedFormula> formulas{
      {"nechad nechad-tss", "tss", "mg/L", "Nechad and others 2010", {any_red}, {1, 110}, 1.09, 1.74, false, nechad_solids},
      {"nechad-turbidity", "turbidity", "NTU", "Nechad and others 2009", {any_red}, {0.6F, 85}, 0.98, 1.73, false, nechad_turbidity},
      {"dogliotti", "turbidity", "NTU", "Dogliotti and others 2015", {{645, {640, 672}}, infrared}, {1, 1000}, 0.92, 1.83, false, dogliotti},
      {"gons", "chla", "µg/L", "Gons and others 2002 and 2005", {chlorophyll_red, red_edge, {779, {770, 790}}}, {5, 185}, 0.78, 1.04, false, gons},
      {"gilerson", "chla", "µg/L", "Gilerson and others 2010", {chlorophyll_red, red_edge}, {5, 200}, 0.86, 1.3, true, gilerson},
      {"gurlin", "chla", "µg/L", "Gurlin and others 2011", {chlorophyll_red, red_edge}, {5, 200}, 0.91, 1.4, true, gurlin},
      {"mishra ndci-chla", "chla", "µg/L", "Mishra and Mishra 2012", {chlorophyll_red, red_edge}, {5, 60}, 0.8, 1.19, true, mishra},
      {"qaa lee qaa-secchi", "secchi", "m", "QAA version 6, and Lee and others 2015", {{443, {435, 455}}, {490, {470, 500}}, {555, {550, 565}}, {670, {660, 675}}}, {0.1F, 30}, 0.71, 1.02, false, qaa_secchi},
      {"ficek", "cdom", "1/m", "Ficek and others 2011", {{570, {555, 575}}, {655, {645, 670}}}, {0.1F, 20}, 0.7, 1.02, true, ficek},
      {"ndci", "NDCI", "", "Mishra and Mishra 2012", {chlorophyll_red, {708, {700, 720}}}, {-1, 1}, 0, 0, true, normalised_difference},
      {"ndti", "NDTI", "", "Lacaux and others 2007", {green, any_red}, {-1, 1}, 0, 0, true, normalised_difference},
      {"ci cyanobacteria cyanobacteria-index", "Cyanobacteria index", "", "Wynne and others 2008", {chlorophyll_red, {681, {678, 685}}, red_edge}, {-1, 1}, 0, 0, false, cyanobacteria_index},
      {"fai", "FAI", "", "Hu 2009", {{645, {640, 672}}, infrared, {1240, {1200, 1700}}}, {-1, 1}, 0, 0, false, line_height},
      {"hue hue-angle", "Hue angle", "°", "Van der Woerd and Wernand 2018", {}, {0, 270}, 0, 0, true, hue_angle}};
  // clang-format on
  return formulas;
}

const PublishedFormula* find_formula(std::string_view name) {
  for (const PublishedFormula& formula : published_formulas()) {
    if (std::ranges::contains(split(formula.names, ' '), casefold(name))) return &formula;
  }
  return nullptr;
}

Rows PublishedFormula::find_bands(std::span<const double> wavelengths_nm) const {
  Rows found;
  for (const auto& [centre_nm, window] : bands) {
    const auto nearest = nearest_band(wavelengths_nm, centre_nm, window);
    if (!nearest) return {};
    found.push_back(*nearest);
  }
  if (!bands.empty()) return found;
  for (const WavelengthWindow primary : primaries) {
    if (!nearest_band(wavelengths_nm, primary.from_nm, primary)) return {};
  }
  found = all_rows(wavelengths_nm.size());
  std::erase_if(found, [&](std::size_t band) { return !visible.contains(wavelengths_nm[band]); });
  return found;
}

std::string list_windows(std::span<const WavelengthWindow> windows) {
  std::vector<std::string> texts;
  for (const WavelengthWindow window : windows) texts.push_back(fmt::format("{}-{}", window.from_nm, window.to_nm));
  return join(texts) + " nm";
}

std::string PublishedFormula::needed_bands() const {
  std::vector<WavelengthWindow> windows;
  for (const WantedBand& band : bands) windows.push_back(band.window);
  return list_windows(bands.empty() ? std::span<const WavelengthWindow>(primaries) : windows);
}

FormulaValue PublishedFormula::add_to(Graph& graph, std::span<const double> wavelengths_nm) const {
  std::vector<FormulaBand> own;
  for (const std::size_t band : find_bands(wavelengths_nm)) own.push_back({input_formula(band), wavelengths_nm[band]});
  return compute(graph, own);
}

}  // namespace limno
