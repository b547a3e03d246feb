#pragma once

#include <map>

#include "readings/station_grader.hpp"
#include "store/series.hpp"
#include "table/times.hpp"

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

/// "2024-05-31", which is its start or if `is_end` its end; an instant; "now"; "24h" ago; or "in 2h". Without a zone, a
/// date is in UTC and a time of day must state its own.
Time parse_query_time(const std::string& text, bool is_end, const TimeZone& zone = {});

/// "15m", or "raw" for 0.
Time parse_interval(const std::string& text);

/// A place among a query's readings, as amended: station by station, in order of time. It holds nothing of the store
/// between calls, so a slow reader keeps no transaction open.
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
  /// For each station, as they were when the cursor was made.
  [[nodiscard]] std::span<const Amendments> amendments() const { return amendments_; }
  const BoundStandard& standard_of(const MonitoredStation& station);

 private:
  struct LoadedStandard {
    LoadedStandard(Standard loaded, std::span<const std::string> fields)
        : standard(std::move(loaded)), bound(standard, fields) {}
    Standard standard;
    BoundStandard bound;
  };

  /// Each returns false if `visit` did.
  bool scan_raw(Series& series, const MonitoredStation& station, const Visit& visit);
  bool scan_means(Series& series, const MonitoredStation& station, const Visit& visit);

  ReadingsQuery query_;
  std::vector<std::string> fields_;
  /// Without their sensors.
  std::vector<MonitoredStation> stations_;
  std::vector<Amendments> amendments_;
  std::map<std::string, std::shared_ptr<const LoadedStandard>> standards_;
  std::size_t next_station_ = 0;
  Time next_time_ = 0;
};

/// Fields' names in what limno writes, changed where one could be taken for a column of its own, such as grade or
/// ph_flag.
std::vector<std::string> column_names(std::span<const std::string> fields);
/// A name for a column that limno adds only where it is needed, changed if a field has it already.
std::string added_column_name(std::string name, std::span<const std::string> columns);
/// Each of `column_names`, and the same with "_flag".
std::vector<std::string> value_headers(std::span<const std::string> fields);

/// The size of the pieces in which a long answer is made.
inline constexpr std::size_t piece_bytes = 1U << 16U;

/// A query's readings as a CSV file, piece by piece.
class CsvExport {
 public:
  CsvExport(Store& store, const ReadingsQuery& query);

  std::string next(Store& store);
  [[nodiscard]] bool is_done() const { return has_header_ && cursor_.is_done(); }
  [[nodiscard]] std::size_t rows() const { return rows_; }

 private:
  [[nodiscard]] std::string header() const;

  struct FieldColumns {
    std::uint16_t field = 0;
    bool is_corrected = false;
  };

  ReadingsCursor cursor_;
  std::vector<FieldColumns> columns_;
  bool has_marks_ = false;
  bool has_header_ = false;
  std::size_t rows_ = 0;
};

}  // namespace limno
