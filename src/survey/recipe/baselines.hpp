#pragma once

#include "recipe/features.hpp"
#include "recipe/recipe.hpp"

// What a model must beat. They are recipes, so they are validated exactly as it is.

namespace limno {

/// The geometric mean of the target, whatever the spectrum.
Recipe mean_recipe();

/// The log band or log band ratio that correlates best with the log of the target. The first `band_count` inputs are
/// bands; any others compete as they are.
Formula best_single_feature(const TrainingSet& rows, std::size_t band_count);

/// A straight line from `best_single_feature` to the log of the target.
Recipe best_ratio_recipe(std::size_t band_count);

/// The world prior, and each published formula for the target that the bands allow, under their names as models. They
/// take nothing from the rows but a floor of half the lowest, since a formula can give zero or less.
std::vector<std::pair<std::string, Recipe>> built_in_recipes(const FeatureSpace& space);

}  // namespace limno
