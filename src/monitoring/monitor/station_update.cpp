#include "monitor/station_update.hpp"

#include <atomic>
#include <future>

#include "core/parallel.hpp"
#include "monitor/influx_lines.hpp"
#include "monitor/sensor_follower.hpp"

namespace limno {
namespace {

/// Starting a thread costs as much as a hundred readings.
constexpr std::size_t readings_for_thread = 1000;
constexpr std::size_t most_threads = 4;
constexpr std::size_t revised_bytes = 65'536;

/// Lines for the readings that changed after the station's cursor had passed them. Their revisions move on.
void add_revised_lines(const RecheckWindow& window, const MonitoredStation& station, const Amendments& amendments,
                       const Recorder& recorder, std::string& lines) {
  std::optional<InfluxLines> influx;
  for (RecheckWindow::Entry* entry : window.entries()) {
    StoredReading& reading = entry->reading;
    if (reading.time > station.forwarded) return;
    if (!entry->has_news()) continue;
    if (!influx) influx.emplace(recorder.fields());
    reading.revision += entry->had > 0 ? 1 : 0;
    StoredReading amended = reading;
    if (amendments.amend(amended)) recorder.standard_of(station).grade(amended);
    influx->add_revision(station, amended, entry->had > 0 ? entry->had : reading.values.size(), lines);
  }
}

}  // namespace

AlertTracker tracker_for(Store& store, const MonitorConfig& config, const MonitoredStation& station,
                         std::span<const std::string> fields, Time from) {
  std::vector<Alert> active = store.active_alerts(station.id);
  Amendments amendments = store.logbook().present_amendments(station, active, fields, from);
  return {config, station, fields, std::move(active), std::move(amendments)};
}

StationUpdate::StationUpdate(Store& store, MonitoredStation known, std::span<const Numbered> added,
                             const MonitorConfig& config, const Recorder& recorder)
    : station(std::move(known)),
      readings(added),
      series(store, station.id),
      tracker(tracker_for(store, config, station, recorder.fields(), added.front().time - 2 * longest_gap)) {}

void StationUpdate::apply(const MonitorConfig& config, const Recorder& recorder, RecheckWindow& window, Time heard) {
  const SensorFollower follower{
      .config = &config, .recorder = &recorder, .station = &station, .tracker = &tracker, .heard = heard};
  std::string lines;
  recorder.record(station, series, readings, window, ingested, [&](Time last_added) {
    add_revised_lines(window, station, tracker.amendments(), recorder, lines);
    has_known_values = has_known_values || window.has_known_values();
    if (heard == 0) window.add_new_values(imported);
    if (lines.size() >= revised_bytes) revised.push_back(std::exchange(lines, ""));
    has_news = follower.follow(window, last_added) || has_news;
  });
  if (!lines.empty()) revised.push_back(std::move(lines));
}

void apply_updates(std::deque<StationUpdate>& updates, const MonitorConfig& config, Recorder& recorder, Time heard) {
  std::size_t readings = 0;
  for (const StationUpdate& update : updates) readings += update.readings.size();
  std::size_t threads = std::min({readings / readings_for_thread, updates.size(), most_threads});
  if (threads > 1) threads = std::min(threads, static_cast<std::size_t>(thread_count()));
  std::atomic<std::size_t> next = 0;
  const auto work = [&](RecheckWindow& own) {
    for (std::size_t i = next++; i < updates.size(); i = next++) updates[i].apply(config, recorder, own, heard);
  };
  // Plain threads and not `parallel_for`: a commit must finish even after Ctrl-C, and the thread sanitizer can follow
  // them.
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < threads)
    helpers.push_back(std::async(std::launch::async, [&] {
      RecheckWindow own = recorder.new_window();
      work(own);
    }));
  work(recorder.window());
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace limno
