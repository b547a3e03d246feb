#pragma once

#include "masks/quadrats.hpp"

namespace limno {

// A seam between frames or flight lines, or a change of light during the flight, is a long sharp edge across which
// every band changes by one factor. A front changes the water's colour. The steps are taken from the image's gradient
// and integrated by least squares, as in Retinex (Land and McCann 1971; Horn 1974). One gain serves all bands, so that
// no colour changes.

/// For each quadrat, the factor that removes the steps, with a median of 1 over the water. Empty where there are none.
std::vector<float> find_step_gains(const Quadrats& quadrats);

}  // namespace limno
