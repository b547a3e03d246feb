#pragma once

#include "monitor/sensor_health.hpp"
#include "readings/station_grader.hpp"

namespace limno {

/// Opens, raises and clears one station's alerts. Its arguments must outlive it.
class AlertTracker {
 public:
  AlertTracker(const MonitorConfig& config, const MonitoredStation& station, std::span<const std::string> fields,
               std::vector<Alert> active, Amendments amendments);

  [[nodiscard]] const Amendments& amendments() const { return amendments_; }

  /// After the station's sensors have settled the values of that time.
  void on_reading(Time time, const BoundStandard& standard);
  /// A hold time starts afresh after a sensor has been away.
  void on_gap(const std::string& field, Time time);
  /// Silence is not counted from before `started`, when nobody was listening.
  void on_clock(Time now, Time started);
  /// Clears the alerts of rules that no longer exist, those of a station that is gone, and those that began with values
  /// that an operator has since set aside.
  void drop_orphans(Time now);

  struct Change {
    Alert alert;
    bool is_newly_raised = false;
    /// The alert as it stood when it was raised or had become much worse, and the time of that.
    std::optional<std::pair<Alert, Time>> announced;
  };
  [[nodiscard]] std::vector<Change> changes() const;

 private:
  enum class State { unknown, bad, recovering, good };
  struct Tracked {
    Change change;
    bool is_changed = false;
  };
  /// One field's value, as a rule on the water sees it.
  struct Observation {
    const std::string* field = nullptr;
    State state = State::unknown;
    double value = 0;
    /// The range that the rule allows.
    double low = -HUGE_VAL;
    double high = HUGE_VAL;
    /// Only for a rule on the grade.
    const Standard* standard = nullptr;
    int grade = 0;
  };

  /// A rule on the grade has an alert for each field that breaks it. Any other has one.
  [[nodiscard]] Tracked* find(std::string_view key, std::string_view field);
  /// Opens, raises or clears an alert. Returns it, unless there is none.
  Tracked* update(const std::string& key, const std::string& field, State state, Time time, Time hold = 0);
  /// The same for an alert on a sensor, whose message is made when it is raised.
  void watch_sensor(const std::string& key, const std::string& field, State state, Time time,
                    const std::function<std::string()>& describe);
  void watch_water(const AlertRule& rule, const std::string& key, const Observation& seen, Time time);
  void watch_limit(const AlertRule& rule, const std::string& key, std::span<const Value> values, Time time);
  void watch_grade(const AlertRule& rule, const std::string& key, std::span<const Value> values, Time time,
                   const BoundStandard& bound);
  [[nodiscard]] bool is_set_aside(const std::string& field, Time time) const;
  static std::string describe(const Alert& alert, const Observation& seen);

  const MonitorConfig* config_;
  const MonitoredStation* station_;
  std::span<const std::string> fields_;
  std::vector<std::pair<const AlertRule*, std::string>> rules_;
  std::vector<Tracked> entries_;
  Amendments amendments_;
};

}  // namespace limno
