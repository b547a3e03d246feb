#include "commands/definitions.hpp"
#include "commands/model_summary.hpp"
#include "commands/text_layout.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "model/explain.hpp"
#include "project/run.hpp"
#include "raster/image_options.hpp"
#include "report/plain_words.hpp"
#include "world/built_in.hpp"

namespace limno {
namespace {

constexpr Option project_input = input("project", "PROJECT",
                                       "A TOML file that names the flights, samples and targets; or a memory card or "
                                       "an image, for a first look with no samples");
constexpr Option demo_folder = option::output.described("DIR", "The folder for the survey and its results")
                                   .with(&Option::default_text, std::string_view("limno-demo"));

std::string heading_line(const SurveyResults& survey) {
  std::string text = survey.title;
  if (survey.simulated) text += " (simulated)";
  text += ": ";
  if (survey.sample_count > 0)
    text += fmt::format("matched {} of {} on ", survey.matched_count, counted(survey.sample_count, "sample"));
  text += counted(survey.flights.size(), "flight");
  if (!survey.left_out.empty()) text += "; the report lists those left out";
  return line(text);
}

std::string target_lines(const SurveyResults& survey) {
  Cells rows{{"Parameter", "Verdict", "Samples", "   R²", "RMSE", "MRE", "Log error", "The mean's", "Maps",
              "On a new flight"}};
  for (const SurveyTarget& target : survey.targets) {
    const Model& model = target.model;
    if (target.is_on_other_water()) {
      rows.push_back({label(model.target), std::string(other_water_verdict), "", "", "", "", "", "",
                      std::to_string(target.maps.size()), "from other water"});
      continue;
    }
    if (const SurveyMap* map = target.worst_corrected()) {
      rows.push_back({label(model.target), std::string(map->verdict_text()), std::to_string(map->correction.samples),
                      "", "", "", score_text(map->scores, &Scores::log_error), "", std::to_string(target.maps.size()),
                      "corrected"});
      continue;
    }
    const Validation& validation = (target.is_own ? model.model_for_sampled_flights() : model.new_flight).validation;
    if (!validation.is_cross_validated()) {
      const bool is_pattern = is_index(model);
      rows.push_back({label(model.target), is_pattern ? "a pattern" : "indicative",
                      std::to_string(validation.samples.size()), "", "", "",
                      is_pattern ? "" : score_text(validation.scores, &Scores::log_error), "",
                      std::to_string(target.maps.size()), ""});
      continue;
    }
    const auto scores = scores_row("", validation.scores);
    const Validation& new_flight = model.new_flight.validation;
    rows.push_back({label(model.target), std::string(verdict_name(validation.verdict)),
                    std::to_string(validation.samples.size()), scores[1], scores[2], scores[4], scores[5],
                    scores_row("", validation.mean_baseline)[5], std::to_string(target.maps.size()),
                    std::string(new_flight.tests_new_flight() ? verdict_name(new_flight.verdict) : "untested")});
  }
  return aligned(rows);
}

/// The maps that this run did not make: those refused, those of failed flights, and those that were in the cache.
std::string unmapped_lines(const SurveyResults& survey) {
  std::string text;
  std::size_t maps = 0;
  for (const SurveyTarget& target : survey.targets) {
    maps += target.maps.size() + target.unmapped.size();
    std::vector<std::string> flights;
    for (const UnmappedFlight& one : target.unmapped) flights.push_back(one.flight);
    if (!flights.empty())
      text +=
          line(fmt::format("No map of {} for {}; the report says why", target.model.target.name, join_some(flights)));
  }
  for (const SurveyFlight& flight : survey.flights) {
    if (flight.failure) text += line(fmt::format("The flight {} failed: {}", flight.name, flight.failure->worded()));
  }
  if (survey.mapped < maps)
    text += line(fmt::format("Unchanged since the last run: {} of {}", maps - survey.mapped, counted(maps, "map")));
  return text;
}

std::string line_if(const std::string& text) { return text.empty() ? text : line(text); }

std::string summary_text(const RunResult& result) {
  const SurveyResults& survey = result.report.survey;
  return heading_line(survey) + line_if(scum_text(survey)) + target_lines(survey) + line_if(calibration_text(survey)) +
         unmapped_lines(survey) +
         line("Report: " + std::filesystem::absolute(result.report_path).lexically_normal().string());
}

JsonOut summary_json(const RunResult& result) {
  const Report& report = result.report;
  const auto target_entry = [&](const SurveyTarget& target) {
    JsonOut json = model_summary(target.model);
    json["model"] = target.model_file;
    json["maps"] = list_of(target.maps, [&](const SurveyMap& map) -> JsonOut {
      return {{"flight", report.survey.flights[map.flight].name},
              {"file", map.file},
              {"anchored", map.anchored},
              {"tested", map.tested},
              {"verdict", map.verdict_text()},
              {"mapped_ha", map.hectares(map.mapped)},
              {"withheld_ha", map.hectares(map.withheld)},
              {"mean", map.mean},
              {"mean_with_beyond_samples", map.mean_with_beyond},
              {"calibration", calibration_entry(map.factors)},
              {"correction", correction_entry(map.correction)},
              {"other_water", map.is_other_water},
              {"exceedance",
               exceedance_entry(target.limit, map.hectares(map.likely_above), map.hectares(map.very_likely_above))}};
    });
    json["unmapped"] = list_of(target.unmapped, [](const UnmappedFlight& one) -> JsonOut {
      return {{"flight", one.flight}, {"reason", one.reason.worded()}};
    });
    return json;
  };
  JsonOut flights = JsonOut::array();
  for (std::size_t f = 0; f < report.survey.flights.size(); ++f) {
    const SurveyFlight& flight = report.survey.flights[f];
    const FlightGrade& grade = report.findings.grades[f];
    const auto if_graded = [&](const JsonOut& value) { return grade.grade > 0 ? value : JsonOut(); };
    flights.push_back({{"name", flight.name},
                       {"date", flight.date},
                       {"failure", flight.failure ? JsonOut(flight.failure->worded()) : JsonOut()},
                       {"grade", if_graded(grade.grade)},
                       {"limiting_parameter", grade.limiting},
                       {"missing", grade.missing},
                       {"over_limit_ha", if_graded(grade.over_ha)},
                       {"not_assessed_ha", if_graded(grade.not_assessed_ha)},
                       {"scum_ha", flight.failure && flight.scum_ha == 0 ? JsonOut() : JsonOut(flight.scum_ha)},
                       {"trophic_state", grade.trophic_state}});
  }
  return {{"report", result.report_path.string()},
          {"simulated", report.survey.simulated},
          {"samples", report.survey.sample_count},
          {"matched", report.survey.matched_count},
          {"fitted", report.survey.fitted},
          {"mapped", report.survey.mapped},
          {"flights", flights},
          {"hot_spots", report.findings.hot_spots.size()},
          {"targets", list_of(report.survey.targets, target_entry)},
          {"left_out", list_of(report.survey.left_out, [](const LeftOutSample& sample) -> JsonOut {
             return {
                 {"id", sample.id}, {"place", sample.place}, {"from", sample.from}, {"reason", sample.reason.worded()}};
           })}};
}

std::vector<Option> flight_only_options() {
  std::vector<Option> options{option::water, option::exclude};
  options.append_range(band_options);
  options.append_range(card_options);
  for (Option& option : options) option = option.in_group("For a memory card or an image");
  return options;
}

Summary run(const Arguments& arguments, const Job& job) {
  RunOptions options{.extrapolate = arguments.has(option::extrapolate), .force = arguments.has(option::force)};
  if (arguments.has(option::seed)) options.seed = arguments.number_or_default<std::uint32_t>(option::seed);
  options.of_flight = arguments;
  for (const Option& option : flight_only_options()) {
    if (arguments.has(option) && !is_flight(arguments.path(project_input)))
      fail_usage("{} is for a memory card or an image. Give it as a key in the project file", option);
  }
  const RunResult result = run_project(arguments.path(project_input), options, arguments.path(option::output), job);
  Summary summary = summary_of(summary_text(result), summary_json(result));
  summary.is_partial = result.report.survey.has_failed_flight();
  return summary;
}

Summary demo(const Arguments& arguments, const Job& job) {
  const RunResult result =
      run_demo({.seed = arguments.number_or_default<std::uint32_t>(option::seed)}, arguments.path(demo_folder), job);
  return summary_of(summary_text(result), summary_json(result));
}

}  // namespace

Command demo_command() {
  return {.name = "demo", .purpose = "Simulate a reservoir survey, and map it", .options = {demo_folder}, .run = demo};
}

Command run_project_command() {
  Command command{.name = "run",
                  .purpose = "Match, fit, map and report a whole project",
                  .inputs = {project_input},
                  .options = {output_option("DIR", "The folder for the matchups, models, maps and report.html"),
                              option::extrapolate, option::force},
                  .run = run};
  return command.take(flight_only_options());
}

}  // namespace limno
