#pragma once

#include <span>
#include <vector>

#include "core/time.hpp"

namespace limno {

/// For how long each of a sensor's values stands: until the next, or for one usual step where a gap follows. So a gap
/// counts neither as good water nor as bad. The times are in order, and `pace` is for a value that has no neighbours.
std::vector<Time> durations_of(std::span<const Time> times, Time pace);

}  // namespace limno
