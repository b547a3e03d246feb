#include "readings/checks.hpp"

#include <algorithm>
#include <array>

#include "vocabulary/parameters.hpp"

namespace limno {
namespace {

/// Between readings further apart than this, one high value may be a real event, and so is only suspect.
constexpr Time spike_reach = 30 * one_minute;
constexpr double failing_spike = 3;

struct Default {
  std::string_view fields;
  double suspect_below;
  double suspect_above;
  double spike;
  double spike_share;
  double rate;
  int flat_hours;
  double steady_below;
};

// Wet-chemistry analysers measure every few hours and repeat the result between, and sit at their detection limit for
// days in clean water. Water under ice keeps its temperature, and anoxic water its lack of oxygen.
constexpr auto defaults = std::to_array<Default>({{"temp", -0.5, 38, 1.5, 0, 3, 6, 5},
                                                  {"ph", 4, 11, 0.5, 0, 1, 8, 0},
                                                  {"do", -0.2, 25, 1.5, 0, 3, 3, 1},
                                                  {"cond", 2, 100'000, 50, 0.3, 500, 3, 0},
                                                  {"turbidity", -2, 4000, 50, 1, 2000, 12, 1},
                                                  {"chla phycocyanin", -2, 1000, 20, 1, 200, 12, 1},
                                                  {"tss", 0, 10'000, 100, 1, 4000, 24, 1},
                                                  {"codmn bod5", 0, 100, 4, 0.5, 20, 48, 0.6},
                                                  {"cod", 0, 2000, 20, 0.5, 200, 48, 5},
                                                  {"nh3n tn nitrate", -0.05, 50, 0.5, 0.5, 5, 48, 0.06},
                                                  {"tp phosphate", -0.005, 10, 0.1, 0.5, 1, 48, 0.011}});

/// Campbell's loggers write these for a value that is out of range, and others for none.
bool is_error_code(double number) {
  if (std::abs(number) < 999) return false;
  return number == 7999 || number == -7999 || number == -6999 || number == -9999 || number == -99'999 || number == -999;
}

bool is_out_of_range(const CheckRule& rule, double number) {
  return number < rule.fail_below || number > rule.fail_above || is_error_code(number);
}

void lower_to(Quality quality, std::uint8_t reason, Value& value) {
  if (quality == Quality::fail || value.quality != Quality::fail) value.quality = quality;
  value.marks |= reason;
}

double large_step(const CheckRule& rule, double from) { return rule.spike + rule.spike_share * std::abs(from); }

void check_steps(const CheckRule& rule, Timed before, Timed here, const Timed* after) {
  Value& value = *here.value;
  const double step = value.number - before.value->number;
  const double large = large_step(rule, before.value->number);
  const bool is_close = here.time - before.time <= spike_reach;
  if (std::abs(step) > large + rule.rate * static_cast<double>(here.time - before.time) / one_hour)
    lower_to(Quality::suspect, mark::rate, value);
  if (!after) {
    if (is_close && std::abs(step) > failing_spike * large) value.marks |= mark::unsettled;
    return;
  }
  // The smaller of two steps in opposite directions, so that neither a front nor a spike's neighbour is one.
  const double back = value.number - after->value->number;
  const double height = step * back > 0 ? std::min(std::abs(step), std::abs(back)) : 0;
  const bool fails = height > failing_spike * large && is_close && after->time - here.time <= spike_reach;
  if (height > large) lower_to(fails ? Quality::fail : Quality::suspect, mark::spike, value);
}

void check_flat(const CheckRule& rule, Timed before, Timed here) {
  Value& value = *here.value;
  if (value.number != before.value->number || (value.marks & mark::below) != 0) return;
  const Time repeated = (before.value->repeated_s + here.time / one_second - before.time / one_second) * one_second;
  value.repeated_s = static_cast<std::uint32_t>(std::min(repeated, std::max(rule.flat, rule.flat_fail)) / one_second);
  const bool may_be_steady = value.number < rule.steady_below;
  // A dead probe reads exactly zero, but so may a live one in water without oxygen.
  if (rule.flat > 0 && repeated >= rule.flat && (!may_be_steady || value.number == 0))
    lower_to(Quality::suspect, mark::flat, value);
  if (rule.flat_fail > 0 && repeated >= rule.flat_fail)
    lower_to(may_be_steady ? Quality::suspect : Quality::fail, mark::flat, value);
}

}  // namespace

std::string mark_names(std::uint8_t marks) {
  constexpr std::array names{"range", "spike", "rate", "flat", "gap"};
  std::string text;
  for (std::size_t bit = 0; bit < names.size(); ++bit) {
    if ((marks & (1U << bit)) != 0) text.append(text.empty() ? "" : ";").append(names.at(bit));
  }
  return text;
}

Value Value::of(Reading reading, std::uint16_t field) {
  const std::uint8_t bound = reading.kind == Reading::Kind::below ? mark::below : 0;
  return {.number = reading.value, .field = field, .marks = reading.kind == Reading::Kind::above ? mark::above : bound};
}

Reading Value::reading() const {
  const Reading::Kind bound = marks & mark::below ? Reading::Kind::below : Reading::Kind::value;
  return {.kind = marks & mark::above ? Reading::Kind::above : bound, .value = number};
}

CheckRule default_rule(std::string_view field) {
  const Parameter* parameter = find_parameter(field);
  if (!parameter || parameter->name != field) return {};
  CheckRule rule{.fail_below = 0, .fail_above = parameter->plausible_max};
  const auto* known =
      std::ranges::find_if(defaults, [&](const Default& one) { return find_key(one.fields, field).has_value(); });
  if (known == defaults.end()) return rule;
  // Optical sensors and analysers read a little below zero in clean water. A pH or conductivity of zero is a dead
  // probe.
  const bool is_never_zero = field == "ph" || field == "cond";
  rule = {.fail_below = is_never_zero ? 0.01 : std::min(0.0, known->suspect_below),
          .fail_above = parameter->plausible_max,
          .suspect_below = known->suspect_below,
          .suspect_above = known->suspect_above,
          .spike = known->spike,
          .spike_share = known->spike_share,
          .rate = known->rate,
          .flat = known->flat_hours * one_hour,
          .flat_fail = 3 * one_hour * known->flat_hours,
          .steady_below = known->steady_below};
  if (field == "temp") rule.fail_below = -5;
  return rule;
}

bool is_jump(const CheckRule& rule, double from, double to) {
  return rule.spike > 0 && !is_out_of_range(rule, from) && !is_out_of_range(rule, to) &&
         std::abs(to - from) > large_step(rule, from);
}

bool is_undisturbed(const CheckRule& rule, const Value& value, double neighbour, bool neighbour_is_before) {
  const bool is_small_step = rule.spike == 0 || std::abs(value.number - neighbour) <= rule.spike;
  const bool run_may_change = neighbour_is_before && (value.repeated_s > 0 || value.number == neighbour);
  return value.marks == 0 && is_small_step && !run_may_change && !std::isnan(neighbour);
}

bool is_dead_sonde(std::span<const Value> reading, std::span<const CheckRule> rules) {
  // Anoxic water under ice can have no oxygen and 0 °C, and an analyser can find none of several nutrients. So one of
  // the zeros must be impossible, as a pH of 0 is.
  bool has_impossible_zero = false;
  for (const Value& value : reading) {
    const CheckRule& rule = rules[value.field];
    if (value.number != 0 && rule != CheckRule()) return false;
    has_impossible_zero = has_impossible_zero || is_out_of_range(rule, 0);
  }
  return has_impossible_zero;
}

void check_series(const CheckRule& rule, std::span<const Timed> series, std::size_t first, std::size_t end) {
  const bool has_tests = rule != CheckRule();
  for (std::size_t i = first; i < end; ++i) {
    const Timed here = series[i];
    Value& value = *here.value = Value::of(here.value->reading(), here.value->field);
    const bool follows_on = i > 0 && here.time - series[i - 1].time <= longest_gap;
    if (!has_tests) continue;
    value.quality = Quality::good;
    if (value.number < rule.suspect_below || value.number > rule.suspect_above)
      lower_to(Quality::suspect, mark::range, value);
    if (is_out_of_range(rule, value.number) || here.is_of_dead_sonde) lower_to(Quality::fail, mark::range, value);
    if (i > 0 && !follows_on) value.marks |= mark::gap;
    if (!follows_on || value.quality == Quality::fail) continue;
    check_flat(rule, series[i - 1], here);
    const bool leads_on = i + 1 < series.size() && series[i + 1].time - here.time <= longest_gap &&
                          !is_out_of_range(rule, series[i + 1].value->number);
    if (rule.spike > 0 && !is_out_of_range(rule, series[i - 1].value->number))
      check_steps(rule, series[i - 1], here, leads_on ? &series[i + 1] : nullptr);
  }
}

}  // namespace limno
