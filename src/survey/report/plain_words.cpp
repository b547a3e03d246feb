#include "report/plain_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/text.hpp"
#include "model/explain.hpp"
#include "report/map_preview.hpp"
#include "vocabulary/parameters.hpp"
#include "world/built_in.hpp"

namespace limno {

std::string listed(std::vector<std::string> items) {
  if (items.size() < 2) return join(items);
  const std::string last = std::move(items.back());
  items.pop_back();
  return join(items) + " and " + last;
}

std::string amount(double value, const Target& target, int digits) {
  return std::string(trim(rounded(value, digits) + " " + target.unit.value_or("")));
}

const std::string& class_name(int grade, const Standard& standard) {
  return standard.classes[static_cast<std::size_t>(grade - 1)];
}

bool is_contradicted(const Report& report, std::size_t target, std::size_t flight) {
  return std::ranges::any_of(report.findings.contradictions,
                             [&](const Contradiction& one) { return one.flight == flight && one.target == target; });
}

std::string scum_text(const SurveyResults& survey) {
  std::vector<std::string> found;
  for (const SurveyFlight& flight : survey.flights | std::views::reverse) {
    if (flight.scum_ha > 0) found.push_back(fmt::format("{} ha on {}", hectares_text(flight.scum_ha), flight.name));
  }
  return found.empty() ? "" : fmt::format("Scum or floating plants cover {}.", join_some(found));
}

std::string calibration_of(const SurveyResults& survey, std::size_t flight) {
  std::vector<std::string> states;
  for (const SurveyTarget& target : survey.targets) {
    const SurveyMap* map = target.map_of(flight);
    if (!map) continue;
    std::string state = map->factors.bands.empty() ? std::string(map->factors.state()) : map->factors.in_words();
    if (!std::ranges::contains(states, state)) states.push_back(std::move(state));
  }
  return join(states, "; ");
}

std::string calibration_text(const SurveyResults& survey) {
  std::vector<std::string> levelled;
  std::vector<std::string> unchecked;
  for (std::size_t flight = 0; flight < survey.flights.size(); ++flight) {
    const auto has_map = [&](const auto& is_such) {
      return std::ranges::any_of(survey.targets, [&](const SurveyTarget& target) {
        const SurveyMap* map = target.map_of(flight);
        return map != nullptr && is_such(*map);
      });
    };
    const std::string& name = survey.flights[flight].name;
    if (has_map([](const SurveyMap& map) { return !map.factors.bands.empty(); }))
      levelled.push_back(fmt::format("{} ({})", name, calibration_of(survey, flight)));
    // A flight's own samples calibrate its map.
    if (has_map([](const SurveyMap& map) {
          return !map.factors.is_checked && !map.is_sampled && map.verdict != Verdict::indicative &&
                 map.correction.samples == 0;
        }))
      unchecked.push_back(name);
  }
  std::vector<std::string> sentences;
  if (!levelled.empty()) sentences.push_back(fmt::format("Levelled on unchanged ground: {}.", join_some(levelled)));
  if (!unchecked.empty())
    sentences.push_back(fmt::format(
        "The calibration of {} is unchecked, since no unchanged ground was compared with the sampled flights'.",
        join_some(unchecked)));
  return join(sentences, " ");
}

std::string parameter_name(const Target& target) { return label_of(target.name); }

std::string parameter_title(const Target& target) {
  const std::string unit = target.unit.value_or("unit unknown");
  return unit.empty() ? parameter_name(target) : fmt::format("{} ({})", parameter_name(target), unit);
}

std::string flight_title(const SurveyFlight& flight) {
  return flight.date.empty() || find_date(flight.name).transform(iso) == flight.date
             ? flight.name
             : fmt::format("{} ({})", flight.name, flight.date);
}

std::vector<std::string> flight_names(const Report& report, const Rows& flights) {
  std::vector<std::string> names;
  for (const std::size_t flight : flights) names.push_back(report.survey.flights[flight].name);
  return names;
}

std::string grade_text(const FlightGrade& graded, const Standard& standard) {
  return graded.grade == 0 ? "not assessed"
                           : class_name(graded.grade, standard) + (graded.missing.empty() ? "" : " at best");
}

std::string means_text(const Report& report, std::size_t flight) {
  std::vector<std::string> means;
  for (const PeriodStatistics& one : report.findings.levels) {
    if (one.is_season || !one.zone.empty() || one.flights.front() != flight) continue;
    const Target& target = report.survey.targets[one.target].model.target;
    const SurveyTarget& own = report.survey.targets[one.target];
    if (is_contradicted(report, one.target, flight) || is_index(own.model)) continue;
    const bool is_indicative = own.map_of(flight)->verdict == Verdict::indicative;
    std::string& mean =
        means.emplace_back(fmt::format("{} {}{}", parameter_name(target), is_indicative ? "roughly " : "",
                                       amount(one.level.mean, target, is_indicative ? 2 : 3)));
    if (one.level.is_open_above()) mean += " (perhaps much more)";
  }
  return means.empty() ? "not assessed" : listed(std::move(means));
}

std::string contradiction_text(const Report& report, const Contradiction& one) {
  return fmt::format(
      "{} of {} measurements of {} on {} are inside the map's 90% interval, so that map sets no grade and must "
      "not be quoted. Fit the model again with them, or check them",
      one.inside, one.measured, parameter_name(report.survey.targets[one.target].model.target),
      report.survey.flights[one.flight].name);
}

std::string part_text(const Report& report, const PeriodStatistics& level) {
  double most = 0;
  for (const PeriodStatistics& other : report.findings.levels) {
    if (other.target == level.target && other.zone == level.zone) most = std::max(most, other.level.hectares);
  }
  const double share = level.level.hectares / most;
  return share < least_comparable_share ? fmt::format(" (only {:.0f}% of the water)", 100 * share) : "";
}

std::string hectares_text(double hectares) { return hectares > 0 ? rounded(hectares, hectares < 1 ? 2 : 3) : "0"; }

std::string basis_text(const SurveyMap& map, const SurveyTarget& target, const SurveyFlight& flight) {
  const std::string samples = counted(
      static_cast<std::size_t>(std::ranges::count_if(marks_on(map, target, flight), &SampleMark::is_sample)), "sample");
  if (map.verdict == Verdict::no_skill) return "Mapped by force: the samples do not support these patterns.";
  if (is_index(target.model))
    return "An optical pattern: it shows where the water differs, and measures nothing in it.";
  if (map.correction.samples > 0)
    return fmt::format("An earlier model, corrected by {} by a factor of {}. It is {}, with {}.",
                       counted(map.correction.samples, "new sample"), rounded(map.correction.factor),
                       map.verdict_text(), error_text(map.scores));
  if (map.verdict == Verdict::indicative && !map.is_other_water)
    return fmt::format("Indicative, with {} on other waters. It sets no grade.", error_text(map.scores));
  if (map.is_other_water) return "The model learned from other water, so its error and interval are untested here.";
  if (map.is_sampled)
    return map.anchored ? fmt::format("Anchored to {}.", samples.starts_with('0') ? "its samples" : samples)
                        : "The flight has samples of its own.";
  return fmt::format("The flight has no samples of its own to stand on, so {}.",
                     map.tested ? "the errors for a new flight apply" : "its error and interval are untested");
}

std::string anomaly_text(const Anomaly& anomaly) {
  const std::string name = parameter_name(anomaly.target);
  const bool is_low = lower_is_worse(anomaly.target.name);
  if (anomaly.is_beyond)
    return fmt::format("{} beyond the samples, at roughly {} and perhaps much {}, against a usual {}", name,
                       amount(anomaly.peak, anomaly.target), is_low ? "less" : "more", rounded(anomaly.usual));
  return fmt::format("{} {} {}, against a usual {}", name, is_low ? "down to" : "up to",
                     amount(anomaly.peak, anomaly.target), rounded(anomaly.usual));
}

std::string recurrence_text(const RankedSpot& spot) {
  return fmt::format("{} of {}", spot.also_on.size() + 1, counted(spot.flights_seen, "flight"));
}

std::string site_reason(const NextSite& site) {
  constexpr std::array reasons{"water unlike any sample", "water that the samples say least about",
                               "a common colour of the water", "an extreme colour of the water"};
  return reasons.at(static_cast<std::size_t>(site.reason));
}

std::string change_text(const Change& change, const Target& target) {
  if (!change.is_real()) return std::string(change.name());
  const char* way = change.kind == Change::Kind::rise ? "up" : "down";
  return target.shift == 0 && target.name != "ph" && target.name != "temp"
             ? fmt::format("{} {:.0f}%", way, 100 * std::abs(change.to / change.from - 1))
             : fmt::format("{} {}", way, amount(std::abs(change.to - change.from), target));
}

std::vector<Message> finding_warnings(const Report& report) {
  const SurveyResults& survey = report.survey;
  std::vector<Message> warnings;
  for (const auto& [name, cause] : report.findings.unmapped_zones)
    warnings.push_back(message(Code::bad_outline, "the zone {} is on no map: {}", name, cause));
  for (const Contradiction& one : report.findings.contradictions)
    warnings.push_back(message(Code::contradicted, "{}", contradiction_text(report, one)));
  for (const SurveyFlight& flight : survey.flights) {
    if (!flight.date.empty() || flight.failure || survey.flights.size() == 1) continue;
    const bool lacks_season = survey.has_seasons && flight.season.empty();
    warnings.push_back(message(Code::unknown_flight,
                               "the flight {} has no date, so it is compared with no other{}. Give it a date",
                               flight.name, lacks_season ? " and is in no season" : ""));
  }
  return warnings;
}

}  // namespace limno
