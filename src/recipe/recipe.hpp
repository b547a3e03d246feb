#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/matrix.hpp"
#include "core/random.hpp"
#include "learn/learner.hpp"
#include "model/graph.hpp"

namespace limno {

struct TrainingSet {
  Matrix inputs;
  /// Above zero.
  std::vector<double> target;
  /// Rows with the same number must stay on one side of any split.
  std::vector<std::size_t> groups;

  [[nodiscard]] TrainingSet take_rows(std::span<const std::size_t> rows) const {
    return {.inputs = inputs.take_rows(rows), .target = take(target, rows), .groups = take(groups, rows)};
  }
};

/// Turns training rows into a graph with one output, the estimate in the target's own unit.
///
/// Everything that looks across rows (scaling, screening, tuning) happens inside the call. A recipe is built from names
/// and settings alone, and is handed a copy of its training rows, so it has no way to see a held-out row.
using Recipe = std::function<Graph(const TrainingSet&, Seed)>;

std::vector<std::string> recipe_names();

/// `features` are formulas on the training set's inputs.
Recipe make_recipe(const std::string& name, std::vector<Formula> features);

/// The plain average of learners, each fitted to the standardised log of the target on standardised features.
/// A feature that is constant on the training rows, or not finite on one of them, is left out.
Recipe average_recipe(std::vector<Learner> learners, std::vector<Formula> features);

}  // namespace limno
