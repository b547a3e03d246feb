#include "validate/questions.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/error.hpp"
#include "learn/gaussian_process.hpp"
#include "validate/map_folds.hpp"

namespace limno {
namespace {

constexpr std::size_t least_flights = 3;
/// Flights within this many days see much the same water.
constexpr int campaign_days = 3;

bool leaves_enough(const FoldPlan& plan, std::size_t least) {
  return std::ranges::all_of(plan.front(), [&](const Fold& fold) { return fold.training.size() >= least; });
}

/// Whether the study's groups keep every flight whole.
bool holds_out_flights(const Study& study) {
  std::map<std::size_t, std::size_t> group_of;
  for (std::size_t row = 0; row < study.origins.size(); ++row) {
    const std::size_t group = study.rows.groups[row];
    const auto flight = study.origins[row].flight;
    if (flight && group_of.emplace(*flight, group).first->second != group) return false;
  }
  return group_of.size() > 1;
}

/// For each flight, the first of the flights that began within a few days before it.
Rows campaigns_of(const std::vector<StudyFlight>& flights) {
  Rows dated = all_rows(flights.size());
  std::erase_if(dated, [&](std::size_t flight) { return flights[flight].known.dates.empty(); });
  const auto day = [&](std::size_t flight) { return flights[flight].known.dates.front().days_since_1970; };
  std::ranges::stable_sort(dated, {}, day);
  Rows campaigns = all_rows(flights.size());
  for (std::size_t i = 1; i < dated.size(); ++i) {
    const std::size_t open = campaigns[dated[i - 1]];
    if (day(dated[i]) - day(open) <= campaign_days) campaigns[dated[i]] = open;
  }
  return campaigns;
}

std::optional<Question> hold_out_flights(const Study& study, const Rows& unit_of_flight, Seed seed, std::size_t folds) {
  if (count_groups(unit_of_flight) < least_flights) return std::nullopt;
  // Samples of no known flight may well be of one.
  Rows units;
  for (const Origin& origin : study.origins)
    units.push_back(origin.flight ? unit_of_flight[*origin.flight] : study.flights.size());
  Question question{.rows = all_rows(units.size()), .set = study.rows, .withheld = Withheld::flights};
  question.set.groups = join_groups(units, study.rows.groups);
  question.group_name =
      std::ranges::all_of(study.flights, [](const StudyFlight& one) { return one.known.name.empty(); }) ? "date"
                                                                                                        : "flight";
  question.plan = plan_folds(question.set.groups, seed, folds);
  if (count_groups(question.set.groups) < least_flights || !leaves_enough(question.plan, min_samples))
    return std::nullopt;
  return question;
}

/// Replicates; and the user's groups too on a flight that has several, since there they are stations and not lakes.
Rows units_within_flights(const Study& study, const Rows& rows) {
  constexpr std::size_t several = 4;
  std::map<std::optional<std::size_t>, std::set<std::size_t>> groups_on;
  for (const std::size_t row : rows) groups_on[study.origins[row].flight].insert(study.rows.groups[row]);
  std::vector<std::tuple<std::optional<std::size_t>, std::size_t>> keys;
  Rows samples;
  for (const std::size_t row : rows) {
    const Origin& origin = study.origins[row];
    keys.emplace_back(origin.flight,
                      groups_on[origin.flight].size() >= several ? study.rows.groups[row] : origin.sample);
    samples.push_back(origin.sample);
  }
  return join_groups(number_groups(keys), samples);
}

/// The errors of well-sampled flights say little of one with a sample or two, which is better treated as new.
void keep_well_sampled_flights(const Study& study, Rows& rows) {
  constexpr std::size_t least_samples = 4;
  constexpr std::size_t most_flights = GaussianProcess::max_centres / least_samples;
  const auto flight_of = [&](std::size_t row) { return study.origins[row].flight.value_or(0); };
  std::vector<std::set<std::size_t>> samples_on(study.flights.size());
  for (const std::size_t row : rows) samples_on[flight_of(row)].insert(study.origins[row].sample);
  Rows ranked = all_rows(samples_on.size());
  std::ranges::stable_sort(ranked, std::greater(), [&](std::size_t flight) { return samples_on[flight].size(); });
  for (std::size_t rank = most_flights; rank < ranked.size(); ++rank) samples_on[ranked[rank]].clear();
  std::erase_if(rows, [&](std::size_t row) { return samples_on[flight_of(row)].size() < least_samples; });
}

std::optional<Question> ask_of_rows(const Study& study, bool placed) {
  Question question{.rows = all_rows(study.origins.size())};
  std::erase_if(question.rows,
                [&](std::size_t row) { return placed ? !study.origins[row].place : !study.origins[row].flight; });
  keep_well_sampled_flights(study, question.rows);
  question.set = study.rows.take_rows(question.rows);
  question.set.groups = units_within_flights(study, question.rows);
  const std::vector<double>& target = question.set.target;
  if (count_groups(question.set.groups) < min_samples || std::ranges::min(target) == std::ranges::max(target))
    return std::nullopt;
  return question;
}

}  // namespace

Question ask_of_groups(const Study& study, Seed seed, std::size_t folds) {
  Question question{.rows = all_rows(study.ids.size()),
                    .set = study.rows,
                    .plan = plan_folds(study.rows.groups, seed, folds),
                    .group_name = study.group_name};
  if (!study.group_name.empty()) question.withheld = holds_out_flights(study) ? Withheld::flights : Withheld::groups;
  for (const Fold& fold : question.plan.front()) {
    if (fold.training.size() >= min_samples / 2) continue;
    fail(
        "too few samples: holding out the largest group leaves {} to learn from, and at least {} are needed. Add "
        "samples, or group by another column than {}",
        fold.training.size(), min_samples / 2, study.group_name.empty() ? "the spectrum" : study.group_name);
  }
  return question;
}

Question ask_of_new_flight(const Study& study, Seed seed, std::size_t folds) {
  if (!study.group_name.empty()) return ask_of_groups(study, seed, folds);
  if (auto question = hold_out_flights(study, campaigns_of(study.flights), seed, folds)) return std::move(*question);
  auto question = hold_out_flights(study, all_rows(study.flights.size()), seed, folds);
  if (!question) return ask_of_groups(study, seed, folds);
  question->withheld = Withheld::close_flights;
  return std::move(*question);
}

std::optional<Question> ask_of_sampled_flights(const Study& study, Seed seed, std::size_t folds) {
  std::optional<Question> question = ask_of_rows(study, true);
  const bool placed = question.has_value();
  if (!placed) question = ask_of_rows(study, false);
  if (!question) return std::nullopt;
  question->plan = plan_folds(question->set.groups, seed, folds);
  if (placed) {
    MapFolds by_place = plan_map_folds(take(study.origins, question->rows), question->set.groups, study.flights,
                                       question->plan.size(), question->plan.front().size(), seed);
    question->plan = std::move(by_place.plan);
    question->withheld = Withheld::places;
    question->spacings = by_place.spacings;
  }
  return leaves_enough(question->plan, 2) ? question : std::nullopt;
}

}  // namespace limno
