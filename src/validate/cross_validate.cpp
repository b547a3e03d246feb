#include "validate/cross_validate.hpp"

#include <cmath>
#include <mutex>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "engine/engine.hpp"

namespace limno {

FoldPlan plan_folds(std::span<const std::size_t> groups, Seed seed) {
  constexpr std::size_t folds = 10;
  constexpr std::size_t small_set = 200;
  // With a fold for each group there is only one division.
  FoldPlan plan(groups.size() <= small_set && count_groups(groups) > folds ? 3 : 1);
  for (std::size_t repeat = 0; repeat < plan.size(); ++repeat)
    plan[repeat] = make_folds(groups, folds, derive_seed(seed, repeat));
  return plan;
}

HeldOut cross_validate(const Recipe& recipe, const TrainingSet& rows, const FoldPlan& plan, Seed seed,
                       const Progress& progress) {
  HeldOut predicted(plan.size(), std::vector<double>(rows.target.size()));
  const std::size_t folds = plan.front().size();
  const std::size_t fits = plan.size() * folds;
  std::mutex mutex;
  std::size_t done = 0;
  parallel_for(fits, [&](std::size_t fit) {
    const Fold& fold = plan[fit / folds][fit % folds];
    const Engine engine(recipe(rows.take_rows(fold.training), derive_seed(seed, fit)));
    const Matrix estimates = engine.predict(rows.inputs.take_rows(fold.held_out));
    for (std::size_t i = 0; i < fold.held_out.size(); ++i) {
      const float estimate = estimates[i, 0];
      if (std::isnan(estimate) || estimate == 0) {
        fail(
            "a sample is so far from the others in one feature that the model cannot predict it. Look for a mistyped "
            "value, or choose other --features");
      }
      predicted[fit / folds][fold.held_out[i]] = estimate;
    }
    const std::scoped_lock lock(mutex);
    progress(static_cast<double>(++done) / static_cast<double>(fits));
  });
  return predicted;
}

}  // namespace limno
