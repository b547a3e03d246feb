#pragma once

#include <vector>

#include "core/matrix.hpp"
#include "engine/sliced_forest.hpp"
#include "model/graph.hpp"

namespace limno {

/// A graph compiled for prediction in blocks, one row a SIMD lane, with the best instructions that the CPU has.
/// It gives the same bits as `evaluate_row` on every CPU: the same operations in the same order, none of them fused.
class Engine {
 public:
  explicit Engine(Graph graph);

  /// A column for each of the graph's outputs. Runs on the calling thread; any number of threads may call it.
  [[nodiscard]] Matrix predict(const Matrix& inputs) const;

 private:
  Graph graph_;
  /// By node; empty where the node is not a forest.
  std::vector<SlicedForest> forests_;
};

}  // namespace limno
