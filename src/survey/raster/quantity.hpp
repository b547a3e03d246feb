#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// What a processor says that a band holds, by the word before the band in its label: "rhow_560", "Rw560", "rrs_B2".

namespace limno {

/// Where an image has several, the first here is read.
enum class BandQuantity : std::uint8_t {
  water_reflectance,
  rrs,
  surface_reflectance,
  /// "rrs" in lower case before a wavelength, which for ACOLITE is Rrs just below the surface.
  subsurface_rrs,
  /// At the top of the atmosphere, or corrected only for Rayleigh scattering.
  uncorrected
};

std::optional<BandQuantity> quantity_in(std::string_view label);

/// A label's letters and digits, without its quantity: "b8a" for "rrs_B8A".
std::string band_key(std::string_view label);

/// Rrs from the rrs just below the surface, and the reverse (Lee, Carder and Arnone 2002).
double rrs_above_surface(double below);
double rrs_below_surface(double above);

}  // namespace limno
