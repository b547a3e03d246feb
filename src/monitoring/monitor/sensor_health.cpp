#include "monitor/sensor_health.hpp"

#include <algorithm>

namespace limno {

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

void note_settled(Sensor& sensor, Time time, const Value& value) {
  sensor.settled = value;
  sensor.settled_time = time;
  sensor.failures_in_a_row = value.quality == Quality::fail ? sensor.failures_in_a_row + 1 : 0;
}

SensorHealth health_of(const Sensor& sensor, const std::string& field, std::span<const Alert> active,
                       const Amendments& amendments, Time now) {
  const bool is_silent = std::ranges::contains(active, "silence", &Alert::key) ||
                         std::ranges::contains(active, "silence:" + field, &Alert::key);
  const bool is_faulty =
      sensor.failures_in_a_row >= failures_for_maintenance || (sensor.latest.marks & mark::flat) != 0;
  const Time life = sensor.latest_time - sensor.first_time + (is_silent ? now - sensor.heard : 0);
  SensorHealth health{.status = is_faulty ? "needs maintenance" : "ok"};
  if (is_silent) health.status = "silent";
  if (amendments.maintained_until(field, now) == now) health.status = "maintenance";
  if (life > 0) health.uptime = std::round(1e4 * static_cast<double>(sensor.up) / static_cast<double>(life)) / 1e4;
  return health;
}

std::vector<Value> current_values(const MonitorConfig& config, const MonitoredStation& station,
                                  const Amendments& amendments) {
  Time newest = 0;
  for (const Sensor& sensor : station.sensors) newest = std::max(newest, sensor.settled_time);
  std::vector<Value> values;
  values.reserve(station.sensors.size());
  for (const Sensor& sensor : station.sensors) {
    if (sensor.settled_time == newest ||
        (sensor.settled_time >= 0 && newest - sensor.settled_time <= silence_limit(config, station.name, sensor)))
      values.push_back(amendments.amended(sensor.settled, sensor.settled_time));
  }
  return values;
}

}  // namespace limno
