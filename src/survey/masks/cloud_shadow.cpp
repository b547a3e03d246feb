#include "masks/cloud_shadow.hpp"

#include <algorithm>
#include <cmath>

#include "masks/morphology.hpp"
#include "masks/shadows.hpp"
#include "masks/thresholds.hpp"

namespace limno {
namespace {

using enum CellSpectra::Band;

/// The near-infrared of sunlit land. Bare ground is darker there than plants are, so each has its own.
struct SunlitLand {
  /// From the brighter land among some quadrats.
  void raise_to(const Quadrats& quadrats, const Rows& some) {
    constexpr double brighter = 0.7;
    for (const Quadrat::Cover cover : {Quadrat::Cover::bare, Quadrat::Cover::plants}) {
      Rows such = some;
      std::erase_if(such, [&](std::size_t at) { return quadrats.all[at].cover != cover; });
      float& own = cover == Quadrat::Cover::bare ? bare : plants;
      if (!such.empty()) own = std::max(own, quadrats.quantile_of(such, nir, brighter));
    }
  }

  [[nodiscard]] bool is_shaded(const Quadrat& land) const {
    return land.colour[nir] < threshold::cloud_dimming * (land.cover == Quadrat::Cover::bare ? bare : plants);
  }

  float bare = 0;
  float plants = 0;
};

bool is_shadow_within(const Quadrats& quadrats, const Rows& patch, std::span<const Rows> rings, SunlitLand land,
                      const std::vector<bool>& is_shallow) {
  const KeyColour shaded = quadrats.median_colour(patch);
  Rows sunlit;
  double shaded_land = 0;
  double sunlit_land = 0;
  auto all = static_cast<double>(std::ranges::count_if(patch, [&](std::size_t at) { return quadrats.is_on_edge(at); }));
  // Land is judged beside the patch, and water beyond the penumbra.
  for (const std::size_t at : rings.front()) {
    const Quadrat& other = quadrats.all[at];
    if (other.is_land() || other.cover == Quadrat::Cover::none) ++all;
    if (other.is_land()) ++(land.is_shaded(other) ? shaded_land : sunlit_land);
  }
  for (const std::size_t at : rings.back()) {
    const Quadrat& other = quadrats.all[at];
    if (other.is_water()) ++all;
    if (other.is_water() && !is_shallow[at] && other.colour[green] > threshold::sunlit_around_cloud * shaded[green])
      sunlit.push_back(at);
  }
  if (sunlit.empty() || sunlit_land > threshold::most_sunlit_shore * all) return false;
  if (static_cast<double>(sunlit.size()) + shaded_land < threshold::least_cloud_outline * all) return false;
  const KeyColour lit = quadrats.median_colour(sunlit);
  const float dimming = shaded[green] / lit[green];
  const bool is_dimmed = dimming < threshold::cloud_dimming &&
                         shaded[blue] < threshold::cloud_dimming_of_others * lit[blue] &&
                         shaded[nir] < threshold::cloud_dimming_of_others * lit[nir];
  return is_dimmed && is_skylit(dimming, shaded[blue] / lit[blue], shaded[red] / lit[red], shaded[nir] / lit[nir]);
}

/// Near land, part of a cloud's shadow has been taken for a bank's, and has a penumbra all the same.
void add_bank_shadow(const Quadrats& quadrats, std::span<const Rows> rings, Rows& patch) {
  for (const Rows& ring : rings) {
    const std::size_t before = patch.size();
    std::ranges::copy_if(ring, std::back_inserter(patch),
                         [&](std::size_t at) { return quadrats.all[at].cover == Quadrat::Cover::shaded; });
    if (patch.size() == before) return;
  }
}

/// Adds the rings for as long as each is brighter than the one within it.
void add_penumbra(const Quadrats& quadrats, std::span<const Rows> rings, Rows& patch) {
  float previous = 0;
  for (const Rows& ring : rings) {
    Rows water = ring;
    std::erase_if(water, [&](std::size_t at) { return !quadrats.all[at].is_water(); });
    if (water.empty()) return;
    const float own = quadrats.quantile_of(water, green, 0.5);
    if (own < threshold::penumbra_rise * previous) return;
    patch.append_range(ring);
    previous = own;
  }
}

}  // namespace

Rows find_cloud_shadows(const Quadrats& quadrats, const Rows& shallows) {
  const Rows water = quadrats.where(&Quadrat::is_water);

  if (water.empty()) return {};
  SunlitLand usual_land;
  usual_land.raise_to(quadrats, quadrats.where(&Quadrat::is_land));
  std::vector<bool> is_shallow(quadrats.all.size());
  for (const std::size_t at : shallows) is_shallow[at] = true;
  const double most_shaded = threshold::most_water_shaded * static_cast<double>(water.size());
  const int reach = std::max(2, quadrats.across(threshold::penumbra_m));
  const auto side = static_cast<std::size_t>(std::max(3, quadrats.across(threshold::narrowest_cloud_m)));

  // A shadow's own level is unknown, so patches are cut at one level after another, from the darkest up.
  constexpr float level_ratio = 1.12F;
  constexpr double darkest_share = 0.001;
  const float highest = threshold::cloud_dimming_of_others * quadrats.quantile_of(water, green, 0.95);
  const float lowest = std::max(highest / 20, quadrats.quantile_of(water, green, darkest_share));
  std::vector<bool> is_shadow(quadrats.all.size());
  Rows shadows;
  for (int cuts = 1; lowest * std::pow(level_ratio, cuts) < highest; ++cuts) {
    const double level = lowest * std::pow(level_ratio, cuts);
    std::vector<bool> is_dark(is_shadow.size());
    for (const std::size_t at : water) is_dark[at] = quadrats.all[at].colour[green] < level;
    for (Rows& patch : connected_patches(std::move(is_dark), quadrats.window)) {
      const bool is_known = std::ranges::any_of(patch, [&](std::size_t at) { return is_shadow[at]; });
      if (patch.size() < side * side || static_cast<double>(patch.size()) > most_shaded || is_known) continue;
      const std::vector<Rows> rings = rings_around(patch, quadrats.window, 3 * reach);
      // The shadow may cover most of the image's land, or all of the land nearby.
      SunlitLand land = usual_land;
      land.raise_to(quadrats, rings.back());
      if (!is_shadow_within(quadrats, patch, std::span(rings).first(static_cast<std::size_t>(reach)), land, is_shallow))
        continue;
      add_bank_shadow(quadrats, rings, patch);
      add_penumbra(quadrats, rings_around(patch, quadrats.window, 3 * reach), patch);
      for (const std::size_t at : patch) is_shadow[at] = true;
      shadows.append_range(patch);
    }
  }
  return shadows;
}

}  // namespace limno
