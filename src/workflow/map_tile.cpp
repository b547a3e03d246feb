#include "workflow/map_tile.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace limno {
namespace {

constexpr std::size_t probes_wanted = 4000;

void give_value(const Predictions& predictions, std::size_t row, std::size_t pixel, MappedTile& tile) {
  Tally& tally = tile.tally;
  for (std::size_t o = 0; o <= output::upper; ++o) tile.values[pixel, o] = predictions.values[row, o];
  if (!predictions.exceedance.empty()) {
    const float chance = tile.values[pixel, exceedance_column] = predictions.exceedance[row];
    tally.likely_above += chance > 0.5F ? 1 : 0;
    tally.very_likely_above += chance > 0.9F ? 1 : 0;
  }
  const float estimate = predictions.values[row, output::estimate];
  ++tally.mapped;
  tally.extrapolated += predictions.flags[row] & flag::unsupported ? 1 : 0;
  tally.sum += estimate;
  tally.lowest = std::min(tally.lowest, estimate);
  tally.highest = std::max(tally.highest, estimate);
}

}  // namespace

void Tally::add(const Tally& other) {
  std::ranges::transform(flagged, other.flagged, flagged.begin(), std::plus());
  water += other.water;
  mapped += other.mapped;
  extrapolated += other.extrapolated;
  likely_above += other.likely_above;
  very_likely_above += other.very_likely_above;
  probes.append_range(other.probes);
  sum += other.sum;
  lowest = std::min(lowest, other.lowest);
  highest = std::max(highest, other.highest);
  spectra += other.spectra;
  band_sums.resize(other.band_sums.size());
  std::ranges::transform(band_sums, other.band_sums, band_sums.begin(), std::plus());
}

std::size_t Tally::count(Flags flag) const { return flagged.at(static_cast<std::size_t>(std::countr_zero(flag))); }

MappedTile TileMapper::map(Window tile, Window whole_tile) const {
  const Patch patch = scene->read(window_reach(*footprint, tile));
  auto [spectra, centres, row_of] = window_spectra(patch, tile, *footprint, bands);
  if (anchored) places->append_to(spectra, centres);
  Predictions predictions = predictor->predict(spectra);
  if (places) places->flag_far(centres, predictions.flags);

  const bool has_limit = !predictions.exceedance.empty();
  const int probe_step = 1 + static_cast<int>(std::sqrt(scene->grid().whole().size() / probes_wanted));
  MappedTile result{.values = Matrix(whole_tile.size(), exceedance_column + (has_limit ? 1 : 0)),
                    .flags = std::vector(whole_tile.size(), flag::no_data)};
  for (std::size_t o = 0; o < result.values.columns(); ++o)
    std::ranges::fill(result.values.column(o), std::numeric_limits<float>::quiet_NaN());
  Tally& tally = result.tally;
  tally.spectra = spectra.rows();
  for (std::size_t band = 0; band < bands; ++band)
    tally.band_sums.push_back(std::accumulate(spectra.column(band).begin(), spectra.column(band).end(), 0.0));

  for (int y = tile.y; y < tile.y + tile.height; ++y) {
    const bool is_probed = y % probe_step == 0;
    for (int x = tile.x; x < tile.x + tile.width; ++x) {
      const std::int32_t spectrum = row_of[tile.index(x, y)];
      const auto row = static_cast<std::size_t>(spectrum);
      const std::size_t at = whole_tile.index(x, y);
      const Flags flags = patch.flags[patch.window.index(x, y)] | (spectrum < 0 ? 0 : predictions.flags[row]);
      result.flags[at] = flags;
      for (unsigned rest = flags; rest != 0; rest &= rest - 1)
        ++tally.flagged[static_cast<std::size_t>(std::countr_zero(rest))];
      if (spectrum < 0) continue;
      ++tally.water;
      if (flags & withhold) continue;
      give_value(predictions, row, at, result);
      if (is_probed && x % probe_step == 0) tally.probes.push_back({x, y});
    }
  }
  return result;
}

}  // namespace limno
