#pragma once

#include "store/readings_query.hpp"

namespace limno {

enum class PeriodLength { day, month };

/// The table of `limno summary`, as CSV, a station at a time. docs/record.md specifies it.
class PeriodSummary {
 public:
  /// The query is widened to whole periods, and its interval is not used.
  PeriodSummary(Store& store, ReadingsQuery query, TimeZone zone, PeriodLength length);

  std::string next(Store& store);
  [[nodiscard]] bool is_done() const { return has_header_ && next_station_ == stations_.size(); }

 private:
  /// The first and last moments of the period that holds a time.
  [[nodiscard]] std::pair<Time, Time> period_at(Time time, PeriodLength length) const;

  ReadingsQuery query_;
  TimeZone zone_;
  PeriodLength length_;
  std::vector<MonitoredStation> stations_;
  std::size_t next_station_ = 0;
  bool has_header_ = false;
};

}  // namespace limno
