// One use of a model in its file: the graph, the errors and what is said of them.

#include <algorithm>
#include <cmath>

#include "model/json.hpp"

namespace limno {
namespace {

constexpr std::array<const char*, output::count> output_names{"estimate", "lower", "upper", "unlikeness", "trend"};

JsonOut store_scores(const Scores& scores) {
  JsonOut json = write_scores(scores);
  json["shifted_error"] = scores.shifted_error;
  return json;
}

double number_or_nan(const JsonIn& json) { return read_optional<double>(json).value_or(NAN); }

Scores read_scores(const JsonIn& json) {
  Scores scores{.shifted_error = number_or_nan(json.at("shifted_error"))};
  for (const auto& [name, field] : score_fields) scores.*field = number_or_nan(json.at(name));
  return scores;
}

std::optional<Scores> read_baseline(const JsonIn& json) {
  return json.is_null() ? std::nullopt : std::optional(read_scores(json));
}

JsonOut write_validation(const Validation& validation) {
  const auto ends = [](InputRange range) { return write_floats(std::array{range.from, range.to}); };
  const auto named = [](const auto& baseline) {
    return JsonOut::array({baseline.first, store_scores(baseline.second)});
  };
  return {{"verdict", verdict_name(validation.verdict)},
          {"evidence", evidence_name(validation.evidence)},
          {"range", or_null(validation.range.transform(ends))},
          {"source", validation.source},
          {"withheld", cv_scheme_names.at(static_cast<std::size_t>(validation.scheme))},
          {"group", validation.group},
          {"groups", validation.groups},
          {"folds", validation.folds},
          {"repeats", validation.repeats},
          {"spacings", or_null(validation.spacings.transform(write_spacings))},
          {"scores", store_scores(validation.scores)},
          {"coverage", validation.coverage},
          {"interval_factor", validation.interval_factor},
          {"mean_baseline", store_scores(validation.mean_baseline)},
          {"ratio_baseline", store_scores(validation.ratio_baseline)},
          {"flight_baseline", or_null(validation.flight_baseline.transform(store_scores))},
          {"interpolation_baseline", or_null(validation.interpolation_baseline.transform(store_scores))},
          {"built_in_baselines", list_of(validation.built_in_baselines, named)},
          {"best_ratio", validation.best_ratio},
          {"error_sizes", write_floats(validation.error_sizes)}};
}

Validation read_validation(const JsonIn& json, const JsonIn& samples) {
  Validation validation{.evidence = read_choice<Evidence>(json.at("evidence"), evidence_names),
                        .source = json.at("source"),
                        .scheme = read_choice<CvScheme>(json.at("withheld"), cv_scheme_names),
                        .group = json.at("group"),
                        .groups = read_index(json.at("groups")),
                        .folds = read_index(json.at("folds")),
                        .repeats = read_index(json.at("repeats")),
                        .scores = read_scores(json.at("scores")),
                        .coverage = number_or_nan(json.at("coverage")),
                        .interval_factor = json.at("interval_factor"),
                        .error_sizes = read_floats(json.at("error_sizes")),
                        .mean_baseline = read_scores(json.at("mean_baseline")),
                        .ratio_baseline = read_scores(json.at("ratio_baseline")),
                        .flight_baseline = read_baseline(json.at("flight_baseline")),
                        .interpolation_baseline = read_baseline(json.at("interpolation_baseline")),
                        .best_ratio = json.at("best_ratio"),
                        .verdict = read_choice<Verdict>(json.at("verdict"), verdict_names)};
  if (const JsonIn& spacings = json.at("spacings"); !spacings.is_null())
    validation.spacings = {.held_out_m = spacings.at("held_out_m"), .water_m = spacings.at("water_m")};
  for (const JsonIn& sample : read_array(samples)) {
    validation.samples.push_back(
        {.id = sample.at("id"), .observed = sample.at("observed"), .predicted = number_or_nan(sample.at("held_out"))});
  }
  if (const JsonIn& range = json.at("range"); !range.is_null())
    validation.range = {.from = read_float(range.at(0)), .to = read_float(range.at(1))};
  for (const JsonIn& baseline : read_array(json.at("built_in_baselines")))
    validation.built_in_baselines.emplace_back(baseline.at(0), read_scores(baseline.at(1)));
  if (validation.samples.empty() && !validation.range) fail(Code::damaged_file, "it has no samples");
  if (!std::ranges::is_sorted(validation.error_sizes)) fail(Code::damaged_file, "its error sizes are out of order");
  return validation;
}

Choices read_choices(const JsonIn& json) {
  Choices choices{.combination = json.at("combination"), .top = json.at("top"), .notes = json.at("notes")};
  for (const JsonIn& member : read_array(json.at("members"))) {
    choices.members.push_back({.learner = member.at("learner"),
                               .features = member.at("features"),
                               .vif = read_optional<std::pair<double, double>>(member.at("vif")),
                               .settings = member.at("settings"),
                               .sets_scored = read_index(member.at("sets_scored"))});
  }
  return choices;
}

JsonOut write_influences(const std::vector<Influence>& influences) {
  return list_of(influences, [](const Influence& one) -> JsonOut {
    return {{"name", one.name}, {"share", one.share}, {"direction", one.direction}};
  });
}

std::vector<Influence> read_influences(const JsonIn& json) {
  std::vector<Influence> influences;
  for (const JsonIn& one : read_array(json))
    influences.push_back({.name = one.at("name"), .share = one.at("share"), .direction = one.at("direction")});
  return influences;
}

}  // namespace

JsonOut write_scores(const Scores& scores) {
  JsonOut json;
  for (const auto& [name, field] : score_fields) json[name] = scores.*field;
  return json;
}

JsonOut write_spacings(const Spacings& spacings) {
  return {{"held_out_m", spacings.held_out_m}, {"water_m", spacings.water_m}};
}

JsonOut write_choices(const Choices& choices) {
  const JsonOut members = list_of(choices.members, [](const MemberChoice& member) -> JsonOut {
    return {{"learner", member.learner},
            {"features", member.features},
            {"vif", or_null(member.vif)},
            {"settings", member.settings},
            {"sets_scored", member.sets_scored}};
  });
  return {{"combination", choices.combination}, {"top", choices.top}, {"members", members}, {"notes", choices.notes}};
}

JsonOut write_explanation(const Explanation& explanation) {
  return {{"bands", write_influences(explanation.bands)}, {"formulas", write_influences(explanation.formulas)}};
}

JsonOut write_submodel(const SubModel& submodel) {
  JsonOut json{{"anchored", submodel.anchored},
               {"validation", write_validation(submodel.validation)},
               {"choices", write_choices(submodel.choices)},
               {"explanation", write_explanation(submodel.explanation)},
               {"samples", list_of(submodel.validation.samples, [](const HeldOutSample& sample) -> JsonOut {
                  return {{"id", sample.id}, {"observed", sample.observed}, {"held_out", sample.predicted}};
                })}};
  for (std::size_t i = 0; i < output::count; ++i) json["outputs"][output_names.at(i)] = submodel.graph.outputs.at(i);
  json["nodes"] = write_nodes(submodel.graph);
  return json;
}

SubModel read_submodel(const JsonIn& json, std::size_t input_count) {
  const bool anchored = json.at("anchored");
  SubModel submodel{
      .graph = Graph{.input_count = input_count + (anchored ? place_inputs : 0), .nodes = read_nodes(json.at("nodes"))},
      .anchored = anchored,
      .validation = read_validation(json.at("validation"), json.at("samples")),
      .choices = read_choices(json.at("choices")),
      .explanation = Explanation{.bands = read_influences(json.at("explanation").at("bands")),
                                 .formulas = read_influences(json.at("explanation").at("formulas"))}};
  for (const char* name : output_names) submodel.graph.outputs.push_back(read_index(json.at("outputs").at(name)));
  check(submodel.graph);
  return submodel;
}

}  // namespace limno
