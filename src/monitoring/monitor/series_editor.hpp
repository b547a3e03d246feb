#pragma once

#include "monitor/recorder.hpp"

namespace limno {

/// Moves and removes a station's stored values within a transaction, and brings its flags, its sensors and InfluxDB up
/// to date. It works a slice at a time, so its memory does not grow with the record. Its arguments must outlive it.
class SeriesEditor {
 public:
  SeriesEditor(Store& store, const MonitorConfig& config, Recorder& recorder)
      : store_(&store), config_(&config), recorder_(&recorder) {}

  /// All of a station's values.
  std::vector<ValueRun> runs_of(const MonitoredStation& station);
  /// Copies the values of `runs`, and returns those that were new to the target. Fails if it has another value for one.
  std::vector<ValueRun> copy(const MonitoredStation& source, std::span<const ValueRun> runs, MonitoredStation& target);
  /// Those that are in `kept` too stay.
  void remove(MonitoredStation& station, std::span<const ValueRun> runs, std::span<const ValueRun> kept = {});
  /// Checks and grades the entry's period by the present settings, and keeps what that supersedes. The values of the
  /// entry's field, if it has one, first get the name and unit that they would get now. False if it has no readings.
  bool recheck(MonitoredStation& station, const Entry& entry);
  void restore(MonitoredStation& station, const Entry& recheck);
  /// Sends InfluxDB, as revisions, the readings of that period that it has had already.
  void resend(const MonitoredStation& station, Time from, Time to);

 private:
  using Slice = std::vector<StoredReading>;

  void for_slices(const MonitoredStation& station, Time from, Time to, const std::function<void(Slice&)>& work);
  void erase(const MonitoredStation& station, const Slice& slice);
  [[nodiscard]] std::uint16_t number_of(const std::string& field) const;
  void put(const MonitoredStation& station, const Slice& slice);
  /// Checks and grades them as if they were new, and returns those that were.
  std::vector<ValueRun> record(MonitoredStation& station, const Slice& slice);
  void send(const MonitoredStation& station, const Slice& slice);
  void require_own_standard(const MonitoredStation& station) const;
  void require_own_checks(MonitoredStation& station, const Slice& slice, std::span<const ValueRun> leaving);
  void rebuild_sensors(MonitoredStation& station);

  Store* store_;
  const MonitorConfig* config_;
  Recorder* recorder_;
};

}  // namespace limno
