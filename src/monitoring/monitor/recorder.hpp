#pragma once

#include "readings/station_grader.hpp"
#include "store/field_names.hpp"
#include "store/recheck_window.hpp"

namespace limno {

struct IngestResult {
  std::size_t stored = 0;
  std::size_t repeats = 0;
  Refusals refusals;
};

/// Checks and grades readings, and puts them in a store. It remembers the store's fields, so it is out of date once a
/// transaction has failed.
class Recorder {
 public:
  /// All three must outlive it.
  Recorder(Store& store, const MonitorConfig& config, const StationGrader& grader);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() = default;

  /// False if another connection has added a field, or if it has remembered very many spellings.
  [[nodiscard]] bool is_current() const;
  [[nodiscard]] const std::vector<std::string>& fields() const { return names_.all(); }
  [[nodiscard]] const StationGrader& grader() const { return *grader_; }
  [[nodiscard]] const CheckRule& rule(std::uint16_t field) const { return rules_[field]; }
  [[nodiscard]] const BoundStandard& standard_of(const MonitoredStation& station) const;

  struct StationReadings {
    const std::string* station = nullptr;
    /// In order of time.
    std::vector<Numbered> readings;
  };
  /// A batch's readings by station, in order of name, without those that it refuses. They are valid until the next
  /// call.
  std::vector<StationReadings> sort_out(const Batch& batch, Time now, Refusals& refusals);

  /// The value that would be stored if it were sent now under that name. The field must not be one that is dropped.
  Value as_if_sent(const std::string& field, Reading reading);

  /// Its own window, which keeps its memory from batch to batch. Any other thread needs a new one.
  RecheckWindow& window() { return window_; }
  [[nodiscard]] RecheckWindow new_window() const { return {rules_, fields()}; }
  /// Adds readings to a series, a window at a time. `inspect` is called when each is graded and not yet stored, with
  /// the time of its last new reading.
  void record(MonitoredStation& station, Series& series, std::span<const Numbered> readings, RecheckWindow& window,
              IngestResult& ingested, const std::function<void(Time)>& inspect) const;

 private:
  void bind_new_fields();

  Store* store_;
  const MonitorConfig* config_;
  const StationGrader* grader_;
  FieldNames names_;
  std::vector<CheckRule> rules_;
  std::map<const Standard*, BoundStandard> standards_;

  std::vector<Value> values_;
  RecheckWindow window_ = new_window();
};

}  // namespace limno
