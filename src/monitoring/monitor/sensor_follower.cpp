#include "monitor/sensor_follower.hpp"

#include <algorithm>

namespace limno {

/// Whether every sensor is there already, and has settled on a later value.
bool SensorFollower::is_history(const RecheckWindow& window, Time present) const {
  const Time last = window.entries().back()->reading.time;
  const auto has_passed = [&](const Sensor& sensor) {
    return window.has_changed(sensor.latest.field) && last < sensor.settled_time && sensor.latest_time <= present;
  };
  return std::cmp_equal(std::ranges::count_if(station->sensors, has_passed), window.changed_field_count());
}

bool SensorFollower::follow(const RecheckWindow& window, Time last_added) const {
  // One stamp from a fast clock must not make the present look late.
  const Time present = heard + one_minute;
  const bool is_current = heard > 0 && last_added <= present && last_added > present - one_hour;
  const Time until = is_current ? present : end_of_time;
  if (is_history(window, until)) return false;
  std::span<RecheckWindow::Entry* const> entries = window.entries();
  while (!entries.empty() && entries.back()->reading.time > until) entries = entries.first(entries.size() - 1);
  std::vector<Time> newest(recorder->fields().size());
  for (const RecheckWindow::Entry* entry : entries) {
    for (const Value& value : entry->reading.values) newest[value.field] = entry->reading.time;
  }
  for (Sensor& sensor : station->sensors) {
    if (sensor.latest_time <= until || !window.has_changed(sensor.latest.field)) continue;
    sensor.latest_time = sensor.settled_time = newest[sensor.latest.field] - 1;
    sensor.first_time = std::min(sensor.first_time, sensor.latest_time);
  }
  const BoundStandard& standard = recorder->standard_of(*station);
  for (const RecheckWindow::Entry* entry : entries) {
    const Time time = entry->reading.time;
    bool has_news = false;
    for (const Value& value : entry->reading.values) {
      if (window.has_changed(value.field)) has_news = take_in(value, time, time == newest[value.field]) || has_news;
    }
    if (has_news && heard > 0) tracker->on_reading(time, standard);
  }
  return true;
}

/// Says whether the value is its sensor's newest settled one.
bool SensorFollower::take_in(const Value& value, Time time, bool is_newest) const {
  std::vector<Sensor>& sensors = station->sensors;
  auto sensor = std::ranges::find(sensors, value.field, [](const Sensor& one) { return one.latest.field; });
  if (sensor == sensors.end()) sensor = sensors.insert(sensor, {.first_time = time, .latest_time = time});
  if (const Time step = time - sensor->latest_time; step >= 0) {
    const Time silence = silence_limit(*config, station->name, *sensor);
    if (step > std::max(longest_gap, silence)) tracker->on_gap(recorder->fields()[value.field], time);
    if (step > 0)
      sensor->has_jumped = static_cast<int>(step <= longest_gap &&
                                            is_jump(recorder->rule(value.field), sensor->latest.number, value.number));
    note_latest(*sensor, time, value, heard, silence);
  }
  if (time <= sensor->settled_time || ((value.marks & mark::unsettled) != 0 && is_newest)) return false;
  note_settled(*sensor, time, value);
  return true;
}

}  // namespace limno
