#include "store/store.hpp"

#include <SQLiteCpp/SQLiteCpp.h>

#include <bit>
#include <cstring>
#include <map>

#include "core/error.hpp"

namespace limno {
namespace {

static_assert(std::endian::native == std::endian::little, "blobs are stored as they lie in memory");

/// "LMNO".
constexpr int application_id = 0x4c4d4e4f;
constexpr int busy_wait_ms = 3000;
/// SQLite's default, which limno has always kept.
constexpr std::uintmax_t page_bytes = 4096;

constexpr const char* schema = R"(
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES (0);
CREATE TABLE fields (number INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE stations (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, standard TEXT NOT NULL,
  latest_time INTEGER NOT NULL, forwarded INTEGER NOT NULL, revision INTEGER NOT NULL, sensors BLOB);
CREATE TABLE tails (station INTEGER PRIMARY KEY, readings BLOB);
CREATE TABLE chunks (station INTEGER NOT NULL, last_time INTEGER NOT NULL, readings BLOB NOT NULL,
  UNIQUE (station, last_time));
CREATE TABLE alerts (id INTEGER PRIMARY KEY AUTOINCREMENT, station INTEGER NOT NULL, key TEXT NOT NULL,
  field TEXT NOT NULL, message TEXT NOT NULL, since INTEGER NOT NULL, raised INTEGER, cleared INTEGER,
  acknowledged INTEGER, grade INTEGER NOT NULL);
CREATE INDEX active_alerts ON alerts (station) WHERE cleared IS NULL;
CREATE TABLE notices (id INTEGER PRIMARY KEY AUTOINCREMENT, channel INTEGER NOT NULL, body TEXT NOT NULL);
CREATE INDEX notices_by_channel ON notices (channel);
)";

using Row = SQLite::Statement;

void bind_one(Row& row, int index, std::int64_t value) { row.bind(index, value); }
void bind_one(Row& row, int index, const std::string& text) { row.bindNoCopy(index, text); }
void bind_one(Row& row, int index, const std::optional<Time>& time) { time ? row.bind(index, *time) : row.bind(index); }
void bind_one(Row& row, int index, std::string_view blob) {
  row.bindNoCopy(index, static_cast<const void*>(blob.begin()), static_cast<int>(blob.size()));
}
template <typename Item>
void bind_one(Row& row, int index, const std::vector<Item>& items) {
  row.bindNoCopy(index, static_cast<const void*>(items.data()), static_cast<int>(items.size() * sizeof(Item)));
}

template <typename Item>
void unpack(const SQLite::Column& column, std::vector<Item>& items) {
  const void* bytes = column.getBlob();
  items.resize(static_cast<std::size_t>(column.getBytes()) / sizeof(Item));
  if (!items.empty()) std::memcpy(items.data(), bytes, items.size() * sizeof(Item));
}

std::string_view blob_in(const Row& row) {
  const SQLite::Column column = row.getColumn(0);
  const void* bytes = column.getBlob();
  return {static_cast<const char*>(bytes), static_cast<std::size_t>(column.getBytes())};
}

std::optional<Time> time_in(const SQLite::Column& column) {
  return column.isNull() ? std::nullopt : std::optional(column.getInt64());
}

MonitoredStation station_in(const Row& row) {
  MonitoredStation station{.id = row.getColumn(0).getInt64(),
                           .name = row.getColumn(1).getString(),
                           .standard = row.getColumn(2).getString(),
                           .latest_time = row.getColumn(3).getInt64(),
                           .forwarded = row.getColumn(4).getInt64()};
  unpack(row.getColumn(6), station.sensors);
  return station;
}

Alert alert_in(const Row& row) {
  return {.id = row.getColumn(0).getInt64(),
          .station = row.getColumn(1).getInt64(),
          .key = row.getColumn(2).getString(),
          .field = row.getColumn(3).getString(),
          .message = row.getColumn(4).getString(),
          .since = row.getColumn(5).getInt64(),
          .raised = time_in(row.getColumn(6)),
          .cleared = time_in(row.getColumn(7)),
          .acknowledged = time_in(row.getColumn(8)),
          .grade = row.getColumn(9).getInt()};
}

/// SQLite reads the missing end of a page as zeros, and takes an empty file for a new database. It notices by itself
/// when whole pages are missing.
void require_whole_pages(const Path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return;
  if (size == 0)
    fail_at(Code::damaged_file, path.string(),
            "the store is an empty file. Restore it from a backup, or delete it to start a new one");
  // A full disk can cut a checkpoint short, and the log then still holds those pages.
  if (const std::uintmax_t log_size = std::filesystem::file_size(path.string() + "-wal", error); !error && log_size > 0)
    return;
  if (size % page_bytes != 0)
    fail_at(Code::damaged_file, path.string(),
            "this is not a limno store, or it was cut short. Give the right file, or restore it from a backup");
}

}  // namespace

class Store::Connection {
 public:
  Connection(const Path& path, Access access) : name_(path.string()), writes_(access == Access::write) {
    if (!writes_) require_exists(path);
    require_whole_pages(path);
    guarded([&] {
      // A connection that is only allowed to read would leave the log's files behind when it closes last.
      database_ = std::make_unique<SQLite::Database>(
          name_, SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX | (writes_ ? SQLite::OPEN_CREATE : 0), busy_wait_ms);
    });
    const bool is_blank = number("SELECT count(*) FROM sqlite_schema") == 0;
    if (!(is_blank && writes_) && number("PRAGMA application_id") != application_id)
      fail_at(Code::wrong_file, name_,
              "this is not a limno store. Give the file that limno serve or limno import made");
    if (const auto version = number("PRAGMA user_version"); version > store_format_version)
      fail_at(Code::newer_format, name_,
              "the store has format version {}, and this limno reads up to version {}. Upgrade limno", version,
              store_format_version);
    if (!writes_) return;
    execute(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -16000; PRAGMA wal_autocheckpoint = "
        "8000; PRAGMA journal_size_limit = 64000000");
    if (is_blank)
      transaction([&] {
        execute(fmt::format("{}PRAGMA application_id = {}; PRAGMA user_version = {}", schema, application_id,
                            store_format_version));
      });
  }

  void execute(const std::string& sql) {
    guarded([&] { database_->exec(sql); });
  }

  void transaction(const std::function<void()>& work) {
    execute(writes_ ? "BEGIN IMMEDIATE" : "BEGIN");
    revision_.reset();
    try {
      work();
      execute("COMMIT");
    } catch (...) {
      // A full disk may have rolled it back already.
      database_->tryExec("ROLLBACK");
      throw;
    }
  }

  /// Calls `visit` with each row, while it returns true. `sql` is a literal, and is compiled once.
  template <typename Visit, typename... Arguments>
  void query(const char* sql, const Visit& visit, const Arguments&... arguments) {
    guarded([&] {
      Row& row = statements_.try_emplace(sql, *database_, sql).first->second;
      const std::unique_ptr<Row, decltype([](Row* used) { used->tryReset(); })> resetter(&row);
      [[maybe_unused]] int index = 0;
      (bind_one(row, ++index, arguments), ...);
      while (row.executeStep() && visit(row)) {
      }
    });
  }

  /// The first cell of the result, or 0.
  template <typename... Arguments>
  std::int64_t number(const char* sql, const Arguments&... arguments) {
    std::int64_t found = 0;
    const auto keep = [&](const Row& row) {
      found = row.getColumn(0).getInt64();
      return true;
    };
    query(sql, keep, arguments...);
    return found;
  }

  template <typename Read, typename... Arguments>
  auto list(const char* sql, const Read& read, const Arguments&... arguments) {
    std::vector<std::invoke_result_t<Read, const Row&>> items;
    const auto keep = [&](const Row& row) {
      items.push_back(read(row));
      return true;
    };
    query(sql, keep, arguments...);
    return items;
  }

  template <typename... Arguments>
  std::string blob(const char* sql, const Arguments&... arguments) {
    std::string found;
    const auto keep = [&](const Row& row) {
      found = blob_in(row);
      return false;
    };
    query(sql, keep, arguments...);
    return found;
  }

  [[nodiscard]] std::size_t changes() const { return static_cast<std::size_t>(database_->getChanges()); }

  /// It moves on once in each transaction that asks.
  std::int64_t new_revision() {
    if (!revision_) revision_ = number("UPDATE revision SET number = number + 1 RETURNING number");
    return *revision_;
  }

 private:
  template <typename Work>
  void guarded(const Work& work) {
    try {
      work();
    } catch (const SQLite::Exception& error) {
      fail_at(Code::store_failed, name_, "the store cannot be {} ({}). Check the file, its folder and the free space",
              writes_ ? "written" : "read", error.what());
    }
  }

  std::string name_;
  bool writes_;
  std::unique_ptr<SQLite::Database> database_;
  std::map<const char*, Row> statements_;
  std::optional<std::int64_t> revision_;
};

Store::Store(const Path& path, Access access) : connection_(std::make_unique<Connection>(path, access)) {}
Store::~Store() = default;

void Store::transaction(const std::function<void()>& work) { connection_->transaction(work); }

std::vector<std::string> Store::fields() {
  return connection_->list("SELECT name FROM fields ORDER BY number",
                           [](const Row& row) { return row.getColumn(0).getString(); });
}

void Store::add_field(std::size_t number, const std::string& name) {
  connection_->number("INSERT INTO fields VALUES (?, ?)", static_cast<std::int64_t>(number), name);
}

std::optional<MonitoredStation> Store::find_station(const std::string& name) {
  auto found = connection_->list("SELECT * FROM stations WHERE name = ?", station_in, name);
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::size_t Store::station_count() {
  return static_cast<std::size_t>(connection_->number("SELECT max(id) FROM stations"));
}

std::vector<MonitoredStation> Store::stations(std::int64_t since) {
  return connection_->list("SELECT * FROM stations WHERE revision > ? ORDER BY name", station_in, since);
}

void Store::save(MonitoredStation& station) {
  const std::int64_t revision = connection_->new_revision();
  if (station.id == 0)
    station.id =
        connection_->number("INSERT INTO stations VALUES (NULL, ?, '', 0, -1, 0, NULL) RETURNING id", station.name);
  connection_->number("UPDATE stations SET standard = ?, latest_time = ?, sensors = ?, revision = ? WHERE id = ?",
                      station.standard, station.latest_time, station.sensors, revision, station.id);
}

std::int64_t Store::revision() { return connection_->number("SELECT number FROM revision"); }

std::vector<MonitoredStation> Store::stations_after(std::int64_t id, std::size_t most, bool only_unsent) {
  return connection_->list(
      "SELECT * FROM stations WHERE id > ? AND (latest_time > forwarded OR NOT ?) ORDER BY id LIMIT ?", station_in, id,
      static_cast<std::int64_t>(only_unsent), static_cast<std::int64_t>(most));
}

void Store::set_forwarded(std::int64_t station, Time time) {
  connection_->number("UPDATE stations SET forwarded = ? WHERE id = ?", time, station);
}

std::size_t Store::unsent_station_count() {
  return static_cast<std::size_t>(connection_->number("SELECT count(*) FROM stations WHERE latest_time > forwarded"));
}

std::string Store::tail(std::int64_t station) {
  return connection_->blob("SELECT readings FROM tails WHERE station = ?", station);
}

void Store::save_tail(std::int64_t station, std::string_view blob) {
  connection_->number("REPLACE INTO tails VALUES (?, ?)", station, blob);
}

std::string Store::chunk_reaching(std::int64_t station, Time time) {
  return connection_->blob(
      "SELECT readings FROM chunks WHERE station = ? AND last_time >= ? ORDER BY last_time LIMIT 1", station, time);
}

void Store::scan_chunks(std::int64_t station, Time time, bool is_forward,
                        const std::function<bool(std::string_view)>& visit) {
  if (!is_forward && !visit(chunk_reaching(station, time))) return;
  connection_->query(
      is_forward ? "SELECT readings FROM chunks WHERE station = ? AND last_time >= ? ORDER BY last_time"
                 : "SELECT readings FROM chunks WHERE station = ? AND last_time < ? ORDER BY last_time DESC",
      [&](const Row& row) { return visit(blob_in(row)); }, station, time);
}

void Store::save_chunk(std::int64_t station, Time last_time, std::string_view blob) {
  connection_->number("REPLACE INTO chunks VALUES (?, ?, ?)", station, last_time, blob);
}

std::size_t Store::delete_chunks(std::int64_t station, Time time, std::size_t most) {
  connection_->number(
      "DELETE FROM chunks WHERE rowid IN (SELECT rowid FROM chunks WHERE station = ? AND last_time < ? ORDER BY "
      "last_time LIMIT ?)",
      station, time, static_cast<std::int64_t>(most));
  return connection_->changes();
}

std::vector<Alert> Store::active_alerts(std::int64_t station) {
  if (station == 0) return connection_->list("SELECT * FROM alerts WHERE cleared IS NULL", alert_in);
  return connection_->list("SELECT * FROM alerts WHERE cleared IS NULL AND station = ?", alert_in, station);
}

std::vector<std::pair<Alert, std::string>> Store::recent_alerts(std::size_t most) {
  return connection_->list(
      "SELECT alerts.*, name FROM alerts JOIN stations ON stations.id = station WHERE raised IS NOT NULL ORDER BY "
      "cleared IS NOT NULL, alerts.id DESC LIMIT ?",
      [](const Row& row) { return std::pair(alert_in(row), row.getColumn(10).getString()); },
      static_cast<std::int64_t>(most));
}

void Store::save(Alert& alert) {
  connection_->new_revision();
  if (alert.cleared && !alert.raised) {
    connection_->number("DELETE FROM alerts WHERE id = ?", alert.id);
    return;
  }
  alert.id = connection_->number("REPLACE INTO alerts VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                                 alert.id, alert.station, alert.key, alert.field, alert.message, alert.since,
                                 alert.raised, alert.cleared, alert.acknowledged, std::int64_t{alert.grade});
}

bool Store::acknowledge(std::int64_t alert, Time time) {
  connection_->new_revision();
  return connection_->number(
             "UPDATE alerts SET acknowledged = coalesce(acknowledged, ?) WHERE id = ? AND raised IS NOT NULL RETURNING "
             "1",
             time, alert) == 1;
}

void Store::add_notice(Channel channel, const std::string& body) {
  connection_->number("INSERT INTO notices VALUES (NULL, ?, ?)", static_cast<std::int64_t>(channel), body);
}

std::vector<Notice> Store::oldest_notices(Channel channel, std::size_t bytes) {
  std::vector<Notice> notices;
  std::size_t held = 0;
  const auto keep = [&](const Row& row) {
    held += notices.emplace_back(row.getColumn(0).getInt64(), row.getColumn(1).getString()).body.size();
    return held < bytes;
  };
  connection_->query("SELECT id, body FROM notices WHERE channel = ? ORDER BY id", keep,
                     static_cast<std::int64_t>(channel));
  return notices;
}

void Store::delete_notices(Channel channel, std::int64_t last_id) {
  connection_->number("DELETE FROM notices WHERE channel = ? AND id <= ?", static_cast<std::int64_t>(channel), last_id);
}

void Store::move_notices(Channel from, Channel to) {
  // With new ids, so that finishing a batch that is on its way cannot take them along.
  connection_->number("INSERT INTO notices SELECT NULL, ?, body FROM notices WHERE channel = ? ORDER BY id",
                      static_cast<std::int64_t>(to), static_cast<std::int64_t>(from));
  delete_notices(from, INT64_MAX);
}

std::size_t Store::notice_count(Channel channel) {
  return static_cast<std::size_t>(
      connection_->number("SELECT count(*) FROM notices WHERE channel = ?", static_cast<std::int64_t>(channel)));
}

void Store::copy_to(const Path& path) { connection_->number("VACUUM INTO ?", path.string()); }

bool Store::is_sound() {
  return connection_->number("SELECT integrity_check = 'ok' FROM pragma_integrity_check LIMIT 1") == 1;
}

}  // namespace limno
