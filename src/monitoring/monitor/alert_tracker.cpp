#include "monitor/alert_tracker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "vocabulary/parameters.hpp"

namespace limno {
namespace {

constexpr int failures_for_maintenance = 3;

std::string amount(const std::string& field, double value) {
  const Parameter* parameter = find_parameter(field);
  const bool has_unit = parameter != nullptr && parameter->name == field && !parameter->unit.empty();
  return has_unit ? fmt::format("{:.4g} {}", value, parameter->unit) : fmt::format("{:.4g}", value);
}

/// Whether every reading would be better than `grade` even if it were a share worse.
bool is_clear_of(const Standard& standard, std::span<const Reading> readings, int grade, double share) {
  for (std::size_t i = 0; i < readings.size(); ++i) {
    const Limit& limit = standard.limits[i];
    const double margin = (limit.quantity.name == "ph" ? share / 5 : share) * readings[i].value;
    if (readings[i].kind == Reading::Kind::value &&
        std::max(grade_of(limit, readings[i].value - margin), grade_of(limit, readings[i].value + margin)) >= grade)
      return false;
  }
  return true;
}

}  // namespace

Time silence_limit(const MonitorConfig& config, const std::string& station, const Sensor& sensor) {
  const auto own = config.stations.find(station);
  const std::optional<Time> set =
      own != config.stations.end() && own->second.silence ? own->second.silence : config.silence;
  return set.value_or(sensor.pace == 0 ? longest_gap : std::max(10 * one_minute, 4 * sensor.pace));
}

void note_latest(Sensor& sensor, Time time, const Value& value, Time heard, Time silence) {
  if (const Time step = std::min(time - sensor.latest_time, 30 * one_day); step > 0) {
    if ((sensor.pace == 0 || step <= std::max(silence, 4 * sensor.pace)) && sensor.latest.quality != Quality::fail)
      sensor.up += step;
    // One outage barely moves it, and a new pace is learned in a dozen readings.
    sensor.pace = sensor.pace == 0 ? step : (3 * sensor.pace + std::min(step, 3 * sensor.pace)) / 4;
  }
  sensor.latest = value;
  sensor.latest_time = time;
  sensor.heard = std::max(sensor.heard, heard);
}

SensorHealth health_of(const Sensor& sensor, const std::string& field, std::span<const Alert> active, Time now) {
  const bool is_silent = std::ranges::contains(active, "silence", &Alert::key) ||
                         std::ranges::contains(active, "silence:" + field, &Alert::key);
  const bool is_faulty =
      sensor.failures_in_a_row >= failures_for_maintenance || (sensor.latest.marks & mark::flat) != 0;
  const Time life = sensor.latest_time - sensor.first_time + (is_silent ? now - sensor.heard : 0);
  SensorHealth health{.status = is_faulty ? "needs maintenance" : "ok"};
  if (is_silent) health.status = "silent";
  if (life > 0) health.uptime = std::round(1e4 * static_cast<double>(sensor.up) / static_cast<double>(life)) / 1e4;
  return health;
}

std::vector<Value> current_values(const MonitorConfig& config, const MonitoredStation& station) {
  Time newest = 0;
  for (const Sensor& sensor : station.sensors) newest = std::max(newest, sensor.settled_time);
  std::vector<Value> values;
  values.reserve(station.sensors.size());
  for (const Sensor& sensor : station.sensors) {
    if (sensor.settled_time == newest ||
        (sensor.settled_time >= 0 && newest - sensor.settled_time <= silence_limit(config, station.name, sensor)))
      values.push_back(sensor.settled);
  }
  return values;
}

AlertTracker::AlertTracker(const MonitorConfig& config, const MonitoredStation& station,
                           std::span<const std::string> fields, std::vector<Alert> active)
    : config_(&config), station_(&station), fields_(fields) {
  for (const AlertRule& rule : config.alerts) {
    std::string key = rule.key();
    const bool applies = rule.stations.empty() || std::ranges::contains(rule.stations, station.name);
    if (applies && !std::ranges::contains(rules_, key, &decltype(rules_)::value_type::second))
      rules_.emplace_back(&rule, std::move(key));
  }
  for (Alert& alert : active) entries_.push_back({.change = Change{std::move(alert)}});
}

AlertTracker::Entry* AlertTracker::find(std::string_view key) {
  const auto found = std::ranges::find_if(entries_.rbegin(), entries_.rend(),
                                          [&](const Entry& entry) { return entry.change.alert.key == key; });
  return found == entries_.rend() || found->change.alert.cleared ? nullptr : &*found;
}

void AlertTracker::update(const std::string& key, State state, Time time, Time hold,
                          const std::function<void(Alert&)>& describe) {
  Entry* entry = find(key);
  if (!entry && state != State::bad) return;
  if (!entry) entry = &entries_.emplace_back(Change{Alert{.station = station_->id, .key = key, .since = time}}, true);
  Alert& alert = entry->change.alert;
  if (state == State::bad && !alert.raised && time - alert.since >= hold) {
    alert.raised = time;
    alert.grade = 0;
    describe(alert);
    entry->is_changed = entry->change.is_newly_raised = true;
  }
  // Hysteresis keeps a raised alert open, but does not make a held one last.
  if (state == State::good || (state == State::recovering && !alert.raised)) {
    alert.cleared = std::max(time, alert.raised.value_or(time));
    entry->is_changed = true;
  }
}

void AlertTracker::watch_limit(const AlertRule& rule, const std::string& key, std::span<const Value> values,
                               Time time) {
  const auto value =
      std::ranges::find(values, rule.field, [&](const Value& one) -> const std::string& { return fields_[one.field]; });
  if (value == values.end() || value->quality == Quality::fail) return;
  const double low = rule.below.value_or(-HUGE_VAL);
  const double high = rule.above.value_or(HUGE_VAL);
  const bool is_low = value->number < low && (value->marks & mark::above) == 0;
  const bool is_high = value->number > high && (value->marks & mark::below) == 0;
  const bool is_clear = (!rule.below || value->number >= low + rule.hysteresis * std::abs(low)) &&
                        (!rule.above || value->number <= high - rule.hysteresis * std::abs(high));
  const State within = is_clear ? State::good : State::recovering;
  update(key, is_low || is_high ? State::bad : within, time, rule.hold, [&](Alert& alert) {
    alert.field = rule.field;
    alert.message = fmt::format("{} is {}, {} its limit of {:g}", label_of(rule.field),
                                amount(rule.field, value->number), is_low ? "below" : "above", is_low ? low : high);
  });
}

void AlertTracker::watch_grade(const AlertRule& rule, const std::string& key, std::span<const Value> values, Time time,
                               const BoundStandard& bound) {
  const Standard& standard = bound.standard();
  const std::vector<Reading> readings = bound.readings_of(values);
  const Grade grade = grade_of(standard, readings);
  const int worrying = rule.grade > 0 ? rule.grade : static_cast<int>(standard.objective) + 1;
  const std::string& limiting = standard.limits[grade.limiting].quantity.name;
  Entry* entry = find(key);
  if (grade.best >= worrying) {
    const auto describe = [&](Alert& alert) {
      alert.field = limiting;
      alert.grade = std::max(alert.grade, grade.best);
      alert.message =
          fmt::format("Grade {} ({}): {} is {}", grade.best, standard.classes[static_cast<std::size_t>(grade.best - 1)],
                      label_of(limiting), amount(limiting, readings[grade.limiting].value));
    };
    const bool has_worsened = entry != nullptr && entry->change.alert.raised && grade.best > entry->change.alert.grade;
    if (entry != nullptr && (has_worsened || entry->change.alert.field != limiting)) {
      describe(entry->change.alert);
      // Whoever acknowledged a milder grade has not seen this one.
      if (has_worsened) entry->change.alert.acknowledged.reset();
      entry->change.has_worsened = entry->change.has_worsened || has_worsened;
      entry->is_changed = true;
    }
    update(key, State::bad, time, rule.hold, describe);
    return;
  }
  if (!entry) return;
  // The water has not recovered just because the sensor that saw it has died.
  const auto cause = std::ranges::find(standard.limits, entry->change.alert.field,
                                       [](const Limit& limit) { return limit.quantity.name; });
  if (grade.worst >= worrying || (cause != standard.limits.end() &&
                                  !readings[static_cast<std::size_t>(cause - standard.limits.begin())].has_number()))
    return;
  update(key, is_clear_of(standard, readings, worrying, rule.hysteresis) ? State::good : State::recovering, time,
         rule.hold, {});
}

void AlertTracker::on_reading(Time time, const BoundStandard& standard) {
  const std::vector<Value> values = current_values(*config_, *station_);
  for (const auto& [rule, key] : rules_)
    rule->field.empty() ? watch_grade(*rule, key, values, time, standard) : watch_limit(*rule, key, values, time);
  for (const Sensor& sensor : station_->sensors) {
    const bool is_broken = sensor.failures_in_a_row >= failures_for_maintenance;
    if (!is_broken && entries_.empty()) continue;
    const std::string& field = fields_[sensor.latest.field];
    update("fault:" + field, is_broken ? State::bad : State::good, time, 0, [&](Alert& alert) {
      alert.field = field;
      alert.message = fmt::format("The {} sensor needs maintenance: its values fail the {} test", label_of(field),
                                  mark_names(sensor.settled.marks));
    });
  }
}

void AlertTracker::on_gap(const std::string& field, Time time) {
  for (const auto& [rule, key] : rules_) {
    if (rule->field.empty() || rule->field == field) update(key, State::recovering, time, 0, {});
  }
}

void AlertTracker::on_clock(Time now, Time started) {
  const auto state_of = [&](const Sensor& sensor) {
    const Time limit = silence_limit(*config_, station_->name, sensor);
    if (sensor.heard > 0 && now - std::max(sensor.heard, started) > limit) return State::bad;
    return sensor.heard > 0 && now - sensor.heard <= limit ? State::good : State::unknown;
  };
  const bool is_heard = std::ranges::contains(station_->sensors, State::good, state_of);
  const bool is_missed = std::ranges::contains(station_->sensors, State::bad, state_of);
  if (!is_missed && entries_.empty()) return;
  const State silent = is_missed ? State::bad : State::unknown;
  update("silence", is_heard ? State::good : silent, now, 0, [&](Alert& alert) {
    alert.message = "The station is silent: nothing has come since " +
                    iso_time(std::ranges::max(station_->sensors, {}, &Sensor::heard).heard / one_second * one_second);
  });
  for (const Sensor& sensor : station_->sensors) {
    const std::string& field = fields_[sensor.latest.field];
    // Other fields, such as a link's quality, may come and go.
    if (!is_heard || config_->rule_for(field) == CheckRule()) continue;
    const Time newest = std::ranges::max(station_->sensors, {}, &Sensor::heard).heard;
    const bool lags = newest - sensor.heard > silence_limit(*config_, station_->name, sensor);
    const State state = state_of(sensor);
    update("silence:" + field, state == State::bad && !lags ? State::unknown : state, now, 0, [&](Alert& alert) {
      alert.field = field;
      alert.message = fmt::format("The {} sensor is silent, though the station's others report", label_of(field));
    });
  }
}

void AlertTracker::drop_orphans(Time now) {
  for (const Entry& entry : entries_) {
    const Alert& alert = entry.change.alert;
    if (alert.is_about_water() && !std::ranges::contains(rules_, alert.key, &decltype(rules_)::value_type::second))
      update(alert.key, State::good, now, 0, {});
  }
}

std::vector<AlertTracker::Change> AlertTracker::changes() const {
  std::vector<Change> changes;
  for (const Entry& entry : entries_) {
    const Alert& alert = entry.change.alert;
    if (entry.is_changed && (alert.id != 0 || alert.raised || !alert.cleared)) changes.push_back(entry.change);
  }
  return changes;
}

}  // namespace limno
