#include "calibrate/saturation.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <map>

#include "raster/tiling.hpp"

namespace limno {
namespace {

constexpr double least_clipped_share = 0.1;
/// A stitcher's interpolation can overshoot a clipped edge by this factor.
constexpr double most_overshoot = 1.2;

/// The top of a sensor of 8 bits or of 10 to 16, also where it is shifted into 16, or the 1 at which a stitcher clamps.
bool is_ceiling(double stored) {
  if (stored < 255 || stored > 65'535 || stored != std::floor(stored)) return stored == 1;
  const auto count = static_cast<unsigned>(stored);
  return (count >= 1023 && std::has_single_bit(count + 1)) ||
         std::ranges::contains(std::array{255U, 65'280U, 65'408U, 65'472U, 65'520U, 65'532U}, count);
}

/// Noise makes the highest value one of the rarest. Clipping makes it the commonest.
bool piles_up_at_top(std::span<const double> panel) {
  std::map<double, std::size_t> counts;
  for (const double value : panel) ++counts[value];
  const auto [top, at_top] = *counts.rbegin();
  if (static_cast<double>(at_top) < least_clipped_share * static_cast<double>(panel.size())) return false;
  if (std::isinf(top)) return true;
  counts.erase(top);
  return std::ranges::all_of(counts, [&](const auto& other) { return other.second < at_top; });
}

bool has_value_above(const Image& image, const BandInfo& band, double limit) {
  const Tiling tiling = plan_tiles(image.whole(), image.storage(), 1, 0);
  std::atomic<bool> is_found = false;
  const auto search = [&](std::size_t tile) {
    if (is_found) return;
    const Matrix values = image.read(tiling.tiles[tile], {&band, 1});
    // The top of the type may be fill.
    const auto is_above = [&](float value) { return std::isfinite(value) && band.to_stored(value) > limit; };
    if (std::ranges::any_of(values.column(0), is_above)) is_found = true;
  };
  for_each_tile(tiling, search, ignore_progress);
  return is_found;
}

}  // namespace

bool is_saturated(const Image& image, const BandInfo& band, std::span<const double> panel) {
  if (!piles_up_at_top(panel)) return false;
  const double top = std::ranges::max(panel);
  if (std::isinf(top)) return true;
  double stored = band.to_stored(top);
  if (band.saturation) stored = std::round(stored);
  return is_ceiling(stored) && !has_value_above(image, band, most_overshoot * stored);
}

}  // namespace limno
