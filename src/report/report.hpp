#pragma once

#include <string>
#include <vector>

#include "geo/crs.hpp"
#include "model/model.hpp"
#include "report/colours.hpp"

namespace limno {

/// A map at the size of a picture, with square pixels.
struct MapPreview {
  int width = 0;
  int height = 0;
  double metres_per_pixel = 0;
  /// Clockwise from the top.
  double north_degrees = 0;
  /// NaN where there is no value.
  std::vector<float> values;
  std::vector<Flags> flags;
};

struct SampleMark {
  std::string id;
  /// In the preview's pixels.
  Point position;
  double observed = 0;
};

struct ReportMap {
  std::string flight;
  std::string date;
  std::string file;
  MapPreview preview;
  std::vector<SampleMark> samples;
  bool anchored = false;
  /// Whether the errors were measured on flights like this one.
  bool tested = false;
  Verdict verdict = Verdict::no_skill;
  double mapped_ha = 0;
  /// Water that got no value.
  double withheld_ha = 0;
  /// Water that is unlike any sample, and looks higher or lower than them all.
  double looks_higher_ha = 0;
  double looks_lower_ha = 0;
  /// Where the chance of being above the limit is over a half, and over 90%.
  double likely_above_ha = 0;
  double very_likely_above_ha = 0;
  double mean = 0;
};

struct UnmappedFlight {
  std::string flight;
  std::string reason;
};

struct ReportTarget {
  /// Its graph is not needed.
  Model model;
  std::string model_file;
  std::optional<double> limit;
  ColourScale scale;
  std::vector<ReportMap> maps;
  std::vector<UnmappedFlight> unmapped;
};

struct ReportLeftOut {
  std::string id;
  std::string place;
  /// "every target", or one of them.
  std::string from;
  std::string reason;
};

struct ReportFlight {
  std::string name;
  std::string date;
  std::string image;
  std::string bands;
  double pixel_m = 0;
  std::size_t samples = 0;
};

struct Report {
  std::string title;
  bool simulated = false;
  bool extrapolated = false;
  std::string samples_file;
  std::size_t sample_count = 0;
  std::size_t matched_count = 0;
  std::vector<ReportFlight> flights;
  std::vector<ReportTarget> targets;
  std::vector<ReportLeftOut> left_out;
  std::vector<std::string> warnings;
};

/// One page that loads nothing and runs no script.
std::string to_html(const Report& report);

}  // namespace limno
