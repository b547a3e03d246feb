#include "monitor/coverage.hpp"

#include <algorithm>

#include "readings/checks.hpp"

namespace limno {
namespace {

constexpr std::size_t steps_on_a_side = 24;

/// The step that so many quarters of them do not exceed, or 0.
Time quartile(std::span<const Time> steps, std::ptrdiff_t quarters) {
  if (steps.empty()) return 0;
  std::vector<Time> sorted(steps.begin(), steps.end());
  const auto place = sorted.begin() + (std::ssize(sorted) - 1) * quarters / 4;
  std::ranges::nth_element(sorted, place);
  return *place;
}

bool is_about(Time step, Time usual) { return 2 * step <= 3 * usual; }

/// The upper quartile allows for a logger that samples in bursts.
bool is_usual_among(Time step, std::span<const Time> steps) {
  return is_about(step, quartile(steps, 2)) || is_about(step, std::min(longest_gap, quartile(steps, 3)));
}

}  // namespace

std::vector<Time> durations_of(std::span<const Time> times, Time pace) {
  std::vector<Time> all;
  for (std::size_t i = 1; i < times.size(); ++i) all.push_back(times[i] - times[i - 1]);
  const std::span<const Time> steps = all;
  const Time median = steps.size() > 1 ? quartile(steps, 2) : pace;
  std::vector<Time> durations;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const auto before = steps.first(i).last(std::min(i, steps_on_a_side));
    const auto rest = steps.subspan(std::min(i + 1, steps.size()));
    const auto after = rest.first(std::min(rest.size(), steps_on_a_side));
    // Either side will do, since the rate of logging may have been changed here.
    if (i < steps.size() &&
        (is_about(steps[i], median) || is_usual_among(steps[i], before) || is_usual_among(steps[i], after))) {
      durations.push_back(steps[i]);
    } else {
      const Time usual = before.size() > 1 ? quartile(before, 2) : median;
      durations.push_back(i < steps.size() ? std::min(usual, steps[i]) : usual);
    }
  }
  return durations;
}

}  // namespace limno
