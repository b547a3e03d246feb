#pragma once

#include <functional>
#include <vector>

#include "core/matrix.hpp"
#include "core/observer.hpp"
#include "core/random.hpp"
#include "model/choices.hpp"
#include "model/graph.hpp"

namespace limno {

struct TrainingSet {
  Matrix inputs;
  /// Above zero, until a recipe puts it on its own scale.
  std::vector<double> target;
  /// Rows with the same number must stay on one side of any split.
  std::vector<std::size_t> groups;

  [[nodiscard]] TrainingSet take_rows(std::span<const std::size_t> rows) const {
    return {.inputs = inputs.take_rows(rows), .target = take(target, rows), .groups = take(groups, rows)};
  }
};

struct Fitted {
  /// It has one output, the estimate in the target's own unit.
  Graph graph;
  Choices choices;
};

/// Turns training rows into a model.
///
/// Everything that looks across rows (scaling, oversampling, selection, tuning, picking a winner) happens inside the
/// call. A recipe is built from names and settings alone, and is handed a copy of its training rows, so it has no way
/// to see a held-out row.
using Recipe = std::function<Fitted(const TrainingSet&, Seed, const Progress&)>;

}  // namespace limno
