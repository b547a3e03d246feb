#include "report/findings_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/text.hpp"
#include "report/headlines.hpp"
#include "report/plain_words.hpp"
#include "report/svg.hpp"
#include "report/time_figure.hpp"
#include "vocabulary/parameters.hpp"
#include "world/built_in.hpp"

namespace limno {
namespace {

using Json = nlohmann::json;

constexpr std::size_t most_rows = 40;

Json row(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = escape_markup(cell);
  return cells;
}

std::string position_text(Point degrees) { return fmt::format("{:.5f}, {:.5f}", degrees.y, degrees.x); }

std::string with_range(double value, double lower, double upper) {
  const auto end = [](double bound) { return std::isinf(bound) ? "no limit" : rounded(bound); };
  return fmt::format("{} ({} to {})", rounded(value), end(lower), end(upper));
}

Json flight_row(const Report& report, std::size_t f) {
  const SurveyFlight& flight = report.survey.flights[f];
  const Standard& standard = report.survey.standard;
  const FlightGrade& graded = report.findings.grades[f];
  const bool is_graded = graded.grade > 0;
  std::vector<std::string> changes;
  bool is_sampled = true;
  std::string part;
  for (const PeriodStatistics& one : report.findings.levels) {
    if (one.is_season || !one.zone.empty() || one.flights.front() != f) continue;
    const Target& target = report.survey.targets[one.target].model.target;
    const Change change = one.change.value_or(Change());
    if (change.is_real()) changes.push_back(fmt::format("{} {}", parameter_name(target), change_text(change, target)));
    is_sampled = is_sampled && (one.sampled > 0 || is_index(report.survey.targets[one.target].model));
    if (part.empty()) part = part_text(report, one);
  }
  const std::string trophic = graded.trophic_index
                                  ? fmt::format("{} ({:.1f}{})", graded.trophic_state, *graded.trophic_index,
                                                graded.trophic_missing.empty() ? "" : ", partial")
                                  : "";
  return {{"colour",
           is_graded ? hex(class_colour(static_cast<std::size_t>(graded.grade - 1), standard.classes.size())) : ""},
          {"cells",
           row({flight_title(flight) + (is_sampled ? "" : " *") + part,
                !flight.failure ? grade_text(graded, standard) : "failed",
                graded.grade > 1 ? label_of(graded.limiting) : "", trophic,
                is_graded ? fmt::format("{} ({})", hectares_text(graded.over_ha), hectares_text(graded.surely_over_ha))
                          : "",
                is_graded ? hectares_text(graded.not_assessed_ha) : "", join(changes),
                !flight.failure ? means_text(report, f) : "failed"})}};
}

std::string period_text(const PeriodStatistics& one) {
  return fmt::format(
      "{}{}{}", one.period,
      one.is_season && one.zone.empty() ? fmt::format(" ({})", counted(one.flights.size(), "flight")) : "",
      one.sampled == 0 ? " *" : "");
}

Json series_entry(const Report& report, std::size_t t) {
  const Target& target = report.survey.targets[t].model.target;
  Json entry{{"title", escape_markup(parameter_title(target))},
             {"figure", time_figure(report, t)},
             {"tables", Json::array({Json::array(), Json::array(), Json::array()})}};
  const auto has_seasons = std::ranges::any_of(report.findings.levels, &PeriodStatistics::is_season);
  std::vector<PeriodStatistics> levels = report.findings.levels;
  std::ranges::stable_sort(levels, {}, &PeriodStatistics::zone);
  for (const PeriodStatistics& one : levels) {
    // The plot and the CSV file have each zone on each flight.
    if (one.target != t ||
        (!one.zone.empty() && (has_seasons ? !one.is_season : one.flights.front() != report.findings.sites_flight)))
      continue;
    const ZonalStatistics& level = one.level;
    const auto [lower, upper] = level.range(target);
    const std::size_t part = one.is_season ? 1 : 0;
    entry["tables"][one.zone.empty() ? part : 2].push_back(
        row({(one.zone.empty() ? "" : one.zone + ", ") + period_text(one) + part_text(report, one),
             with_range(level.mean, lower, upper), rounded(level.deviation, 2), rounded(level.percentile(0.1)),
             rounded(level.percentile(0.5)), rounded(level.percentile(0.9)),
             one.change.transform([&](const Change& change) { return change_text(change, target); }).value_or("")}));
  }
  return entry;
}

Json spot_rows(const Report& report) {
  Json rows = Json::array();
  for (const RankedSpot& one : report.findings.hot_spots | std::views::take(most_rows)) {
    std::vector<std::string> others;
    for (const Anomaly& anomaly : std::span(one.spot.anomalies).subspan(1))
      others.push_back(parameter_name(anomaly.target));
    rows.push_back(row({fmt::format("H{}", rows.size() + 1), report.survey.flights[one.flight].name,
                        hectares_text(one.spot.hectares), anomaly_text(one.spot.anomalies.front()), join(others),
                        position_text(one.degrees), recurrence_text(one)}));
  }
  return rows;
}

Json check_rows(const Report& report) {
  Json rows = Json::array();
  for (const SpotCheck& check : report.findings.checks) {
    const bool has_value = !std::isnan(check.estimate);
    const std::string outcome = check.is_inside() ? "inside" : "OUTSIDE";
    rows.push_back(row({check.name, report.survey.flights[check.flight].name,
                        parameter_title(report.survey.targets[check.target].model.target), rounded(check.observed),
                        has_value ? with_range(check.estimate, check.lower, check.upper) : "no value",
                        (has_value ? outcome : "") + (check.is_sample ? " (the model learned from it)" : "")}));
  }
  return rows;
}

/// Where a parameter has no map to go by, its samples are the evidence.
void add_lab_results(const SurveyResults& survey, Json& json) {
  constexpr std::size_t most_samples = 300;
  std::vector<const SurveyTarget*> shown;
  for (const SurveyTarget& target : survey.targets) {
    if (target.lacks_validated_map() && !target.observations.empty()) shown.push_back(&target);
  }
  std::vector<std::vector<std::string>> rows;
  json["lab_titles"] = json["lab_rows"] = Json::array();
  for (std::size_t column = 0; column < shown.size(); ++column) {
    json["lab_titles"].push_back(escape_markup(parameter_title(shown[column]->model.target)));
    for (const Observation& one : shown[column]->observations | std::views::take(most_samples)) {
      std::vector<std::string> cells{one.name, survey.flights[one.flight].name, position_text(one.degrees)};
      const std::size_t at = cells.size() + column;
      auto own = std::ranges::find_if(rows, [&](const std::vector<std::string>& other) {
        return std::equal(cells.begin(), cells.end(), other.begin()) && other[at].empty();
      });
      cells.resize(cells.size() + shown.size());
      if (own == rows.end()) own = rows.insert(rows.end(), std::move(cells));
      (*own)[at] = one.kind == Reading::Kind::value ? rounded(one.value, 4) : to_text(one.reading());
    }
  }
  for (const std::vector<std::string>& cells : rows) json["lab_rows"].push_back(row(cells));
}

}  // namespace

Json findings_entries(const Report& report) {
  const Findings& findings = report.findings;
  const Standard& standard = report.survey.standard;
  Json json{{"standard", escape_markup(standard.title)},
            {"source", escape_markup(standard.source)},
            {"verified", standard.verified},
            {"is_graded", std::ranges::any_of(findings.grades, [](const FlightGrade& one) { return one.grade > 0; })},
            {"has_trophic", std::ranges::any_of(findings.grades,
                                                [](const FlightGrade& one) { return one.trophic_index.has_value(); })},
            {"objective", escape_markup(standard.classes[standard.objective - 1])},
            {"spots", spot_rows(report)},
            {"more_spots", findings.hot_spots.size() > most_rows},
            {"checks", check_rows(report)},
            {"sites_flight", escape_markup(report.survey.flights[findings.sites_flight].name)},
            {"has_searched", has_searched_for_hot_spots(report)},
            {"has_unsampled", std::ranges::contains(findings.levels, 0, &PeriodStatistics::sampled)}};
  for (const char* list : {"headlines", "flights", "series", "steps", "sites"}) json[list] = Json::array();
  add_lab_results(report.survey, json);
  for (const auto& [lead, text] : headlines(report)) json["headlines"].push_back(row({lead, text}));
  for (std::size_t f = 0; f < report.survey.flights.size(); ++f) json["flights"].push_back(flight_row(report, f));
  for (std::size_t t = 0; t < report.survey.targets.size(); ++t) {
    if (!is_index(report.survey.targets[t].model) &&
        std::ranges::contains(findings.levels, t, &PeriodStatistics::target))
      json["series"].push_back(series_entry(report, t));
  }
  for (const RankedSpot& one : findings.lighting_steps | std::views::take(most_rows))
    json["steps"].push_back(
        escape_markup(fmt::format("{} ha at {} on {}", hectares_text(one.spot.hectares), position_text(one.degrees),
                                  report.survey.flights[one.flight].name)));
  for (const PlacedSite& one : findings.sites)
    json["sites"].push_back(
        row({fmt::format("S{}", json["sites"].size() + 1), position_text(one.degrees), site_reason(one.site)}));
  return json;
}

}  // namespace limno
