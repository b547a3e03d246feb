#pragma once

#include "masks/glint.hpp"

namespace limno {

// Shadow on water is dark, and so is clear water, so brightness alone cannot tell them apart. What a tree or a bank
// casts is a strip with land on one side and, on the other, a sharp step up to sunlit water of nearly the same colour.
// Such strips are found among the cells, and their edges pixel by pixel.

/// Whether water that keeps these shares of its green, blue, red and near-infrared has only lost the sun's light.
bool is_skylit(float green_kept, float blue_kept, float red_kept, float nir_kept);

/// How many cells away `find_shadows` looks.
int shadow_sight(double cell_m);

/// For each cell of `wanted`, the green below which a pixel is in shadow, or minus infinity. Cells that `glint` covers
/// count as neither land nor water.
std::vector<float> find_shadows(const CellSpectra& cells, std::span<const GlintCeilings> glint, Window wanted,
                                double cell_m, float ndwi_min);

}  // namespace limno
