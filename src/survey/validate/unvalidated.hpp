#pragma once

#include "recipe/recipe_spec.hpp"
#include "validate/training_data.hpp"

// Models from too few samples to cross-validate. Their errors are what as many samples achieved on other lakes.

namespace limno {

/// Whether there are so few samples, and the recipe and the bands allow such a model.
bool takes_errors_from_other_lakes(const RecipeSpec& spec, const TrainingData& data);

/// A few samples say little of another season or calibration, so a new flight's error is at least that with no samples.
enum class ErrorsFor { sampled_flights, new_flight };

/// Its graph has all of the data's inputs.
SubModel fit_unvalidated(const RecipeSpec& spec, const TrainingData& data, ErrorsFor use, Seed seed);

}  // namespace limno
