#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/observer.hpp"
#include "raster/image.hpp"
#include "spectra/reflectance.hpp"
#include "workflow/left_out.hpp"

namespace limno {

struct Flight {
  Path image;
  /// If empty, what the samples call it, or else the image's file name.
  std::string name;
  /// If unset, the date in the image's metadata or file name.
  std::optional<Date> date;
  ImageOptions image_options;
  /// The water's outline, or empty.
  Path water;
};

struct MatchOptions {
  std::vector<Flight> flights;
  Path samples;
  TableOptions table;
  Preparation preparation{.radius_m = default_radius_m};
  /// The most days between a sample and its flight.
  int max_days = 3;
  /// A flight that cannot be read then gets its failure, and its samples are left out.
  bool outlasts_bad_flights = false;
};

struct MatchedFlight {
  std::string name;
  std::optional<Date> date;
  std::vector<double> wavelengths_nm;
  Grid grid{.placement = Placement{Crs::none()}};
  std::size_t samples = 0;
  std::string failure;
};

/// Where a row of the matchup table is.
struct MatchedPlace {
  std::size_t flight = 0;
  Point pixel;
};

struct MatchResult {
  /// Its records keep the lines of the lab sheet, so that later messages point there.
  Table matchups;
  std::vector<MatchedPlace> places;
  std::vector<MatchedFlight> flights;
  std::vector<LeftOut> left_out;
  /// The samples' coordinate system.
  std::string crs;
};

/// The columns in which a matchup table records how its spectra were prepared.
inline constexpr const char* radius_column = "footprint_radius_m";
inline constexpr const char* ndwi_column = "footprint_ndwi_min";
inline constexpr const char* steps_column = "footprint_steps";

/// The column that says how far a flight's water typically is from its nearest sample.
inline constexpr const char* water_distance_column = "water_to_sample_m";

/// Pairs each sample with a flight and a spectrum. Fails if none can be paired.
MatchResult match_samples(const MatchOptions& options, const Observer& observer = {});

/// The same, for samples that are read already.
MatchResult match_sheet(const Table& sheet, const MatchOptions& options, const Observer& observer);
/// The flights as matching would give them, where there are no samples.
std::vector<MatchedFlight> open_flights(const MatchOptions& options, const Observer& observer);

/// The files that matching reads.
std::vector<Path> input_files(const MatchOptions& options);

/// `limno match`.
MatchResult match_to_file(const MatchOptions& options, const Path& output, const Observer& observer = {});

}  // namespace limno
