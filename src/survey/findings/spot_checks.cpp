#include "findings/spot_checks.hpp"

namespace limno {
namespace {

/// The cell itself, or where sparkle has left it without a value, the nearest beside it that has one.
std::size_t valued_near(Point position, Window whole, const MapOverview& overview) {
  const Window cell{static_cast<int>(position.x), static_cast<int>(position.y), 1, 1};
  const std::size_t own = whole.index(cell.x, cell.y);
  if ((overview.flags[own] & (flag::glint | flag::impossible)) == 0) return own;
  for (const auto [x, y] : lattice_within(cell.grown(1, 1).within(whole), 1)) {
    if (overview.is_shown(whole.index(x, y))) return whole.index(x, y);
  }
  return own;
}

}  // namespace

std::vector<SpotCheck> check_map(const SurveyResults& survey, std::size_t target, std::size_t flight,
                                 const MapOverview& overview) {
  const Grid& cells = survey.flights[flight].cells;
  const Locator locator(cells);
  std::vector<SpotCheck> checks;
  for (const Observation& one : survey.targets[target].observations) {
    if (one.flight != flight || one.kind != Reading::Kind::value || (one.is_sample && !one.is_buoy)) continue;
    const std::optional<Point> position = locator.pixel_of(one.degrees);
    if (!position) continue;
    const std::size_t cell = valued_near(*position, cells.whole(), overview);
    const auto shown = [&](const std::vector<float>& values) { return overview.is_shown(cell) ? values[cell] : NAN; };
    checks.push_back({.flight = flight,
                      .target = target,
                      .name = one.name,
                      .observed = one.value,
                      .estimate = shown(overview.estimate),
                      .lower = shown(overview.lower),
                      .upper = shown(overview.upper),
                      .is_sample = one.is_sample});
  }
  return checks;
}

std::optional<Contradiction> find_contradiction(std::span<const SpotCheck> checks) {
  // One or two measurements can be wrong themselves.
  constexpr std::size_t least_measurements = 3;
  constexpr double least_share_inside = 0.5;
  Contradiction contradiction;
  for (const SpotCheck& check : checks) {
    if (check.is_sample || std::isnan(check.estimate)) continue;
    contradiction.flight = check.flight;
    contradiction.target = check.target;
    ++contradiction.measured;
    if (check.is_inside()) ++contradiction.inside;
  }
  if (contradiction.measured < least_measurements) return std::nullopt;
  if (static_cast<double>(contradiction.inside) >= least_share_inside * static_cast<double>(contradiction.measured))
    return std::nullopt;
  return contradiction;
}

}  // namespace limno
