#include "recipe/blend.hpp"

#include <algorithm>

#include "learn/gp.hpp"
#include "recipe/few_samples.hpp"

namespace limno {
namespace {

enum Purpose : std::uint8_t { for_feature_sets, for_processes, for_trees };

/// A map's time grows with a tree's leaves, and more than this many add nothing.
constexpr std::size_t most_leaves = 200;

Formula add_process(FeatureSets& sets, const FeatureSet& set, std::span<const double> y, const Settings& settings,
                    Seed seed) {
  const GaussianProcess process(feature_covariances(set.x, 1, settings), y, process_options(settings), seed);
  return input_formula(sets.fitted.graph.add(set.columns, feature_part(process)));
}

/// Where the world has an estimate, the process learns only how this water departs from that estimate's pattern.
Formula add_shape_process(FeatureSets& sets, const Settings& settings, Seed seed) {
  if (!sets.prior) return add_process(sets, sets.shape, sets.y, settings, seed);
  const double slope = world_prior().with_prior.follow / sets.deviation();
  const std::vector<double> pattern = centred(sets.prior->values);
  std::vector<double> departures = sets.y;
  for (std::size_t row = 0; row < pattern.size(); ++row) departures[row] -= slope * pattern[row];
  const Formula expected = (sets.prior->formula - moments(sets.prior->values).mean) * slope;
  return input_formula(
      sets.fitted.graph.add_formula(add_process(sets, sets.shape, departures, settings, seed) + expected));
}

}  // namespace

LearnerPlan trees_for(const AutoRecipe& recipe, std::size_t samples) {
  LearnerPlan forest = recipe.trees;
  forest.settings.set("min_split",
                      static_cast<double>(std::max(forest.settings.count("min_split"), 2 * samples / most_leaves)));
  return forest;
}

Formula add_trees(FeatureSets& sets, const LearnerPlan& plan, const Formula& processes, Seed seed) {
  LearnerResult trees = plan.learner->fit(sets.features, sets.y, plan.settings, seed);
  const Formula beyond = processes - clamp(processes, std::ranges::min(sets.y), std::ranges::max(sets.y));
  return input_formula(sets.fitted.graph.add(sets.fitted.feature_columns(), std::move(trees.operation))) + beyond;
}

FittedRecipe fit_blend(const AutoRecipe& recipe, const FeatureSpace& space, const TrainingSet& rows, Seed seed) {
  const double of_prior = space.world ? prior_share(rows.target.size()) : 0;
  if (of_prior == 1) return fit_prior_process(space, rows, seed);
  FeatureSets sets(space, rows, derive_seed(seed, for_feature_sets));
  if (sets.is_empty()) {
    sets.finish(constant_formula(0));
    return std::move(sets.fitted);
  }
  const Settings& settings = recipe.processes.settings;
  const LearnerPlan forest = trees_for(recipe, sets.y.size());
  const Seed shared = derive_seed(seed, for_processes);
  const Formula by_shape = add_shape_process(sets, settings, shared);
  const Formula by_search = add_process(sets, sets.searched, sets.y, settings, shared);
  std::vector members{by_shape, by_search,
                      add_trees(sets, forest, (by_shape + by_search) * 0.5, derive_seed(seed, for_trees))};
  std::vector shares(members.size(), constant_formula(static_cast<float>(1 - of_prior) / 3));
  if (of_prior > 0) {
    PriorProcess prior(sets.fitted.graph, space, rows);
    members.push_back(sets.standardised(prior.add_prediction(prior.fit({}, nullptr, shared))));
    shares.push_back(constant_formula(static_cast<float>(of_prior)));
  }
  sets.finish(sets.combine(members, shares));

  sets.fitted.choices.combination = of_prior > 0 ? "blend with prior" : "blend";
  sets.fitted.choices.members = {{.learner = "gp", .settings = settings.values()},
                                 {.learner = "gp",
                                  .features = sets.searched.names,
                                  .settings = settings.values(),
                                  .sets_scored = sets.sets_scored},
                                 {.learner = "extra-trees", .settings = forest.settings.values()}};
  if (of_prior > 0) sets.fitted.choices.members.push_back({.learner = "prior", .settings = {{"weight", of_prior}}});
  return std::move(sets.fitted);
}

}  // namespace limno
