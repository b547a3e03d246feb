#include "raster/strip_blend.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/interrupt.hpp"
#include "core/statistics.hpp"

namespace limno {
namespace {

/// These two bound the memory. Cells grow until all of their levels are no more than the first.
constexpr double most_levels = 4e6;
constexpr double values_read_at_once = 8e6;
constexpr int least_step = 8;
constexpr std::size_t fewest_shared_cells = 8;
/// Strips that differ by more do not hold the same quantity, and a gain would hide that.
constexpr double largest_ratio = 2.5;

/// The box around all that a strip shares with others that have its bands. It is empty if there is none.
Window overlaps_of(std::span<const Strip> strips, const Strip& own) {
  Window box;
  for (const Strip& other : strips) {
    const Window shared = own.extent.within(other.extent);
    if (&other == &own || other.bands != own.bands || shared.size() == 0) continue;
    box = box.size() == 0 ? shared : box.joined(shared);
  }
  return box;
}

/// The darker pixels of a cell, which glint leaves alone, or NaN if a pixel of its sample is missing.
float level_in(std::span<const float> values, Window window, Window cell) {
  constexpr int samples_across = 5;
  std::array<float, std::size_t{samples_across} * samples_across> samples{};
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const int x = cell.x + static_cast<int>(i % samples_across) * (cell.width - 1) / (samples_across - 1);
    const int y = cell.y + static_cast<int>(i / samples_across) * (cell.height - 1) / (samples_across - 1);
    samples.at(i) = values[window.index(x, y)];
    if (std::isnan(samples.at(i))) return NAN;
  }
  std::ranges::nth_element(samples, samples.begin() + samples_across - 1);
  return samples[samples_across - 1];
}

/// A row for each cell, and a column for each of the strip's bands.
Matrix read_levels(const Strip& strip, Window cells, int step) {
  Matrix levels(cells.size(), strip.bands.size());
  const auto side =
      static_cast<int>(std::sqrt(values_read_at_once / static_cast<double>(strip.bands.size())) / step) + 1;
  for (const Window block : cut_up(cells, side, side)) {
    check_interrupt();
    const Window window{block.x * step, block.y * step, block.width * step, block.height * step};
    const Matrix values = strip.read(window);
    for (std::size_t i = 0; i < block.size(); ++i) {
      const auto [x, y] = block.pixel_at(i);
      for (std::size_t band = 0; band < levels.columns(); ++band)
        levels[cells.index(x, y), band] = level_in(values.column(band), window, {x * step, y * step, step, step});
    }
  }
  return levels;
}

/// A chamfer distance transform, in two sweeps.
std::vector<float> depths_from_gaps(std::span<const float> levels, Window cells) {
  std::vector<float> depths;
  for (const float level : levels)
    depths.push_back(std::isnan(level) ? 0 : static_cast<float>(cells.width + cells.height));
  for (const int way : {1, -1}) {
    for (std::size_t i = 0; i < depths.size(); ++i) {
      const std::size_t at = way > 0 ? i : depths.size() - 1 - i;
      const Pixel own = cells.pixel_at(at);
      for (const auto [across, down] : {Pixel{-1, 0}, Pixel{-1, -1}, Pixel{0, -1}, Pixel{1, -1}}) {
        const Pixel other{own.column + way * across, own.row + way * down};
        if (!cells.contains(other)) continue;
        depths[at] = std::min(depths[at], depths[cells.index(other.column, other.row)] +
                                              std::hypot(static_cast<float>(across), static_cast<float>(down)));
      }
    }
  }
  return depths;
}

/// The logarithm of how many times as bright the second of two strips is.
struct Link {
  std::size_t first = 0;
  std::size_t second = 0;
  double difference = 0;
};

/// The median over the cells, each weighted by its brightness: on dark water, a difference is as likely to be glint.
std::optional<double> difference_between(std::span<const float> first, Window first_cells,
                                         std::span<const float> second, Window second_cells) {
  constexpr float darkest = 1e-3F;
  std::vector<std::pair<double, double>> ratios;
  double total = 0;
  const Window shared = first_cells.within(second_cells);
  for (std::size_t i = 0; i < shared.size(); ++i) {
    const auto [x, y] = shared.pixel_at(i);
    const float one = first[first_cells.index(x, y)];
    const float other = second[second_cells.index(x, y)];
    if (!(one > darkest && other > darkest && std::isfinite(one + other))) continue;
    total += ratios.emplace_back(std::log(other / one), std::min(one, other)).second;
  }
  if (ratios.size() < fewest_shared_cells) return std::nullopt;
  std::ranges::sort(ratios);
  double below = 0;
  const double median =
      std::ranges::find_if(ratios, [&](const auto& one) { return (below += one.second) >= total / 2; })->first;
  if (std::abs(median) > std::log(largest_ratio)) return std::nullopt;
  return median;
}

/// Least squares by Gauss-Seidel, with a median of 0 over the strips that are linked. Where each strip brightens
/// towards one side, the differences add up along the flight, so a ridge that grows with the strips' number holds them
/// back.
std::vector<double> log_gains(std::span<const Link> links, std::size_t strips) {
  constexpr int sweeps = 300;
  constexpr double ridge_for_each_strip = 0.03;
  std::vector<std::vector<std::pair<std::size_t, double>>> neighbours(strips);
  for (const Link& link : links) {
    neighbours[link.first].emplace_back(link.second, link.difference);
    neighbours[link.second].emplace_back(link.first, -link.difference);
  }
  Rows linked = all_rows(strips);
  std::erase_if(linked, [&](std::size_t strip) { return neighbours[strip].empty(); });
  std::vector<double> gains(strips);
  if (linked.empty()) return gains;
  const double ridge = ridge_for_each_strip * static_cast<double>(linked.size() - 2);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (const std::size_t strip : linked) {
      double sum = 0;
      for (const auto [other, difference] : neighbours[strip]) sum += gains[other] + difference;
      gains[strip] = sum / (static_cast<double>(neighbours[strip].size()) + ridge);
    }
  }
  const double usual = quantile(take(gains, linked), 0.5);
  for (const std::size_t strip : linked) gains[strip] -= usual;
  return gains;
}

}  // namespace

StripBlend::StripBlend(std::span<const Strip> strips, std::size_t band_count, bool levels)
    : gains_(strips.size(), band_count) {
  std::vector<Window> boxes;
  double values = 0;
  for (const Strip& strip : strips)
    values += static_cast<double>(boxes.emplace_back(overlaps_of(strips, strip)).size() * strip.bands.size());
  step_ = std::max(least_step, static_cast<int>(std::sqrt(values / most_levels)) + 1);

  std::vector<Matrix> cell_levels;
  for (std::size_t s = 0; s < strips.size(); ++s) {
    // The ring of cells around the box shows which of its sides are the strip's own edges.
    const Window cells = boxes[s].size() == 0 ? Window() : cells_under(boxes[s], step_, step_).grown(1, 1);
    cell_levels.push_back(read_levels(strips[s], cells, step_));
    depths_.push_back({cells, depths_from_gaps(cell_levels.back().column(0), cells)});
  }

  for (std::size_t band = 0; band < band_count; ++band) {
    std::vector<Link> links;
    for (std::size_t second = 0; levels && second < strips.size(); ++second) {
      const Rows& bands = strips[second].bands;
      const auto column = static_cast<std::size_t>(std::ranges::find(bands, band) - bands.begin());
      for (std::size_t first = 0; column < bands.size() && first < second; ++first) {
        if (depths_[first].cells.within(depths_[second].cells).size() == 0 || strips[first].bands != bands) continue;
        const auto difference = difference_between(cell_levels[first].column(column), depths_[first].cells,
                                                   cell_levels[second].column(column), depths_[second].cells);
        if (difference) links.push_back({first, second, *difference});
      }
    }
    std::ranges::transform(log_gains(links, strips.size()), gains_.column(band).begin(),
                           [](double gain) { return static_cast<float>(std::exp(gain)); });
  }
}

float StripBlend::weight(std::size_t strip, Pixel pixel) const {
  constexpr float least_weight = 1e-6F;
  const auto& [cells, values] = depths_[strip];
  const float x = (static_cast<float>(pixel.column) + 0.5F) / static_cast<float>(step_) - 0.5F;
  const float y = (static_cast<float>(pixel.row) + 0.5F) / static_cast<float>(step_) - 0.5F;
  const Pixel corner{static_cast<int>(std::floor(x)), static_cast<int>(std::floor(y))};
  if (!cells.contains(corner) || !cells.contains({corner.column + 1, corner.row + 1})) return 1;
  const auto along = [&](int row) {
    const float* pair = &values[cells.index(corner.column, row)];
    return pair[0] + (x - static_cast<float>(corner.column)) * (pair[1] - pair[0]);
  };
  const float above = along(corner.row);
  const float depth = above + (y - static_cast<float>(corner.row)) * (along(corner.row + 1) - above);
  // A mean of two views has the glint of both, so the cube keeps the blend to the middle of the overlap.
  return depth * depth * depth + least_weight;
}

}  // namespace limno
