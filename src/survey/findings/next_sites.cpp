// The water is taken as a Gaussian process over colour and place, like the models themselves. Its variance depends on
// where the samples are and not on their values, so each site can be chosen as if the ones before had been sampled.

#include "findings/next_sites.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/random.hpp"
#include "core/statistics.hpp"

namespace limno {
namespace {

constexpr std::size_t most_candidates = 800;
constexpr std::size_t most_cells_tried = 20 * most_candidates;
constexpr std::size_t most_known = 300;
/// The variances of a linear and a squared-exponential term on colour, an exponential term on position, and the lab's
/// error.
constexpr double line_share = 0.1;
constexpr double curve_share = 0.5;
constexpr double spatial_share = 0.4;
constexpr double noise_share = 0.05;

constexpr std::size_t feature_count = 5;
using Features = std::array<double, feature_count>;

/// The brightness, and the slopes between bands, which are what the models read.
Features features_of(const std::array<double, 5>& colour) {
  Features features{std::log(colour[colour::green])};
  for (std::size_t band = 1; band < colour.size(); ++band)
    features.at(band) = std::log(colour.at(band) / colour.at(band - 1));
  return features;
}

/// Open water, where a boat's drift will not put the sample in a mask.
std::vector<KnownSample> candidates_in(std::span<const Flags> flags, const Grid& cells, const Matrix& reflectance) {
  constexpr Flags obstacle = flag::masked & ~(flag::glint | flag::impossible);
  constexpr double clearance_m = 2;
  constexpr int most_clearance_cells = 20;
  const Window whole = cells.whole();
  const int clearance =
      std::clamp(static_cast<int>(std::ceil(clearance_m / cells.pixel.width_m)), 1, most_clearance_cells);
  std::vector<Pixel> water = lattice_within(whole, 1);
  std::erase_if(water, [&](Pixel cell) { return (flags[whole.index(cell.column, cell.row)] & flag::masked) != 0; });
  Random(0).shuffle(water);
  std::vector<KnownSample> candidates;
  for (const Pixel cell : water | std::views::take(most_cells_tried)) {
    const Window around = Window{cell.column, cell.row, 1, 1}.grown(clearance, clearance);
    const auto is_blocked = [&](Pixel other) {
      return !whole.contains(other) || (flags[whole.index(other.column, other.row)] & obstacle) != 0;
    };
    const auto colour = water_colour(reflectance, flags, whole, cell);
    if (colour && std::ranges::none_of(lattice_within(around, 1), is_blocked))
      candidates.push_back({*colour, Point{cell.column + 0.5, cell.row + 0.5}});
    if (candidates.size() == most_candidates) break;
  }
  return candidates;
}

class Covariance {
 public:
  /// The first `candidates` of the points stand for the map.
  Covariance(std::span<const KnownSample> points, std::size_t candidates)
      : candidates_(candidates), rows_(points.size(), std::vector<double>(points.size())) {
    std::vector<Features> features;
    for (const KnownSample& point : points) features.push_back(features_of(point.colour));
    for (std::size_t f = 0; f < feature_count; ++f) standardise(features, f);
    std::vector<double> distances;
    for (std::size_t i = 1; i < candidates; ++i) distances.push_back(distance(points[i], points[i - 1]));
    const double range = std::max(1.0, quantile(distances, 0.5) / 2);
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (std::size_t j = 0; j < points.size(); ++j) {
        const double line = dot(features[i], features[j]);
        const double apart = dot(features[i], features[i]) + dot(features[j], features[j]) - 2 * line;
        const double spatial = i == j ? 1 : std::exp(-distance(points[i], points[j]) / range);
        rows_[i][j] = (line_share * line / feature_count) + curve_share * std::exp(-apart / (2 * feature_count)) +
                      spatial_share * spatial;
      }
    }
  }

  void observe(std::size_t point) {
    const std::vector<double> own = rows_[point];
    for (std::size_t i = 0; i < own.size(); ++i) {
      const double weight = own[i] / (own[point] + noise_share);
      for (std::size_t j = 0; j < own.size(); ++j) rows_[i][j] -= weight * own[j];
    }
  }

  [[nodiscard]] double variance(std::size_t point) const { return rows_[point][point]; }

  /// What observing a point would take from the summed variance of the candidates.
  [[nodiscard]] double gain(std::size_t point) const {
    const std::span<const double> row = std::span(rows_[point]).first(candidates_);
    return dot(row, row) / (rows_[point][point] + noise_share);
  }

 private:
  static double distance(const KnownSample& a, const KnownSample& b) {
    return a.cell && b.cell ? std::hypot(a.cell->x - b.cell->x, a.cell->y - b.cell->y) : HUGE_VAL;
  }

  static void standardise(std::vector<Features>& features, std::size_t f) {
    constexpr double calibration_error = 0.03;
    std::vector<double> values;
    for (const Features& one : features) values.push_back(one.at(f));
    const Moments spread = moments(values);
    for (Features& one : features)
      one.at(f) = (one.at(f) - spread.mean) / std::max(spread.deviation, calibration_error);
  }

  std::size_t candidates_;
  std::vector<std::vector<double>> rows_;
};

}  // namespace

std::vector<NextSite> propose_sites(std::span<const Flags> flags, const Grid& cells, const Matrix& reflectance,
                                    std::span<const KnownSample> samples, std::size_t count) {
  std::vector<KnownSample> points = candidates_in(flags, cells, reflectance);
  const std::size_t candidates = points.size();
  if (candidates < 2 || count == 0) return {};
  std::vector<KnownSample> known(samples.rbegin(), samples.rend());
  std::ranges::stable_partition(known, [](const KnownSample& sample) { return sample.cell.has_value(); });
  points.append_range(known | std::views::take(most_known));
  Covariance covariance(points, candidates);
  for (std::size_t point = candidates; point < points.size(); ++point) covariance.observe(point);

  const auto is_unlike = [&](std::size_t point) {
    const Point cell = points[point].cell.value_or(Point());
    return (flags[cells.whole().index(static_cast<int>(cell.x), static_cast<int>(cell.y))] & flag::beyond_samples) != 0;
  };
  Rows open = all_rows(candidates);
  std::vector<NextSite> sites;
  while (sites.size() < count && !open.empty()) {
    const bool seeks_extreme = samples.empty() && sites.size() % 2 == 1;
    // Water that has no value at all gets the first site.
    const std::size_t best = std::ranges::max(open, {}, [&](std::size_t point) {
      return std::pair(sites.empty() && is_unlike(point),
                       seeks_extreme ? covariance.variance(point) : covariance.gain(point));
    });
    NextSite& site = sites.emplace_back(points[best].cell.value_or(Point()));
    if (samples.empty())
      site.reason = seeks_extreme ? NextSite::Reason::extreme_colour : NextSite::Reason::typical_colour;
    if (is_unlike(best)) site.reason = NextSite::Reason::unlike_samples;
    covariance.observe(best);
    std::erase(open, best);
  }
  return sites;
}

}  // namespace limno
