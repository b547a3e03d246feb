#pragma once

#include "core/files.hpp"
#include "report/report.hpp"

namespace limno {

/// Stages what goes beside the report: the maps' styles, grades.csv, over_time.csv, hot_spots.gpkg, next_samples.gpx
/// and maps.png.
void write_finding_files(const Report& report, Staging& staging);

/// As waypoints S1, S2 and so on.
void write_sites(const Path& path, std::span<const PlacedSite> sites);

}  // namespace limno
