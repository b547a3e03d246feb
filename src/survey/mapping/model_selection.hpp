#pragma once

#include <memory>

#include "core/message.hpp"
#include "mapping/map.hpp"
#include "masks/scene.hpp"

namespace limno {

/// Which of a model's sub-models is right for an image.
struct ModelSelection {
  const SubModel* submodel = nullptr;
  /// Among the model's flights, if the image is known to be of one.
  std::optional<std::size_t> flight;
  /// The image is so far from the samples that it is taken for another water body.
  bool is_other_water = false;
  /// What the image's spectra are multiplied by.
  LevelFactors factors;
  std::vector<Message> warnings;
  /// Where samples have corrected the model, `submodel` points to this.
  std::shared_ptr<const SubModel> corrected;
  SampleCorrection correction;

  /// Whether the sub-model's errors were measured on flights like this one.
  [[nodiscard]] bool is_tested() const {
    if (submodel->validation.verdict == Verdict::indicative) return false;
    return flight || (!is_other_water && submodel->validation.tests_new_flight());
  }
};

/// An image is of a sampled flight if the user names that flight, or names none and the image shows the very spectra
/// of its samples at their positions. Fails where the name and the spectra point to different flights.
ModelSelection select_model_for_flight(const Model& model, const MapOptions& options, const Scene& scene);

}  // namespace limno
