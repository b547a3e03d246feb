#include "monitor/proposals.hpp"

#include <algorithm>

#include "core/statistics.hpp"
#include "core/text.hpp"

namespace limno {
namespace {

/// A calibration is a step between two steady runs of this many values, and this many times their own largest step.
constexpr std::size_t steady_values = 4;
constexpr double least_times_steady = 4;
/// The medians of the days on either side must differ by this share of it, since a passing event does not last.
constexpr double least_lasting_share = 0.5;
/// The longest that a visit keeps a sonde out of the water.
constexpr Time longest_visit = 6 * one_hour;

struct Trace {
  std::vector<Time> times;
  std::vector<double> numbers;

  [[nodiscard]] double median_between(Time from, Time to) const {
    const auto at = [&](Time time) {
      return numbers.begin() + (std::ranges::lower_bound(times, time) - times.begin());
    };
    return quantile({at(from), at(to + 1)}, 0.5);
  }

  /// The smallest change that the sensor shows often, so that a flat run does not make any change look like a step.
  [[nodiscard]] double usual_change() const {
    std::vector<double> changes;
    for (std::size_t i = 1; i < numbers.size(); ++i) {
      if (numbers[i] != numbers[i - 1]) changes.push_back(std::abs(numbers[i] - numbers[i - 1]));
    }
    return changes.empty() ? HUGE_VAL : quantile(changes, 0.5);
  }

  [[nodiscard]] double step_at(std::size_t after) const { return numbers[after] - numbers[after - 1]; }

  /// The positions of the values that follow a step between two steady runs.
  [[nodiscard]] Rows find_steps() const {
    const double least_change = usual_change();
    Rows steps;
    for (std::size_t after = steady_values; after + steady_values <= times.size(); ++after) {
      double steady = least_change;
      for (std::size_t i = 1; i < steady_values; ++i)
        steady = std::max({steady, std::abs(step_at(after - i)), std::abs(step_at(after + i))});
      if (std::abs(step_at(after)) >= least_times_steady * steady && times[after] - times[after - 1] <= longest_visit)
        steps.push_back(after);
    }
    return steps;
  }

  [[nodiscard]] bool lasts(std::size_t after) const {
    const Time before = times[after - 1];
    const double change =
        median_between(times[after], times[after] + one_day) - median_between(before - one_day, before);
    return change / step_at(after) >= least_lasting_share;
  }
};

/// From the time of each step to its trace.
using StepTimes = std::multimap<Time, const Trace*>;

/// A visit shows on several of a sonde's channels, even where the water's own trend hides whether a step lasts.
bool is_shared(const Trace& trace, Time time, const StepTimes& steps) {
  return std::any_of(steps.lower_bound(time - one_hour), steps.upper_bound(time + one_hour),
                     [&](const auto& other) { return other.second != &trace; });
}

/// Drift is taken to have begun at the last calibration that is known or proposed.
void add_proposals(const Trace& trace, const std::string& field, const StepTimes& steps, const Amendments& known,
                   std::vector<Entry>& proposals) {
  Time start = trace.times.front();
  for (const std::size_t after : trace.find_steps()) {
    if (!trace.lasts(after) && !is_shared(trace, trace.times[after], steps)) continue;
    const double step = trace.step_at(after);
    const Time end = trace.times[after - 1];
    bool is_corrected = false;
    for (const Entry& entry : known.entries()) {
      if (entry.kind != Entry::Kind::correction || entry.field != field) continue;
      is_corrected = is_corrected || std::abs(entry.to - end) <= longest_visit || entry.covers(end);
      if (entry.to < end) start = std::max(start, entry.to);
    }
    if (!is_corrected)
      proposals.push_back({.kind = Entry::Kind::correction,
                           .field = field,
                           .from = start,
                           .to = end,
                           .drift = parse_double(fmt::format("{:.4g}", step)).value_or(step)});
    start = trace.times[after];
  }
}

}  // namespace

std::vector<Entry> propose_corrections(Store& store, const ReadingsQuery& query, const std::string& field) {
  ReadingsCursor cursor(store, query);
  std::vector<bool> is_wanted;
  for (const std::string& name : cursor.fields())
    is_wanted.push_back(find_key("ph do cond", name).has_value() || name == field);
  std::map<std::uint16_t, Trace> traces;
  cursor.advance(store, [&](const std::string& /*station*/, const StoredReading& reading) {
    for (const Value& value : reading.values) {
      const bool is_sound = value.quality != Quality::fail && (value.marks & (mark::spike | mark::range)) == 0;
      if (!is_sound || value.field >= is_wanted.size() || !is_wanted[value.field]) continue;
      traces[value.field].times.push_back(reading.time);
      traces[value.field].numbers.push_back(value.number);
    }
    return true;
  });
  StepTimes steps;
  for (const auto& [number, trace] : traces) {
    for (const std::size_t after : trace.find_steps()) steps.emplace(trace.times[after], &trace);
  }
  std::vector<Entry> proposals;
  for (const auto& [number, trace] : traces) {
    const std::string& name = cursor.fields()[number];
    if (field.empty() || name == field) add_proposals(trace, name, steps, cursor.amendments().front(), proposals);
  }
  return proposals;
}

}  // namespace limno
