#include "mosaic/land_ties.hpp"

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "core/interrupt.hpp"
#include "core/parallel.hpp"
#include "mosaic/patch_match.hpp"

namespace limno {
namespace {

constexpr int patch_side = 20;
constexpr int least_reach = 5;
constexpr int most_reach = 20;
constexpr std::size_t most_partners = 3;
constexpr double least_correlation = 0.6;
constexpr double least_lead = 0.08;

/// One feature, where each of two captures puts it.
struct Tie {
  std::array<std::size_t, 2> captures;
  std::array<Point, 2> points;
};

/// The mean of the bands, east by north.
ImagePatch patch_around(const Viewer& viewer, Point centre, double cell_m, int side) {
  ImagePatch patch(side, side);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const auto view = viewer.at({centre.x + (x - side / 2.0) * cell_m, centre.y + (y - side / 2.0) * cell_m});
      patch(x, y) = view ? std::ranges::fold_left(view->reflectance, 0.0F, std::plus()) : NAN;
    }
  }
  return patch;
}

/// The later captures that have a point nearest the middle of their pictures.
Rows partners_at(const PlacedFlight& flight, const std::vector<bool>& is_lost, std::size_t capture, Point point) {
  const Point view = flight.shots.flight[capture].first().lens.half_view();
  std::vector<std::pair<double, std::size_t>> found;
  for (std::size_t other = capture + 1; other < flight.poses.size(); ++other) {
    const auto ray = flight.poses[other].ray_to(point);
    if (!ray || is_lost[other]) continue;
    if (const double outward = std::max(std::abs(ray->x) / view.x, std::abs(ray->y) / view.y); outward < 1)
      found.emplace_back(outward, other);
  }
  std::ranges::sort(found);
  return std::ranges::to<Rows>(found | std::views::values | std::views::take(most_partners));
}

std::vector<Tie> ties_of(const PlacedFlight& flight, const BlockStore& store, const std::vector<bool>& is_lost,
                         std::size_t capture, double cell_m) {
  const Viewer viewer(flight, capture, store);
  const Point view = flight.shots.flight[capture].first().lens.half_view();
  const int reach = static_cast<int>(std::clamp<double>(2 * flight.position_error_m / cell_m, least_reach, most_reach));
  std::vector<Tie> ties;
  for (const auto [across, down] :
       {Point{-0.6, -0.55}, Point{0, -0.55}, Point{0.6, -0.55}, Point{-0.6, 0.55}, Point{0, 0.55}, Point{0.6, 0.55}}) {
    const Point point = flight.poses[capture].point_on({across * view.x, down * view.y});
    if (!viewer.at(point).value_or(View()).is_land) continue;
    const ImagePatch patch = patch_around(viewer, point, cell_m, patch_side);
    if (!patch.allFinite()) continue;
    for (const std::size_t other : partners_at(flight, is_lost, capture, point)) {
      const auto match =
          match_patch(patch, patch_around(Viewer(flight, other, store), point, cell_m, patch_side + 2 * reach));
      if (!match || match->correlation < std::max(least_correlation, match->runner_up + least_lead)) continue;
      ties.push_back(
          {{capture, other}, {point, Point{point.x + match->shift.x * cell_m, point.y + match->shift.y * cell_m}}});
    }
  }
  return ties;
}

/// Each capture's shift east and north and its turn to the left, and last the share by which all the heights are too
/// low.
Eigen::VectorXd adjust(const PlacedFlight& flight, const std::vector<Tie>& ties, double cell_m) {
  constexpr int rounds = 6;
  constexpr double height_share_error = 0.05;
  const auto size = static_cast<Eigen::Index>(3 * flight.poses.size() + 1);
  const auto rows = static_cast<Eigen::Index>(2 * ties.size());
  std::vector<Eigen::Triplet<double>> terms;
  Eigen::VectorXd gaps(rows);
  for (int row = 0; const Tie& tie : ties) {
    for (const std::size_t side : {0UZ, 1UZ}) {
      const double sign = side == 0 ? 1 : -1;
      const Point nadir = flight.poses[tie.captures.at(side)].position();
      const Point arm{sign * (tie.points.at(side).x - nadir.x), sign * (tie.points.at(side).y - nadir.y)};
      const auto first = static_cast<int>(3 * tie.captures.at(side));
      const auto last = static_cast<int>(size - 1);
      terms.insert(terms.end(), {{row, first, sign},
                                 {row, first + 2, -arm.y},
                                 {row, last, arm.x},
                                 {row + 1, first + 1, sign},
                                 {row + 1, first + 2, arm.x},
                                 {row + 1, last, arm.y}});
    }
    gaps[row++] = tie.points[1].x - tie.points[0].x;
    gaps[row++] = tie.points[1].y - tie.points[0].y;
  }
  Eigen::SparseMatrix<double> design(rows, size);
  design.setFromTriplets(terms.begin(), terms.end());
  Eigen::VectorXd deviations = Eigen::VectorXd::Constant(size, flight.position_error_m);
  deviations(Eigen::seq(2, size - 2, 3)).setConstant(flight.headings.error);
  deviations[size - 1] = height_share_error;
  const Eigen::SparseMatrix<double> prior(deviations.array().square().inverse().matrix().asDiagonal());

  // False matches are weighted down by ever stricter standards.
  Eigen::VectorXd changes = Eigen::VectorXd::Zero(size);
  for (int round = 0; round < rounds; ++round) {
    const double scale = cell_m * std::exp2(std::max(0, rounds - 3 - round));
    const Eigen::VectorXd weights = ((gaps - design * changes).array().square() + scale * scale).inverse();
    const Eigen::SparseMatrix<double> weighted = design.transpose() * weights.asDiagonal();
    changes = Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(weighted * design + prior).solve(weighted * gaps);
  }
  return changes;
}

}  // namespace

std::size_t tie_on_land(PlacedFlight& flight, const BlockStore& store, const std::vector<bool>& is_lost,
                        double cell_m) {
  std::vector<std::vector<Tie>> by_capture(flight.poses.size());
  parallel_for(by_capture.size(), [&](std::size_t capture) {
    check_interrupt();
    if (!is_lost[capture]) by_capture[capture] = ties_of(flight, store, is_lost, capture, cell_m);
  });
  const auto ties = std::ranges::to<std::vector>(by_capture | std::views::join);
  constexpr std::size_t fewest_ties = 3;
  if (ties.size() < fewest_ties) return 0;
  const Eigen::VectorXd changes = adjust(flight, ties, cell_m);
  std::set<std::size_t> tied;
  for (const Tie& tie : ties) tied.insert_range(tie.captures);
  // The land's height is not the water's, so it counts only where the take-off stood for both.
  const double higher = flight.shots.is_water_level_given ? 0 : changes[changes.size() - 1];
  for (std::size_t capture = 0; capture < flight.poses.size(); ++capture) {
    const auto own = changes.segment<3>(static_cast<Eigen::Index>(3 * capture));
    flight.poses[capture] = flight.poses[capture].moved({own[0], own[1]}, -own[2], 1 + higher);
  }
  return tied.size();
}

}  // namespace limno
