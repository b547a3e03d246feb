// What a setting, KEY=VALUE, can change.

#include <algorithm>

#include "core/text.hpp"
#include "recipe/pipeline.hpp"
#include "recipe/setting.hpp"

namespace limno {
namespace {

struct StepKey {
  std::string name;
  void (*apply)(Pipeline&, const Setting&);
  /// What it needs to have any effect, and whether a pipeline has that. Null where it always has one.
  const char* needs = nullptr;
  bool (*has_effect)(const Pipeline&) = nullptr;
};

bool is_genetic(const Pipeline& p) { return p.steps.selector == Selector::genetic; }
bool is_searching(const Pipeline& p) { return p.searches(); }
bool is_tunable(const Pipeline& p) {
  return p.steps.tune == Tuning::none ||
         std::ranges::any_of(p.learners, [&](const std::string& name) { return !p.plan_for(name).ranges.empty(); });
}
bool is_stacked(const Pipeline& p) { return p.stacks(); }

std::vector<StepKey> step_keys() {
  using P = Pipeline&;
  using S = const Setting&;
  return {
      {"formulas", [](P p, S s) { p.steps.formulas = s.one_of<Formulas>({"logs", "grammar", "ratios"}); }},
      {"bands", [](P p, S s) { p.steps.bands = s.count(1, 5000); }},
      {"scale", [](P p, S s) { p.steps.log_target = s.one_of<bool>({"linear", "log"}); }},
      {"classes", [](P p, S s) { p.steps.classes = s.count(2, 20); }, "oversample=on or stratify=on",
       [](const Pipeline& p) { return p.steps.oversample || p.steps.stratify; }},
      {"stratify", [](P p, S s) { p.steps.stratify = s.is_on(); }, "a search or a stack", is_searching},
      {"oversample", [](P p, S s) { p.steps.oversample = s.is_on(); }},
      {"selector", [](P p, S s) { p.steps.selector = s.one_of<Selector>({"none", "genetic", "pearson", "rfe"}); }},
      {"keep", [](P p, S s) { p.steps.keep = s.count(1, 100); }, "a selector",
       [](const Pipeline& p) { return p.steps.selector != Selector::none; }},
      {"population", [](P p, S s) { p.steps.population = s.count(4, 10'000); }, "selector=genetic", is_genetic},
      {"generations", [](P p, S s) { p.steps.generations = s.count(1, 10'000); }, "selector=genetic", is_genetic},
      {"vif", [](P p, S s) { p.steps.vif = s.value == "off" ? 0 : s.number(s.value, 1.1, 1e6, false); }},
      {"learners", [](P p, S s) { p.learners = s.learners(); }},
      {"tune", [](P p, S s) { p.steps.tune = s.one_of<Tuning>({"none", "random", "grid"}); },
       "a learner with something to tune", is_tunable},
      {"trials", [](P p, S s) { p.steps.trials = s.count(1, 10'000); }, "tune=random",
       [](const Pipeline& p) { return p.steps.tune == Tuning::random; }},
      {"combine", [](P p, S s) { p.combine = s.one_of<Combination>({"average", "best", "eml1", "eml2", "stack"}); }},
      {"top", [](P p, S s) { p.tops = s.learners(); }, "combine=stack, eml1 or eml2", is_stacked},
      {"choose_bases", [](P p, S s) { p.choose_bases = s.is_on(); }, "combine=stack, eml1 or eml2", is_stacked},
      {"folds", [](P p, S s) { p.steps.folds = s.count(2, 20); }, "a search or a stack", is_searching},
      {"search_rows", [](P p, S s) { p.steps.search_rows = s.count(20, 50'000); }, "selector=genetic or tuning",
       [](const Pipeline& p) { return is_genetic(p) || p.steps.tune != Tuning::none; }},
      // These two are auto's own.
      {"prior", [](P /*p*/, S /*s*/) {}, "the recipe auto, with no step changed",
       [](const Pipeline& /*p*/) { return false; }},
      {"anchor", [](P /*p*/, S /*s*/) {}, "the recipe auto, with no step changed",
       [](const Pipeline& /*p*/) { return false; }},
      {"outer_folds", [](P p, S s) { p.outer_folds = s.count(2, 100); }},
  };
}

/// The learner of "svm.c", or of a bare "c" where there is only one.
const Learner& learner_of(const Pipeline& pipeline, const Setting& setting) {
  const std::size_t dot = setting.key.find('.');
  if (dot != std::string::npos) return setting.learner(setting.key.substr(0, dot));
  const Learner& only = *find_learner(pipeline.learners.front());
  if (pipeline.learners.size() == 1 && std::ranges::contains(only.hyperparameters, setting.key, &Hyperparameter::name))
    return only;
  std::vector<std::string> names;
  for (const StepKey& key : step_keys()) names.push_back(key.name);
  setting.reject("the keys are " + join(names) + ", and LEARNER.HYPERPARAMETER");
}

/// One value fixes a hyperparameter; "1:10" and "1,3,10" say where to search for it. Returns whether it is a search.
bool set_hyperparameter(Pipeline& pipeline, const Setting& setting) {
  const Learner& learner = learner_of(pipeline, setting);
  const std::string name = setting.key.substr(setting.key.find('.') + 1);
  const auto hyperparameter = std::ranges::find(learner.hyperparameters, name, &Hyperparameter::name);
  if (hyperparameter == learner.hyperparameters.end()) {
    std::vector<std::string> names;
    for (const Hyperparameter& known : learner.hyperparameters) names.emplace_back(known.name);
    setting.reject(fmt::format("{} has {}", learner.name, names.empty() ? "no hyperparameters" : join(names)));
  }
  const bool is_range = setting.value.contains(':');
  std::vector<double> values;
  for (const std::string& text : split(setting.value, is_range ? ':' : ',')) {
    values.push_back(setting.number(text, hyperparameter->least, hyperparameter->most, hyperparameter->is_whole()));
  }
  const bool by_ratio = hyperparameter->spacing == Spacing::logarithmic;
  if (is_range && (values.size() != 2 || values[0] >= values[1] || (by_ratio && values[0] == 0))) {
    setting.reject(fmt::format("a range is LOW:HIGH{}", by_ratio ? ", above zero" : ""));
  }

  LearnerPlan plan = pipeline.plan_for(std::string(learner.name));
  plan.ranges.erase(name);
  if (values.size() == 1) plan.settings.set(name, values[0]);
  if (values.size() > 1)
    plan.ranges[name] = is_range ? SearchRange{.low = values[0], .high = values[1]} : SearchRange{.values = values};
  pipeline.plans[std::string(learner.name)] = plan;
  return values.size() > 1;
}

}  // namespace

void apply_settings(Pipeline& pipeline, const std::vector<std::string>& settings) {
  const std::vector<StepKey> keys = step_keys();
  // Steps go first, since they say which learner a bare hyperparameter belongs to.
  std::vector<Setting> hyperparameters;
  bool tuning_given = false;
  for (const std::string& text : settings) {
    const Setting setting = read_setting(text);
    const auto key = std::ranges::find(keys, setting.key, &StepKey::name);
    if (key == keys.end()) hyperparameters.push_back(setting);
    if (key != keys.end()) key->apply(pipeline, setting);
    tuning_given = tuning_given || setting.key == "tune";
  }
  std::vector<std::string_view> searched;
  for (const Setting& setting : hyperparameters) {
    if (!set_hyperparameter(pipeline, setting)) continue;
    if (tuning_given && pipeline.steps.tune == Tuning::none) setting.reject("a search needs tune=random or tune=grid");
    searched.push_back(learner_of(pipeline, setting).name);
  }
  if (searched.empty() || pipeline.steps.tune != Tuning::none) return;
  // A range turns tuning on for its own learner alone.
  pipeline.steps.tune = Tuning::random;
  for (const std::string& name : pipeline.learners) {
    if (std::ranges::contains(searched, name)) continue;
    LearnerPlan plan = pipeline.plan_for(name);
    plan.ranges.clear();
    pipeline.plans[name] = plan;
  }
}

void require_effect(std::span<const Pipeline> pipelines, const std::vector<std::string>& settings) {
  const std::vector<StepKey> keys = step_keys();
  for (const std::string& text : settings) {
    const Setting setting = read_setting(text);
    if (pipelines.empty()) setting.reject("no chosen recipe takes settings");
    if (const auto key = std::ranges::find(keys, setting.key, &StepKey::name); key != keys.end()) {
      if (key->has_effect && std::ranges::none_of(pipelines, key->has_effect))
        setting.reject(fmt::format("it needs {}", key->needs));
      continue;
    }
    const std::string_view learner = learner_of(pipelines.front(), setting).name;
    const bool is_search = setting.value.find_first_of(":,") != std::string::npos;
    const auto is_base = [&](const Pipeline& pipeline) { return std::ranges::contains(pipeline.learners, learner); };
    const auto is_top = [&](const Pipeline& pipeline) {
      return pipeline.stacks() && std::ranges::contains(pipeline.tops, learner);
    };
    if (std::ranges::any_of(pipelines, is_base)) continue;
    if (std::ranges::none_of(pipelines, is_top)) setting.reject(fmt::format("{} is not among the learners", learner));
    if (is_search) setting.reject("a stack's top learner is not tuned, so give one value");
  }
}

bool sets_key(const std::vector<std::string>& settings, std::string_view key) {
  return std::ranges::any_of(settings, [&](const std::string& text) { return read_setting(text).key == key; });
}

Pipeline make_pipeline(const std::string& recipe, const std::vector<std::string>& settings) {
  Pipeline pipeline = preset(recipe);
  apply_settings(pipeline, settings);
  require_effect({&pipeline, 1}, settings);
  return pipeline;
}

}  // namespace limno
