#pragma once

#include <mutex>

#include "monitor/influx_lines.hpp"
#include "monitor/stretch.hpp"
#include "monitor/watch.hpp"

namespace limno {

struct Receipt {
  std::size_t stored = 0;
  std::size_t repeats = 0;
  Refusals refusals;
};

/// The one way into a store: it checks, grades and stores readings, and keeps the alerts. It holds no state that is not
/// in the store, so a failed write or a kill leaves nothing to undo. Any number of threads may use it.
class Monitor {
 public:
  Monitor(const Path& store, MonitorConfig config);

  [[nodiscard]] const MonitorConfig& config() const { return config_; }
  [[nodiscard]] const Assessor& assessor() const { return assessor_; }
  [[nodiscard]] const Path& path() const { return path_; }

  /// Everything in the receipt is on disk. Fails, having stored nothing, if the store cannot be written.
  Receipt receive(const Delivery& delivery, Time now = time_now());
  /// The same for readings from the past, which raise no alerts. `next` gives deliveries until it gives none; all of
  /// them are stored, or none.
  void import(const std::function<std::optional<Delivery>()>& next,
              const std::function<void(const Receipt&)>& on_receipt);

  /// Raises and clears alerts on silence.
  void tick(Time now);
  /// Deletes readings that are older than the retention and not still to be forwarded, in short transactions.
  void expire(Time now);
  bool acknowledge(std::int64_t alert);
  std::optional<Notice> oldest_notice(Channel channel);
  void delete_notice(Channel channel, std::int64_t id);
  /// Other work, as one transaction.
  void with_store(const std::function<void(Store&)>& work);

 private:
  struct Writing;

  void write(const std::function<void()>& work);
  Receipt store_delivery(const Delivery& delivery, Time now, bool is_live);
  void store_station(const std::string& name, std::vector<Numbered>& readings, Writing& writing);
  void save_changes(Stretch& stretch, Series& series, const MonitoredStation& station, Writing& writing,
                    const BoundStandard& standard);
  bool take_in(const Value& value, Time time, bool is_newest, MonitoredStation& station, const Writing& writing,
               Watch& watch) const;
  void follow(Stretch& stretch, Time last_added, MonitoredStation& station, Writing& writing, Watch& watch,
              const BoundStandard& standard) const;
  void save_alerts(const Watch& watch, const MonitoredStation& station);
  void watch_all(const std::function<void(Watch&)>& step);

  Path path_;
  MonitorConfig config_;
  Assessor assessor_;
  std::mutex mutex_;
  Store store_;
  Time started_ = time_now();
};

}  // namespace limno
