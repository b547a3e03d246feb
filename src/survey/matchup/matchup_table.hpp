#pragma once

#include <span>

#include "core/job.hpp"
#include "matchup/spectrum_extractor.hpp"
#include "spectra/level_factors.hpp"
#include "table/columns.hpp"

namespace limno {

struct Matchup {
  std::size_t record = 0;
  std::string flight;
  std::optional<Date> date;
  Point degrees;
  ExtractedSpectrum extracted;
  /// The median distance from its flight's water to the nearest sample.
  std::optional<double> water_distance_m;
  LevelFactors factors;
};

/// The sample's description, the sheet's other columns in limno's names and units, the footprint, then the bands.
Table matchup_table(const Table& sheet, const Columns& columns, std::span<const Matchup> matchups,
                    std::span<const double> wavelengths_nm, const Preprocessing& preprocessing, const Job& job);

}  // namespace limno
