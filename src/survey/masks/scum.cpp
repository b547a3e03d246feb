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

bool has_colour_of_algae(const KeyColour& colour, float water_green) {
  // Haze makes leaves bright in green too, but brighter still in blue. A camera without blue has green there.
  const bool is_hazy = colour[green] < threshold::scum_green_to_blue * colour[blue] && colour[green] != colour[blue];
  return !is_hazy &&
         colour[green] > std::max(threshold::least_scum_green, threshold::scum_green_to_water * water_green) &&
         colour[green] > threshold::plant_green_to_red * colour[red] &&
         colour[nir] < threshold::most_scum_nir_to_green * colour[green];
}

/// Connected plants of one kind, and the shares of the quadrats around them.
struct PlantPatch {
  PlantPatch(const Quadrats& quadrats, Rows own, bool algae)
      : positions(std::move(own)), colour(quadrats.median_colour(positions)), is_algae(algae) {
    unseen =
        static_cast<double>(std::ranges::count_if(positions, [&](std::size_t at) { return quadrats.is_on_edge(at); }));
    ring = std::move(rings_around(positions, quadrats.window, 1).front());
    const double all = unseen + static_cast<double>(ring.size());
    for (const std::size_t at : ring) {
      const Quadrat& other = quadrats.all[at];
      if (other.cover == Cover::none) ++unseen;
      if (other.cover != Cover::none && !other.is_land()) ++water;
      if (other.cover == Cover::plants && !other.is_inside && are_alike(other.colour, colour)) ++rooted;
    }
    for (double* share : {&water, &unseen, &rooted}) *share /= all;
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

std::vector<PlantPatch> plant_patches(const Quadrats& quadrats, float water_green) {
  const std::size_t count = quadrats.all.size();
  std::vector<bool> is_algae(count);
  std::vector<float> leaves(count);
  for (const std::size_t at :
       quadrats.where([](const Quadrat& one) { return one.cover == Cover::plants && one.is_inside; })) {
    is_algae[at] = has_colour_of_algae(quadrats.all[at].colour, water_green);
    leaves[at] = is_algae[at] ? 0 : 1;
  }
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
bool may_float(const PlantPatch& patch, bool has_outline) {
  if (patch.water < threshold::least_scum_on_water) return false;
  if (has_outline) return patch.rooted + (patch.is_algae ? 0 : patch.unseen) < threshold::most_scum_rooted;
  return patch.is_algae || patch.unseen == 0;
}

/// Without an outline, a patch may be a lawn or an island. It is scum if the land has few plants like it, and if it has
/// the colour of leaves, only if it is smoother than they are.
bool is_unlike_land(const Quadrats& quadrats, const PlantPatch& patch, const Rows& land_plants) {
  const auto size = static_cast<double>(patch.positions.size());
  const auto alike = std::ranges::count_if(
      land_plants, [&](std::size_t at) { return are_alike(quadrats.all[at].colour, patch.colour); });
  const double allowed = std::max(threshold::most_alike_per_scum * size,
                                  threshold::most_alike_on_land * static_cast<double>(land_plants.size()));
  if (static_cast<double>(alike) > allowed) return false;
  if (patch.is_algae) return true;
  const bool is_smooth = is_within(quadrats.quantile_of(patch.positions, nir, 0.25),
                                   quadrats.quantile_of(patch.positions, nir, 0.75), threshold::smooth_scum);
  return is_smooth && static_cast<double>(land_plants.size()) > size;
}

}  // namespace

Rows find_scum(const Quadrats& quadrats, bool has_outline) {
  const Rows water = quadrats.where(&Quadrat::is_water);
  if (water.empty()) return {};
  std::vector<PlantPatch> patches = plant_patches(quadrats, quadrats.quantile_of(water, green, 0.5));
  std::erase_if(patches, [&](const PlantPatch& patch) { return !may_float(patch, has_outline); });

  std::vector<bool> is_candidate(quadrats.all.size());
  for (const PlantPatch& patch : patches) {
    for (const std::size_t at : patch.positions) is_candidate[at] = true;
  }
  Rows land_plants = quadrats.where([](const Quadrat& one) { return one.cover == Cover::plants; });
  std::erase_if(land_plants, [&](std::size_t at) { return is_candidate[at]; });

  Rows scum;
  for (const PlantPatch& patch : patches) {
    if (!has_outline && !is_unlike_land(quadrats, patch, land_plants)) continue;
    scum.append_range(patch.positions);
    std::ranges::copy_if(patch.ring, std::back_inserter(scum),
                         [&](std::size_t at) { return has_outline || quadrats.all[at].cover != Cover::plants; });
  }
  return scum;
}

}  // namespace limno
