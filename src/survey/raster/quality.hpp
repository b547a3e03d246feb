#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// The quality layers that come with satellite products.

namespace limno {

enum class QualityLayer : std::uint8_t { sentinel_scl, landsat_qa_pixel, acolite_l2_flags, polymer_bitmask };

/// What a layer says of a pixel. Where it says several things, the last here holds.
enum class PixelQuality : std::uint8_t {
  /// Also vegetation and bare ground, which is what a classification calls a bloom or turbid water.
  clear,
  /// The product may have withheld the value. A value that is there is judged as any other is.
  doubtful,
  /// The same, because the product took the pixel for land.
  land,
  /// Too bright to be corrected: land, cloud or scum.
  bright,
  cloud_shadow,
  /// Ice, snow, a defect of the sensor, or a failed atmospheric correction.
  rejected,
  cloud
};

/// Whether a pixel's value, if it has one, is not that of the surface.
constexpr bool hides_surface(PixelQuality quality) { return quality >= PixelQuality::bright; }

/// The layer that has this label, in any letter case and punctuation.
std::optional<QualityLayer> quality_layer_named(std::string_view label);
std::string_view name_of(QualityLayer layer);

/// A pixel outside the scene is clear, since its bands have no data to hide.
PixelQuality decode_quality(QualityLayer layer, float stored);

}  // namespace limno
