#pragma once

#include "monitor/config.hpp"
#include "monitor/store.hpp"

namespace limno {

/// Where the settings and the readings pass each other by, so that something goes unchecked in silence: a parameter
/// without a unit, or a field or station that is named and has never come.
std::vector<std::string> find_doubts(Store& store, const MonitorConfig& config);

}  // namespace limno
