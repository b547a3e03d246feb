#include "learn/forest.hpp"

#include "core/parallel.hpp"

namespace limno {

Learner forest_learner(ForestOptions options) {
  return [options](const Matrix& x, std::span<const double> y, Seed seed) -> Form {
    const TreeGrower grower(x, options.tree);
    Forest forest{.trees = std::vector<Tree>(options.trees), .weight = 1 / static_cast<float>(options.trees)};
    parallel_for(options.trees, [&](std::size_t index) {
      Random random(derive_seed(seed, index));
      std::vector<double> weights(x.rows(), options.bootstrap ? 0 : 1);
      for (std::size_t draw = 0; options.bootstrap && draw < x.rows(); ++draw) ++weights[random.below(x.rows())];
      forest.trees[index] = grower.grow(y, weights, random);
    });
    return forest;
  };
}

}  // namespace limno
