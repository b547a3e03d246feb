#include "commands/model_summary.hpp"

#include <ranges>

#include "commands/text_layout.hpp"
#include "core/text.hpp"
#include "model/explain.hpp"
#include "model/json.hpp"
#include "spectra/bands.hpp"

namespace limno {
namespace {

std::string choice_lines(const Model& model, const SubModel& submodel) {
  constexpr std::size_t most_features_shown = 12;
  constexpr std::size_t most_formulas_shown = 3;
  std::string text = line("Learners: " + explain_combination(submodel.choices));
  for (const MemberChoice& member : submodel.choices.members) {
    if (member.vif)
      text += line(fmt::format("  {} reads {} (VIF {})", member.learner,
                               join_some(member.features, most_features_shown), explain_vif(member)));
    const bool were_chosen = !model.settings.empty() || model.recipe == "ratios";
    if (were_chosen && !member.settings.empty())
      text += line(fmt::format("  {} has {}", member.learner, explain_settings(member)));
  }
  std::vector<std::string> strongest;
  for (const Influence& formula : submodel.explanation.formulas | std::views::take(most_formulas_shown))
    strongest.push_back(formula.name);
  if (!strongest.empty()) text += line("Strongest formulas: " + join(strongest));
  for (const std::string& note : submodel.choices.notes) text += line("Note: " + note);
  return text;
}

std::string describe(const Model& model, const SubModel& submodel) {
  const Validation& validation = submodel.validation;
  if (!validation.is_cross_validated())
    return "\n" +
           line(
               fmt::format("{}: indicative, with {}", submodel_title(model, submodel), error_text(validation.scores))) +
           line(explain_verdict(validation)) + line(explain_validation(validation)) +
           line(explain_interval(validation, model.target)) + choice_lines(model, submodel);
  Cells rows{{"Held-out errors", "   R²", "RMSE", "MAE", "MRE", "Log error"},
             scores_row(recipe_label(model), validation.scores)};
  for (const auto& [name, scores] : baselines(validation)) rows.push_back(scores_row(name, scores));
  rows[2][0] += ", " + validation.best_ratio;
  // A shifted target has no relative error or log error, which are the last two columns.
  if (model.target.shift != 0) {
    for (std::vector<std::string>& row : rows) row.resize(row.size() - 2);
  }
  return "\n" + line(fmt::format("{}: {}", submodel_title(model, submodel), verdict_name(validation.verdict))) +
         aligned(rows) + line(explain_verdict(validation)) + line(explain_validation(validation)) +
         line(explain_interval(validation, model.target)) + choice_lines(model, submodel);
}

/// Each key ends with `suffix`.
JsonOut submodel_summary(const SubModel& submodel, const Target& target, const std::string& suffix) {
  const Validation& validation = submodel.validation;
  JsonOut errors = write_scores(validation.scores);
  errors.update(JsonOut{{"evidence", evidence_name(validation.evidence)},
                        {"coverage", validation.coverage},
                        {"interval_factor", target.shift == 0 ? JsonOut(validation.interval_factor) : JsonOut()},
                        {"withheld", validation.is_cross_validated()
                                         ? JsonOut(cv_scheme_names.at(static_cast<std::size_t>(validation.scheme)))
                                         : JsonOut()},
                        {"group", validation.group.empty() ? JsonOut() : JsonOut(validation.group)},
                        {"spacings", or_null(validation.spacings.transform(write_spacings))},
                        {"folds", validation.folds},
                        {"repeats", validation.repeats},
                        {"question", explain_validation(validation)}});
  JsonOut ratio = write_scores(validation.ratio_baseline);
  ratio["formula"] = validation.best_ratio;
  JsonOut others{{"mean", write_scores(validation.mean_baseline)},
                 {"best_ratio", ratio},
                 {"flight_mean", or_null(validation.flight_baseline.transform(write_scores))},
                 {"interpolation", or_null(validation.interpolation_baseline.transform(write_scores))}};
  for (const auto& [name, scores] : validation.built_in_baselines) others[name] = write_scores(scores);
  return {{"verdict" + suffix, verdict_name(validation.verdict)},
          {"validation" + suffix, errors},
          {"baselines" + suffix, others},
          {"choices" + suffix, write_choices(submodel.choices)},
          {"explanation" + suffix, write_explanation(submodel.explanation)}};
}

}  // namespace

std::vector<std::string> scores_row(const std::string& name, const Scores& scores) {
  std::vector<std::string> cells{name};
  for (const auto& [key, field] : score_fields)
    cells.push_back(fmt::format("{:>{}}", score_text(scores, field), field == &Scores::r2 ? 5 : 0));
  return cells;
}

std::string evidence_lines(const Model& model) {
  const Validation& validation = model.new_flight.validation;
  if (validation.is_cross_validated()) return "";
  std::vector<double> wavelengths;
  for (const Input& input : model.inputs) wavelengths.push_back(input.wavelength_nm.value_or(0));
  return line(fmt::format("{} It reads {}.", explain_validation(validation), list_bands(wavelengths)));
}

std::string model_text(const Model& model) {
  std::vector<std::string> inputs;
  for (const Input& input : model.inputs) inputs.push_back(input.name);
  std::string heading = fmt::format("Model of {} from {}", label(model.target),
                                    counted(model.new_flight.validation.samples.size(), "sample"));
  if (!model.flights.empty()) heading += " on " + counted(model.flights.size(), "flight");

  std::string reads = "Reads " + join_some(inputs);
  if (const double radius_m = model.preprocessing.radius_m; radius_m > 0)
    reads += fmt::format(", as medians within {} m", radius_m);
  if (const std::string steps = steps_text(model.preprocessing); !steps.empty()) reads += ", with " + steps;

  std::string text = line(heading) + line(reads);
  if (model.sampled) text += describe(model, *model.sampled);
  text += describe(model, model.new_flight);
  if (const std::string outliers = explain_outliers(model); !outliers.empty()) text += "\n" + line(outliers);
  return text;
}

JsonOut model_summary(const Model& model) {
  JsonOut json{{"target", model.target.name},
               {"unit", or_null(model.target.unit)},
               {"rows", model.new_flight.validation.samples.size()},
               {"recipe", model.recipe},
               {"evidence", evidence_name(model.new_flight.validation.evidence)},
               {"settings", model.settings},
               {"seed", model.seed},
               {"flights", list_of(model.flights, [](const SampledFlight& flight) { return flight.label(); })},
               {"new_flight_tested", model.new_flight.validation.tests_new_flight()}};
  json.update(submodel_summary(model.new_flight, model.target, ""));
  if (model.sampled)
    json.update(submodel_summary(*model.sampled, model.target, model.sampled->anchored ? "_anchored" : "_sampled"));
  json["preparation"] = write_preprocessing(model.preprocessing);
  json["inputs"] = write_inputs(model.inputs);
  return json;
}

JsonOut exceedance_entry(std::optional<double> limit, double likely_ha, double very_likely_ha) {
  if (!limit) return nullptr;
  return {{"limit", *limit}, {"likely_ha", likely_ha}, {"very_likely_ha", very_likely_ha}};
}

JsonOut correction_entry(SampleCorrection correction) {
  if (correction.samples == 0) return nullptr;
  return {{"samples", correction.samples}, {"factor", correction.factor}};
}

JsonOut calibration_entry(const LevelFactors& factors) {
  const auto entry = [](const BandFactor& band) -> JsonOut {
    return {{"wavelength_nm", band.wavelength_nm}, {"factor", band.factor}};
  };
  return {{"state", factors.state()}, {"factors", list_of(factors.bands, entry)}};
}

}  // namespace limno
