#pragma once

#include <functional>
#include <memory>

#include "core/files.hpp"
#include "readings/records.hpp"

namespace limno {

inline constexpr int store_format_version = 1;

/// One connection to the monitor's SQLite file, for one thread at a time. Any failure is an Error.
class Store {
 public:
  enum class Access { read, write };
  /// Writing makes the file if there is none.
  Store(const Path& path, Access access);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  /// All that `work` writes is on disk when this returns, or none of it is. Its reads see one moment.
  void transaction(const std::function<void()>& work);

  /// A field's number is its position.
  std::vector<std::string> fields();
  void add_field(std::size_t number, const std::string& name);

  std::optional<MonitoredStation> find_station(const std::string& name);
  std::size_t station_count();
  /// In order of name: those that were saved after the store had that revision.
  std::vector<MonitoredStation> stations(std::int64_t since = -1);
  /// Gives a new station its id.
  void save(MonitoredStation& station);
  std::int64_t revision();

  /// Those with a higher id, in its order: all, or only those with readings that are not yet forwarded.
  std::vector<MonitoredStation> stations_after(std::int64_t id, std::size_t most, bool only_unsent);
  void set_forwarded(std::int64_t station, Time time);
  std::size_t unsent_station_count();

  /// The blobs that `Series` keeps readings in. A chunk is known by the time of its last reading.
  std::string tail(std::int64_t station);
  void save_tail(std::int64_t station, std::string_view blob);
  /// The first that ends at or after `time`, or nothing.
  std::string chunk_reaching(std::int64_t station, Time time);
  /// From that one on or back, while `visit` returns true.
  void scan_chunks(std::int64_t station, Time time, bool is_forward,
                   const std::function<bool(std::string_view)>& visit);
  void save_chunk(std::int64_t station, Time last_time, std::string_view blob);
  /// At most `most` of those that end before `time`. Returns how many.
  std::size_t delete_chunks(std::int64_t station, Time time, std::size_t most);

  /// Those that are raised or still being held, of one station or with 0 of all.
  std::vector<Alert> active_alerts(std::int64_t station);
  /// The raised ones, open before cleared and then newest first, with their stations' names.
  std::vector<std::pair<Alert, std::string>> recent_alerts(std::size_t most);
  /// Gives a new alert its id. One that is cleared without having been raised is deleted.
  void save(Alert& alert);
  /// False if there is no such alert.
  bool acknowledge(std::int64_t alert, Time time);

  void add_notice(Channel channel, const std::string& body);
  /// Until they hold that many bytes.
  std::vector<Notice> oldest_notices(Channel channel, std::size_t bytes);
  void delete_notices(Channel channel, std::int64_t last_id);
  void move_notices(Channel from, Channel to);
  std::size_t notice_count(Channel channel);

  /// A consistent copy, even while another connection writes.
  void copy_to(const Path& path);
  /// Whether SQLite finds every page, table and index in order.
  bool is_sound();

 private:
  class Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace limno
