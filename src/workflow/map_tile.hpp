#pragma once

#include <limits>

#include "raster/footprint.hpp"
#include "workflow/predictor.hpp"

namespace limno {

/// Counts and sums over pixels. Tiles' tallies are added in order, so the total does not depend on timing.
struct Tally {
  std::array<std::size_t, flag_meanings.size()> flagged{};
  std::size_t water = 0;
  std::size_t mapped = 0;
  double sum = 0;
  float lowest = std::numeric_limits<float>::infinity();
  float highest = -std::numeric_limits<float>::infinity();
  /// Of the spectra that the model was given, to explain an image that is unlike the samples.
  std::size_t spectra = 0;
  std::vector<double> band_sums;

  void add(const Tally& other);
  [[nodiscard]] std::size_t count(Flags flag) const;
};

struct MappedTile {
  /// A row for each pixel of the whole, unclipped tile, and a column for each of the model's outputs.
  Matrix values;
  std::vector<Flags> flags;
  Tally tally;
};

/// Everything that mapping one tile needs; shared by all threads.
struct TileMapper {
  const Scene* scene;
  const Footprint* footprint;
  const Predictor* predictor;
  std::size_t bands;
  /// The flags that cost a pixel its value.
  Flags withhold;

  /// `tile` is the part of `whole_tile` that is on the image.
  [[nodiscard]] MappedTile map(Window tile, Window whole_tile) const;
};

}  // namespace limno
