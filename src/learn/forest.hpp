#pragma once

#include "learn/learner.hpp"
#include "learn/tree_grower.hpp"

namespace limno {

struct ForestOptions {
  std::size_t trees = 100;
  bool bootstrap = true;
  TreeOptions tree;
};

/// The mean of independent trees: a random forest (Breiman 2001), extra trees, or one CART tree, by its options.
/// It never predicts outside the range of the samples.
Learner forest_learner(ForestOptions options);

}  // namespace limno
