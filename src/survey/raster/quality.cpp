#include "raster/quality.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "spectra/cameras.hpp"

namespace limno {
namespace {

using enum PixelQuality;

/// In the order of QualityLayer.
constexpr std::array<std::string_view, 4> layer_names{"SCL", "QA_PIXEL", "l2_flags", "bitmask"};

/// By class. Class 2, "dark features", is mostly dark water on a lake.
constexpr std::array scl_classes{
    clear,         // no data
    rejected,      // saturated or defective
    clear,         // dark features, or a slope's shadow
    cloud_shadow,  //
    clear,         // vegetation
    clear,         // not vegetated
    clear,         // water
    clear,         // unclassified
    cloud,         // medium probability
    cloud,         // high probability
    cloud,         // thin cirrus
    rejected,      // snow or ice
};

/// The first entry with one of a pixel's bits decides.
struct BitMeaning {
  std::uint32_t bits;
  PixelQuality quality;
};

constexpr auto qa_pixel_bits = std::to_array<BitMeaning>({
    {1, clear},          // fill
    {2 | 4 | 8, cloud},  // dilated cloud, cirrus and cloud
    {32, rejected},      // snow
    {16, cloud_shadow},
});

constexpr auto acolite_bits = std::to_array<BitMeaning>({
    {16, clear},      // out of the scene
    {2, cloud},       // cirrus
    {4, bright},      // high reflectance at the top of the atmosphere
    {1, land},        // high short-wave infrared
    {~0U, doubtful},  // negative reflectance, a mixed pixel, or the terrain's shadow
});

/// Polymer recommends rejecting a pixel with any of the ten lowest bits.
constexpr auto polymer_bits = std::to_array<BitMeaning>({
    {4, clear},         // invalid at level 1
    {1, land},          //
    {2 | 512, bright},  // its test for cloud, which land fails too, and an external mask
    {1023, rejected},
});

PixelQuality first_meaning(std::span<const BitMeaning> meanings, std::uint32_t value) {
  const auto found = std::ranges::find_if(meanings, [&](BitMeaning one) { return (one.bits & value) != 0; });
  if (found == meanings.end()) return clear;
  return found->quality;
}

}  // namespace

std::optional<QualityLayer> quality_layer_named(std::string_view label) {
  const auto* found = std::ranges::find(layer_names, letters_and_digits(label), letters_and_digits);
  if (found == layer_names.end()) return std::nullopt;
  return static_cast<QualityLayer>(found - layer_names.begin());
}

std::string_view name_of(QualityLayer layer) { return layer_names.at(std::to_underlying(layer)); }

PixelQuality decode_quality(QualityLayer layer, float stored) {
  constexpr float largest_exact = 1U << 24U;
  if (!(stored >= 0 && stored <= largest_exact)) return clear;
  const auto value = static_cast<std::uint32_t>(stored);
  switch (layer) {
    case QualityLayer::sentinel_scl:
      if (value >= scl_classes.size()) return clear;
      return scl_classes.at(value);
    case QualityLayer::landsat_qa_pixel:
      return first_meaning(qa_pixel_bits, value);
    case QualityLayer::acolite_l2_flags:
      return first_meaning(acolite_bits, value);
    case QualityLayer::polymer_bitmask:
      return first_meaning(polymer_bits, value);
  }
  std::unreachable();
}

}  // namespace limno
