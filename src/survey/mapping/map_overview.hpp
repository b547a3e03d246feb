#pragma once

#include <cmath>
#include <vector>

#include "spectra/flags.hpp"

namespace limno {

/// A map at each cell of its OverviewGrid. The values are NaN where it has none, except that water beyond the samples,
/// and scum, have their best estimates, since a summary without it would leave out the worst water.
struct MapOverview {
  explicit MapOverview(std::size_t cells = 0)
      : estimate(cells, NAN), lower(cells, NAN), upper(cells, NAN), flags(cells, flag::no_data) {}

  std::vector<float> estimate;
  std::vector<float> lower;
  std::vector<float> upper;
  std::vector<Flags> flags;
  /// The flags for which the map itself shows no value.
  Flags withheld = flag::unsupported;
  /// The median of the values that the map shows.
  double median = NAN;

  [[nodiscard]] bool has_value(std::size_t cell) const { return !std::isnan(estimate[cell]); }
  [[nodiscard]] bool is_shown(std::size_t cell) const {
    return has_value(cell) && (flags[cell] & (withheld | flag::scum)) == 0;
  }
  /// Whether nothing bounds a cell on that side: it is beyond the samples, and looks higher than they do or is surely
  /// higher than the flight's usual water.
  [[nodiscard]] bool is_open_above(std::size_t cell) const {
    return (flags[cell] & flag::looks_higher) != 0 ||
           ((flags[cell] & flag::beyond_samples) != 0 && lower[cell] > median);
  }
  [[nodiscard]] bool is_open_below(std::size_t cell) const {
    return (flags[cell] & flag::looks_lower) != 0 ||
           ((flags[cell] & flag::beyond_samples) != 0 && upper[cell] < median);
  }
};

}  // namespace limno
