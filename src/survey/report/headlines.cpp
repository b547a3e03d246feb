#include "report/headlines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "model/explain.hpp"
#include "report/plain_words.hpp"
#include "vocabulary/parameters.hpp"
#include "world/built_in.hpp"

namespace limno {
namespace {

std::string labels_of(std::vector<std::string> names) {
  for (std::string& name : names) name = label_of(name);
  return listed(std::move(names));
}

std::string grade_sentences(const FlightGrade& graded, const Standard& standard) {
  std::string text = fmt::format("Its grade is {}{}", grade_text(graded, standard),
                                 graded.grade > 1 ? ", limited by " + label_of(graded.limiting) : "");
  if (graded.best != graded.worst)
    text += fmt::format("; the error allows {} to {}", class_name(graded.best, standard),
                        class_name(graded.worst, standard));
  if (!graded.missing.empty()) text += fmt::format(". It leaves out {}", labels_of(graded.missing));
  return text + fmt::format(". Of {} ha of water, {} ha is over the limit and {} ha is not assessed.",
                            hectares_text(graded.water_ha), hectares_text(graded.over_ha),
                            hectares_text(graded.not_assessed_ha));
}

/// Of the water that may be worse than the samples can tell.
std::string beyond_text(const Report& report, std::size_t flight) {
  constexpr double least_share_named = 0.002;
  std::vector<std::string> names;
  double most_ha = 0;
  for (const PeriodStatistics& one : report.findings.levels) {
    if (one.is_season || !one.zone.empty() || one.flights.front() != flight) continue;
    const Model& model = report.survey.targets[one.target].model;
    if (is_index(model)) continue;
    const std::string& name = model.target.name;
    const double worse_ha = lower_is_worse(name) ? one.level.lower_ha : one.level.higher_ha;
    if (worse_ha < least_share_named * one.level.hectares) continue;
    names.push_back(name);
    most_ha = std::max(most_ha, worse_ha);
  }
  if (names.empty()) return "";
  return fmt::format(" Up to {} ha is beyond the samples in {}. It counts by its best estimate, and may be much worse.",
                     hectares_text(most_ha), labels_of(names));
}

std::string newest_text(const Report& report, std::size_t flight) {
  const FlightGrade& graded = report.findings.grades[flight];
  std::string text = graded.grade > 0 ? grade_sentences(graded, report.survey.standard)
                                      : fmt::format("It has no grade. Its means are {}.", means_text(report, flight));
  if (graded.unseen_ha > 0)
    text += fmt::format(" The image shows only {:.0f}% of the water, and {} ha is not seen.",
                        100 * (1 - graded.unseen_ha / graded.water_ha), hectares_text(graded.unseen_ha));
  if (graded.trophic_index)
    text += fmt::format(
        " Its trophic state is {}{}.", casefold(graded.trophic_state),
        graded.trophic_missing.empty() ? "" : ", by an index that lacks " + labels_of(graded.trophic_missing));
  bool is_unsampled = false;
  bool is_untested = false;
  for (const SurveyTarget& target : report.survey.targets) {
    const SurveyMap* map = target.map_of(flight);
    if (!map || map->verdict == Verdict::indicative || map->correction.samples > 0) continue;
    is_unsampled = is_unsampled || !map->is_sampled;
    is_untested = is_untested || !map->tested;
  }
  text += beyond_text(report, flight);
  if (is_unsampled)
    text += is_untested ? " The models did not learn from this flight, and their errors on such a flight are untested."
                        : " The models did not learn from this flight, so its errors are those of a new flight.";
  return text;
}

/// Of the changes over all the water that end in one period.
std::string changes_text(const Report& report, const std::string& period, bool is_season) {
  std::map<std::string, std::array<std::vector<std::string>, 4>> by_start;
  for (const PeriodStatistics& one : report.findings.levels) {
    const std::optional<Change> change = one.change;
    if (!one.zone.empty() || one.period != period || one.is_season != is_season || !change) continue;
    const Target& target = report.survey.targets[one.target].model.target;
    auto& [real, within, unbounded, unknown] = by_start[one.since];
    if (change->is_real()) {
      real.push_back(fmt::format("{} is {}", parameter_name(target), change_text(*change, target)));
    } else if (change->kind == Change::Kind::within_error) {
      within.push_back(parameter_name(target));
    } else if (change->kind == Change::Kind::unbounded) {
      unbounded.push_back(parameter_name(target));
    } else {
      unknown.push_back(parameter_name(target));
    }
  }
  std::vector<std::string> sentences;
  for (const auto& [since, names] : by_start) {
    const auto& [real, within, unbounded, unknown] = names;
    std::vector<std::string> parts;
    if (!real.empty()) parts.push_back(listed(real));
    if (!unbounded.empty())
      parts.push_back(fmt::format("{} may have changed by any amount, since some of the water is beyond the samples",
                                  listed(unbounded)));
    if (!within.empty()) parts.push_back(fmt::format("any change in {} is within the error", listed(within)));
    if (!unknown.empty()) parts.push_back(fmt::format("{} cannot be compared", listed(unknown)));
    sentences.push_back(fmt::format("From {} to {}, {}.", since, period, join(parts, "; ")));
  }
  return join(sentences, " ");
}

std::string hot_spots_text(const Report& report) {
  const std::vector<RankedSpot>& spots = report.findings.hot_spots;
  if (spots.empty()) return "No patch stands out from its flight beyond the uncertainty.";
  const RankedSpot& first = spots.front();
  return fmt::format(
      "{} over all the flights. The strongest covers {} ha at {:.5f}, {:.5f} on {}, with {}. It is there on {} showing "
      "that water.",
      spots.size() == 1 ? "1 patch" : fmt::format("{} patches", spots.size()), hectares_text(first.spot.hectares),
      first.degrees.y, first.degrees.x, report.survey.flights[first.flight].name,
      anomaly_text(first.spot.anomalies.front()), recurrence_text(first));
}

/// The typical errors of a target's maps.
std::string factors_text(const SurveyTarget& target) {
  std::vector<double> factors;
  for (const SurveyMap& map : target.maps) {
    if (std::isfinite(map.scores.log_error)) factors.push_back(std::exp(map.scores.log_error));
  }
  if (factors.empty()) return "";
  const std::string least = rounded(std::ranges::min(factors), 2);
  const std::string most = rounded(std::ranges::max(factors), 2);
  return fmt::format(" (a factor of {})", least == most ? most : least + " to " + most);
}

/// The targets, each under what can be said of it.
struct TrustLists {
  /// The last are those with no skill shown, whose errors look usable.
  std::array<std::vector<std::string>, 4> by_verdict;
  std::vector<std::string> not_for_new;
  std::vector<std::string> from_elsewhere;
  std::vector<std::string> indicative;
  std::vector<std::string> patterns;
  std::vector<std::string> corrected;

  void add(const Report& report, std::size_t index) {
    const SurveyTarget& target = report.survey.targets[index];
    const std::string name = parameter_name(target.model.target);
    const bool is_validated = target.model.new_flight.validation.is_cross_validated();
    if (target.maps.empty() && !is_validated) return;
    if (target.is_on_other_water() || is_index(target.model)) {
      (target.is_on_other_water() ? from_elsewhere : patterns).push_back(name);
      return;
    }
    if (const SurveyMap* map = target.worst_corrected()) {
      corrected.push_back(fmt::format("{} ({} on {}, with {})", name, map->verdict_text(),
                                      report.survey.flights[map->flight].name, error_text(map->scores)));
      if (std::ranges::all_of(target.maps, [](const SurveyMap& one) { return one.correction.samples > 0; })) return;
    }
    const auto is_indicative = [](const SurveyMap& map) { return map.verdict == Verdict::indicative; };
    if (!is_validated || (!target.maps.empty() && std::ranges::all_of(target.maps, is_indicative))) {
      indicative.push_back(name + factors_text(target));
      return;
    }
    add_validated(target, std::ranges::contains(report.findings.contradictions, index, &Contradiction::target));
  }

  void add_validated(const SurveyTarget& target, bool has_contradiction) {
    const Validation& new_flight = target.model.new_flight.validation;
    const Validation& validation = target.is_own ? target.model.model_for_sampled_flights().validation : new_flight;
    const std::string error = std::isnan(validation.scores.mre)
                                  ? "±" + amount(validation.scores.mae, target.model.target)
                                  : fmt::format("±{:.0f}%", 100 * validation.scores.mre);
    const std::string name = parameter_name(target.model.target);
    by_verdict.at(validation.is_unproven() ? by_verdict.size() - 1 : static_cast<std::size_t>(validation.verdict))
        .push_back(validation.verdict == Verdict::no_skill ? name : fmt::format("{} ({})", name, error));
    if (validation.verdict != Verdict::no_skill &&
        (!new_flight.tests_new_flight() || new_flight.verdict == Verdict::no_skill || has_contradiction))
      not_for_new.push_back(name);
  }
};

std::string trust_text(const Report& report) {
  TrustLists lists;
  for (std::size_t target = 0; target < report.survey.targets.size(); ++target) lists.add(report, target);
  std::vector<std::string> sentences;
  const auto say = [&](std::string_view lead, const std::vector<std::string>& names) {
    if (!names.empty()) sentences.push_back(fmt::format("{}: {}.", lead, listed(names)));
  };
  say("Usable, with their mean errors", lists.by_verdict[0]);
  say("Weak, and for patterns only", lists.by_verdict[1]);
  say("No better than a guess", lists.by_verdict[2]);
  say("Promising, but with too few samples to be sure", lists.by_verdict[3]);
  say("Indicative, with typical errors that were not measured on this water", lists.indicative);
  say("An optical pattern, which shows where the water differs and measures nothing", lists.patterns);
  say("Corrected by the new samples", lists.corrected);
  say("Learned on other water, so that their errors here are unknown", lists.from_elsewhere);
  say("Not shown to hold on a flight without samples", lists.not_for_new);
  if (std::string calibration = calibration_text(report.survey); !calibration.empty())
    sentences.push_back(std::move(calibration));
  std::vector<SpotCheck> checks = report.findings.checks;
  std::erase_if(checks, [](const SpotCheck& check) { return check.is_sample || std::isnan(check.estimate); });
  if (!checks.empty())
    sentences.push_back(fmt::format("Independent measurements inside the 90% intervals: {} of {}.",
                                    std::ranges::count_if(checks, &SpotCheck::is_inside), checks.size()));
  return join(sentences, " ");
}

/// The samples of the newest flight that has any, for each parameter that lacks a validated map.
std::string lab_text(const SurveyResults& survey) {
  std::vector<std::string> parts;
  for (const SurveyTarget& target : survey.targets) {
    if (!target.lacks_validated_map() || target.observations.empty()) continue;
    const std::size_t flight = std::ranges::max(target.observations, {}, &Observation::flight).flight;
    std::vector<Observation> own = target.observations;
    std::erase_if(own, [&](const Observation& one) { return one.flight != flight; });
    const auto text = [](const Observation& one) {
      return one.kind == Reading::Kind::value ? rounded(one.value) : to_text(one.reading());
    };
    const auto [lowest, highest] = std::ranges::minmax(own, {}, &Observation::value);
    const std::string values = text(lowest) == text(highest) ? text(lowest) : text(lowest) + " to " + text(highest);
    parts.push_back(fmt::format("{} was {} in {} on {}.", parameter_name(target.model.target),
                                trim(values + " " + target.model.target.unit.value_or("")),
                                counted(own.size(), "result"), survey.flights[flight].name));
  }
  return join(parts, " ");
}

}  // namespace

bool has_searched_for_hot_spots(const Report& report) {
  const auto is_searched = [&](const PeriodStatistics& level) {
    const SurveyTarget& target = report.survey.targets[level.target];
    if (level.is_season || is_index(target.model)) return false;
    const std::size_t flight = level.flights.front();
    return target.map_of(flight)->verdict != Verdict::no_skill && !is_contradicted(report, level.target, flight);
  };
  return std::ranges::any_of(report.findings.levels, is_searched);
}

std::vector<std::pair<std::string, std::string>> headlines(const Report& report) {
  std::vector<std::pair<std::string, std::string>> lines;
  if (const std::string scum = scum_text(report.survey); !scum.empty())
    lines.emplace_back(
        scum, "Scum has no value on the maps. In the means it counts as the worst sample, and may be far worse.");
  for (const auto& one : report.findings.contradictions)
    lines.emplace_back("A map is contradicted:", contradiction_text(report, one) + ".");
  const std::vector<PeriodStatistics>& levels = report.findings.levels;
  if (!levels.empty()) {
    const std::size_t newest = report.findings.sites_flight;
    const SurveyFlight& flight = report.survey.flights[newest];
    const bool is_surely_newest =
        newest + 1 == report.survey.flights.size() && !report.survey.flights.front().date.empty();
    const char* newest_lead = is_surely_newest ? "The newest flight is" : "The newest flight with a date and a map is";
    const char* undated_lead = report.survey.flights.size() == 1 ? "The flight is" : "The last flight listed is";
    lines.emplace_back(
        fmt::format("{} {}.", report.survey.flights.size() > 1 && !flight.date.empty() ? newest_lead : undated_lead,
                    flight_title(flight)),
        newest_text(report, newest));
    const std::string changes(
        trim(changes_text(report, flight.name, false) + " " + changes_text(report, levels.back().period, true)));
    if (!changes.empty()) lines.emplace_back("What changed.", changes);
    if (has_searched_for_hot_spots(report)) lines.emplace_back("Hot spots.", hot_spots_text(report));
  }
  if (std::string lab = lab_text(report.survey); !lab.empty()) lines.emplace_back("Lab results.", std::move(lab));
  lines.emplace_back("What can be trusted.", trust_text(report));
  return lines;
}

}  // namespace limno
