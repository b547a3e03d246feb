#pragma once

#include "masks/quadrats.hpp"

namespace limno {

// Clear water can have the very colour of shaded turbid water. But a body of water ends at the shore, and a cloud's
// shadow does not: all around it is either sunlit water, or land that is in shadow too.

/// The quadrats that are in a cloud's shadow or its penumbra. `shallows` are bright, and are no sign of sunlit water.
Rows find_cloud_shadows(const Quadrats& quadrats, const Rows& shallows);

}  // namespace limno
