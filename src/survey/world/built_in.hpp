#pragma once

#include <span>
#include <string>

#include "core/message.hpp"
#include "model/model.hpp"

// The models that need no samples: world:TARGET and formula:NAME.

namespace limno {

/// Whether a model's name is such a name, and not a file's.
bool is_built_in(std::string_view name);

struct BuiltInDescription {
  std::string name;
  Target target;
  Evidence evidence = Evidence::other_lakes;
  std::string source;
  InputRange range;
  /// Any one of these lists of bands will do. The best comes first.
  std::vector<std::string> bands;
};

/// What can be said of it before the camera is known. Fails unless there is a model of that name.
BuiltInDescription describe_built_in(const std::string& name);

/// The model for a camera with these bands, whose wavelengths ascend. Fails if the bands cannot support it.
Model built_in_model(const std::string& name, std::span<const double> wavelengths_nm);

/// The index that best shows the water's colour in these bands, or empty if none can.
std::string optical_pattern_for(std::span<const double> wavelengths_nm);

/// The error that each of several numbers of samples achieved on other waters, in words.
std::string what_samples_buy();

/// Whether a model is an index of colour, and estimates nothing.
bool is_index(const Model& model);

/// Whether a model holds for reflectance times an unknown factor.
bool is_scale_free(const Model& model);

/// Says that a model's error, which `scores` give, was not measured on this water.
Message indicative_warning(const Model& model, const Scores& scores);

/// A warning where rows of reflectance could as well be Rrs, which a model without samples of its own cannot tell.
std::optional<Message> doubt_of_rrs(const Matrix& reflectance);

}  // namespace limno
