#include "recipe/recipe.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "learn/forest.hpp"

namespace limno {

std::vector<std::string> recipe_names() {
  std::vector<std::string> names = learner_names();
  names.insert(names.begin(), "auto");
  return names;
}

Recipe make_recipe(const std::string& name, std::vector<Formula> features) {
  if (name == "auto") {
    // Breiman's third of the features keeps the forest unlike the single tree beside it.
    return average_recipe({find_learner("bayes-ridge"), find_learner("knn"), find_learner("cart"),
                           forest_learner({.tree = {.feature_share = 1.0 / 3}}), find_learner("extra-trees")},
                          std::move(features));
  }
  const Learner learner = find_learner(name);
  if (!learner) fail_usage("there is no recipe \"{}\". The recipes are {}", name, join(recipe_names()));
  return average_recipe({learner}, std::move(features));
}

}  // namespace limno
