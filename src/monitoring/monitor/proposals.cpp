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
/// A sonde is out of the water for no longer.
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

  /// The size of the step up to the value at `after`, or 0 if it is no calibration.
  [[nodiscard]] double step_at(std::size_t after, double least_change) const {
    const std::size_t before = after - 1;
    const double step = numbers[after] - numbers[before];
    double steady = least_change;
    for (std::size_t i = 1; i < steady_values; ++i)
      steady = std::max({steady, std::abs(numbers[before - i + 1] - numbers[before - i]),
                         std::abs(numbers[after + i] - numbers[after + i - 1])});
    if (std::abs(step) < least_times_steady * steady || times[after] - times[before] > longest_visit) return 0;
    const double lasting =
        median_between(times[after], times[after] + one_day) - median_between(times[before] - one_day, times[before]);
    return lasting / step >= least_lasting_share ? step : 0;
  }
};

/// Drift is taken to have begun at the last calibration that is known or proposed.
void add_proposals(const Trace& trace, const std::string& field, const Amendments& known,
                   std::vector<Entry>& proposals) {
  const double least_change = trace.usual_change();
  Time start = trace.times.front();
  for (std::size_t after = steady_values; after + steady_values <= trace.times.size(); ++after) {
    const double step = trace.step_at(after, least_change);
    if (step == 0) continue;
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
    is_wanted.push_back(field.empty() ? find_key("ph do cond", name).has_value() : name == field);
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
  std::vector<Entry> proposals;
  for (const auto& [number, trace] : traces)
    add_proposals(trace, cursor.fields()[number], cursor.amendments().front(), proposals);
  return proposals;
}

}  // namespace limno
