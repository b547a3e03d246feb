#pragma once

#include "recipe/features.hpp"
#include "recipe/recipe.hpp"
#include "recipe/recipe_spec.hpp"

// Models for flights that have samples. The last `place_inputs` columns of their rows say where each row is.

namespace limno {

/// `auto` with positions: two Gaussian processes on spectrum, flight and position, plain interpolation, and a process
/// and trees on the spectrum alone. Their weights follow their leave-one-out errors, and the distance to a sample.
Recipe regression_kriging_recipe(AutoRecipe recipe, FeatureSpace space);

/// Kriging of each flight's samples about their own mean, with an exponential covariance. It reads no band.
Recipe interpolation_recipe();

}  // namespace limno
