#pragma once

#include <map>

#include "store/series.hpp"

namespace limno {

struct ReadingsQuery {
  /// Empty for all.
  std::string station;
  /// Inclusive.
  Time from = 0;
  Time to = end_of_time;
  /// Gives means over intervals of this length, graded afresh and stamped with their start; 0 for the readings.
  Time interval = 0;
  /// For those grades.
  std::vector<std::string> with;
};

/// "2024-05-31", which is its start in UTC or if `is_end` its end, an instant, or a length of time before now.
Time parse_query_time(const std::string& text, bool is_end);

/// "15m", or "raw" for 0.
Time parse_interval(const std::string& text);

/// A place among a query's readings: station by station, in order of time. It holds nothing of the store between calls,
/// so a slow reader keeps no transaction open.
class ReadingsCursor {
 public:
  using Visit = std::function<bool(const std::string& station, const StoredReading&)>;

  /// Fails on an unknown station. Stations, and readings newer than a station's newest, that come later are left out.
  ReadingsCursor(Store& store, ReadingsQuery query);

  /// Calls `visit` with the next readings, while it returns true.
  void advance(Store& store, const Visit& visit);
  [[nodiscard]] bool is_done() const { return next_station_ == stations_.size(); }
  [[nodiscard]] const std::vector<std::string>& fields() const { return fields_; }
  [[nodiscard]] std::span<const MonitoredStation> stations() const { return stations_; }

 private:
  /// Each returns false if `visit` did.
  bool scan_raw(Series& series, const MonitoredStation& station, const Visit& visit);
  bool scan_means(Series& series, const MonitoredStation& station, const Visit& visit);

  ReadingsQuery query_;
  std::vector<std::string> fields_;
  /// Without their sensors.
  std::vector<MonitoredStation> stations_;
  std::map<std::string, Standard> standards_;
  std::size_t next_station_ = 0;
  Time next_time_ = 0;
};

/// Fields' names in what limno writes, changed where one could be taken for a column of its own, such as grade or
/// ph_flag.
std::vector<std::string> column_names(std::span<const std::string> fields);
/// Each of those, and the same with "_flag".
std::vector<std::string> value_headers(std::span<const std::string> fields);

/// The size of the pieces in which a long answer is made.
inline constexpr std::size_t piece_bytes = 1U << 16U;

/// A query's readings as a CSV file, piece by piece.
class CsvExport {
 public:
  CsvExport(Store& store, const ReadingsQuery& query) : cursor_(store, query) {}

  std::string next(Store& store);
  [[nodiscard]] bool is_done() const { return has_header_ && cursor_.is_done(); }
  [[nodiscard]] std::size_t rows() const { return rows_; }

 private:
  [[nodiscard]] std::string header() const;

  ReadingsCursor cursor_;
  bool has_header_ = false;
  std::size_t rows_ = 0;
};

}  // namespace limno
