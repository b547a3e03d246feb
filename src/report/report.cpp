#include "report/report.hpp"

#include <fmt/format.h>

#include <report_body.hpp>

#include "core/text.hpp"

#include "model/explain.hpp"
#include "report/figures.hpp"
#include "report/page.hpp"

namespace limno {
namespace {

using Json = nlohmann::json;

Json scores_row(const std::string& name, const Scores& scores) {
  Json row = scores_entry(scores);
  row["name"] = escape_markup(name);
  return row;
}

Json map_entry(const ReportMap& map, const ReportTarget& target) {
  return {{"flight", escape_markup(map.flight)},
          {"date", map.date == map.flight ? "" : map.date},
          {"file", escape_markup(map.file)},
          {"figure", map_figure(map, target.scale, target.model.target)},
          {"samples", map.samples.empty() ? "" : counted(map.samples.size(), "sample")},
          {"mean", rounded(map.mean)},
          {"mapped_ha", rounded(map.mapped_ha)},
          {"withheld_ha", rounded(map.withheld_ha, 2)}};
}

Json target_entry(const ReportTarget& target) {
  const Model& model = target.model;
  const Validation& validation = model.validation;
  Json scores = Json::array({scores_row("limno (" + recipe_label(model) + ")", validation.scores)});
  for (const auto& [name, baseline] : baselines(validation)) scores.push_back(scores_row(name, baseline));
  Json maps = Json::array();
  for (const ReportMap& map : target.maps) maps.push_back(map_entry(map, target));
  return {{"label", escape_markup(label(model.target))},
          {"unit", escape_markup(model.target.unit.value_or(""))},
          {"model_file", escape_markup(target.model_file)},
          {"samples", validation.samples.size()},
          {"verdict", verdict_name(validation.verdict)},
          {"verdict_name", validation.verdict == Verdict::no_skill ? "no skill" : verdict_name(validation.verdict)},
          {"verdict_text", explain_verdict(validation)},
          {"validation_text", escape_markup(explain_validation(validation))},
          {"interval_text", explain_interval(validation)},
          {"factor", fmt::format("{:.2f}", validation.interval_factor)},
          {"outliers_text", escape_markup(explain_outliers(validation))},
          {"learners", escape_markup(explain_combination(model.choices))},
          {"notes", escape_markup(join(model.choices.notes, "; "))},
          {"grouped", !validation.group.empty()},
          {"scores", std::move(scores)},
          {"mean_mre", score_text(validation.mean_baseline, &Scores::mre)},
          {"best_ratio", escape_markup(validation.best_ratio)},
          {"scatter", scatter_figure(model)},
          {"maps", std::move(maps)}};
}

}  // namespace

std::string to_html(const Report& report) {
  const Model& first = report.targets.front().model;
  Json page{{"title", escape_markup(report.title)},

            {"seed", first.seed},
            {"radius_m", fmt::format("{:g}", first.preparation.radius_m)},
            {"simulated", report.simulated},
            {"extrapolated", report.extrapolated},
            {"samples_file", escape_markup(report.samples_file)},
            {"sample_count", report.sample_count},
            {"matched_count", report.matched_count},
            {"flight_count", counted(report.flights.size(), "flight")},
            {"land_colour", hex(land_colour)},
            {"withheld_colour", hex(withheld_colour)},
            {"left_out", Json::array()},
            {"warnings", Json::array()}};
  for (const ReportTarget& target : report.targets) page["targets"].push_back(target_entry(target));
  for (const ReportFlight& flight : report.flights) {
    page["flights"].push_back({{"name", escape_markup(flight.name)},
                               {"date", flight.date},
                               {"image", escape_markup(flight.image)},
                               {"bands", flight.bands},
                               {"pixel_m", rounded(flight.pixel_m, 2)},
                               {"samples", flight.samples}});
  }
  for (const ReportLeftOut& sample : report.left_out) {
    page["left_out"].push_back({{"id", escape_markup(sample.id)},
                                {"place", escape_markup(sample.place)},
                                {"from", escape_markup(sample.from)},
                                {"reason", escape_markup(sample.reason)}});
  }
  for (const std::string& warning : report.warnings) page["warnings"].push_back(escape_markup(warning));
  return render_page(report_body, std::move(page));
}

}  // namespace limno
