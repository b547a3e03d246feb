#pragma once

#include "monitor/alert_tracker.hpp"
#include "monitor/recorder.hpp"

namespace limno {

/// With the station's open alerts, and the entries that bear on its present or reach `from`.
AlertTracker tracker_for(Store& store, const MonitorConfig& config, const MonitoredStation& station,
                         std::span<const std::string> fields, Time from = end_of_time);

/// What a batch does to one station. It is read from the store, worked out on any thread, and then saved.
struct StationUpdate {
  StationUpdate(Store& store, MonitoredStation known, std::span<const Numbered> added, const MonitorConfig& config,
                const Recorder& recorder);

  /// `heard` is when the readings came in, or 0 for an import.
  void apply(const MonitorConfig& config, const Recorder& recorder, RecheckWindow& window, Time heard);

  MonitoredStation station;
  std::span<const Numbered> readings;
  Series series;
  AlertTracker tracker;
  IngestResult ingested;
  /// False if the readings only fill in the past, which leaves the station's own record as it was.
  bool has_news = false;
  /// Whether a value came that was stored already.
  bool has_known_values = false;
  /// Line protocol for the readings that changed after they were forwarded.
  std::vector<std::string> revised;
  /// The values that an import added.
  std::vector<ValueRun> imported;
};

/// Applies them all, on several threads if there are enough readings to pay for that.
void apply_updates(std::deque<StationUpdate>& updates, const MonitorConfig& config, Recorder& recorder, Time heard);

}  // namespace limno
