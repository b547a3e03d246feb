#include "recipe/blend.hpp"

#include <algorithm>

#include "learn/gp.hpp"
#include "recipe/views.hpp"

namespace limno {
namespace {

enum Purpose : std::uint8_t { for_views, for_processes, for_trees };

/// A map's time grows with a tree's leaves, and more than this many add nothing.
constexpr std::size_t most_leaves = 200;

Formula add_process(Views& views, const View& view, const Settings& settings, Seed seed) {
  const GaussianProcess process(feature_covariances(view.x, 1, settings), views.y, process_options(settings), seed);
  return input_formula(views.fitted.graph.add(view.columns, feature_part(process)));
}

Formula add_trees(Views& views, const LearnerPlan& plan, Seed seed) {
  Fit trees = plan.learner->fit(views.features, views.y, plan.settings, seed);
  return input_formula(views.fitted.graph.add(views.fitted.feature_columns(), std::move(trees.form)));
}

}  // namespace

Fitted fit_blend(const Pipeline& pipeline, const FeatureSpace& space, const TrainingSet& rows, Seed seed) {
  Views views(space, rows, derive_seed(seed, for_views));
  if (views.is_empty()) {
    views.finish(constant_formula(0));
    return std::move(views.fitted);
  }
  const Settings settings = pipeline.plan_for("gp").settings;
  LearnerPlan forest = pipeline.plan_for("extra-trees");
  forest.settings.set(
      "min_split", static_cast<double>(std::max(forest.settings.count("min_split"), 2 * views.y.size() / most_leaves)));
  const Formula by_shape = add_process(views, views.shape, settings, derive_seed(seed, for_processes));
  const Formula by_search = add_process(views, views.searched, settings, derive_seed(seed, for_processes));
  const Formula by_trees = add_trees(views, forest, derive_seed(seed, for_trees));

  // Trees stop at the highest sample and the lowest, so they are carried on by however far the processes go beyond.
  const Formula processes = (by_shape + by_search) * 0.5;
  const Formula beyond = processes - clamp(processes, std::ranges::min(views.y), std::ranges::max(views.y));
  views.finish(views.combine({by_shape, by_search, by_trees + beyond}, std::vector(3, constant_formula(1.0F / 3))));

  views.fitted.choices.combination = "blend";
  views.fitted.choices.members = {{.learner = "gp", .settings = settings.values()},
                                  {.learner = "gp",
                                   .features = views.searched.names,
                                   .settings = settings.values(),
                                   .sets_scored = views.sets_scored},
                                  {.learner = "extra-trees", .settings = forest.settings.values()}};
  return std::move(views.fitted);
}

}  // namespace limno
