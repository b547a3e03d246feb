#include "masks/lighting_steps.hpp"

#include <Eigen/Dense>
#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"
#include "masks/morphology.hpp"
#include "masks/thresholds.hpp"

namespace limno {
namespace {

using enum CellSpectra::Band;

/// The water's own gradient is the median difference within this many quadrats along a line.
constexpr int gradient_reach = 4;
/// A step's colour is judged within this many quadrats.
constexpr int colour_reach = 2;
/// The weight of a pair that says nothing of the light: land, hidden water, or a front.
constexpr double faint_weight = 0.01;

constexpr std::array<Pixel, 2> directions{{{1, 0}, {0, 1}}};

/// The logarithm of something at each quadrat of water, and NaN elsewhere.
using LogField = std::vector<float>;

LogField log_field(const Quadrats& quadrats, const auto& value_of) {
  LogField field(quadrats.all.size(), NAN);
  for (std::size_t at = 0; at < field.size(); ++at) {
    if (quadrats.all[at].is_water()) field[at] = std::log(value_of(quadrats.all[at].colour));
  }
  return field;
}

float value_at(const LogField& field, Window window, Pixel from, Pixel way, int steps) {
  const Pixel to{from.column + steps * way.column, from.row + steps * way.row};
  return window.contains(to) ? field[window.index(to.column, to.row)] : NAN;
}

/// The difference from a quadrat to the next, less the water's own gradient. NaN unless both are water.
float jump_at(const LogField& field, Window window, Pixel from, Pixel way) {
  const auto difference = [&](int steps) {
    return value_at(field, window, from, way, steps + 1) - value_at(field, window, from, way, steps);
  };
  const float own = difference(0);
  if (std::isnan(own)) return own;
  std::array<float, 2 * gradient_reach + 1> nearby{};
  std::size_t count = 0;
  for (int steps = -gradient_reach; steps <= gradient_reach; ++steps) {
    if (const float other = difference(steps); !std::isnan(other)) nearby.at(count++) = other;
  }
  if (count <= gradient_reach) return NAN;
  const std::span known(nearby.data(), count);
  std::ranges::nth_element(known, known.begin() + static_cast<std::ptrdiff_t>(count / 2));
  return own - known[count / 2];
}

/// The pairs of quadrats in one direction, each kept at its first.
struct Pairs {
  Pairs(const LogField& brightness, Window window, Pixel direction)
      : way(direction), jumps(window.size()), steps(window.size()) {
    for (std::size_t at = 0; at < jumps.size(); ++at) jumps[at] = jump_at(brightness, window, window.pixel_at(at), way);
    std::ranges::transform(jumps, steps.begin(), [](float jump) { return std::isnan(jump) ? 0 : jump; });
    steps = box_mean(std::move(steps), window, 1);
    for (float& step : steps) step *= 3;
  }

  [[nodiscard]] bool is_over(std::size_t at, double least) const {
    return !std::isnan(jumps[at]) && std::abs(steps[at]) > least;
  }

  Pixel way;
  std::vector<float> jumps;
  /// The sum of three jumps in a row, since an edge may be blended, averaged over three lines.
  std::vector<float> steps;
};

using BothWays = std::array<Pairs, 2>;

/// The least step that stands out of the image's noise and waves.
double least_step(const BothWays& pairs) {
  constexpr double median_to_deviation = 1.4826;
  std::vector<double> sizes;
  for (const Pairs& one_way : pairs) {
    for (std::size_t at = 0; at < one_way.steps.size(); ++at) {
      if (!std::isnan(one_way.jumps[at])) sizes.push_back(std::abs(one_way.steps[at]));
    }
  }
  const double deviation = sizes.empty() ? 0 : median_to_deviation * quantile(std::move(sizes), 0.5);
  return std::max(threshold::least_step, threshold::step_in_deviations * deviation);
}

bool is_over(const BothWays& pairs, std::size_t at, double least) {
  return pairs[0].is_over(at, least) || pairs[1].is_over(at, least);
}

/// Hysteresis, as in Canny's detector: an edge is followed at half the threshold, and kept if enough of it is over it.
std::vector<bool> long_parts(std::vector<bool> is_edge, const BothWays& pairs, const Quadrats& quadrats, double least) {
  // An edge is about three quadrats wide.
  const int fewest = 3 * std::max(gradient_reach, quadrats.across(threshold::shortest_step_m));
  for (const Rows& edge : connected_patches(is_edge, quadrats.window)) {
    if (std::ranges::count_if(edge, [&](std::size_t at) { return is_over(pairs, at, least); }) >= fewest) continue;
    for (const std::size_t at : edge) is_edge[at] = false;
  }
  return is_edge;
}

/// Each band's jumps, and last the brightness's, turned so that every step is upward.
using Rises = std::array<std::vector<float>, CellSpectra::band_count + 1>;

/// More sediment brightens every band nearly alike, but blue the least. Only a whole edge shows so small a difference.
void drop_fronts(const Rises& rises, Window window, std::vector<bool>& is_white) {
  for (const Rows& edge : connected_patches(is_white, window)) {
    double reddening = 0;
    double step = 0;
    for (const std::size_t at : edge) {
      reddening += (rises[red][at] + rises[red_edge][at]) / 2 - rises[blue][at];
      step += rises.back()[at];
    }
    if (reddening <= threshold::most_reddening * step) continue;
    for (const std::size_t at : edge) is_white[at] = false;
  }
}

/// Those of the edges' quadrats around which every band steps by the same factor.
std::vector<bool> white_edges(const std::vector<bool>& is_edge, const BothWays& pairs, const Quadrats& quadrats,
                              double least) {
  const Window window = quadrats.window;
  std::array<LogField, CellSpectra::band_count> bands;
  for (std::size_t band = 0; band < bands.size(); ++band)
    bands.at(band) = log_field(quadrats, [&](const KeyColour& colour) { return colour.at(band); });
  Rises rises;
  rises.fill(std::vector<float>(window.size()));
  std::vector<float> counts(window.size());
  for (const Pairs& one_way : pairs) {
    for (std::size_t at = 0; at < is_edge.size(); ++at) {
      if (!is_edge[at] || !one_way.is_over(at, least / 2)) continue;
      const float sign = std::copysign(1.0F, one_way.steps[at]);
      for (std::size_t band = 0; band < bands.size(); ++band)
        rises.at(band)[at] += sign * jump_at(bands.at(band), window, window.pixel_at(at), one_way.way);
      rises.back()[at] += sign * one_way.jumps[at];
      counts[at] += 1.0F / 3;
    }
  }
  const Rises own = rises;
  for (std::vector<float>& rise : rises) rise = box_mean(std::move(rise), window, colour_reach);
  counts = box_mean(std::move(counts), window, colour_reach);
  std::vector<bool> is_white = is_edge;
  for (std::size_t at = 0; at < is_white.size(); ++at) {
    for (std::size_t band = 0; is_white[at] && band < bands.size(); ++band) {
      const float noise = counts[at] * threshold::step_colour_noise / quadrats.all[at].colour.at(band);
      is_white[at] =
          std::abs(rises.at(band)[at] - rises.back()[at]) <= threshold::step_colour_share * rises.back()[at] + noise;
    }
  }
  drop_fronts(own, window, is_white);
  return is_white;
}

/// The logarithm of the light, whose differences best match the white jumps, and are zero on the rest of the water.
Eigen::VectorXd integrate(const BothWays& pairs, const std::vector<bool>& is_edge, const std::vector<bool>& is_white,
                          Window window, double least) {
  // This fixes the constant that differences leave open.
  constexpr double anchor = 1e-9;
  const auto size = static_cast<int>(window.size());
  std::vector<Eigen::Triplet<double>> terms;
  Eigen::VectorXd diagonal = Eigen::VectorXd::Constant(size, anchor);
  Eigen::VectorXd sources = Eigen::VectorXd::Zero(size);
  for (const Pairs& one_way : pairs) {
    for (std::size_t at = 0; at < window.size(); ++at) {
      const Pixel from = window.pixel_at(at);
      const Pixel to{from.column + one_way.way.column, from.row + one_way.way.row};
      if (!window.contains(to)) continue;
      const bool is_step = is_white[at] && one_way.is_over(at, least / 2);
      const bool is_plain = !is_edge[at] && !std::isnan(one_way.jumps[at]);
      const double weight = is_step || is_plain ? 1 : faint_weight;
      const auto first = static_cast<int>(at);
      const auto second = static_cast<int>(window.index(to.column, to.row));
      diagonal[first] += weight;
      diagonal[second] += weight;
      terms.emplace_back(second, first, -weight);
      if (!is_step) continue;
      sources[first] -= one_way.jumps[at];
      sources[second] += one_way.jumps[at];
    }
  }
  for (int at = 0; at < size; ++at) terms.emplace_back(at, at, diagonal[at]);
  Eigen::SparseMatrix<double> laplacian(size, size);
  laplacian.setFromTriplets(terms.begin(), terms.end());
  return Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(laplacian).solve(sources);
}

/// Of the larger ones, without the noisiest.
double largest_step(const BothWays& pairs, const std::vector<bool>& is_white) {
  std::vector<double> sizes;
  for (std::size_t at = 0; at < is_white.size(); ++at) {
    if (is_white[at]) sizes.push_back(std::max(std::abs(pairs[0].steps[at]), std::abs(pairs[1].steps[at])));
  }
  return quantile(std::move(sizes), 0.9);
}

/// Where each strip brightens towards one side, every seam steps the same way, and their sum is a slope that was never
/// in the water. So a correction that adds steps up, and leaves the water less even than it was loses its own slope.
void remove_drift(Eigen::VectorXd& light, const LogField& brightness, const Rows& water, Window window,
                  double largest_step) {
  constexpr double outer_share = 0.05;
  std::vector<double> lights;
  std::vector<double> before;
  std::vector<double> after;
  Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
  Eigen::Vector3d sums = Eigen::Vector3d::Zero();
  const auto place = [&](std::size_t at) {
    return Eigen::Vector3d(1, window.pixel_at(at).column, window.pixel_at(at).row);
  };
  for (const std::size_t at : water) {
    const double own = light[static_cast<Eigen::Index>(at)];
    lights.push_back(own);
    before.push_back(brightness[at]);
    after.push_back(brightness[at] - own);
    normal += place(at) * place(at).transpose();
    sums += place(at) * own;
  }
  if (quantile(lights, 1 - outer_share) - quantile(lights, outer_share) < threshold::drift_in_steps * largest_step)
    return;
  if (moments(after).deviation <= threshold::most_added_spread * moments(before).deviation) return;
  const Eigen::Vector3d plane = normal.ldlt().solve(sums);
  for (std::size_t at = 0; at < window.size(); ++at) light[static_cast<Eigen::Index>(at)] -= plane.dot(place(at));
}

}  // namespace

std::vector<float> find_step_gains(const Quadrats& quadrats) {
  const LogField brightness =
      log_field(quadrats, [](const KeyColour& colour) { return colour[blue] + colour[green] + colour[red]; });
  const BothWays pairs{Pairs(brightness, quadrats.window, directions[0]),
                       Pairs(brightness, quadrats.window, directions[1])};
  const double least = least_step(pairs);
  std::vector<bool> is_edge(brightness.size());
  for (std::size_t at = 0; at < is_edge.size(); ++at) is_edge[at] = is_over(pairs, at, least / 2);
  is_edge = long_parts(std::move(is_edge), pairs, quadrats, least);
  if (!std::ranges::contains(is_edge, true)) return {};
  // What is white only here and there is a front, or noise.
  const std::vector<bool> is_white = long_parts(white_edges(is_edge, pairs, quadrats, least), pairs, quadrats, least);
  if (!std::ranges::contains(is_white, true)) return {};

  Eigen::VectorXd light = integrate(pairs, is_edge, is_white, quadrats.window, least);
  const Rows water = quadrats.where(&Quadrat::is_water);
  remove_drift(light, brightness, water, quadrats.window, largest_step(pairs, is_white));
  std::vector<double> on_water;
  for (const std::size_t at : water) on_water.push_back(light[static_cast<Eigen::Index>(at)]);
  const double usual = quantile(std::move(on_water), 0.5);
  std::vector<float> gains;
  for (const double own : light) gains.push_back(static_cast<float>(std::exp(usual - own)));
  return gains;
}

}  // namespace limno
