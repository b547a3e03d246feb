#include "report/report.hpp"

#include <fmt/format.h>

#include <findings_body.hpp>
#include <map>
#include <report_body.hpp>
#include <viewer_script.hpp>

#include "core/text.hpp"

#include "model/explain.hpp"
#include "report/figures.hpp"
#include "report/findings_page.hpp"
#include "report/page.hpp"
#include "report/plain_words.hpp"
#include "report/viewer.hpp"
#include "spectra/bands.hpp"
#include "vocabulary/parameters.hpp"
#include "world/built_in.hpp"

namespace limno {
namespace {

using Json = nlohmann::json;

Json scores_row(const std::string& name, const Scores& scores) {
  Json row = scores_entry(scores);
  row["name"] = escape_markup(name);
  return row;
}

std::string verdict_badge(Verdict verdict) {
  return fmt::format(R"(<span class="verdict {}">{}</span>)", verdict_name(verdict),
                     verdict == Verdict::no_skill ? "no skill" : verdict_name(verdict));
}

/// Nothing for no area.
std::string area_text(double hectares) { return hectares >= 0.005 ? rounded(hectares, 2) : ""; }

Json map_entry(const SurveyMap& map, const SurveyTarget& target, const SurveyFlight& flight) {
  const bool is_minimum = lower_is_worse(target.model.target.name);
  return {{"flight", escape_markup(flight_title(flight))},
          {"file", escape_markup(map.file)},
          {"figure", map_figure(map, target, flight)},
          {"footing", basis_text(map, target, flight)},
          {"is_doubtful", !map.is_sampled || map.verdict == Verdict::no_skill || map.verdict == Verdict::indicative},
          {"mean", rounded(map.mean)},
          {"mean_with_beyond", rounded(map.mean_with_beyond)},
          {"mapped_ha", rounded(map.hectares(map.mapped))},
          {"withheld_ha", rounded(map.hectares(map.withheld), 2)},
          {"higher_ha", area_text(map.hectares(map.count(flag::looks_higher)))},
          {"lower_ha", area_text(map.hectares(map.count(flag::looks_lower)))},
          {"likely_ha", rounded(is_minimum ? map.hectares(map.mapped) - map.hectares(map.likely_above)
                                           : map.hectares(map.likely_above),
                                2)},
          {"very_likely_ha",
           rounded(is_minimum ? map.hectares(map.very_likely_below) : map.hectares(map.very_likely_above), 2)}};
}

Json submodel_entry(const Model& model, const SubModel& submodel) {
  const Validation& validation = submodel.validation;
  Json scores = Json::array({scores_row("limno (" + recipe_label(model) + ")", validation.scores)});
  for (const auto& [name, baseline] : baselines(validation)) scores.push_back(scores_row(name, baseline));
  return {{"title", submodel_title(model, submodel)},
          {"is_cross_validated", validation.is_cross_validated()},
          {"error", error_text(validation.scores)},
          {"samples", validation.samples.size()},
          {"verdict", verdict_badge(validation.verdict)},
          {"verdict_text", explain_verdict(validation)},
          {"validation_text", escape_markup(explain_validation(validation))},
          {"interval_text", explain_interval(validation, model.target)},
          {"interval", interval_text(validation, model.target)},
          {"learners", escape_markup(explain_combination(submodel.choices))},
          {"notes", escape_markup(join(submodel.choices.notes, "; "))},
          {"scores", std::move(scores)},
          {"mean_mre", score_text(validation.mean_baseline, &Scores::mre)},
          {"best_ratio", escape_markup(validation.best_ratio)},
          {"scatter", validation.is_cross_validated() ? scatter_figure(validation, model.target) : ""}};
}

/// The flights that share a reason share an entry.
Json unmapped_entries(const std::vector<UnmappedFlight>& unmapped) {
  std::map<std::string, std::vector<std::string>> flights_for;
  for (const UnmappedFlight& one : unmapped) flights_for[one.reason.worded()].push_back(one.flight);
  Json entries = Json::array();
  for (const auto& [reason, flights] : flights_for)
    entries.push_back({{"flights", escape_markup(join(flights))}, {"reason", escape_markup(reason)}});
  return entries;
}

Json target_entry(const SurveyTarget& target, const Report& report) {
  const Model& model = target.model;
  Json submodels = Json::array({submodel_entry(model, model.model_for_sampled_flights())});
  if (model.sampled) submodels.push_back(submodel_entry(model, model.new_flight));
  Json maps = Json::array();
  for (const SurveyMap& map : target.maps) maps.push_back(map_entry(map, target, report.survey.flights[map.flight]));
  const Validation& new_flight = model.new_flight.validation;
  const Explanation& explanation = model.model_for_sampled_flights().explanation;
  return {{"label", escape_markup(parameter_title(model.target))},
          {"unit", escape_markup(model.target.unit.value_or(""))},
          {"model_file", escape_markup(target.model_file)},
          {"is_earlier", !target.is_own && !is_built_in(model.recipe)},
          {"is_pattern", is_index(model)},
          {"is_on_other_water", target.is_on_other_water()},
          {"is_relative", model.target.shift == 0},
          {"uses", std::move(submodels)},
          {"new_flight", new_flight.tests_new_flight() ? verdict_badge(new_flight.verdict) : "untested"},
          {"outliers_text", escape_markup(explain_outliers(model))},
          {"bands", influence_figure(explanation.bands, "The influence of each band")},
          {"formulas", influence_figure(explanation.formulas, "The strongest formulas")},
          {"limit", target.limit ? fmt::format("{}", *target.limit) : ""},
          {"worse_side", lower_is_worse(model.target.name) ? "below" : "above"},
          {"unmapped", unmapped_entries(target.unmapped)},
          {"maps", std::move(maps)}};
}

}  // namespace

std::optional<double> shown_limit(const SurveyTarget& target, const Report& report) {
  return target.limit ? target.limit : objective_limit(target.model.target, report.survey.standard);
}

std::string to_html(const Report& report) {
  const Model& first = report.survey.targets.front().model;
  const auto is_indicative = [](const SurveyTarget& target) {
    return !is_index(target.model) && std::ranges::contains(target.maps, Verdict::indicative, &SurveyMap::verdict);
  };
  Json page{{"title", escape_markup(report.survey.title)},
            {"is_indicative", std::ranges::any_of(report.survey.targets, is_indicative)},
            {"what_samples_buy", what_samples_buy()},
            {"findings", findings_entries(report)},
            {"viewer_data", viewer_data(report)},
            {"viewer_script", viewer_script},
            {"settings", escape_markup(join(report.survey.settings, "; "))},
            {"ndwi", first.preprocessing.ndwi_min ? fmt::format("{}", *first.preprocessing.ndwi_min) : ""},
            {"radius_m", fmt::format("{:g}", first.preprocessing.radius_m)},
            {"steps", escape_markup(steps_text(first.preprocessing))},
            {"simulated", report.survey.simulated},
            {"extrapolated", report.survey.extrapolated},
            {"samples_file", escape_markup(report.survey.samples_file)},
            {"sample_count", report.survey.sample_count},
            {"matched_count", report.survey.matched_count},
            {"flight_count", counted(report.survey.flights.size(), "flight")},
            {"land_colour", hex(land_colour)},
            {"withheld_colour", hex(withheld_colour)},
            {"left_out", Json::array()},
            {"warnings", Json::array()}};
  for (const SurveyTarget& target : report.survey.targets) page["targets"].push_back(target_entry(target, report));
  for (const SurveyFlight& flight : report.survey.flights) {
    page["flights"].push_back({{"name", escape_markup(flight.name)},
                               {"date", flight.date},
                               {"season", escape_markup(flight.season)},
                               {"failure", flight.failure ? escape_markup(flight.failure->worded()) : ""},
                               {"image", escape_markup(flight.image)},
                               {"bands", flight.failure ? "" : list_bands(flight.wavelengths_nm)},
                               {"pixel_m", flight.failure ? "" : rounded(flight.pixel_m, 2)},
                               {"calibration", calibration_of(report.survey, page["flights"].size())},
                               {"samples", flight.samples}});
  }
  for (const LeftOutSample& sample : report.survey.left_out) {
    page["left_out"].push_back({{"id", escape_markup(sample.id)},
                                {"place", escape_markup(sample.place)},
                                {"from", escape_markup(sample.from)},
                                {"reason", escape_markup(sample.reason.worded())}});
  }
  std::vector<Message> warnings = report.survey.warnings;
  warnings.append_range(finding_warnings(report));
  for (const Message& warning : warnings) page["warnings"].push_back(escape_markup(warning.worded()));
  for (const InputFile& input : report.survey.inputs)
    page["inputs"].push_back({escape_markup(input.file), input.sha256});
  return render_page(std::string(findings_body).append(report_body), std::move(page));
}

}  // namespace limno
