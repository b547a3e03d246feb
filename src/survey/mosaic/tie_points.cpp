#include "mosaic/tie_points.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"

namespace limno {
namespace {

constexpr double points_across_picture = 16;

/// A capture's views of the points of a lattice.
std::vector<TieView> tie_views(const PlacedFlight& flight, const BlockStore& store, std::size_t capture,
                               double spacing_m) {
  const Viewer viewer(flight, capture, store);
  const std::array corners = flight.footprint(capture);
  const auto [west, east] = std::ranges::minmax(corners, {}, &Point::x);
  const auto [south, north] = std::ranges::minmax(corners, {}, &Point::y);
  std::vector<TieView> views;
  for (long row = std::lround(south.y / spacing_m); row <= std::lround(north.y / spacing_m); ++row) {
    for (long column = std::lround(west.x / spacing_m); column <= std::lround(east.x / spacing_m); ++column) {
      const auto view = viewer.at({static_cast<double>(column) * spacing_m, static_cast<double>(row) * spacing_m});
      if (view && view->weight > 0) views.push_back({{row, column}, capture, *view});
    }
  }
  return views;
}

}  // namespace

TiePoints find_tie_points(const PlacedFlight& flight, const BlockStore& store, const std::vector<bool>& is_lost) {
  const std::size_t captures = flight.poses.size();
  const double spacing_m =
      flight.pixel_m * flight.shots.flight.front().first().lens.frame.width / points_across_picture;
  std::vector<std::vector<TieView>> by_capture(captures);
  parallel_for(captures, [&](std::size_t capture) {
    if (!is_lost[capture]) by_capture[capture] = tie_views(flight, store, capture, spacing_m);
  });
  std::vector<TieView> views;
  for (std::vector<TieView>& own : by_capture) views.append_range(std::exchange(own, {}));
  std::ranges::stable_sort(views, {}, &TieView::point);
  Rows starts{0};
  for (std::size_t i = 1; i <= views.size(); ++i) {
    if (i == views.size() || views[i].point != views[i - 1].point) starts.push_back(i);
  }
  return {.views = std::move(views), .starts = std::move(starts)};
}

}  // namespace limno
