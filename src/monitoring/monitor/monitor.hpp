#pragma once

#include <mutex>

#include "monitor/alert_tracker.hpp"
#include "monitor/influx_lines.hpp"
#include "monitor/recorder.hpp"

namespace limno {

class RecordKeeper;
struct StationUpdate;

/// What one request or message brought.
struct Delivery {
  Batch batch;
  Time arrival = 0;
  /// Where it was sent, and its text, which are kept with any line that is refused.
  std::string source;
  std::string payload;
};

/// The one way into a store: it checks, grades and stores readings, and keeps the alerts. It holds no state that is not
/// in the store, so a failed write or a kill leaves nothing to undo. Any number of threads may use it.
class Monitor {
 public:
  Monitor(const Path& store, MonitorConfig config);

  [[nodiscard]] const MonitorConfig& config() const { return config_; }
  [[nodiscard]] const StationGrader& grader() const { return grader_; }
  [[nodiscard]] const Path& path() const { return path_; }

  /// Commits deliveries together, and gives each one's result. Fails, having stored nothing, if the store cannot be
  /// written.
  std::vector<IngestResult> receive(std::span<const Delivery> deliveries);
  IngestResult receive(Batch batch, Time now = time_now());
  /// The same for readings from the past, which raise no alerts. `next` gives batches until it gives none; all of
  /// them are stored, or none. Returns the id of the entry, which is 0 if nothing was new.
  std::int64_t import(const std::function<std::optional<Batch>()>& next,
                      const std::function<void(const IngestResult&)>& on_result, Entry entry = {});
  /// Makes or undoes entries, as one transaction.
  void edit(const std::function<void(Store&, RecordKeeper&)>& work);

  /// Raises and clears alerts on silence.
  void tick(Time now);
  /// Deletes readings that are older than the retention and not still to be forwarded, in short transactions.
  void expire(Time now);
  bool acknowledge(std::int64_t alert);
  /// As `Store::oldest_notices`. It does not wait for another program that is writing.
  std::vector<Notice> oldest_notices(const Queue& queue, std::size_t bytes);
  /// Other work, as one transaction.
  void with_store(const std::function<void(Store&)>& work);

 private:
  void write(const std::function<void()>& work);
  Recorder& current_recorder();
  /// `import` is its entry, or null for live readings.
  IngestResult store_batch(const Batch& batch, Time now, Entry* import, Recorder& recorder);
  std::optional<MonitoredStation> find_or_add_station(const std::string& name);
  void keep_from_undoing(const StationUpdate& update);
  void save_update(StationUpdate& update, Time heard);
  void keep_refused(const Delivery& delivery, const Refusals& refusals);
  void save_alerts(const AlertTracker& tracker, const MonitoredStation& station);
  void notify(const Alert& alert, const std::string& station, std::string_view event, Time time);

  Path path_;
  MonitorConfig config_;
  StationGrader grader_;
  std::mutex mutex_;
  Store store_;
  std::optional<Recorder> recorder_;
  Time started_ = time_now();
};

}  // namespace limno
