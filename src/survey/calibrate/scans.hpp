#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/date.hpp"
#include "core/files.hpp"

namespace limno {

inline constexpr std::uintmax_t max_scan_mb = 50;

/// One spectrum from a field spectrometer.
struct Scan {
  std::string source;
  /// Ascending.
  std::vector<double> wavelengths_nm;
  /// In proportion to radiance. They are NaN where a detector was saturated or its gain is unknown.
  std::vector<double> values;
  /// What the values are, in words. Scans can be divided by each other only if this is the same.
  std::string unit;
  std::optional<Date> date;
  /// The date as it was written, if the order of its day and month cannot be told.
  std::string ambiguous_date;
};

/// Reads a binary ASD file, a Spectral Evolution or SVC file, or text with a column for each scan. The content decides
/// which. Fails on values that are not in proportion to radiance, such as reflectance.
std::vector<Scan> parse_scans(std::string bytes, const std::string& source);
std::vector<Scan> read_scans(const Path& path);

}  // namespace limno
