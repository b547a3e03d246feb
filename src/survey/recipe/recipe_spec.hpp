#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "recipe/features.hpp"
#include "recipe/pipeline.hpp"
#include "recipe/recipe.hpp"

namespace limno {

/// `auto`: Gaussian processes and extra trees, on features of their own making.
struct AutoRecipe {
  LearnerPlan processes;
  LearnerPlan trees;
  /// Whether it may use the samples' positions, by regression kriging.
  bool anchor = true;
  /// Whether it may use what the world's lakes say.
  bool prior = true;
  /// As a Pipeline's.
  std::size_t outer_folds = 0;
};

/// A recipe as plain data, before it is given a feature space. Its kind is settled once, by `recipe_spec`.
using RecipeSpec = std::variant<AutoRecipe, Pipeline>;

std::vector<std::string> recipe_names();

/// A named recipe with `settings`, each "KEY=VALUE", applied to it. Fails on a setting that is unknown or would do
/// nothing. `auto` has no steps, so with a step changed it is a Pipeline of its two learners.
RecipeSpec recipe_spec(const std::string& name, const std::vector<std::string>& settings = {});

/// From the spectrum alone.
Recipe make_recipe(RecipeSpec spec, FeatureSpace space);

/// For flights that have samples, if the recipe can use their positions. See regression_kriging.hpp for its rows.
std::optional<Recipe> make_anchored_recipe(const RecipeSpec& spec, FeatureSpace space);

bool uses_prior(const RecipeSpec& spec);

/// The number of folds that the user asked to validate on, or 0.
std::size_t outer_folds(const RecipeSpec& spec);

/// Whether one fit takes many.
bool searches(const RecipeSpec& spec);

}  // namespace limno
