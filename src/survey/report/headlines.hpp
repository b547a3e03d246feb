#pragma once

#include "report/report.hpp"

// The summary with which a report opens. Nothing here is escaped.

namespace limno {

/// The first screen: a lead and a paragraph for each of the newest flight, the changes, the hot spots, and what can be
/// trusted.
std::vector<std::pair<std::string, std::string>> headlines(const Report& report);

/// Whether any map was sound enough for "no hot spots" to be a finding.
bool has_searched_for_hot_spots(const Report& report);

}  // namespace limno
