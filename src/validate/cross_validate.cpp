#include "validate/cross_validate.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/progress_parts.hpp"
#include "engine/engine.hpp"

namespace limno {

FoldPlan plan_folds(std::span<const std::size_t> groups, Seed seed, std::size_t folds) {
  constexpr std::size_t usual_folds = 10;
  constexpr std::size_t small_set = 200;
  // With a fold for each group there is only one division.
  FoldPlan plan(folds == 0 && groups.size() <= small_set && count_groups(groups) > usual_folds ? 3 : 1);
  for (std::size_t repeat = 0; repeat < plan.size(); ++repeat)
    plan[repeat] = make_folds(groups, folds == 0 ? usual_folds : folds, derive_seed(seed, repeat));
  return plan;
}

std::vector<double> estimates_of(Graph graph, const Matrix& inputs) {
  const Matrix outputs = Engine(std::move(graph)).predict(inputs);
  if (!std::ranges::all_of(outputs.column(0), [](float estimate) { return estimate > 0; })) {
    fail(
        "a sample is so far from the others in one feature that the model cannot predict it. Look for a mistyped "
        "value, or choose other --features");
  }
  return {outputs.column(0).begin(), outputs.column(0).end()};
}

HeldOut cross_validate(const Recipe& recipe, const TrainingSet& rows, const FoldPlan& plan, Seed seed,
                       const Progress& progress) {
  HeldOut predicted(plan.size(), std::vector<double>(rows.target.size()));
  const std::size_t folds = plan.front().size();
  ProgressParts parts(progress, plan.size() * folds);
  parallel_for(plan.size() * folds, [&](std::size_t fit) {
    const Fold& fold = plan[fit / folds][fit % folds];
    Fitted fitted = recipe(rows.take_rows(fold.training), derive_seed(seed, fit), parts.part(fit));
    put(estimates_of(std::move(fitted.graph), rows.inputs.take_rows(fold.held_out)), fold.held_out,
        predicted[fit / folds]);
  });
  return predicted;
}

}  // namespace limno
