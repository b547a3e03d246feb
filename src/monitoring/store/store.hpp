#pragma once

#include <functional>
#include <memory>

#include "core/files.hpp"
#include "readings/records.hpp"
#include "store/chunks.hpp"
#include "store/journal.hpp"
#include "store/logbook.hpp"

namespace limno {

/// One connection to the monitor's SQLite file, for one thread at a time. Any failure is an Error.
class Store {
 public:
  enum class Access { read, write };
  /// Writing makes the file if there is none, and migrates one of an older format.
  Store(const Path& path, Access access);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  /// All that `work` writes is on disk when this returns, or none of it is. Its reads see one moment. Within another
  /// transaction it is part of that one.
  void transaction(const std::function<void()>& work);

  /// A field's number is its position.
  std::vector<std::string> fields();
  std::size_t field_count();
  void add_field(std::size_t number, const std::string& name);

  std::optional<MonitoredStation> find_station(const std::string& name);
  /// Fails on a name that has no readings.
  MonitoredStation require_station(const std::string& name);
  /// That one, or with no name, all.
  std::vector<MonitoredStation> select_stations(const std::string& name);
  MonitoredStation station(std::int64_t id);
  std::size_t station_count();
  /// In order of name: those with readings whose names follow `after`, saved after the store had revision `since`.
  std::vector<MonitoredStation> stations(std::int64_t since = -1, const std::string& after = "",
                                         std::size_t most = INT64_MAX);
  /// Gives a new station its id.
  void save(MonitoredStation& station);
  void rename(MonitoredStation& station, const std::string& name);
  std::int64_t revision();

  /// Those with a higher id, in its order: all, or only those with readings that are not yet forwarded.
  std::vector<MonitoredStation> stations_after(std::int64_t id, std::size_t most, bool only_unsent);
  void set_forwarded(std::int64_t station, Time time);
  std::size_t unsent_station_count();

  /// Where `Series` keeps readings.
  Journal& journal() { return journal_; }
  Chunks chunks(std::int64_t station) { return {*database_, station}; }
  Logbook logbook() { return Logbook(*database_); }

  /// Those that are raised or still being held, of one station or with 0 of all.
  std::vector<Alert> active_alerts(std::int64_t station);
  /// Every open one, and then the `most` newest cleared ones, each newest first and with its station's name.
  std::vector<std::pair<Alert, std::string>> recent_alerts(std::size_t most);
  /// Gives a new alert its id. One that is cleared without having been raised is deleted.
  void save(Alert& alert);
  /// False if there is no such alert.
  bool acknowledge(std::int64_t alert, Time time);

  void add_notice(const Queue& queue, const std::string& body);
  /// As many as hold that many bytes.
  std::vector<Notice> oldest_notices(const Queue& queue, std::size_t bytes);
  std::size_t notice_count(const Queue& queue);
  void delete_notice(std::int64_t id);
  void delete_notices(const Queue& queue, std::int64_t last_id);
  void move_notices(const Queue& from, const Queue& to);
  /// Moves it to its recipient's queue of refused notices.
  void mark_refused(std::int64_t notice, const std::string& refusal);

  /// The store keeps the newest `max_refused_lines`.
  void add_refused_line(const RefusedLine& line);
  /// Newest first.
  std::vector<RefusedLine> refused_lines(std::size_t most);
  std::size_t refused_line_count();
  void delete_refused_lines();

  /// A consistent copy, even while another connection writes.
  void copy_to(const Path& path);
  /// Fails unless SQLite finds every page, table and index in order.
  void require_intact();

 private:
  /// It moves on once in each transaction that asks.
  std::int64_t new_revision();

  std::unique_ptr<Database> database_;
  Journal journal_;
  bool is_in_transaction_ = false;
  std::optional<std::int64_t> revision_;
};

}  // namespace limno
