#include "validate/train.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/error.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "recipe/baselines.hpp"
#include "recipe/workbench.hpp"
#include "validate/intervals.hpp"
#include "validate/metrics.hpp"

namespace limno {
namespace {

enum Purpose : std::uint8_t { for_folds, for_fold_models, for_verdict, for_final_model };

/// Predicts each held-out row by the geometric mean of its flight's training rows, or of all where it has none.
HeldOut by_flight_means(const Study& study, const FoldPlan& plan) {
  const std::vector<double> logs = logarithms(study.rows.target);
  HeldOut predicted(plan.size(), logs);
  for (std::size_t repeat = 0; repeat < plan.size(); ++repeat) {
    for (const Fold& fold : plan[repeat]) {
      std::map<std::size_t, std::vector<double>> by_flight;
      for (const std::size_t row : fold.training) by_flight[study.flights[row]].push_back(logs[row]);
      std::map<std::size_t, double> means;
      for (const auto& [flight, values] : by_flight) means[flight] = mean(values);
      const double overall = mean(take(logs, fold.training));
      for (const std::size_t row : fold.held_out)
        predicted[repeat][row] = std::exp(means.try_emplace(study.flights[row], overall).first->second);
    }
  }
  return predicted;
}

/// Beating the mean is not enough for `usable` if the model only tells flights apart, or is out by a factor of ten.
void temper_verdict(Validation& validation) {
  if (validation.verdict == Verdict::usable && (validation.only_tells_flights() || validation.interval_factor > 10))
    validation.verdict = Verdict::weak;
}

Validation validate(const Recipe& recipe, const Study& study, const FoldPlan& plan, Seed seed,
                    const Progress& progress) {
  const TrainingSet& rows = study.rows;
  const FeatureSpace space = study.space();
  const Seed fold_seed = fold_model_seed(seed);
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
      .ratio_baseline = score(rows.target, cross_validate(best_ratio_recipe(space.band_count), rows, plan, fold_seed)),
      .best_ratio = to_text(best_single_feature(rows, space.band_count), space.names),
      .verdict = judge(residuals, log_residuals(rows.target, by_mean), rows.groups, derive_seed(seed, for_verdict))};
  if (study.group_name.empty() && count_groups(study.flights) > 1)
    validation.flight_baseline = score(rows.target, by_flight_means(study, plan));
  temper_verdict(validation);
  // One division's predictions, since their average over repeats would look better than any one model does.
  for (std::size_t row = 0; row < rows.target.size(); ++row) {
    validation.samples.push_back(
        {.id = study.ids[row], .observed = rows.target[row], .predicted = predicted.front()[row]});
  }
  return validation;
}

}  // namespace

FeatureSpace Study::space() const {
  FeatureSpace space{.given = features};
  for (const Input& input : inputs) {
    space.names.push_back(input.name);
    if (input.wavelength_nm) ++space.band_count;
  }
  return space;
}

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

FoldPlan outer_folds(const Study& study, Seed seed, std::size_t folds) {
  FoldPlan plan = plan_folds(study.rows.groups, derive_seed(seed, for_folds), folds);
  for (const Fold& fold : plan.front()) {
    if (fold.training.size() >= min_samples / 2) continue;
    fail(
        "too few samples: holding out the largest group leaves {} to learn from, and at least {} are needed. Add "
        "samples, or group by another column than {}",
        fold.training.size(), min_samples / 2, study.group_name.empty() ? "the spectrum" : study.group_name);
  }
  return plan;
}

Seed fold_model_seed(Seed seed) { return derive_seed(seed, for_fold_models); }

Model train(const Pipeline& pipeline, const Study& study, Seed seed, const Progress& progress) {
  require_enough(study);

  const FoldPlan plan = outer_folds(
      study, seed, pipeline.outer_folds == 0 && pipeline.searches() ? search_outer_folds : pipeline.outer_folds);
  const Recipe recipe = make_recipe(pipeline, study.space());
  const double last_share = 1 / static_cast<double>(plan.size() * plan.front().size() + 1);
  Model model{
      .target = study.target,
      .seed = seed,
      .preparation = study.preparation,
      .validation = validate(recipe, study, plan, seed, [&](double done) { progress(done * (1 - last_share)); })};
  Fitted fitted = recipe(study.rows, derive_seed(seed, for_final_model),
                         [&](double done) { progress(1 - (1 - done) * last_share); });
  model.graph = std::move(fitted.graph);
  model.choices = std::move(fitted.choices);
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
