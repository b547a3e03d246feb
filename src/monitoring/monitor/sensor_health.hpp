#pragma once

#include "readings/amendments.hpp"
#include "readings/config.hpp"
#include "readings/records.hpp"

namespace limno {

inline constexpr int failures_for_maintenance = 3;

/// How long a sensor may go unheard.
Time silence_limit(const MonitorConfig& config, const std::string& station, const Sensor& sensor);

/// Takes in a sensor's newest value. `heard` is when it came, or 0 for an import.
void note_latest(Sensor& sensor, Time time, const Value& value, Time heard, Time silence);

void note_settled(Sensor& sensor, Time time, const Value& value);

struct SensorHealth {
  /// "ok", "silent" or "needs maintenance".
  std::string_view status;
  /// The share of its life in which it gave values that did not fail.
  std::optional<double> uptime;
};
/// `active` are its station's alerts.
SensorHealth health_of(const Sensor& sensor, const std::string& field, std::span<const Alert> active,
                       const Amendments& amendments, Time now);

/// The settled values that still describe the water at the time of the station's newest.
std::vector<Value> current_values(const MonitorConfig& config, const MonitoredStation& station,
                                  const Amendments& amendments);

}  // namespace limno
