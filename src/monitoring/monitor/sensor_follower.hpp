#pragma once

#include "monitor/alert_tracker.hpp"
#include "monitor/recorder.hpp"

namespace limno {

/// Brings a station's sensors and alerts up to date with the values of a window that are their newest. A late value is
/// history, and alerts nobody.
struct SensorFollower {
  const MonitorConfig* config;
  const Recorder* recorder;
  MonitoredStation* station;
  AlertTracker* tracker;
  /// When the readings came in, or 0 for an import.
  Time heard = 0;

  /// False if all of the window was history.
  [[nodiscard]] bool follow(const RecheckWindow& window, Time last_added) const;

 private:
  [[nodiscard]] bool is_history(const RecheckWindow& window, Time present) const;
  [[nodiscard]] bool take_in(const Value& value, Time time, bool is_newest) const;
};

}  // namespace limno
