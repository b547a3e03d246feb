#include "monitor/outbox.hpp"

#include <algorithm>

#include "store/series.hpp"

namespace limno {
namespace {

/// About 5,000 lines, as InfluxDB advises.
constexpr std::size_t batch_bytes = 1'000'000;
constexpr std::size_t stations_at_once = 500;
/// The fields of one reading may come in messages of their own.
constexpr Time gathering = 2 * one_second;
constexpr Time sensors_period = 10 * one_minute;

/// The time up to which a station's readings will keep their flags, unless one comes late.
Time final_until(const MonitoredStation& station, Time now) {
  Time until = station.latest_time;
  for (const Sensor& sensor : station.sensors) {
    const bool awaits_next = sensor.has_jumped != 0 && now - sensor.latest_time <= longest_gap &&
                             station.latest_time - sensor.latest_time <= longest_gap;
    const bool gathers = sensor.latest_time == station.latest_time && std::abs(now - sensor.heard) < gathering;
    if (awaits_next || gathers) until = std::min(until, sensor.latest_time - 1);
  }
  return until;
}

}  // namespace

void Outbox::add_state(Store& store, const InfluxLines& writer, const MonitoredStation& station, bool with_sensors,
                       std::string& lines) const {
  const std::vector<Alert> active = store.active_alerts(station.id);
  const Amendments amendments = store.logbook().present_amendments(station, active, writer.fields());
  if (station.sensors.empty() || amendments.is_retired(station)) return;
  writer.add_station(station, active, amendments, monitor_->config(), monitor_->grader(), lines);
  if (with_sensors) writer.add_sensors(station, active, amendments, time_now(), lines);
}

void Outbox::add_readings(Store& store, const InfluxLines& writer, Time now, std::string& lines) {
  bool has_wrapped = readings_after_ == 0;
  while (lines.size() < batch_bytes) {
    const std::vector<MonitoredStation> stations = store.stations_after(readings_after_, stations_at_once, true);
    for (const MonitoredStation& station : stations) {
      if (lines.size() >= batch_bytes) return;
      readings_after_ = station.id;
      Time forwarded = station.forwarded;
      const Time until = final_until(station, now);
      if (until <= forwarded) continue;
      const Amendments amendments = store.logbook().amendments(station.id, forwarded + 1, writer.fields());
      const BoundStandard standard(monitor_->grader().standard_of(station).second, writer.fields());
      Series(store, station.id).scan(forwarded + 1, until, [&](StoredReading& reading) {
        if (amendments.amend(reading)) standard.grade(reading);
        writer.add_reading(station, reading, lines);
        // It was revised under another station's name, and is new to the main measurement.
        if (std::exchange(reading.revision, 0) > 0) writer.add_reading(station, reading, lines);
        forwarded = reading.time;
        return lines.size() < batch_bytes;
      });
      if (forwarded == station.forwarded) continue;
      store.set_forwarded(station.id, forwarded);
      add_state(store, writer, station, station.forwarded < 0, lines);
    }
    if (!stations.empty()) continue;
    readings_after_ = 0;
    if (std::exchange(has_wrapped, true)) return;
  }
}

void Outbox::fill(Store& store, Time now) {
  const InfluxLines writer(store.fields());
  std::string lines;
  if (now >= sensors_due_) {
    const std::vector<MonitoredStation> stations = store.stations_after(sensors_after_, stations_at_once, false);
    for (const MonitoredStation& station : stations) add_state(store, writer, station, true, lines);
    sensors_after_ = stations.empty() ? 0 : stations.back().id;
    if (stations.empty()) sensors_due_ = now + sensors_period;
  }
  add_readings(store, writer, now, lines);
  if (!lines.empty()) store.add_notice({Channel::influx}, lines);
}

Outbox::RowBatch Outbox::next(Time now) {
  RowBatch batch;
  monitor_->with_store([&](Store& store) {
    if (store.oldest_notices({Channel::influx}, 1).empty()) fill(store, now);
    for (const Notice& notice : store.oldest_notices({Channel::influx}, batch_bytes)) {
      batch.last_id = notice.id;
      batch.lines += notice.body;
    }
  });
  return batch;
}

void Outbox::finish(const RowBatch& batch, const std::string& refused) {
  monitor_->with_store([&](Store& store) {
    store.delete_notices({Channel::influx}, batch.last_id);
    if (!refused.empty()) store.add_notice({Channel::set_aside}, refused);
  });
}

}  // namespace limno
