#pragma once

#include <string>

#include "report/report.hpp"
#include "report/svg.hpp"

// The report's figures, as SVG in which users' text is escaped.

namespace limno {

/// Held-out predictions against observations on log axes, with the 1:1 line and the band of the interval.
std::string scatter_figure(const Model& model);
std::string scatter_figure(std::span<const HeldOutSample> samples, const Axis& values, double interval_factor);

/// A map with its samples, a scale bar, north and its legend.
std::string map_figure(const ReportMap& map, ColourScale scale, const Target& target);

}  // namespace limno
