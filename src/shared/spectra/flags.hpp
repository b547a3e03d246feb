#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace limno {

/// What is wrong with, or notable about, one pixel or row. The bits are stored in users' maps, so they never change.
using Flags = std::uint32_t;

namespace flag {
inline constexpr Flags no_data = 1;
inline constexpr Flags outside_outline = 2;
inline constexpr Flags impossible = 4;
inline constexpr Flags not_water = 8;
inline constexpr Flags beyond_samples = 16;
inline constexpr Flags undefined = 32;
inline constexpr Flags floored = 64;
inline constexpr Flags turbid = 128;
// These three say more of a spectrum that is beyond the samples.
inline constexpr Flags odd_shape = 256;
inline constexpr Flags looks_higher = 512;
inline constexpr Flags looks_lower = 1024;
inline constexpr Flags out_of_reach = 2048;
inline constexpr Flags glint = 4096;
inline constexpr Flags shadow = 8192;
inline constexpr Flags shore = 16384;
inline constexpr Flags deglinted = 32768;
inline constexpr Flags excluded = 1U << 16U;
inline constexpr Flags scum = 1U << 17U;
inline constexpr Flags cloud_shadow = 1U << 18U;
inline constexpr Flags shallow = 1U << 19U;
inline constexpr Flags relit = 1U << 20U;
// These two come from a satellite product's quality layer.
inline constexpr Flags cloud = 1U << 21U;
inline constexpr Flags rejected = 1U << 22U;

/// A pixel with either of these gets a value only by extrapolating.
inline constexpr Flags unsupported = beyond_samples | out_of_reach;
inline constexpr Flags land = outside_outline | not_water;
/// Water that cannot be seen as it is.
inline constexpr Flags hidden =
    impossible | glint | shadow | shore | excluded | scum | cloud_shadow | shallow | cloud | rejected;
/// A pixel with any of these is no part of a footprint, and gets no value.
inline constexpr Flags masked = no_data | land | hidden;
}  // namespace flag

/// Water that a mask hides is still water.
constexpr bool may_be_water(Flags flags) { return (flags & (flag::land | flag::no_data)) == 0; }

struct FlagMeaning {
  Flags bit;
  std::string_view name;
  std::string_view meaning;
};

inline constexpr std::array<FlagMeaning, 23> flag_meanings{{
    {flag::no_data, "no_data", "no data"},
    {flag::outside_outline, "outside_outline", "outside the water outline"},
    {flag::impossible, "impossible", "saturated, specular or impossible reflectance"},
    {flag::not_water, "not_water", "not water, by NDWI or short-wave infrared"},
    {flag::beyond_samples, "beyond_samples", "a spectrum unlike any sample's"},
    {flag::undefined, "undefined", "a formula of the model has no finite value"},
    {flag::floored, "floored", "a band near or below zero was raised to the floor"},
    {flag::turbid, "turbid", "kept despite an NDWI of 0 or less: turbid water, scum or a mixed shore pixel"},
    {flag::odd_shape, "odd_shape", "beyond the samples by its shape; each band alone is within their range"},
    {flag::looks_higher, "looks_higher", "beyond the samples, and looks higher than any of them"},
    {flag::looks_lower, "looks_lower", "beyond the samples, and looks lower than any of them"},
    {flag::out_of_reach, "out_of_reach", "too far from the flight's samples to be the water that they describe"},
    {flag::glint, "glint", "sun glint, foam or a boat"},
    {flag::shadow, "shadow", "shadow"},
    {flag::shore, "shore", "within the shore buffer"},
    {flag::deglinted, "deglinted", "corrected for glint"},
    {flag::excluded, "excluded", "left out by the user"},
    {flag::scum, "scum", "scum or floating plants"},
    {flag::cloud_shadow, "cloud_shadow", "a cloud's shadow"},
    {flag::shallow, "shallow", "shallow water in which the bottom shows"},
    {flag::relit, "relit", "corrected for a step in the lighting"},
    {flag::cloud, "cloud", "cloud or cirrus, by the product's quality layer"},
    {flag::rejected, "rejected", "rejected by the product's quality layer, as ice or a failed correction is"},
}};

/// "beyond_samples;floored".
inline std::string flag_names(Flags flags) {
  std::string names;
  for (const FlagMeaning& one : flag_meanings) {
    if (flags & one.bit) names.append(names.empty() ? "" : ";").append(one.name);
  }
  return names;
}

}  // namespace limno
