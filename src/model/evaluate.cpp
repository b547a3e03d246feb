#include <algorithm>
#include <cmath>
#include <limits>

#include "core/matrix.hpp"
#include "model/graph.hpp"

namespace limno {
namespace {

using Values = std::span<const float>;

float value_of(const Formula& formula, Values x) {
  std::vector<const float*> columns;
  for (const float& value : x) columns.push_back(&value);
  float result = 0;
  evaluate(formula, columns, {&result, 1});
  return result;
}

float value_of(const Scaling& scaling, Values x) { return scaling(x[0]); }

float value_of(const Linear& linear, Values x) {
  float sum = linear.bias;
  for (std::size_t i = 0; i < x.size(); ++i) sum += linear.weights[i] * x[i];
  return sum;
}

float value_of(const Forest& forest, Values x) {
  float sum = 0;
  for (const Tree& tree : forest.trees) {
    std::int32_t at = tree.splits.empty() ? ~0 : 0;
    while (at >= 0) {
      const Split& split = tree.splits[static_cast<std::size_t>(at)];
      at = x[split.input] <= split.threshold ? split.left : split.right;
    }
    const std::int32_t leaf = ~at;
    sum += tree.leaves[static_cast<std::size_t>(leaf)];
  }
  return forest.bias + forest.weight * sum;
}

float value_of(const Neighbours& form, Values x) {
  std::vector<float> distances(form.values.size());
  for (std::size_t point = 0; point < distances.size(); ++point) {
    for (std::size_t i = 0; i < x.size(); ++i) {
      const float difference = x[i] - form.points[point * x.size() + i];
      distances[point] += difference * difference;
    }
  }
  Rows order = all_rows(distances.size());
  std::ranges::stable_sort(order, {}, [&](std::size_t point) { return distances[point]; });
  if (std::isinf(distances[order[form.count - 1]])) return std::numeric_limits<float>::quiet_NaN();
  float sum = 0;
  for (std::size_t rank = 0; rank < form.count; ++rank) sum += form.values[order[rank]];
  return sum / static_cast<float>(form.count);
}

}  // namespace

std::vector<float> evaluate_row(const Graph& graph, std::span<const float> inputs) {
  std::vector<float> outputs(graph.outputs.size(), std::numeric_limits<float>::quiet_NaN());
  if (!std::ranges::all_of(inputs, [](float value) { return std::isfinite(value); })) return outputs;
  std::vector<float> columns(inputs.begin(), inputs.end());
  for (const Node& node : graph.nodes) {
    std::vector<float> x;
    x.reserve(node.inputs.size());
    for (const Column input : node.inputs) x.push_back(columns[input]);
    columns.push_back(std::visit([&](const auto& form) { return value_of(form, x); }, node.form));
    if (!std::isfinite(columns.back())) return outputs;
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) outputs[i] = columns[graph.outputs[i]];
  return outputs;
}

}  // namespace limno
