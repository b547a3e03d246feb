#include "validate/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/progress_parts.hpp"
#include "core/statistics.hpp"
#include "core/stopwatch.hpp"
#include "options/survey.hpp"
#include "recipe/baselines.hpp"
#include "recipe/oversample.hpp"
#include "recipe/pipeline_cache.hpp"
#include "validate/metrics.hpp"
#include "validate/uncertainty.hpp"

namespace limno {
namespace {

std::vector<std::pair<std::string, Recipe>> list_baselines(const TrainingData& data) {
  std::vector<std::pair<std::string, Recipe>> baselines{{"geometric mean", mean_recipe()},
                                                        {"best ratio", best_ratio_recipe(data.space().band_count)}};
  baselines.append_range(built_in_recipes(data.space()));
  return baselines;
}

/// One candidate in one fold.
struct Trial {
  Scores training;
  std::vector<double> held_out;
  Choices choices;
  double seconds = 0;
};
using FoldTrials = std::vector<std::expected<Trial, Message>>;

std::vector<Fold> choose_folds(const TrainingData& data, const std::vector<Candidate>& candidates, Holdout holdout,
                               Seed seed) {
  const Steps steps = candidates.back().steps();
  const std::size_t requested = outer_folds(candidates.back().spec);
  if (holdout == Holdout::none)
    return leave_group_out(data, fold_seed(seed), requested > 0 ? requested : search_outer_folds).plan.front();
  const std::vector<double>& target = data.rows.target;
  const bool stratified = holdout == Holdout::three_to_one;
  const std::size_t parts = holdout_parts(holdout);
  std::vector<Fold> folds =
      make_folds(data.rows.groups, parts, seed,
                 stratified ? value_classes(steps.log_target ? logarithms(target) : target, steps.classes) : Rows());
  // Whole groups can put a fold far from its share.
  std::erase_if(folds, [&](const Fold& fold) {
    constexpr std::size_t least_held_out = 3;
    constexpr double least_of_share = 0.5;
    constexpr double most_of_share = 1.5;
    const auto scaled = static_cast<double>(fold.held_out.size() * parts);
    const auto rows = static_cast<double>(target.size());
    return fold.held_out.size() < least_held_out || scaled < least_of_share * rows || scaled > most_of_share * rows;
  });
  if (folds.empty())
    fail(Code::too_few_samples,
         "the samples are too few, or their groups too uneven, to hold out about one in {}. Leave out {}", parts,
         option::holdout);
  // Classes are dealt in order, so always taking the first fold would settle whether the highest sample is held out.
  return {folds[Random(derive_seed(seed, 0)).below(folds.size())]};
}

FoldTrials run_fold(const TrainingData& data, const Fold& fold, const std::vector<Candidate>& candidates, Seed seed,
                    const Progress& progress) {
  const TrainingSet training = data.rows.take_rows(fold.training);
  const Matrix held_out = data.rows.inputs.take_rows(fold.held_out);
  const auto judge_fit = [&](FittedRecipe fitted, double seconds) {
    return Trial{.training = score(training.target, {estimates_of(fitted.graph, training.inputs)}),
                 .held_out = estimates_of(std::move(fitted.graph), held_out),
                 .choices = std::move(fitted.choices),
                 .seconds = seconds};
  };
  FoldTrials trials;
  for (const auto& [name, baseline] : list_baselines(data)) {
    trials.push_back(attempt([&] { return judge_fit(baseline(training, seed, ignore_progress), 0); }));
  }

  // Searches take nearly all the time, so they alone move the bar, and the time left is about right.
  const auto weight = [](const Candidate& row) {
    constexpr double of_a_plain_fit = 0.05;
    const auto* pipeline = std::get_if<Pipeline>(&row.spec);
    return pipeline && pipeline->searches() && pipeline->learners.size() == 1 ? 1.0 : of_a_plain_fit;
  };
  double total = 0;
  for (const Candidate& candidate : candidates) total += weight(candidate);
  double done = 0;
  PipelineCache cache(data.space(), training, seed);
  for (const Candidate& candidate : candidates) {
    const Progress own = [&](double part) { progress((done + part * weight(candidate)) / total); };
    trials.push_back(attempt([&] {
      const Stopwatch watch;
      const auto* pipeline = std::get_if<Pipeline>(&candidate.spec);
      FittedRecipe fitted =
          pipeline ? cache.fit(*pipeline, own) : make_recipe(candidate.spec, data.space())(training, seed, own);
      return judge_fit(std::move(fitted), pipeline ? cache.last_seconds() : watch.seconds());
    }));
    done += weight(candidate);
  }
  return trials;
}

void break_down_errors(CandidateScores& scores, const std::vector<double>& observed) {
  Rows order = all_rows(observed.size());
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return observed[i]; });
  std::array<std::vector<double>, 3> residuals;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    const double residual = std::abs(scores.predicted[order[rank]] - observed[order[rank]]);
    residuals.at(3 * rank / order.size()).push_back(residual);
    ++scores.relative_errors.at(
        static_cast<std::size_t>(std::ranges::lower_bound(relative_error_limits, residual / observed[order[rank]]) -
                                 relative_error_limits.begin()));
  }
  std::ranges::transform(residuals, scores.residual_by_level.begin(),
                         [](const std::vector<double>& level) { return mean(level); });
}

/// Gathers one row's trials from all the folds.
CandidateScores pool(CandidateScores scores, const Comparison& comparison, std::vector<FoldTrials>& by_fold,
                     std::size_t row) {
  const std::vector<double>& target = comparison.data.rows.target;
  const auto folds = static_cast<double>(by_fold.size());
  std::vector<double> predicted(target.size());
  for (std::size_t f = 0; f < by_fold.size(); ++f) {
    auto& trial = by_fold[f][row];
    if (!trial) return {.family = scores.family, .name = scores.name, .failure = trial.error().worded()};
    put(trial->held_out, comparison.folds[f].held_out, predicted);
    for (const auto& [name, field] : score_fields) scores.training.*field += trial->training.*field / folds;
    scores.seconds += trial->seconds / folds;
    scores.choices.push_back(std::move(trial->choices));
  }
  const std::vector<double> observed = take(target, comparison.scored);
  scores.predicted = take(predicted, comparison.scored);
  scores.held_out = score(observed, {scores.predicted});
  break_down_errors(scores, observed);
  return scores;
}

}  // namespace

Comparison compare(TrainingData data, const std::vector<Candidate>& candidates, Holdout holdout, Seed seed,
                   const Progress& progress) {
  Comparison comparison{.holdout = holdout, .folds = choose_folds(data, candidates, holdout, seed)};
  comparison.data = std::move(data);
  for (const Fold& fold : comparison.folds) comparison.scored.append_range(fold.held_out);
  std::ranges::sort(comparison.scored);

  std::vector<FoldTrials> by_fold(comparison.folds.size());
  ProgressParts parts(progress, by_fold.size());
  parallel_for(by_fold.size(), [&](std::size_t f) {
    by_fold[f] = run_fold(comparison.data, comparison.folds[f], candidates, derive_seed(fold_model_seed(seed), f),
                          parts.part(f));
  });

  for (const auto& [name, recipe] : list_baselines(comparison.data))
    comparison.results.push_back({.family = "baseline", .name = name});
  for (const Candidate& candidate : candidates)
    comparison.results.push_back({.family = candidate.family, .name = candidate.name});
  for (std::size_t row = 0; row < comparison.results.size(); ++row)
    comparison.results[row] = pool(comparison.results[row], comparison, by_fold, row);
  add_uncertainty(comparison.results, comparison.data.rows.take_rows(comparison.scored), seed);
  return comparison;
}

}  // namespace limno
