#pragma once

#include "readings/amendments.hpp"
#include "readings/station_grader.hpp"

// What InfluxDB is told, as line protocol in nanoseconds. docs/influxdb.md lists the measurements.

namespace limno {

class InfluxLines {
 public:
  /// By field number.
  explicit InfluxLines(std::span<const std::string> fields);

  [[nodiscard]] std::span<const std::string> fields() const { return fields_; }

  void add_reading(const MonitoredStation& station, const StoredReading& reading, std::string& lines) const;
  /// For a reading that was sent with its first `had` values, and has changed since. No field of a point is sent twice.
  void add_revision(const MonitoredStation& station, const StoredReading& reading, std::size_t had,
                    std::string& lines) const;
  /// The grade of its newest values together, which may be of several readings.
  void add_station(const MonitoredStation& station, std::span<const Alert> active, const Amendments& amendments,
                   const MonitorConfig& config, const StationGrader& grader, std::string& lines) const;
  void add_sensors(const MonitoredStation& station, std::span<const Alert> active, const Amendments& amendments,
                   Time now, std::string& lines) const;

  /// Each starts with a comma.
  void add_number(const Value& value, std::string& line) const;
  void add_flag(const Value& value, std::string& line) const;
  static void add_assessment(const StoredReading& reading, const std::string& standard, std::string& line);

 private:
  /// The raw number, its flag, and any corrected number.
  void add_value(const StoredReading& reading, const Value& value, std::string& line) const;

  std::vector<std::string> fields_;
  std::vector<std::string> keys_;
  std::vector<std::string> corrected_keys_;
  std::string marked_key_;
};

/// What the field "standard" says for a standard's name or file. It is also part of its dashboard's address in Grafana.
std::string standard_key(const std::string& name);

std::string alert_line(const Alert& alert, const std::string& station, std::string_view event);

}  // namespace limno
