#include "masks/shallows.hpp"

#include <algorithm>
#include <ranges>

#include "masks/morphology.hpp"
#include "masks/thresholds.hpp"

namespace limno {
namespace {

using enum CellSpectra::Band;

/// What is known of a quadrat from the water further out.
struct Offshore {
  /// The colour of the deep water there.
  std::optional<KeyColour> deep;
  bool is_shallow = false;
};

/// From the neighbours that are one ring further out, which are the only ones in `known`.
Offshore look_offshore(const std::vector<Offshore>& known, std::size_t at, Window window) {
  KeyColour sum{};
  float count = 0;
  float shallow = 0;
  for_neighbours(at, window, 1, [&](std::size_t other) {
    const auto& deep = known[other].deep;
    if (!deep) return;
    std::ranges::transform(sum, *deep, sum.begin(), std::plus());
    ++count;
    if (known[other].is_shallow) ++shallow;
  });
  if (count == 0) return {};
  for (float& value : sum) value /= count;
  return {.deep = sum, .is_shallow = 2 * shallow > count};
}

bool shows_bottom(const KeyColour& own, const KeyColour& deep, bool is_shallow_offshore) {
  // In the last few decimetres near-infrared reaches the bottom too.
  const float by_particles =
      is_shallow_offshore ? 0 : threshold::most_red_per_nir * std::max(0.0F, own[nir] - deep[nir]);
  return own[red] - by_particles > threshold::bottom_rise * deep[red] &&
         own[green] > threshold::bottom_rise * deep[green];
}

}  // namespace

Rows find_shallows(const Quadrats& quadrats) {
  const Window window = quadrats.window;
  const std::vector<Rows> rings =
      rings_around(quadrats.where(&Quadrat::is_land), window, quadrats.across(threshold::widest_shallows_m));
  const Rows water = quadrats.where(&Quadrat::is_water);
  if (water.empty()) return {};
  const float usual_red = quadrats.quantile_of(water, red, threshold::usual_deep_water);
  std::vector<Offshore> known(window.size());
  std::vector<bool> is_shallow(window.size());
  for (const Rows& ring : rings | std::views::reverse) {
    std::vector<Offshore> found;
    for (const std::size_t at : ring) {
      const Quadrat& own = quadrats.all[at];
      Offshore& offshore = found.emplace_back(look_offshore(known, at, window));
      if (own.is_water() && !offshore.deep) offshore.deep = own.colour;
      // Beside a dark bloom, ordinary water is brighter than the water offshore too.
      if (own.is_water())
        offshore.is_shallow = own.colour[red] > threshold::bottom_rise * usual_red &&
                              shows_bottom(own.colour, offshore.deep.value_or(own.colour), offshore.is_shallow);
      is_shallow[at] = offshore.is_shallow;
    }
    for (const auto [at, offshore] : std::views::zip(ring, found)) known[at] = offshore;
  }

  std::vector<bool> is_by_land(window.size());
  for (const std::size_t at : rings.front()) is_by_land[at] = true;
  Rows shallows;
  for (const Rows& patch : connected_patches(std::move(is_shallow), window)) {
    const auto along_shore = std::ranges::count_if(patch, [&](std::size_t at) { return is_by_land[at]; });
    if (along_shore >= std::max(3, quadrats.across(threshold::shortest_shallows_m))) shallows.append_range(patch);
  }
  // The bottom fades out of sight, and does not end.
  if (!shallows.empty()) shallows.append_range(rings_around(shallows, window, 1).front());
  return shallows;
}

}  // namespace limno
