#include "validate/train.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/progress_parts.hpp"
#include "core/statistics.hpp"
#include "recipe/anchor.hpp"
#include "recipe/baselines.hpp"
#include "recipe/workbench.hpp"
#include "validate/applicability.hpp"
#include "validate/influence.hpp"
#include "validate/intervals.hpp"
#include "validate/metrics.hpp"

namespace limno {
namespace {

enum Purpose : std::uint8_t { for_folds, for_fold_models, for_verdict, for_final_model };

/// One use of a model, on its way from a question to a graph.
struct Attempt {
  Question question;
  bool anchored = false;
  /// The question's rows as the recipe takes them.
  TrainingSet rows;
  Trials trials;
  Fitted fitted;
};

TrainingSet with_places(const Study& study, const Question& question) {
  Matrix places(question.rows.size(), place_inputs);
  for (std::size_t i = 0; i < places.rows(); ++i) {
    const Origin& origin = study.origins[question.rows[i]];
    places[i, 0] = origin.place.value_or(Place()).east_m;
    places[i, 1] = origin.place.value_or(Place()).north_m;
    places[i, 2] = static_cast<float>(origin.flight.value_or(0));
  }
  TrainingSet rows = question.set;
  for (std::size_t c = 0; c < place_inputs; ++c) rows.inputs.append_column(places.column(c));
  return rows;
}

/// The least that an estimate may be, after the shift: a target that is never negative is not predicted to be.
double floor_of(const Study& study) {
  const double shift = study.target.shift;
  return shift != 0 && std::ranges::min(study.rows.target) >= shift ? shift : -std::numeric_limits<double>::infinity();
}

void run(Attempt& attempt, const Pipeline& pipeline, const Study& study, Seed seed, const Progress& progress) {
  const Recipe plain =
      attempt.anchored ? anchored_recipe(pipeline, study.space()) : make_recipe(pipeline, study.space());
  const Recipe recipe = [&, floor = floor_of(study)](const TrainingSet& rows, Seed own_seed, const Progress& part) {
    Fitted fitted = plain(rows, own_seed, part);
    Graph& graph = fitted.graph;
    if (std::isfinite(floor))
      graph.outputs = {graph.add_formula(clamp(input_formula(graph.outputs[0]), floor, INFINITY))};
    return fitted;
  };
  const FoldPlan& plan = attempt.question.plan;
  const double last_share = 1 / static_cast<double>(plan.size() * plan.front().size() + 1);
  attempt.rows = attempt.anchored ? with_places(study, attempt.question) : attempt.question.set;
  attempt.trials = cross_validate(recipe, attempt.rows, plan, fold_model_seed(seed),
                                  [&](double done) { progress(done * (1 - last_share)); });
  attempt.fitted = recipe(attempt.rows, derive_seed(seed, for_final_model),
                          [&](double done) { progress(1 - (1 - done) * last_share); });
}

/// Predicts each held-out row by the geometric mean of its flight's training rows, or of all where it has none.
HeldOut by_flight_means(const Study& study, const Question& question) {
  const std::vector<double> logs = logarithms(question.set.target);
  const std::vector<Origin> origins = take(study.origins, question.rows);
  HeldOut predicted(question.plan.size(), logs);
  for (std::size_t repeat = 0; repeat < predicted.size(); ++repeat) {
    for (const Fold& fold : question.plan[repeat]) {
      std::map<std::optional<std::size_t>, std::vector<double>> by_flight;
      for (const std::size_t row : fold.training) by_flight[origins[row].flight].push_back(logs[row]);
      std::map<std::optional<std::size_t>, double> means;
      for (const auto& [flight, values] : by_flight) means[flight] = mean(values);
      const double overall = mean(take(logs, fold.training));
      for (const std::size_t row : fold.held_out)
        predicted[repeat][row] = std::exp(means.try_emplace(origins[row].flight, overall).first->second);
    }
  }
  return predicted;
}

/// A number for each of a question's rows that its replicates share.
Rows samples_of(const Study& study, const Question& question) {
  Rows samples;
  for (const std::size_t row : question.rows) samples.push_back(study.origins[row].sample);
  return number_groups(samples);
}

/// Everything but what concerns the interval.
Validation validate(const Attempt& attempt, const Study& study, Seed seed) {
  const Question& question = attempt.question;
  const TrainingSet& rows = question.set;
  const FeatureSpace space = study.space();
  const double shift = study.target.shift;
  const auto held_out = [&](const Recipe& baseline, const TrainingSet& given) {
    return cross_validate(baseline, given, question.plan, fold_model_seed(seed)).estimates;
  };
  const HeldOut& predicted = attempt.trials.estimates;
  const HeldOut by_mean = held_out(mean_recipe(), rows);
  Validation validation{
      .withheld = question.withheld,
      .group = question.group_name,
      .groups = count_groups(rows.groups),
      .folds = question.plan.front().size(),
      .repeats = question.plan.size(),
      .spacings = question.spacings,
      .scores = score(rows.target, predicted, shift),
      .mean_baseline = score(rows.target, by_mean, shift),
      .ratio_baseline = score(rows.target, held_out(best_ratio_recipe(space.band_count), rows), shift),
      .best_ratio = to_text(best_single_feature(rows, space.band_count), space.names),
      .verdict = judge(log_residuals(rows.target, predicted), log_residuals(rows.target, by_mean), rows.groups,
                       samples_of(study, question), derive_seed(seed, for_verdict))};
  if (question.group_name.empty() && study.flights.size() > 1)
    validation.flight_baseline = score(rows.target, by_flight_means(study, question), shift);
  if (question.spacings) {
    validation.interpolation_baseline =
        score(rows.target, held_out(interpolation_recipe(), with_places(study, question)), shift);
  }
  // One division's predictions, since their average over repeats would look better than any one model does.
  for (std::size_t row = 0; row < rows.target.size(); ++row) {
    validation.samples.push_back({.id = study.ids[question.rows[row]],
                                  .observed = rows.target[row] - shift,
                                  .predicted = predicted.front()[row] - shift});
  }
  return validation;
}

/// Beating the mean is not enough for `usable` if the model only tells flights apart, or is out by a factor of ten.
void temper_verdict(Validation& validation) {
  if (validation.verdict == Verdict::usable && (validation.only_tells_flights() || validation.interval_factor > 10))
    validation.verdict = Verdict::weak;
}

Use finish(Attempt attempt, const Study& study, Rows inputs, Seed seed) {
  const FoldPlan& plan = attempt.question.plan;
  Use use{.anchored = attempt.anchored,
          .validation = validate(attempt, study, seed),
          .choices = attempt.fitted.choices,
          .explanation = explain_influences(attempt.fitted, study.space(), attempt.rows.inputs)};
  Graph& graph = use.graph = std::move(attempt.fitted.graph);

  const Likeness likeness(graph, study.space(), attempt.rows.inputs, inputs);
  const Column distance = likeness.add_distance(graph);
  std::vector<Doubt> doubts{{.column = distance, .held_out = likeness.held_out_distances(plan)}};
  const double limit = likeness.limit(doubts.front().held_out);
  for (std::size_t d = 0; d < doubt::count; ++d) {
    if (const auto column = attempt.fitted.doubts.at(d)) doubts.push_back({*column, attempt.trials.doubts.at(d)});
  }
  const Formula factor =
      calibrate_interval(log_residuals(attempt.rows.target, attempt.trials.estimates), doubts, plan, use.validation);
  temper_verdict(use.validation);

  const Formula estimate = input_formula(graph.outputs.front());
  const Formula by = input_formula(graph.add_formula(factor));
  const Formula trend = apply(Op::exp, clamp(input_formula(likeness.add_trend(graph, attempt.rows.target)), -80, 80));
  const auto in_unit = [&](const Formula& shifted) {
    return graph.add_formula(clamp(shifted, floor_of(study), INFINITY) - study.target.shift);
  };
  graph.outputs = {in_unit(estimate), in_unit(estimate / by), in_unit(estimate * by),
                   graph.add_formula(input_formula(distance) * (1 / limit)), in_unit(trend)};
  for (std::size_t place = study.inputs.size(); place < graph.input_count; ++place) inputs.push_back(place);
  prune(graph, inputs);
  return use;
}

std::vector<Attempt> list_attempts(const Pipeline& pipeline, const Study& study, Seed seed) {
  const std::size_t folds =
      pipeline.outer_folds == 0 && pipeline.searches() ? search_outer_folds : pipeline.outer_folds;
  std::vector<Attempt> attempts{{.question = ask_of_new_flight(study, fold_seed(seed), folds)}};
  auto question = ask_of_sampled_flights(study, fold_seed(seed), folds);
  if (!question) return attempts;
  const bool anchored = question->spacings && study.knows_flights() && pipeline.blends() && pipeline.anchor;
  // With nothing held out whole, the spectrum alone can only be tested among these samples, and best by their places.
  Question& general = attempts.front().question;
  if (general.withheld == Withheld::samples && question->rows.size() == general.rows.size()) general = *question;
  if (study.knows_flights() && (anchored || !general.group_name.empty()))
    attempts.push_back({.question = std::move(*question), .anchored = anchored});
  return attempts;
}

/// The study's inputs that any of the attempts reads.
Rows inputs_of(const std::vector<Attempt>& attempts, const Study& study) {
  Rows inputs;
  for (const Attempt& attempt : attempts) {
    Graph graph = attempt.fitted.graph;
    for (const auto column : attempt.fitted.doubts) graph.outputs.push_back(column.value_or(graph.outputs.front()));
    inputs.append_range(used_inputs(graph));
  }
  std::erase_if(inputs, [&](std::size_t input) { return input >= study.inputs.size(); });
  std::ranges::sort(inputs);
  inputs.erase(std::ranges::unique(inputs).begin(), inputs.end());
  if (inputs.empty())
    fail("no feature varies between the samples, so there is nothing to learn from. Choose other --features");
  return inputs;
}

std::vector<SampledFlight> signed_flights(const Study& study, const Rows& inputs) {
  std::vector<SampledFlight> flights;
  if (!study.knows_flights()) return flights;
  for (const StudyFlight& flight : study.flights) flights.push_back(flight.known);
  Rows signed_count(flights.size());
  for (std::size_t row = 0; row < study.origins.size(); ++row) {
    const Origin& origin = study.origins[row];
    if (!origin.flight || !origin.place) continue;
    flights[*origin.flight].samples.at(signed_count[*origin.flight]++).signature =
        signature_of(take(study.rows.inputs.row(row), inputs));
  }
  return flights;
}

}  // namespace

Seed fold_seed(Seed seed) { return derive_seed(seed, for_folds); }
Seed fold_model_seed(Seed seed) { return derive_seed(seed, for_fold_models); }

Model train(const Pipeline& pipeline, const Study& study, Seed seed, const Progress& progress) {
  require_enough(study);
  std::vector<Attempt> attempts = list_attempts(pipeline, study, seed);
  ProgressParts parts(progress, attempts.size());
  parallel_for(attempts.size(), [&](std::size_t a) { run(attempts[a], pipeline, study, seed, parts.part(a)); });

  const Rows inputs = inputs_of(attempts, study);
  Model model{.target = study.target,
              .seed = seed,
              .inputs = take(study.inputs, inputs),
              .preparation = study.preparation,
              .general = finish(std::move(attempts.front()), study, inputs, seed),
              .flights = signed_flights(study, inputs)};
  if (attempts.size() > 1) {
    for (const std::size_t row : attempts.back().question.rows)
      model.flights[study.origins[row].flight.value_or(0)].in_sampled_use = true;
    Use& sampled = model.sampled.emplace(finish(std::move(attempts.back()), study, inputs, seed));
    if (sampled.anchored &&
        sampled.validation.scores.shifted_error > 1.1 * model.general.validation.scores.shifted_error)
      sampled.choices.notes.emplace_back(
          "the spectrum alone had a lower error, so the setting anchor=off may give better maps");
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    model.inputs[i].lowest = std::ranges::min(study.rows.inputs.column(inputs[i]));
    model.inputs[i].highest = std::ranges::max(study.rows.inputs.column(inputs[i]));
  }
  return model;
}

}  // namespace limno
