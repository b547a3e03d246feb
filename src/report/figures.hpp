#pragma once

#include <string>

#include "report/report.hpp"

// The report's figures, as SVG in which users' text is escaped.

namespace limno {

std::string escape_markup(std::string_view text);

/// Held-out predictions against observations on log axes, with the 1:1 line and the band of the interval.
std::string scatter_figure(const Model& model);

/// A map with its samples, a scale bar, north and its legend.
std::string map_figure(const ReportMap& map, ColourScale scale, const Target& target);

}  // namespace limno
