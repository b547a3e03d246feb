#pragma once

#include "frames/card.hpp"

namespace limno {

/// Refines where each band's lens looks, by matching their edges. The makers' tags leave the bands a few pixels apart,
/// and by another amount in each capture, since the lenses fire at different moments. A band that cannot be matched
/// stays as it is.
void align_bands(Capture& capture);

/// For a capture's two bands, the median distance in pixels between the same edges, if enough can be matched.
std::optional<double> misalignment(const Capture& capture, std::size_t band, std::size_t reference);

}  // namespace limno
