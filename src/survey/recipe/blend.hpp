#pragma once

#include "recipe/feature_sets.hpp"
#include "recipe/recipe.hpp"
#include "recipe/recipe_spec.hpp"

namespace limno {

/// `auto` from the spectrum alone: the mean of a Gaussian process on each of the two feature sets, and extra trees on
/// both. With few samples, the process about the world prior takes a share.
FittedRecipe fit_blend(const AutoRecipe& recipe, const FeatureSpace& space, const TrainingSet& rows, Seed seed);

/// The recipe's trees, kept small enough for a map.
LearnerPlan trees_for(const AutoRecipe& recipe, std::size_t samples);

/// Trees stop at the highest sample and the lowest, so they are carried on by however far `processes` goes beyond.
Formula add_trees(FeatureSets& sets, const LearnerPlan& plan, const Formula& processes, Seed seed);

}  // namespace limno
