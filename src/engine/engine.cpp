#include "engine/engine.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "engine/kernels.hpp"

namespace limno {

Engine::Engine(Graph graph) : graph_(std::move(graph)), forests_(graph_.nodes.size()) {
  for (std::size_t n = 0; n < graph_.nodes.size(); ++n) {
    if (auto* forest = std::get_if<Forest>(&graph_.nodes[n].form)) {
      forests_[n] = slice(*forest);
      forest->trees.clear();
    } else if (auto* median = std::get_if<MedianForest>(&graph_.nodes[n].form)) {
      forests_[n] = slice({.trees = std::move(median->trees)});
    }
  }
}

Matrix Engine::predict(const Matrix& inputs) const {
  Matrix outputs(inputs.rows(), graph_.outputs.size());
  // The padding keeps the same row of different columns out of one cache set.
  Matrix block(block_rows + 16, graph_.input_count + graph_.nodes.size());
  std::vector<const float*> sources;
  std::vector<RowSet> scratch;

  for (std::size_t start = 0; start < inputs.rows(); start += block_rows) {
    const std::size_t count = std::min(block_rows, inputs.rows() - start);
    for (std::size_t c = 0; c < graph_.input_count; ++c) {
      std::ranges::copy(inputs.column(c).subspan(start, count), block.column(c).begin());
    }

    for (std::size_t n = 0; n < graph_.nodes.size(); ++n) {
      sources.clear();
      for (const Column input : graph_.nodes[n].inputs) sources.push_back(block.column(input).data());
      const Block view{.inputs = sources, .result = block.column(graph_.input_count + n).data(), .rows = count};
      std::visit(Overloaded{
                     [&](const Formula& formula) { evaluate(formula, sources, {view.result, count}); },
                     [&](const Forest& /*forest*/) { run_kernel(forests_[n], view, scratch); },
                     [&](const MedianForest& forest) { run_median_kernel(forests_[n], forest.weights, view, scratch); },
                     [&](const auto& form) { run_kernel(form, view); },
                 },
                 graph_.nodes[n].form);
    }

    // Zero times a finite number is zero, and times anything else NaN.
    std::array<float, block_rows> poison{};
    for (std::size_t c = 0; c < block.columns(); ++c) {
      const float* column = block.column(c).data();
      for (std::size_t r = 0; r < count; ++r) poison[r] += 0 * column[r];
    }
    for (std::size_t o = 0; o < graph_.outputs.size(); ++o) {
      for (std::size_t r = 0; r < count; ++r) {
        outputs[start + r, o] =
            std::isnan(poison[r]) ? std::numeric_limits<float>::quiet_NaN() : block[r, graph_.outputs[o]];
      }
    }
  }
  return outputs;
}

}  // namespace limno
