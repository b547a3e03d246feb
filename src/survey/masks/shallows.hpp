#pragma once

#include "masks/quadrats.hpp"

namespace limno {

// A pale bottom brightens green and red towards the shore, but near-infrared does not reach it. Sediment and algae
// brighten near-infrared too.

/// The quadrats of water along the shore in which the bottom shows, and those beside them.
Rows find_shallows(const Quadrats& quadrats);

}  // namespace limno
