#include "masks/scum.hpp"

#include <algorithm>

#include "masks/morphology.hpp"
#include "masks/thresholds.hpp"

namespace limno {
namespace {

using enum CellSpectra::Band;
using Cover = Quadrat::Cover;

bool is_within(float one, float other, float factor) { return one < factor * other && other < factor * one; }

/// Whatever their brightness.
bool are_alike(const KeyColour& one, const KeyColour& other) {
  return std::ranges::all_of(std::array{red, nir}, [&](std::size_t band) {
    return is_within(one.at(band) / one[green], other.at(band) / other[green], threshold::same_plants);
  });
}

/// Leaves have a higher ratio of near-infrared to green, and leaves over soil are redder.
bool has_hue_of_algae(const KeyColour& colour) {
  // Haze makes leaves bright in green too, but brighter still in blue. A camera without blue has green there.
  const bool is_hazy = colour[green] < threshold::scum_green_to_blue * colour[blue] && colour[green] != colour[blue];
  return !is_hazy && colour[green] > threshold::plant_green_to_red * colour[red] &&
         colour[nir] < threshold::most_scum_nir_to_green * colour[green];
}

/// The quadrats of those patches of that hue which are bright where they are thickest. Leaves in water are not.
std::vector<bool> find_algae(const Quadrats& quadrats, const Rows& plants) {
  constexpr double thickest = 0.75;
  const Rows water = quadrats.where(&Quadrat::is_water);
  const float water_green = water.empty() ? 0 : quadrats.quantile_of(water, green, 0.5);
  const float least_green = std::max(threshold::least_scum_green, threshold::scum_green_to_water * water_green);
  std::vector<bool> is_algae(quadrats.all.size());
  for (const std::size_t at : plants) is_algae[at] = has_hue_of_algae(quadrats.all[at].colour);
  for (const Rows& patch : connected_patches(is_algae, quadrats.window)) {
    if (quadrats.quantile_of(patch, green, thickest) > least_green) continue;
    for (const std::size_t at : patch) is_algae[at] = false;
  }
  return is_algae;
}

/// Connected plants of one kind, and the shares of the quadrats around them.
struct PlantPatch {
  PlantPatch(const Quadrats& quadrats, Rows own, bool algae)
      : positions(std::move(own)), colour(quadrats.median_colour(positions)), is_algae(algae) {
    // Scum that lies against the outline reaches into the quadrats on it, and its edge may fade.
    constexpr int beyond_edge = 3;
    std::vector<Rows> rings = rings_around(positions, quadrats.window, beyond_edge);
    ring = std::move(rings.front());
    const auto share_of = [&](const Rows& some, const auto& is_such) {
      const auto count = std::ranges::count_if(some, [&](std::size_t at) { return is_such(quadrats.all[at]); });
      return static_cast<double>(count) / static_cast<double>(std::max(1UZ, some.size()));
    };
    const auto is_wet = [](const Quadrat& other) { return other.cover != Cover::none && !other.is_land(); };
    water = std::max(share_of(ring, is_wet), share_of(rings.back(), is_wet));
    rooted = share_of(rings.back(), [&](const Quadrat& other) {
      return other.cover == Cover::plants && !other.is_inside && are_alike(other.colour, colour);
    });
    const auto on_edge =
        static_cast<double>(std::ranges::count_if(positions, [&](std::size_t at) { return quadrats.is_on_edge(at); }));
    const auto is_empty = [](const Quadrat& other) { return other.cover == Cover::none; };
    unseen = std::max(share_of(ring, is_empty), share_of(rings.back(), is_empty)) +
             on_edge / (on_edge + static_cast<double>(ring.size()) + 1);
  }

  Rows positions;
  Rows ring;
  KeyColour colour;
  bool is_algae;
  double water = 0;
  /// Off the image.
  double unseen = 0;
  /// The same plants, outside the outline.
  double rooted = 0;
};

std::vector<PlantPatch> plant_patches(const Quadrats& quadrats) {
  const std::size_t count = quadrats.all.size();
  const Rows plants = quadrats.where([](const Quadrat& one) { return one.cover == Cover::plants && one.is_inside; });
  const std::vector<bool> is_algae = find_algae(quadrats, plants);
  std::vector<float> leaves(count);
  for (const std::size_t at : plants) leaves[at] = is_algae[at] ? 0 : 1;
  // A thin fringe of leaves overhangs the shore, or is an error of the outline.
  const std::vector<float> solid = dilation(opening(leaves, quadrats.window, 1), quadrats.window, 1);
  std::vector<bool> is_leaves(count);
  for (std::size_t at = 0; at < count; ++at) is_leaves[at] = solid[at] * leaves[at] > 0;

  std::vector<PlantPatch> patches;
  for (const bool algae : {true, false}) {
    for (Rows& positions : connected_patches(algae ? is_algae : is_leaves, quadrats.window)) {
      if (positions.size() >= threshold::fewest_scum_quadrats)
        patches.emplace_back(quadrats, std::move(positions), algae);
    }
  }
  return patches;
}

/// Whether nothing at its edge shows a patch to be land.
bool may_float(const PlantPatch& patch, bool has_outline, std::size_t water_count) {
  // Algae may leave next to no water within an outline.
  const bool fills_outline = has_outline && patch.is_algae && patch.positions.size() > water_count;
  if (patch.water < threshold::least_scum_on_water && !fills_outline) return false;
  if (has_outline) return patch.rooted + (patch.is_algae ? 0 : patch.unseen) < threshold::most_scum_rooted;
  return patch.is_algae || patch.unseen == 0;
}

bool is_common_on_land(const Quadrats& quadrats, const PlantPatch& patch, const Rows& land_plants) {
  const auto alike = std::ranges::count_if(
      land_plants, [&](std::size_t at) { return are_alike(quadrats.all[at].colour, patch.colour); });
  return static_cast<double>(alike) >
         std::max(threshold::most_alike_per_scum * static_cast<double>(patch.positions.size()),
                  threshold::most_alike_on_land * static_cast<double>(land_plants.size()));
}

/// A patch that may float may still be a lawn or an island. An outline is the user's word that it is neither, and gives
/// way only to what looks like the land's trees.
bool is_scum(const Quadrats& quadrats, const PlantPatch& patch, const Rows& land_plants, bool has_outline) {
  if (patch.is_algae) return has_outline || !is_common_on_land(quadrats, patch, land_plants);
  const bool is_smooth = is_within(quadrats.quantile_of(patch.positions, nir, 0.25),
                                   quadrats.quantile_of(patch.positions, nir, 0.75), threshold::smooth_scum);
  const bool is_unlike_land =
      land_plants.size() > patch.positions.size() && !is_common_on_land(quadrats, patch, land_plants);
  return has_outline ? is_smooth || is_unlike_land : is_smooth && is_unlike_land;
}

}  // namespace

Rows find_scum(const Quadrats& quadrats, bool has_outline) {
  std::vector<PlantPatch> patches = plant_patches(quadrats);
  const std::size_t water_count = quadrats.where(&Quadrat::is_water).size();
  std::erase_if(patches, [&](const PlantPatch& patch) { return !may_float(patch, has_outline, water_count); });

  std::vector<bool> is_candidate(quadrats.all.size());
  for (const PlantPatch& patch : patches) {
    for (const std::size_t at : patch.positions) is_candidate[at] = true;
  }
  Rows land_plants = quadrats.where([](const Quadrat& one) { return one.cover == Cover::plants; });
  std::erase_if(land_plants, [&](std::size_t at) { return is_candidate[at]; });

  Rows scum;
  for (const PlantPatch& patch : patches) {
    if (!is_scum(quadrats, patch, land_plants, has_outline)) continue;
    scum.append_range(patch.positions);
    std::ranges::copy_if(patch.ring, std::back_inserter(scum),
                         [&](std::size_t at) { return has_outline || quadrats.all[at].cover != Cover::plants; });
  }
  return scum;
}

}  // namespace limno
