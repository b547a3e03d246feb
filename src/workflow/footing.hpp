#pragma once

#include "raster/scene.hpp"
#include "workflow/map.hpp"

namespace limno {

/// Which of a model's uses is right for an image.
struct Footing {
  const Use* use = nullptr;
  /// Among the model's flights, if the image is known to be of one.
  std::optional<std::size_t> flight;
  std::vector<std::string> warnings;

  /// Whether the use's errors were measured on flights like this one.
  [[nodiscard]] bool is_tested() const { return flight || use->validation.tests_new_flight(); }
};

/// An image is of a sampled flight if the user names that flight, or names none and the image shows the very spectra
/// of its samples at their positions. Fails where the name and the spectra point to different flights.
Footing find_footing(const Model& model, const MapOptions& options, const Scenery& scenery);

}  // namespace limno
