#pragma once

#include "frames/card.hpp"
#include "mosaic/mosaic_options.hpp"

namespace limno {

/// A card's captures, by what they show.
struct Shots {
  /// Of one flight, in order of time.
  std::vector<Capture> flight;
  /// These two are of its day.
  std::vector<Capture> panels;
  std::vector<Capture> skies;
  std::vector<LeftOutFrames> left_out;
  std::size_t flights_on_card = 0;
  double water_level_m = 0;
  /// Otherwise it is that of the take-off.
  bool is_water_level_given = false;
  bool is_flight_chosen = false;

  /// The flight's median, above the water.
  [[nodiscard]] double height_m() const;
};

/// Tells them apart by their tags, their height and, for the sky, their colour. Fails if there is no flight, or if the
/// water's level is unknown.
Shots sort_shots(Card card, const MosaicOptions& options);

/// The median radiance of each band, if a capture is as even and as blue as the sky.
std::optional<std::vector<double>> sky_radiance(const Capture& capture);

}  // namespace limno
