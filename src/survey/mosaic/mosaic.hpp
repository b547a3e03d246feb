#pragma once

#include "mosaic/coverage.hpp"

namespace limno {

/// The files of one mosaic, named after it.
struct MosaicFiles {
  explicit MosaicFiles(const Path& mosaic);

  [[nodiscard]] std::vector<Path> all() const { return {reflectance, views, coverage}; }

  Path reflectance;
  /// Each cell's number of clean views, and their spread.
  Path views;
  Path coverage;
};

struct MosaicResult {
  PlacedFlight flight;
  Coverage coverage;
  double resolution_m = 0;
  /// The captures whose positions were refined on land.
  std::size_t tied = 0;
  /// The cells that have a value, and those that were seen but only through glint.
  double hectares = 0;
  double glinted_ha = 0;
  /// The root mean square of the cells' spreads, or NaN where no cell has two views.
  double spread = 0;
};

/// Writes in place, and so belongs inside a Staging or a cache.
MosaicResult write_mosaic(const MosaicOptions& options, const MosaicFiles& files, const Job& job);

/// `limno mosaic`.
MosaicResult mosaic_to_file(const MosaicOptions& options, const Path& output, const Job& job = {});

}  // namespace limno
