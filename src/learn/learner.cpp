#include "learn/learner.hpp"

#include "learn/bayes_ridge.hpp"
#include "learn/forest.hpp"
#include "learn/knn.hpp"

namespace limno {
namespace {

std::vector<std::pair<std::string, Learner>> learners() {
  return {{"bayes-ridge", bayes_ridge_learner()},
          {"knn", knn_learner({})},
          {"cart", forest_learner({.trees = 1, .bootstrap = false})},
          {"forest", forest_learner({})},
          {"extra-trees", forest_learner({.bootstrap = false, .tree = {.random_thresholds = true}})}};
}

}  // namespace

std::vector<std::string> learner_names() {
  std::vector<std::string> names;
  for (const auto& [name, learner] : learners()) names.push_back(name);
  return names;
}

Learner find_learner(std::string_view name) {
  for (const auto& [known, learner] : learners()) {
    if (known == name) return learner;
  }
  return {};
}

}  // namespace limno
