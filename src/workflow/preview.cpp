#include "workflow/preview.hpp"

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"

namespace limno {

MapPreview read_preview(const MapFiles& files, const Grid& grid) {
  constexpr double longest_side = 720;
  const double width_m = grid.width * grid.pixel.width_m;
  const double height_m = grid.height * grid.pixel.height_m;
  const double step_m =
      std::max(std::max(width_m, height_m) / longest_side, std::min(grid.pixel.width_m, grid.pixel.height_m));
  MapPreview preview{.width = std::max(1, static_cast<int>(std::lround(width_m / step_m))),
                     .height = std::max(1, static_cast<int>(std::lround(height_m / step_m))),
                     .metres_per_pixel = step_m,
                     .north_degrees = grid.pixel.mirrored ? 180 - grid.pixel.north_degrees : grid.pixel.north_degrees};
  const std::vector<float> values = RasterFile(files.estimate, {}).read_preview(1, preview.width, preview.height);
  const std::vector<float> flags = RasterFile(files.flags, {}).read_preview(1, preview.width, preview.height);
  const Window all{0, 0, preview.width, preview.height};
  for (int y = 0; y < preview.height; ++y) {
    for (int x = 0; x < preview.width; ++x) {
      const std::size_t at = all.index(x, grid.pixel.mirrored ? preview.height - 1 - y : y);
      preview.values.push_back(values[at]);
      preview.flags.push_back(static_cast<Flags>(flags[at]));
    }
  }
  return preview;
}

Point to_preview(Point pixel, const Grid& grid, const MapPreview& preview) {
  const double down = pixel.y / grid.height;
  return {.x = pixel.x / grid.width * preview.width, .y = (grid.pixel.mirrored ? 1 - down : down) * preview.height};
}

std::optional<ColourScale> stretch(std::span<const float> values) {
  std::vector<double> finite;
  std::ranges::copy_if(values, std::back_inserter(finite), [](float value) { return !std::isnan(value); });
  if (finite.empty()) return std::nullopt;
  return ColourScale{.low = quantile(finite, 0.02), .high = quantile(finite, 0.98)};
}

}  // namespace limno
