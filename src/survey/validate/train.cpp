#include "validate/train.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <utility>
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/progress_parts.hpp"
#include "core/statistics.hpp"
#include "options/survey.hpp"
#include "recipe/baselines.hpp"
#include "recipe/regression_kriging.hpp"
#include "validate/applicability.hpp"
#include "validate/influence.hpp"
#include "validate/intervals.hpp"
#include "validate/metrics.hpp"
#include "validate/unvalidated.hpp"

namespace limno {
namespace {

enum Purpose : std::uint8_t { for_folds, for_fold_models, for_verdict, for_final_model };

/// One sub-model's cross-validation and final fit.
struct CvRun {
  CvDesign design;
  Recipe recipe;
  bool anchored = false;
  /// The design's rows as the recipe takes them.
  TrainingSet rows;
  Trials trials;
  FittedRecipe fitted;
};

TrainingSet with_places(const TrainingData& data, const CvDesign& design) {
  Matrix places(design.rows.size(), place_inputs);
  for (std::size_t i = 0; i < places.rows(); ++i) {
    const SampleSource& source = data.sources[design.rows[i]];
    places[i, 0] = source.place.value_or(Place()).east_m;
    places[i, 1] = source.place.value_or(Place()).north_m;
    places[i, 2] = static_cast<float>(source.flight.value_or(0));
  }
  TrainingSet rows = design.set;
  for (std::size_t c = 0; c < place_inputs; ++c) rows.inputs.append_column(places.column(c));
  return rows;
}

void fit_and_validate(CvRun& cv_run, const TrainingData& data, Seed seed, const Progress& progress) {
  const Recipe recipe = [&, floor = data.floor()](const TrainingSet& rows, Seed own_seed, const Progress& part) {
    FittedRecipe fitted = cv_run.recipe(rows, own_seed, part);
    Graph& graph = fitted.graph;
    if (std::isfinite(floor))
      graph.outputs = {graph.add_formula(clamp(input_formula(graph.outputs[0]), floor, INFINITY))};
    return fitted;
  };
  const FoldPlan& plan = cv_run.design.plan;
  const double last_share = 1 / static_cast<double>(plan.size() * plan.front().size() + 1);
  cv_run.rows = cv_run.anchored ? with_places(data, cv_run.design) : cv_run.design.set;
  cv_run.trials = cross_validate(recipe, cv_run.rows, plan, fold_model_seed(seed),
                                 [&](double done) { progress(done * (1 - last_share)); });
  cv_run.fitted = recipe(cv_run.rows, derive_seed(seed, for_final_model),
                         [&](double done) { progress(1 - (1 - done) * last_share); });
}

/// Predicts each held-out row by the geometric mean of its flight's training rows, or of all where it has none.
HeldOut by_flight_means(const TrainingData& data, const CvDesign& design) {
  const std::vector<double> logs = logarithms(design.set.target);
  const std::vector<SampleSource> sources = take(data.sources, design.rows);
  HeldOut predicted(design.plan.size(), logs);
  for (std::size_t repeat = 0; repeat < predicted.size(); ++repeat) {
    for (const Fold& fold : design.plan[repeat]) {
      std::map<std::optional<std::size_t>, std::vector<double>> by_flight;
      for (const std::size_t row : fold.training) by_flight[sources[row].flight].push_back(logs[row]);
      std::map<std::optional<std::size_t>, double> means;
      for (const auto& [flight, values] : by_flight) means[flight] = mean(values);
      const double overall = mean(take(logs, fold.training));
      for (const std::size_t row : fold.held_out)
        predicted[repeat][row] = std::exp(means.try_emplace(sources[row].flight, overall).first->second);
    }
  }
  return predicted;
}

/// A number for each of a design's rows that its replicates share.
Rows samples_of(const TrainingData& data, const CvDesign& design) {
  Rows samples;
  for (const std::size_t row : design.rows) samples.push_back(data.sources[row].sample);
  return number_groups(samples);
}

/// Scores a run beside the baselines. The interval's part is filled in later.
Validation validate(const CvRun& cv_run, const TrainingData& data, Seed seed) {
  const CvDesign& design = cv_run.design;
  const TrainingSet& rows = design.set;
  const FeatureSpace space = data.space();
  const double shift = data.target.shift;
  const auto held_out = [&](const Recipe& baseline, const TrainingSet& given) {
    return cross_validate(baseline, given, design.plan, fold_model_seed(seed)).estimates;
  };
  const HeldOut& predicted = cv_run.trials.estimates;
  const HeldOut by_mean = held_out(mean_recipe(), rows);
  Validation validation{
      .scheme = design.scheme,
      .group = design.group_name,
      .groups = count_groups(rows.groups),
      .folds = design.plan.front().size(),
      .repeats = design.plan.size(),
      .spacings = design.spacings,
      .scores = score(rows.target, predicted, shift),
      .mean_baseline = score(rows.target, by_mean, shift),
      .ratio_baseline = score(rows.target, held_out(best_ratio_recipe(space.band_count), rows), shift),
      .best_ratio = to_text(best_single_feature(rows, space.band_count), space.names),
      .verdict = judge(log_residuals(rows.target, predicted), log_residuals(rows.target, by_mean), rows.groups,
                       samples_of(data, design), derive_seed(seed, for_verdict))};
  for (const auto& [name, recipe] : built_in_recipes(space))
    validation.built_in_baselines.emplace_back(name, score(rows.target, held_out(recipe, rows), shift));
  if (design.group_name.empty() && data.flights.size() > 1)
    validation.flight_baseline = score(rows.target, by_flight_means(data, design), shift);
  if (design.spacings) {
    validation.interpolation_baseline =
        score(rows.target, held_out(interpolation_recipe(), with_places(data, design)), shift);
  }
  // One division's predictions, since their average over repeats would look better than any one model does.
  for (std::size_t row = 0; row < rows.target.size(); ++row) {
    validation.samples.push_back({.id = data.ids[design.rows[row]],
                                  .observed = rows.target[row] - shift,
                                  .predicted = predicted.front()[row] - shift});
  }
  return validation;
}

/// Beating the mean is not enough for `usable`. The model must do more than tell flights apart, and its interval must
/// be one to act on: about a trophic class to each side, and holding about as often as it says.
void temper_verdict(Validation& validation) {
  constexpr double widest_usable_factor = 3;
  const bool can_be_acted_on = validation.interval_factor <= widest_usable_factor && validation.interval_holds();
  if (validation.verdict == Verdict::usable && (validation.only_tells_flights() || !can_be_acted_on))
    validation.verdict = Verdict::weak;
}

SubModel finish(CvRun cv_run, const TrainingData& data, Rows inputs, Seed seed) {
  const FoldPlan& plan = cv_run.design.plan;
  SubModel submodel{.anchored = cv_run.anchored,
                    .validation = validate(cv_run, data, seed),
                    .choices = cv_run.fitted.choices,
                    .explanation = explain_influences(cv_run.fitted, data.space(), cv_run.rows.inputs)};
  Graph& graph = submodel.graph = std::move(cv_run.fitted.graph);

  const AreaOfApplicability applicability(graph, data.space(), cv_run.rows.inputs, inputs);
  const Column distance = applicability.add_distance(graph);
  std::vector<UncertaintyTerm> uncertainty_terms{
      {.column = distance, .held_out = applicability.held_out_distances(plan)}};
  const double limit = applicability.limit(uncertainty_terms.front().held_out);
  for (std::size_t term = 0; term < uncertainty::count; ++term) {
    if (const auto column = cv_run.fitted.uncertainty_terms.at(term))
      uncertainty_terms.push_back({*column, cv_run.trials.uncertainty_terms.at(term)});
  }
  const Formula factor = calibrate_interval(log_residuals(cv_run.rows.target, cv_run.trials.estimates),
                                            uncertainty_terms, plan, submodel.validation);
  temper_verdict(submodel.validation);

  const Formula estimate = input_formula(graph.outputs.front());
  const Formula by = input_formula(graph.add_formula(factor));
  const Formula trend =
      apply(Op::exp, clamp(input_formula(applicability.add_trend(graph, cv_run.rows.target)), -80, 80));
  const auto in_unit = [&](const Formula& shifted) {
    return graph.add_formula(clamp(shifted, data.floor(), INFINITY) - data.target.shift);
  };
  graph.outputs = {in_unit(estimate), in_unit(estimate / by), in_unit(estimate * by),
                   graph.add_formula(input_formula(distance) * (1 / limit)), in_unit(trend)};
  for (std::size_t place = data.inputs.size(); place < graph.input_count; ++place) inputs.push_back(place);
  prune(graph, inputs);
  return submodel;
}

std::vector<CvRun> list_runs(const RecipeSpec& spec, const TrainingData& data, Seed seed) {
  const std::size_t folds = outer_folds(spec) == 0 && searches(spec) ? search_outer_folds : outer_folds(spec);
  const Recipe spectral = make_recipe(spec, data.space());
  std::vector<CvRun> runs{{.design = leave_flight_out(data, fold_seed(seed), folds), .recipe = spectral}};
  auto design = leave_location_out(data, fold_seed(seed), folds);
  if (!design) return runs;
  std::optional<Recipe> anchored;
  if (design->spacings && data.knows_flights()) anchored = make_anchored_recipe(spec, data.space());
  // With nothing held out whole, the spectrum alone can only be tested among these samples, and best by their places.
  CvDesign& new_flight = runs.front().design;
  if (new_flight.scheme == CvScheme::samples && design->rows.size() == new_flight.rows.size()) new_flight = *design;
  if (data.knows_flights() && (anchored || !new_flight.group_name.empty()))
    runs.push_back({.design = *design, .recipe = anchored.value_or(spectral), .anchored = anchored.has_value()});
  if (anchored && (runs.front().design.scheme != CvScheme::places))
    runs.push_back({.design = std::move(*design), .recipe = spectral});
  return runs;
}

/// An anchored run has a rival that reads no position, on the same folds. Leaves only the better of the two for the
/// sampled flights.
void choose_anchoring(std::vector<CvRun>& runs) {
  // A smaller lead is as likely luck, and next to a sample the anchored map is the better one.
  constexpr double clear_lead = 0.97;
  if (runs.size() < 2 || !runs[1].anchored) return;
  const auto error = [](const CvRun& one) { return score(one.rows.target, one.trials.estimates).shifted_error; };
  const CvRun& rival = runs.size() > 2 ? runs.back() : runs.front();
  if (error(rival) < clear_lead * error(runs[1])) {
    runs[1] = rival;
    runs[1].fitted.choices.notes.emplace_back(
        "positions did not help on these samples, so it reads the spectrum alone");
  }
  runs.resize(2);
}

/// The inputs that any of the runs' graphs reads.
Rows inputs_of(const std::vector<CvRun>& runs, const TrainingData& data) {
  Rows inputs;
  for (const CvRun& cv_run : runs) {
    Graph graph = cv_run.fitted.graph;
    for (const auto column : cv_run.fitted.uncertainty_terms)
      graph.outputs.push_back(column.value_or(graph.outputs.front()));
    inputs.append_range(used_inputs(graph));
  }
  std::erase_if(inputs, [&](std::size_t input) { return input >= data.inputs.size(); });
  std::ranges::sort(inputs);
  inputs.erase(std::ranges::unique(inputs).begin(), inputs.end());
  if (inputs.empty())
    fail(Code::bad_feature, "no feature varies between the samples, so there is nothing to learn from. Choose other {}",
         option::features);
  return inputs;
}

std::vector<SampledFlight> signed_flights(const TrainingData& data, const Rows& inputs) {
  std::vector<SampledFlight> flights;
  if (!data.knows_flights()) return flights;
  for (const TrainingFlight& flight : data.flights) flights.push_back(flight.known);
  Rows signed_count(flights.size());
  for (std::size_t row = 0; row < data.sources.size(); ++row) {
    const SampleSource& source = data.sources[row];
    if (!source.flight || !source.place) continue;
    flights[*source.flight].samples.at(signed_count[*source.flight]++).signature =
        signature_of(take(data.rows.inputs.row(row), inputs));
  }
  return flights;
}

Model train_unvalidated(const RecipeSpec& spec, const TrainingData& data, Seed seed) {
  const auto fit = [&](ErrorsFor use) { return fit_unvalidated(spec, data, use, derive_seed(seed, for_final_model)); };
  Model model{.target = data.target,
              .seed = seed,
              .inputs = data.inputs,
              .preprocessing = data.preprocessing,
              .new_flight = fit(ErrorsFor::sampled_flights)};
  if (!data.flights.empty()) model.sampled = std::exchange(model.new_flight, fit(ErrorsFor::new_flight));
  note_ranges(model.inputs, data.rows.inputs);
  data.space().channels().widen_ranges(model.inputs);
  const Rows inputs = used_inputs(model.new_flight.graph);
  prune(model.new_flight.graph, inputs);
  if (model.sampled) prune(model.sampled->graph, inputs);
  model.inputs = take(model.inputs, inputs);
  model.flights = signed_flights(data, inputs);
  for (SampledFlight& flight : model.flights) flight.in_sampled_model = true;
  return model;
}

}  // namespace

Seed fold_seed(Seed seed) { return derive_seed(seed, for_folds); }
Seed fold_model_seed(Seed seed) { return derive_seed(seed, for_fold_models); }

Model train(const RecipeSpec& spec, const TrainingData& data, Seed seed, const Progress& progress) {
  if (takes_errors_from_other_lakes(spec, data)) return train_unvalidated(spec, data, seed);
  require_enough(data);
  std::vector<CvRun> runs = list_runs(spec, data, seed);
  ProgressParts parts(progress, runs.size());
  parallel_for(runs.size(), [&](std::size_t r) { fit_and_validate(runs[r], data, seed, parts.part(r)); });
  choose_anchoring(runs);

  const Rows inputs = inputs_of(runs, data);
  std::vector<Input> described = data.inputs;
  note_ranges(described, data.rows.inputs);
  Model model{.target = data.target,
              .seed = seed,
              .inputs = take(described, inputs),
              .preprocessing = data.preprocessing,
              .new_flight = finish(std::move(runs.front()), data, inputs, seed),
              .flights = signed_flights(data, inputs)};
  if (runs.size() > 1) {
    for (const std::size_t row : runs.back().design.rows)
      model.flights[data.sources[row].flight.value_or(0)].in_sampled_model = true;
    model.sampled = finish(std::move(runs.back()), data, inputs, seed);
  }
  return model;
}

}  // namespace limno
