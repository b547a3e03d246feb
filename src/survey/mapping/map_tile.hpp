#pragma once

#include <limits>

#include "mapping/pixel_places.hpp"
#include "masks/footprint.hpp"
#include "predict/predictor.hpp"

namespace limno {

/// Counts and sums over pixels. The tiles' totals are added in order, so the result does not depend on timing.
struct PixelTotals {
  std::array<std::size_t, flag_meanings.size()> flagged{};
  std::size_t water = 0;
  std::size_t mapped = 0;
  std::size_t extrapolated = 0;
  std::size_t likely_above = 0;
  std::size_t very_likely_above = 0;
  std::size_t very_likely_below = 0;
  double sum = 0;
  float lowest = std::numeric_limits<float>::infinity();
  float highest = -std::numeric_limits<float>::infinity();
  /// Of the spectra that the model was given, to explain an image that is unlike the samples.
  std::size_t spectra = 0;
};

struct PixelStatistics : PixelTotals {
  std::vector<double> band_sums;
  /// The mapped ones among a regular grid of a few thousand pixels.
  std::vector<Pixel> probes;

  void add(const PixelStatistics& other);
  [[nodiscard]] std::size_t count(Flags flag) const;
};

struct MappedTile {
  /// A row for each pixel of the whole, unclipped tile, and a column for the estimate, each end of the interval and,
  /// with a limit, the chance of exceeding it. Water beyond the samples has its values until `withhold`.
  Matrix values;
  std::vector<Flags> flags;
  PixelStatistics statistics;

  /// Takes the values from the pixels that have any of `withheld`.
  void withhold(Flags withheld);
};

/// Everything that mapping one tile needs; shared by all threads.
struct TileMapper {
  Window image;
  const Predictor* predictor;
  /// On a sampled flight whose samples have positions, and otherwise null.
  const PixelPlaces* places;
  bool anchored;
  std::optional<double> limit;
  /// They level each band to the model's flights.
  std::span<const float> factors;

  /// The flags that cost a pixel its value.
  Flags withhold;

  /// `tile` is the part of `whole_tile` that is on the image.
  [[nodiscard]] MappedTile map(const Patch& patch, const WindowSpectra& footprints, Window tile,
                               Window whole_tile) const;
};

}  // namespace limno
