#include "recipe/recipe_spec.hpp"

#include <algorithm>

#include "recipe/blend.hpp"
#include "recipe/pipeline_cache.hpp"
#include "recipe/regression_kriging.hpp"
#include "recipe/setting.hpp"

namespace limno {
namespace {

/// The Pipeline to which `auto`'s settings apply.
Pipeline autos_learners() {
  Pipeline pipeline = preset("gp");
  pipeline.learners = {"gp", "extra-trees"};
  LearnerPlan trees = pipeline.plan_for("extra-trees");
  trees.settings.set("trees", 64);
  trees.settings.set("features", 0.5);
  pipeline.plans.emplace("extra-trees", trees);
  // Smoother than the learner's own defaults, which did a little worse on GLORIA's lakes.
  LearnerPlan processes = pipeline.plan_for("gp");
  processes.settings.set("length", 2.5);
  processes.settings.set("noise", 0.2);
  pipeline.plans.emplace("gp", processes);
  return pipeline;
}

FeatureSpace allowed_by(const RecipeSpec& spec, FeatureSpace space) {
  if (!uses_prior(spec)) space.world.reset();
  return space;
}

RecipeSpec auto_spec(const std::vector<std::string>& settings) {
  const Pipeline unchanged = autos_learners();
  Pipeline pipeline = unchanged;
  apply_settings(pipeline, settings);
  if (pipeline.steps != unchanged.steps || pipeline.learners != unchanged.learners ||
      pipeline.combine != unchanged.combine) {
    require_effect({&pipeline, 1}, settings);
    pipeline.notes = {"with a step changed, auto is the ordinary pipeline, and is not anchored"};
    return pipeline;
  }
  AutoRecipe recipe{.processes = pipeline.plan_for("gp"),
                    .trees = pipeline.plan_for("extra-trees"),
                    .outer_folds = pipeline.outer_folds};
  for (const std::string& text : settings) {
    const Setting setting = read_setting(text);
    if (setting.key == "anchor") {
      recipe.anchor = setting.is_on();
    } else if (setting.key == "prior") {
      recipe.prior = setting.is_on();
    } else {
      require_effect({&pipeline, 1}, {text});
    }
  }
  return recipe;
}

}  // namespace

std::vector<std::string> recipe_names() {
  std::vector<std::string> names{"auto", "ensemble", "ratios"};
  names.append_range(learner_names());
  names.emplace_back("catboost");
  return names;
}

RecipeSpec recipe_spec(const std::string& name, const std::vector<std::string>& settings) {
  if (!std::ranges::contains(recipe_names(), name))
    fail_usage("there is no recipe \"{}\". The recipes are {}", name, join(recipe_names()));
  if (name == "auto") return auto_spec(settings);
  return make_pipeline(name, settings);
}

Recipe make_recipe(RecipeSpec spec, FeatureSpace space) {
  space = allowed_by(spec, std::move(space));
  return
      [spec = std::move(spec), space = std::move(space)](const TrainingSet& rows, Seed seed, const Progress& progress) {
        if (const auto* pipeline = std::get_if<Pipeline>(&spec))
          return PipelineCache(space, rows, seed).fit(*pipeline, progress);
        FittedRecipe fitted = fit_blend(std::get<AutoRecipe>(spec), space, rows, seed);
        progress(1);
        return fitted;
      };
}

std::optional<Recipe> make_anchored_recipe(const RecipeSpec& spec, FeatureSpace space) {
  const auto* recipe = std::get_if<AutoRecipe>(&spec);
  if (!recipe || !recipe->anchor) return std::nullopt;
  return regression_kriging_recipe(*recipe, allowed_by(spec, std::move(space)));
}

bool uses_prior(const RecipeSpec& spec) {
  const auto* recipe = std::get_if<AutoRecipe>(&spec);
  return recipe != nullptr && recipe->prior;
}

std::size_t outer_folds(const RecipeSpec& spec) {
  return std::visit([](const auto& kind) { return kind.outer_folds; }, spec);
}

bool searches(const RecipeSpec& spec) {
  const auto* pipeline = std::get_if<Pipeline>(&spec);
  return pipeline != nullptr && pipeline->searches();
}

}  // namespace limno
