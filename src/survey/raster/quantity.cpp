#include "raster/quantity.hpp"

#include <array>
#include <limits>
#include <utility>

#include "core/text.hpp"
#include "spectra/bands.hpp"
#include "spectra/cameras.hpp"

namespace limno {
namespace {

using enum BandQuantity;
using QuantityWord = std::pair<std::string_view, BandQuantity>;

constexpr auto words = std::to_array<QuantityWord>({{"rhow", water_reflectance},
                                                    {"rw", water_reflectance},
                                                    {"rrs", rrs},
                                                    {"rhos", surface_reflectance},
                                                    {"rhot", uncorrected},
                                                    {"rhorc", uncorrected},
                                                    {"rtoa", uncorrected}});

constexpr double surface_transmission = 0.52;
constexpr double internal_reflection = 1.7;

/// The others begin the names of other things too, such as Polymer's "Rwmod560". Nothing else begins with "rrs".
const QuantityWord* word_of(std::string_view key) {
  for (const QuantityWord& word : words) {
    if (!key.starts_with(word.first)) continue;
    const std::string_view rest = key.substr(word.first.size());
    if (word.second == rrs || rest.find_first_of("0123456789") == 0 || is_band_label(rest)) return &word;
  }
  return nullptr;
}

}  // namespace

std::optional<BandQuantity> quantity_in(std::string_view label) {
  const QuantityWord* word = word_of(letters_and_digits(label));
  if (word == nullptr) return std::nullopt;
  const bool has_acolite_form = label.starts_with("rrs_") || label.starts_with("rrs ");
  if (has_acolite_form && parse_wavelength(label.substr(word->first.size() + 1))) return subsurface_rrs;
  return word->second;
}

std::string band_key(std::string_view label) {
  std::string key = letters_and_digits(label);
  if (const QuantityWord* word = word_of(key)) key.erase(0, word->first.size());
  return key;
}

double rrs_above_surface(double below) {
  // No water comes near the pole. Beyond it the sign would turn, and a cloud would pass for dark water.
  if (internal_reflection * below >= 1) return std::numeric_limits<double>::infinity();
  return surface_transmission * below / (1 - internal_reflection * below);
}

double rrs_below_surface(double above) { return above / (surface_transmission + internal_reflection * above); }

}  // namespace limno
