#include "mapping/map_tile.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

namespace limno {
namespace {

constexpr std::size_t probes_wanted = 4000;
/// Probabilities of exceeding the limit, by which `MapSummary` counts pixels.
constexpr float likely = 0.5F;
constexpr float very_likely = 0.9F;
constexpr float very_unlikely = 0.1F;

/// Four sums, whose additions overlap.
double sum_of(std::span<const float> values) {
  std::array<double, 4> sums{};
  for (std::size_t at = 0; at + 4 <= values.size(); at += 4) {
    for (std::size_t lane = 0; lane < 4; ++lane) sums[lane] += values[at + lane];
  }
  return std::accumulate(values.end() - static_cast<std::ptrdiff_t>(values.size() % 4), values.end(),
                         sums[0] + sums[1] + sums[2] + sums[3]);
}

/// `rows` has each pixel's row of `from`, or -1.
void spread(std::span<const float> from, std::span<const std::int32_t> rows, std::span<float> to) {
  for (std::size_t at = 0; at < rows.size(); ++at)
    to[at] = rows[at] < 0 ? std::numeric_limits<float>::quiet_NaN() : from[static_cast<std::size_t>(rows[at])];
}

/// To 16 significant bits, whose empty last byte takes no room in a file. No bound passes its estimate.
void round_outwards(std::span<float> bounds, bool is_upper) {
  for (float& bound : bounds) {
    const bool grows = (bound > 0) == is_upper;
    bound = std::bit_cast<float>((std::bit_cast<std::uint32_t>(bound) + (grows ? 0xffU : 0U)) & ~0xffU);
  }
}

/// Those of a regular grid over the image that are in `tile` and are `shown`.
std::vector<Pixel> probes_among(std::span<const std::int32_t> shown, Window image, Window tile, Window whole_tile) {
  const int step = 1 + static_cast<int>(std::sqrt(image.size() / probes_wanted));
  const auto first_from = [&](int start) { return (start + step - 1) / step * step; };
  std::vector<Pixel> probes;
  for (int y = first_from(tile.y); y < tile.y + tile.height; y += step) {
    for (int x = first_from(tile.x); x < tile.x + tile.width; x += step) {
      if (shown[whole_tile.index(x, y)] >= 0) probes.push_back({x, y});
    }
  }
  return probes;
}

/// Over the pixels that are `shown`.
void add_values(const Matrix& values, std::span<const std::int32_t> shown, PixelStatistics& statistics) {
  double sum = 0;
  float lowest = statistics.lowest;
  float highest = statistics.highest;
  for (const auto [estimate, row] : std::views::zip(values.column(output::estimate), shown)) {
    if (row < 0) continue;
    sum += estimate;
    lowest = std::min(lowest, estimate);
    highest = std::max(highest, estimate);
  }
  statistics.sum = sum;
  statistics.lowest = lowest;
  statistics.highest = highest;
  if (values.columns() <= exceedance_column) return;
  for (const auto [chance, row] : std::views::zip(values.column(exceedance_column), shown)) {
    if (row < 0) continue;
    statistics.likely_above += static_cast<std::size_t>(chance > likely);
    statistics.very_likely_above += static_cast<std::size_t>(chance > very_likely);
    statistics.very_likely_below += static_cast<std::size_t>(chance < very_unlikely);
  }
}

}  // namespace

void PixelStatistics::add(const PixelStatistics& other) {
  std::ranges::transform(flagged, other.flagged, flagged.begin(), std::plus());
  water += other.water;
  mapped += other.mapped;
  extrapolated += other.extrapolated;
  likely_above += other.likely_above;
  very_likely_above += other.very_likely_above;
  very_likely_below += other.very_likely_below;
  probes.append_range(other.probes);
  sum += other.sum;
  lowest = std::min(lowest, other.lowest);
  highest = std::max(highest, other.highest);
  spectra += other.spectra;
  band_sums.resize(other.band_sums.size());
  std::ranges::transform(band_sums, other.band_sums, band_sums.begin(), std::plus());
}

std::size_t PixelStatistics::count(Flags flag) const {
  return flagged.at(static_cast<std::size_t>(std::countr_zero(flag)));
}

void MappedTile::withhold(Flags withheld) {
  if (statistics.mapped == statistics.water) return;
  for (std::size_t column = 0; column < values.columns(); ++column) {
    for (const auto [value, own] : std::views::zip(values.column(column), flags)) value = own & withheld ? NAN : value;
  }
}

MappedTile TileMapper::map(const Patch& patch, const WindowSpectra& footprints, Window tile, Window whole_tile) const {
  const auto& [as_read, centres, row_of] = footprints;
  const std::size_t bands = as_read.columns();
  Matrix spectra = as_read;
  for (std::size_t band = 0; band < bands; ++band) {
    for (float& value : spectra.column(band)) value *= factors[band];
  }
  if (anchored) places->append_to(spectra, centres);
  Predictions predictions = predictor->predict(spectra, limit);
  if (places) places->flag_far(centres, predictions.flags);

  const bool has_limit = !predictions.exceedance.empty();
  std::size_t columns = exceedance_column;
  if (has_limit) ++columns;
  MappedTile result{.values = Matrix(whole_tile.size(), columns),
                    .flags = std::vector(whole_tile.size(), flag::no_data)};
  PixelStatistics& statistics = result.statistics;
  statistics.spectra = spectra.rows();
  for (std::size_t band = 0; band < bands; ++band) statistics.band_sums.push_back(sum_of(spectra.column(band)));

  // For each pixel, its row of the predictions, or -1 where it gets no value.
  std::vector<std::int32_t> shown(whole_tile.size(), -1);
  // The same, with water beyond the samples.
  std::vector<std::int32_t> estimated = shown;
  for (int y = tile.y; y < tile.y + tile.height; ++y) {
    const std::int32_t* rows = &row_of[tile.index(tile.x, y)];
    const Flags* masks = &patch.flags[patch.window.index(tile.x, y)];
    const std::size_t first = whole_tile.index(tile.x, y);
    for (std::size_t x = 0; std::cmp_less(x, tile.width); ++x) {
      const Flags flags = result.flags[first + x] =
          masks[x] | (rows[x] < 0 ? 0 : predictions.flags[static_cast<std::size_t>(rows[x])]);
      shown[first + x] = flags & withhold ? -1 : rows[x];
      estimated[first + x] = flags & withhold & ~flag::beyond_samples ? -1 : rows[x];
      for (unsigned rest = flags; rest != 0; rest &= rest - 1)
        ++statistics.flagged[static_cast<std::size_t>(std::countr_zero(rest))];
      if ((flags & flag::unsupported) != 0 && shown[first + x] >= 0) ++statistics.extrapolated;
    }
  }
  statistics.probes = probes_among(shown, image, tile, whole_tile);
  const auto is_row = [](std::int32_t row) { return row >= 0; };
  statistics.water = static_cast<std::size_t>(std::ranges::count_if(row_of, is_row));
  statistics.mapped = static_cast<std::size_t>(std::ranges::count_if(shown, is_row));
  for (std::size_t o = 0; o <= output::upper; ++o)
    spread(predictions.values.column(o), estimated, result.values.column(o));
  round_outwards(result.values.column(output::lower), false);
  round_outwards(result.values.column(output::upper), true);
  if (has_limit) spread(predictions.exceedance, estimated, result.values.column(exceedance_column));
  add_values(result.values, shown, statistics);
  return result;
}

}  // namespace limno
