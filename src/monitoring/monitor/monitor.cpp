#include "monitor/monitor.hpp"

#include <algorithm>
#include <ranges>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "monitor/record_keeper.hpp"
#include "monitor/station_update.hpp"
#include "monitor/views.hpp"

namespace limno {
namespace {

constexpr std::size_t most_refused_bytes = 1000;

}  // namespace

Monitor::Monitor(const Path& store, MonitorConfig config)
    : path_(store), config_(std::move(config)), grader_(config_), store_(store, Store::Access::write) {}

void Monitor::write(const std::function<void()>& work) {
  const std::scoped_lock lock(mutex_);
  try {
    store_.transaction(work);
  } catch (...) {
    recorder_.reset();
    throw;
  }
}

Recorder& Monitor::current_recorder() {
  return recorder_ && recorder_->is_current() ? *recorder_ : recorder_.emplace(store_, config_, grader_);
}

std::vector<IngestResult> Monitor::receive(std::span<const Delivery> deliveries) {
  std::vector<IngestResult> results;
  write([&] {
    Recorder& recorder = current_recorder();
    for (const Delivery& delivery : deliveries) {
      results.push_back(store_batch(delivery.batch, delivery.arrival, nullptr, recorder));
      if (results.back().refusals.count > 0) keep_refused(delivery, results.back().refusals);
    }
  });
  return results;
}

IngestResult Monitor::receive(Batch batch, Time now) {
  return receive(std::array{Delivery{.batch = std::move(batch), .arrival = now}}).front();
}

std::int64_t Monitor::import(const std::function<std::optional<Batch>()>& next,
                             const std::function<void(const IngestResult&)>& on_result, Entry entry) {
  entry.kind = Entry::Kind::import;
  entry.from = end_of_time;
  entry.made = time_now();
  write([&] {
    Recorder& recorder = current_recorder();
    entry.id = store_.logbook().next_id();
    while (const auto batch = next()) on_result(store_batch(*batch, time_now(), &entry, recorder));
    if (entry.from == end_of_time) entry.id = 0;
    if (entry.id > 0) store_.logbook().save(entry);
  });
  return entry.id;
}

void Monitor::edit(const std::function<void(Store&, RecordKeeper&)>& work) {
  write([&] {
    RecordKeeper keeper(store_, config_, current_recorder());
    work(store_, keeper);
  });
}

IngestResult Monitor::store_batch(const Batch& batch, Time now, Entry* import, Recorder& recorder) {
  const bool is_live = import == nullptr;
  if (!is_live) check_interrupt();
  store_.journal().fold_if_full();
  IngestResult ingested{.refusals = batch.refusals};
  const std::vector<Recorder::StationReadings> sorted = recorder.sort_out(batch, now, ingested.refusals);
  std::deque<StationUpdate> updates;
  for (const auto& [name, readings] : sorted) {
    if (std::optional<MonitoredStation> station = find_or_add_station(*name)) {
      updates.emplace_back(store_, std::move(*station), readings, config_, recorder);
      continue;
    }
    for (const Numbered& reading : readings)
      ingested.refusals.add(
          reading.line,
          fmt::format("there are {} stations already, which is the limit. Raise max_stations", config_.max_stations));
  }
  const Time heard = is_live ? now : 0;
  apply_updates(updates, config_, recorder, heard);
  for (StationUpdate& update : updates) {
    ingested.stored += update.ingested.stored;
    ingested.repeats += update.ingested.repeats;
    ingested.refusals.add(update.ingested.refusals);
    if (update.ingested.stored > 0) save_update(update, heard);
    if (is_live && update.has_known_values) keep_from_undoing(update);
    if (is_live || update.imported.empty()) continue;
    store_.logbook().add_runs(import->id, update.station.id, update.imported);
    import->from = std::min(import->from, update.imported.front().first);
    import->to = std::max(import->to, update.imported.back().last());
  }
  std::ranges::stable_sort(ingested.refusals.first, {}, &Refusal::line);
  return ingested;
}

/// A sensor will not send an acknowledged reading again, so undoing an import that also had it must leave it.
void Monitor::keep_from_undoing(const StationUpdate& update) {
  Logbook logbook = store_.logbook();
  const Time first = update.readings.front().time;
  if (!logbook.has_runs_within(update.station.id, first, update.readings.back().time)) return;
  std::vector<ValueRun> runs;
  for (const Numbered& reading : update.readings) add_to_runs(runs, reading.time, reading.values);
  logbook.add_runs(Logbook::sent_again, update.station.id, runs);
}

/// Nothing if there is no room for another.
std::optional<MonitoredStation> Monitor::find_or_add_station(const std::string& name) {
  std::optional<MonitoredStation> station = store_.find_station(name);
  if (!station && store_.station_count() < config_.max_stations)
    store_.save(station.emplace(MonitoredStation{.name = name}));
  return station;
}

void Monitor::save_update(StationUpdate& update, Time heard) {
  for (const std::string& lines : update.revised) store_.add_notice({Channel::influx}, lines);
  if (!update.has_news) return;
  store_.save(update.station);
  if (heard == 0) return;
  update.tracker.on_clock(heard, started_);
  save_alerts(update.tracker, update.station);
}

/// `refusals` are in order of line.
void Monitor::keep_refused(const Delivery& delivery, const Refusals& refusals) {
  const bool has_lines = !is_json(delivery.payload);
  std::string_view rest = delivery.payload;
  std::size_t line = 1;
  for (const Refusal& refusal : refusals.first) {
    for (; has_lines && line < refusal.line; ++line) rest.remove_prefix(std::min(rest.size() - 1, rest.find('\n')) + 1);
    const std::string_view start = rest.substr(0, most_refused_bytes);
    const std::string_view text = has_lines ? start.substr(0, start.find('\n')) : start;
    store_.add_refused_line({.time = delivery.arrival,
                             .source = delivery.source.substr(0, max_name_bytes),
                             .reason = has_lines || refusal.line == 1
                                           ? refusal.reason
                                           : fmt::format("item {}: {}", refusal.line, refusal.reason),
                             .text = std::string(trim(text))});
  }
}

void Monitor::notify(const Alert& alert, const std::string& station, std::string_view event, Time time) {
  if (!config_.forward.url.empty()) store_.add_notice({Channel::influx}, alert_line(alert, station, event));
  const std::string notice = notice_json(alert, station, event, time);
  for (const Recipient& recipient : config_.recipients) store_.add_notice({Channel::recipient, recipient.name}, notice);
  if (config_.mqtt && !config_.mqtt->alert_topic.empty()) store_.add_notice({Channel::mqtt}, notice);
}

void Monitor::save_alerts(const AlertTracker& tracker, const MonitoredStation& station) {
  bool has_new_health = false;
  for (auto [alert, is_newly_raised, announced] : tracker.changes()) {
    store_.save(alert);
    if (announced) {
      announced->first.id = alert.id;
      notify(announced->first, station.name, is_newly_raised ? "raised" : "worsened", announced->second);
    }
    if (alert.raised && alert.cleared) notify(alert, station.name, "cleared", *alert.cleared);
    has_new_health = has_new_health || announced || (alert.raised && alert.cleared);
  }
  if (!has_new_health || config_.forward.url.empty()) return;
  std::string lines;
  const InfluxLines influx(store_.fields());
  const std::vector<Alert> active = store_.active_alerts(station.id);
  influx.add_station(station, active, tracker.amendments(), config_, grader_, lines);
  influx.add_sensors(station, active, tracker.amendments(), time_now(), lines);
  store_.add_notice({Channel::influx}, lines);
}

void Monitor::tick(Time now) {
  // A few stations at a time, so that readings do not wait for all of them.
  constexpr std::size_t most_at_once = 1000;
  std::vector<MonitoredStation> stations;
  do {
    write([&] {
      const std::vector<std::string> fields = store_.fields();
      stations = store_.stations_after(stations.empty() ? 0 : stations.back().id, most_at_once, false);
      for (MonitoredStation& station : stations) {
        AlertTracker tracker = tracker_for(store_, config_, station, fields);
        tracker.drop_orphans(now);
        tracker.on_clock(now, started_);
        if (!tracker.changes().empty()) store_.save(station);
        save_alerts(tracker, station);
      }
    });
  } while (stations.size() == most_at_once);
}

void Monitor::expire(Time now) {
  constexpr std::size_t most_at_once = 1000;
  std::vector<MonitoredStation> stations;
  if (config_.retention == 0) return;
  write([&] {
    store_.journal().fold();
    stations = store_.stations();
  });
  while (!stations.empty() && !interrupted()) {
    write([&] {
      for (std::size_t room = most_at_once; room > 0 && !stations.empty();) {
        const Time unsent = config_.forward.url.empty() ? end_of_time : stations.back().forwarded + 1;
        room -= store_.journal().delete_before(stations.back().id, std::min(unsent, now - config_.retention), room);
        if (room > 0) stations.pop_back();
      }
    });
  }
}

bool Monitor::acknowledge(std::int64_t alert) {
  bool is_there = false;
  write([&] { is_there = store_.acknowledge(alert, time_now()); });
  return is_there;
}

std::vector<Notice> Monitor::oldest_notices(const Queue& queue, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  return store_.oldest_notices(queue, bytes);
}

void Monitor::with_store(const std::function<void(Store&)>& work) {
  write([&] { work(store_); });
}

}  // namespace limno
