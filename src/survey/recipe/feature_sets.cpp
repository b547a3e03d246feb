#include "recipe/feature_sets.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/interrupt.hpp"
#include "learn/neighbour_error.hpp"
#include "recipe/folds.hpp"
#include "recipe/genetic.hpp"
#include "recipe/scaled_estimator.hpp"

namespace limno {
namespace {

constexpr std::size_t most_channels = 24;
// One search's choice is mostly luck, so several short ones are pooled.
constexpr std::size_t searches = 4;
constexpr GeneticOptions search_size{.population = 24, .generations = 15, .most_genes = 6};
constexpr std::size_t search_rows = 150;
/// The standard deviations beyond which a feature grows only as its square root.
constexpr double tail_start = 3;

Scaling scaling_of(std::span<const float> values) {
  const Moments spread = moments(values);
  return {.centre = static_cast<float>(spread.mean), .spread = static_cast<float>(spread.deviation)};
}

std::vector<Feature> given_features(const FeatureSpace& space, const Matrix& inputs) {
  std::vector<Feature> features;
  for (const Formula& formula : space.given) {
    std::vector<float> values = feature_values(formula, inputs);
    if (is_usable(values))
      features.push_back({.name = to_text(formula, space.names), .formula = formula, .values = std::move(values)});
  }
  return features;
}

/// The world's estimate of the target, or where it has none, those of algae and solids, which carry most nutrients.
std::vector<Feature> prior_features(Graph& graph, const FeatureSpace& space, const Matrix& inputs) {
  std::vector<Feature> features;
  for (std::size_t target = 0; space.world && target < world_prior().targets.size(); ++target) {
    const std::string& name = world_prior().targets[target];
    const bool is_wanted = space.world_target ? target == space.world_target : name == "chla" || name == "tss";
    if (!is_wanted) continue;
    const Column column = space.add_prior(graph, target, inputs.rows());
    const Matrix values = columns_of(graph, {column}, inputs);
    if (is_usable(values.column(0)))
      features.push_back({.name = fmt::format("log(world:{})", name),
                          .formula = input_formula(column),
                          .values = {std::from_range, values.column(0)}});
  }
  return features;
}

/// How many searches chose each candidate that any did.
std::map<std::size_t, double> search(const std::vector<Feature>& candidates, const std::vector<double>& target,
                                     const Rows& all_groups, Seed seed, std::size_t& sets_scored) {
  std::map<std::size_t, double> votes;
  for (std::size_t run = 0; run < searches; ++run) {
    check_interrupt();
    Random random(derive_seed(seed, run));
    Rows rows = all_rows(target.size());
    random.shuffle(rows);
    rows.resize(std::min(rows.size(), search_rows));
    Matrix x(rows.size(), 0);
    for (const Feature& candidate : candidates) {
      std::vector<float> values = take(candidate.values, rows);
      std::ranges::transform(values, values.begin(), scaling_of(candidate.values));
      x.append_column(values);
    }
    const std::vector<double> y = take(target, rows);
    // Within a single group, rows are all that there is to hold out.
    const Rows groups = count_groups(take(all_groups, rows)) < 2 ? rows : take(all_groups, rows);
    const GeneticResult found = genetic_search(
        all_rows(candidates.size()), [&](const Rows& set) { return neighbour_error(x, set, y, groups); }, search_size,
        random.bits());
    for (const std::size_t chosen : found.best) ++votes[chosen];
    sets_scored += found.evaluations;
  }
  return votes;
}

}  // namespace

FeatureSets::FeatureSets(const FeatureSpace& space, const TrainingSet& rows, Seed seed)
    : fitted{.graph = Graph{.input_count = rows.inputs.columns()},
             .choices = Choices{.notes = constant_bands(space, rows.inputs)}},
      y(logarithms(rows.target)),
      features(y.size(), 0),
      logs_(y),
      target_(moments(y)) {
  if (std::ranges::min(y) == std::ranges::max(y)) return;
  for (double& value : y) value = (value - target_.mean) / target_.deviation;

  std::vector<Feature> shaping = given_features(space, rows.inputs);
  std::vector<Feature> candidates = shaping;
  if (space.given.empty()) {
    const BinnedBands bins(fitted.graph, space, rows.inputs, all_rows(space.band_count), most_channels);
    shaping = bins.shape();
    candidates = bins.candidates();
  }
  if (shaping.empty() || candidates.empty()) return;
  shape = add_set(shaping, std::vector<double>(shaping.size(), 1));
  add_trend();
  const std::vector<Feature> priors = prior_features(fitted.graph, space, rows.inputs);
  candidates.append_range(priors);
  if (space.world_target && !priors.empty()) {
    // It is named, so that an explanation counts it among the formulas.
    prior = priors.front();
    const Column column = fitted.graph.add_formula(prior->formula);
    prior->formula = input_formula(column);
    if (fitted.name_feature(prior->name, column)) features.append_column(prior->values);
  }

  std::vector<Feature> chosen;
  std::vector<double> weights;
  for (const auto& [candidate, votes] : search(candidates, y, rows.groups, seed, sets_scored)) {
    chosen.push_back(candidates[candidate]);
    weights.push_back(votes);
  }
  searched = add_set(chosen, weights);
}

void FeatureSets::add_trend() {
  const Learner* ridge = find_learner("bayes-ridge");
  const ScaledEstimator line({.learner = ridge, .settings = ridge->defaults()}, features, y, 0);
  trend_ = input_formula(line.add_to(fitted.graph, fitted.feature_columns()));
}

FeatureSet FeatureSets::add_set(const std::vector<Feature>& chosen, const std::vector<double>& weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  Graph& graph = fitted.graph;
  FeatureSet set{.x = Matrix(y.size(), 0)};
  for (std::size_t f = 0; f < chosen.size(); ++f) {
    const Feature& feature = chosen[f];
    const Column raw = graph.add_formula(feature.formula);
    if (fitted.name_feature(feature.name, raw)) features.append_column(feature.values);

    const Scaling scaling = scaling_of(feature.values);
    const Formula z = input_formula(0);
    const Formula drawn_in = z * std::sqrt(weights[f] / total) /
                             apply(Op::sqrt, apply(Op::sqrt, apply(Op::square, z * (1 / tail_start)) + 1));
    Matrix standardised(y.size(), 1);
    std::ranges::transform(feature.values, standardised.column(0).begin(), scaling);
    set.names.push_back(feature.name);
    set.columns.push_back(graph.add({graph.add({raw}, scaling)}, drawn_in));
    set.x.append_column(feature_values(drawn_in, standardised));
  }
  return set;
}

Formula FeatureSets::combine(const std::vector<Formula>& members, const std::vector<Formula>& weights) {
  Graph& graph = fitted.graph;
  const std::vector<Column> columns = graph.add_formulas(members);
  Formula sum = constant_formula(0);
  for (std::size_t m = 0; m < columns.size(); ++m) sum = sum + input_formula(columns[m]) * weights[m];
  Formula mean = input_formula(graph.add_formula(sum));
  Formula variance = constant_formula(0);
  for (std::size_t m = 0; m < columns.size(); ++m)
    variance = variance + apply(Op::square, input_formula(columns[m]) - mean) * weights[m];
  fitted.uncertainty_terms[uncertainty::disagreement] =
      graph.add_formula(apply(Op::sqrt, clamp(variance, 0, INFINITY)));
  return mean;
}

Formula FeatureSets::pull_towards_trend(const Formula& prediction, double sign) const {
  // In deviations of the target. The pull sets in gradually as the line goes well past the last sample, and only where
  // the prediction is near that end too: a line alone is easily thrown by an odd spectrum.
  constexpr double line_from = 1.5;
  constexpr double prediction_from = -1.5;
  // A line through a few samples does more harm than good.
  constexpr double none_up_to = 20;
  constexpr double full_from = 40;
  constexpr double full_strength = 0.5;
  const double strength =
      full_strength * std::clamp((static_cast<double>(y.size()) - none_up_to) / (full_from - none_up_to), 0.0, 1.0);
  const double end = sign > 0 ? std::ranges::max(y) : std::ranges::min(y);
  const auto past = [&](const Formula& value, double from) { return clamp((value - end) * sign - from, 0, 1); };
  return past(trend_, line_from) * past(prediction, prediction_from) *
         clamp((trend_ - prediction) * sign, 0, INFINITY) * (strength * sign);
}

void FeatureSets::finish(const Formula& prediction) {
  const Formula plain = input_formula(fitted.graph.add_formula(prediction));
  const Formula pulled = plain + pull_towards_trend(plain, 1) + pull_towards_trend(plain, -1);
  const Formula logarithm = within_reach(pulled * target_.deviation + target_.mean, logs_);
  fitted.graph.outputs = {fitted.graph.add_formula(apply(Op::exp, logarithm))};
}

}  // namespace limno
