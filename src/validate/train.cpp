#include "validate/train.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "recipe/baselines.hpp"
#include "validate/intervals.hpp"
#include "validate/metrics.hpp"

namespace limno {
namespace {

enum Purpose : std::uint8_t { for_folds, for_fold_models, for_verdict, for_final_model };

void require_enough(const Study& study) {
  const std::size_t rows = study.rows.target.size();
  const std::size_t groups = count_groups(study.rows.groups);
  if (rows < min_samples) {
    fail(
        "too few samples: {} with {} and a whole spectrum, and a model with a 90% interval needs at least {}. Add "
        "samples",
        rows, study.target.name, min_samples);
  }
  if (rows > max_samples) fail("{} samples is more than the limit of {}. Fit on a subset", rows, max_samples);
  if (study.group_name.empty() && groups < min_samples) {
    fail(
        "too few samples: the {} rows have only {} between them, and at least {} are needed. Add samples from other "
        "water",
        rows, groups == 1 ? "one spectrum" : fmt::format("{} different spectra", groups), min_samples);
  }
  if (groups < 2)
    fail("every sample has the same {}, so none can be held out. Group by another column, or by none",
         study.group_name);
  if (std::ranges::min(study.rows.target) == std::ranges::max(study.rows.target)) {
    fail("{} is {} in every sample, so there is nothing to learn. Choose another target", study.target.name,
         study.rows.target.front());
  }
}

void require_training_rows(const Study& study, const FoldPlan& plan) {
  for (const Fold& fold : plan.front()) {
    if (fold.training.size() >= min_samples / 2) continue;
    fail(
        "too few samples: holding out the largest group leaves {} to learn from, and at least {} are needed. Add "
        "samples, or group by another column than {}",
        fold.training.size(), min_samples / 2, study.group_name.empty() ? "the spectrum" : study.group_name);
  }
}

Validation validate(const Recipe& recipe, const Study& study, Seed seed, const Progress& progress) {
  const TrainingSet& rows = study.rows;
  const FoldPlan plan = plan_folds(rows.groups, derive_seed(seed, for_folds));
  require_training_rows(study, plan);
  std::vector<std::string> names;
  std::size_t bands = 0;
  for (const Input& input : study.inputs) {
    names.push_back(input.name);
    if (input.wavelength_nm) ++bands;
  }

  const Seed fold_seed = derive_seed(seed, for_fold_models);
  const HeldOut predicted = cross_validate(recipe, rows, plan, fold_seed, progress);
  const HeldOut by_mean = cross_validate(mean_recipe(), rows, plan, fold_seed);
  const HeldOut residuals = log_residuals(rows.target, predicted);
  Validation validation{
      .group = study.group_name,
      .groups = count_groups(rows.groups),
      .folds = plan.front().size(),
      .repeats = plan.size(),
      .scores = score(rows.target, predicted),
      .coverage = measure_coverage(residuals, plan),
      .interval_factor = std::exp(interval_half_width(residuals).value_or(INFINITY)),
      .mean_baseline = score(rows.target, by_mean),
      .ratio_baseline = score(rows.target, cross_validate(best_ratio_recipe(bands), rows, plan, fold_seed)),
      .best_ratio = to_text(best_single_feature(rows, bands), names),
      .verdict = judge(residuals, log_residuals(rows.target, by_mean), rows.groups, derive_seed(seed, for_verdict))};
  // One division's predictions, since their average over repeats would look better than any one model does.
  for (std::size_t row = 0; row < rows.target.size(); ++row) {
    validation.samples.push_back(
        {.id = study.ids[row], .observed = rows.target[row], .predicted = predicted.front()[row]});
  }
  return validation;
}

}  // namespace

Model train(const Recipe& recipe, const Study& study, Seed seed, const Progress& progress) {
  require_enough(study);
  Model model{.target = study.target,
              .seed = seed,
              .preparation = study.preparation,
              .validation = validate(recipe, study, seed, progress)};
  model.graph = recipe(study.rows, derive_seed(seed, for_final_model));
  add_interval(model.graph, model.validation.interval_factor);
  for (const std::size_t kept : prune(model.graph)) {
    Input input = study.inputs[kept];
    input.lowest = std::ranges::min(study.rows.inputs.column(kept));
    input.highest = std::ranges::max(study.rows.inputs.column(kept));
    model.inputs.push_back(std::move(input));
  }
  if (model.inputs.empty())
    fail("no feature varies between the samples, so there is nothing to learn from. Choose other --features");
  return model;
}

}  // namespace limno
