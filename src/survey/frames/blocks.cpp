#include "frames/blocks.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/statistics.hpp"
#include "core/vectorised.hpp"

namespace limno {
namespace {

constexpr int most_samples_across = 6;
/// The 20th percentile of 36 samples is the eighth darkest.
constexpr std::size_t most_ranks = 8;

/// Takes one more sample into each block's darkest few. `darkest` has a run of `count` for each rank. The loops have no
/// branches, so that many blocks are done at once.
LIMNO_VECTORISED void insert_samples(std::uint16_t* __restrict samples, std::size_t count, std::size_t ranks,
                                     std::uint16_t* __restrict darkest, std::uint32_t* __restrict sums) {
  for (std::size_t i = 0; i < count; ++i) sums[i] += samples[i];
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    std::uint16_t* kept = darkest + rank * count;
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint16_t lower = std::min(kept[i], samples[i]);
      samples[i] = std::max(kept[i], samples[i]);
      kept[i] = lower;
    }
  }
}

bool is_inside(Point point, std::span<const Point> corners) {
  int turns = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Point from = corners[i];
    const Point to = corners[(i + 1) % corners.size()];
    turns += (to.x - from.x) * (point.y - from.y) > (to.y - from.y) * (point.x - from.x) ? 1 : -1;
  }
  return std::abs(turns) == std::ssize(corners);
}

}  // namespace

Counts read_counts(const RawFrame& frame) {
  Counts counts = read_counts(frame.path);
  if (counts.window.width != frame.lens.frame.width || counts.window.height != frame.lens.frame.height)
    fail(Code::damaged_file, "it changed while it was being read");
  return counts;
}

std::vector<PixelBlock> summarise_blocks(const RawFrame& frame, const Counts& counts, int side) {
  const Window whole = counts.window;
  const Window blocks = blocks_of(whole, side);
  const auto count = static_cast<std::size_t>(blocks.width);
  const int across = std::min(side, most_samples_across);
  const std::size_t ranks = std::min(most_ranks, static_cast<std::size_t>(across * across / 5) + 1);
  const auto offset = [&](int sample) { return (2 * sample + 1) * side / (2 * across); };
  const Radiometry& radiometry = frame.radiometry;

  std::vector<PixelBlock> result;
  result.reserve(blocks.size());
  std::vector<std::uint16_t> samples(count);
  std::vector<std::uint16_t> darkest;
  std::vector<std::uint32_t> sums;
  for (int row = 0; row < blocks.height; ++row) {
    darkest.assign(ranks * count, UINT16_MAX);
    sums.assign(count, 0);
    for (int sample = 0; sample < across * across; ++sample) {
      const std::uint16_t* line =
          &counts.values[whole.index(0, std::min(row * side + offset(sample / across), whole.height - 1))];
      for (int x = offset(sample % across); std::uint16_t& value : samples) {
        value = line[std::min(x, whole.width - 1)];
        x += side;
      }
      insert_samples(samples.data(), count, ranks, darkest.data(), sums.data());
    }
    for (std::size_t column = 0; column < count; ++column) {
      const double mean = sums[column] / static_cast<double>(across * across);
      const double level = side < 3 ? mean : darkest[(ranks - 1) * count + column];
      const double gain =
          radiometry.gain_at({(static_cast<double>(column) + 0.5) * side - 0.5, (row + 0.5) * side - 0.5}, whole);
      result.push_back({level >= radiometry.saturation ? NAN : static_cast<float>(gain * (level - radiometry.black)),
                        static_cast<float>(gain * (mean - level))});
    }
  }
  return result;
}

PanelReading read_panel(const RawFrame& frame, const Counts& counts, std::span<const Point> corners) {
  const auto within = [](double value, int size) { return static_cast<int>(std::clamp(value, 0.0, size - 1.0)); };
  const auto [left, right] = std::ranges::minmax(corners, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(corners, {}, &Point::y);
  PanelReading reading{.radiance = NAN};
  std::vector<double> values;
  for (int y = within(top.y, counts.window.height); y <= within(bottom.y, counts.window.height); ++y) {
    for (int x = within(left.x, counts.window.width); x <= within(right.x, counts.window.width); ++x) {
      const Point pixel{static_cast<double>(x), static_cast<double>(y)};
      if (!is_inside(pixel, corners)) continue;
      const double count = counts.values[counts.window.index(x, y)];
      reading.is_saturated = reading.is_saturated || count >= frame.radiometry.saturation;
      values.push_back((count - frame.radiometry.black) * frame.radiometry.gain_at(pixel, counts.window));
    }
  }
  if (values.empty()) return reading;
  const Moments spread = moments(values);
  reading.radiance = spread.mean;
  reading.variation = spread.deviation / spread.mean;
  return reading;
}

}  // namespace limno
