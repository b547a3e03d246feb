#pragma once

#include <array>
#include <bit>

#include "model/validation.hpp"
#include "raster/grid.hpp"
#include "spectra/flags.hpp"
#include "style/colours.hpp"

namespace limno {

inline constexpr std::string_view other_water_verdict = "untested";

/// What the samples of a new flight did to an earlier model's map.
struct SampleCorrection {
  std::size_t samples = 0;
  double factor = 1;
};

/// The figures of one map. They are plain bytes, so that a cache can keep them.
struct MapSummary {
  /// The model learned from the samples of this flight.
  bool is_sampled = false;
  bool anchored = false;
  /// Whether the errors were measured on flights like this one.
  bool tested = false;
  /// The image is far from all the samples. The scores are then NaN, and the verdict is that of the model at home.
  bool is_other_water = false;
  Verdict verdict = Verdict::no_skill;
  Scores scores;
  SampleCorrection correction;
  /// Pixels whose chance of being above the limit is over a half, and over 90%.
  std::size_t likely_above = 0;
  std::size_t very_likely_above = 0;
  /// Those where it is under 10%.
  std::size_t very_likely_below = 0;
  double pixel_area_m2 = 0;
  std::size_t mapped = 0;
  /// Pixels that may be water, but got no value.
  std::size_t withheld = 0;
  /// Pixels that got one only because the user asked.
  std::size_t extrapolated = 0;
  /// How many pixels have each flag, in the order of `flag_meanings`.
  std::array<std::size_t, flag_meanings.size()> flagged{};
  double mean = 0;
  /// These two are from a picture-sized sample of the pixels. The first counts water beyond the samples by its best
  /// estimate.
  double mean_with_beyond = 0;
  double median = 0;
  double lowest = 0;
  double highest = 0;
  /// The 2nd and 98th percentiles, from a picture-sized sample of the pixels.
  ColourScale scale;

  [[nodiscard]] std::string_view verdict_text() const {
    return is_other_water ? other_water_verdict : verdict_name(verdict);
  }
  [[nodiscard]] std::size_t count(Flags flag) const {
    return flagged.at(static_cast<std::size_t>(std::countr_zero(flag)));
  }
  [[nodiscard]] double hectares(std::size_t pixels) const {
    return static_cast<double>(pixels) * pixel_area_m2 / square_metres_in_hectare;
  }
};

}  // namespace limno
