#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"
#include "recipe/features.hpp"
#include "recipe/log_target.hpp"
#include "recipe/recipe.hpp"

namespace limno {
namespace {

/// The standardised features, as values to learn from and as the graph's columns that will compute them.
struct Design {
  Matrix values;
  std::vector<Column> columns;
};

Design add_standardised(Graph& graph, const std::vector<Formula>& features, const Matrix& inputs) {
  Design design{.values = Matrix(inputs.rows(), 0)};
  for (const Formula& feature : features) {
    std::vector<float> values = feature_values(feature, inputs);
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) continue;
    const Moments spread = moments(values);
    // What varies only by single-precision rounding is constant.
    if (spread.deviation <= 1e-6 * std::max(std::abs(spread.mean), 1e-20)) continue;
    const Scaling scaling{.centre = static_cast<float>(spread.mean), .spread = static_cast<float>(spread.deviation)};
    for (float& value : values) value = scaling(value);
    design.values.append_column(values);
    design.columns.push_back(graph.add({graph.add_formula(feature)}, scaling));
  }
  return design;
}

}  // namespace

Recipe average_recipe(std::vector<Learner> learners, std::vector<Formula> features) {
  return [learners = std::move(learners), features = std::move(features)](const TrainingSet& rows, Seed seed) {
    Graph graph{.input_count = rows.inputs.columns()};
    const Design design = add_standardised(graph, features, rows.inputs);
    std::vector<double> y = logarithms(rows.target);
    const Moments target = moments(y);

    std::vector<Column> members;
    if (!design.columns.empty() && target.deviation > 0) {
      for (double& value : y) value = (value - target.mean) / target.deviation;
      for (const Learner& learner : learners) {
        members.push_back(graph.add(design.columns, learner(design.values, y, derive_seed(seed, members.size()))));
      }
    }
    const auto weight = static_cast<float>(target.deviation / static_cast<double>(learners.size()));
    finish_from_log(graph, members,
                    {.weights = std::vector(members.size(), weight), .bias = static_cast<float>(target.mean)});
    return graph;
  };
}

}  // namespace limno
