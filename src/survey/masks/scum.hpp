#pragma once

#include "masks/quadrats.hpp"

namespace limno {

// Scum has the spectrum of plants, and so fails the water index. Wet cells of algae are brighter in green and darker in
// near-infrared than leaves, which tells most scum from the bank. Where it has the colour of leaves, only its place
// can: it lies on the water, and does not go on across the shore.

/// The quadrats in which a pixel of plants is scum or floating plants.
Rows find_scum(const Quadrats& quadrats, bool has_outline);

}  // namespace limno
