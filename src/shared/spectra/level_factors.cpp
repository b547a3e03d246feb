#include "spectra/level_factors.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "spectra/bands.hpp"
#include "spectra/reflectance.hpp"

namespace limno {

float LevelFactors::at(double wavelength_nm) const {
  const auto distance = [&](const BandFactor& one) { return std::abs(one.wavelength_nm - wavelength_nm); };
  const auto nearest = std::ranges::min_element(bands, {}, distance);
  if (nearest == bands.end() || distance(*nearest) > band_tolerance_nm) return 1;
  return static_cast<float>(nearest->factor);
}

void LevelFactors::apply(std::span<float> spectrum, std::span<const double> wavelengths_nm) const {
  for (std::size_t band = 0; band < spectrum.size(); ++band) {
    if (spectrum[band] > reflectance_floor) spectrum[band] *= at(wavelengths_nm[band]);
  }
}

std::string_view LevelFactors::state() const {
  if (!is_checked) return "unchecked";
  return bands.empty() ? "checked" : "levelled";
}

std::string LevelFactors::in_words() const {
  constexpr std::size_t most_named = 6;
  if (bands.size() > 1 &&
      std::ranges::all_of(bands, [&](const BandFactor& one) { return one.factor == bands.front().factor; }))
    return fmt::format("×{:.2f} in every band", bands.front().factor);
  std::vector<BandFactor> named = bands;
  std::erase_if(named, [](const BandFactor& one) { return std::round(100 * one.factor) == 100; });
  std::ranges::stable_sort(named, std::greater(), [](const BandFactor& one) { return std::abs(std::log(one.factor)); });
  const std::size_t others = named.size() - std::min(named.size(), most_named);
  named.resize(named.size() - others);
  std::ranges::sort(named, {}, &BandFactor::wavelength_nm);
  std::vector<std::string> parts;
  for (const auto [nm, factor] : named) parts.push_back(fmt::format("×{:.2f} at {} nm", factor, band_name(nm)));
  if (others > 0) parts.push_back(fmt::format("and {}", counted(others, "other band")));
  return join(parts);
}

std::string to_text(const LevelFactors& factors) {
  if (factors.bands.empty()) return std::string(factors.state());
  std::vector<std::string> parts;
  for (const auto [nm, factor] : factors.bands) parts.push_back(fmt::format("{}={}", band_name(nm), factor));
  return join(parts, ";");
}

LevelFactors parse_level_factors(std::string_view text) {
  constexpr double largest_factor = 100;
  if (text.empty() || text == "unchecked") return {};
  LevelFactors factors{.is_checked = true};
  if (text == "checked") return factors;
  for (const std::string& part : split(text, ';')) {
    const std::vector<std::string> sides = split(part, '=');
    const BandFactor band{parse_double(sides.front()).value_or(0), parse_double(sides.back()).value_or(0)};
    if (sides.size() != 2 || !(band.wavelength_nm > 0 && band.factor > 0 && band.factor < largest_factor))
      fail(Code::bad_value, "\"{}\" is not a band's levelling factor, such as 650=1.25", part.substr(0, 60));
    factors.bands.push_back(band);
  }
  return factors;
}

}  // namespace limno
