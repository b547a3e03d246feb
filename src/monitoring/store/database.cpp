#include "store/database.hpp"

#include <isa-l/crc.h>
#include <sqlite3.h>

namespace limno {
namespace {

constexpr int busy_wait_ms = 3000;
/// SQLite's default, which limno has always kept.
constexpr std::uintmax_t page_bytes = 4096;
constexpr int checkpoint_pages = 8000;
/// Longer than any of the server's reads.
constexpr int readers_wait_ms = 200;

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

Database::Database(const Path& path, bool writes) : name_(path.string()), writes_(writes) {
  if (!writes_) require_exists(path);
  require_whole_pages(path);
  guarded([&] {
    try {
      open("NORMAL");
    } catch (const SQLite::Exception& error) {
      if (writes_ || (error.getErrorCode() != SQLITE_IOERR && error.getErrorCode() != SQLITE_FULL)) throw;
      // A full disk has no room for the log's index. A connection that excludes all others keeps it in memory.
      open("EXCLUSIVE");
    }
  });
}

void Database::open(const char* locking_mode) {
  connection_.reset();
  // A connection that is only allowed to read would leave the log's files behind when it closes last.
  connection_ = std::make_unique<SQLite::Database>(
      name_, SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX | (writes_ ? SQLite::OPEN_CREATE : 0), busy_wait_ms);
  connection_->exec(fmt::format("PRAGMA locking_mode = {}; SELECT count(*) FROM sqlite_schema", locking_mode));
}

void Database::prepare_for_writing() {
  execute(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -4000; "
      "PRAGMA journal_size_limit = 64000000; PRAGMA secure_delete = OFF");
  sqlite3_wal_hook(
      connection_->getHandle(),
      [](void* self, sqlite3* /*connection*/, const char* /*schema*/, int log_pages) {
        static_cast<Database*>(self)->checkpoint(log_pages);
        return SQLITE_OK;
      },
      this);
}

/// The log starts afresh only at a moment when nobody reads it, and busy dashboards leave no such moment. So each time
/// that it has grown by another checkpoint's worth, the writer waits briefly for the reads in progress.
void Database::checkpoint(int log_pages) {
  if (log_pages < checkpoint_pages) {
    log_pages_at_last_wait_ = 0;
    return;
  }
  if (log_pages < log_pages_at_last_wait_ + checkpoint_pages) return;
  sqlite3* handle = connection_->getHandle();
  sqlite3_busy_timeout(handle, readers_wait_ms);
  const int code = sqlite3_wal_checkpoint_v2(handle, nullptr, SQLITE_CHECKPOINT_RESTART, nullptr, nullptr);
  sqlite3_busy_timeout(handle, busy_wait_ms);
  log_pages_at_last_wait_ = code == SQLITE_OK ? 0 : log_pages;
}

void Database::execute(const std::string& sql) {
  guarded([&] { connection_->exec(sql); });
}

void Database::transaction(const std::function<void()>& work) {
  number(writes_ ? "BEGIN IMMEDIATE" : "BEGIN");
  try {
    work();
    number("COMMIT");
  } catch (...) {
    // A full disk may have rolled it back already.
    connection_->tryExec("ROLLBACK");
    throw;
  }
}

std::int64_t Database::checksum(std::int64_t owner, std::string_view blob) {
  return crc32_gzip_refl(static_cast<std::uint32_t>(owner), reinterpret_cast<const unsigned char*>(blob.begin()),
                         blob.size());
}

std::string_view Database::checked_blob(const Row& row, int column, std::int64_t owner) const {
  const SQLite::Column cell = row.getColumn(column);
  const void* bytes = cell.getBlob();
  const std::string_view blob(static_cast<const char*>(bytes), static_cast<std::size_t>(cell.getBytes()));
  // Format 1 kept no checksums.
  if (const SQLite::Column kept = row.getColumn(column + 1); !kept.isNull() && kept.getInt64() != checksum(owner, blob))
    fail_at(Code::damaged_file, name_,
            "the store is damaged: some readings fail their checksum. Restore it from a backup");
  return blob;
}

void Database::require_intact(const std::string& table) {
  if (!table.empty() && number("SELECT count(*) FROM main.sqlite_schema WHERE name = ?", table) == 0) return;
  const std::string check = fmt::format("PRAGMA main.integrity_check({})", table.empty() ? "1" : table);
  std::string finding;
  guarded([&] { finding = connection_->execAndGet(check).getString(); });
  if (finding != "ok")
    fail_at(Code::damaged_file, name_, "the store is damaged: it fails SQLite's check. Restore it from a backup");
}

void Database::fail_with(const SQLite::Exception& error) const {
  if (error.getErrorCode() == SQLITE_CORRUPT)
    fail_at(Code::damaged_file, name_, "the store is damaged ({}). Restore it from a backup", error.what());
  fail_at(Code::store_failed, name_, "the store cannot be {} ({}). Check the file, its folder and the free space",
          writes_ ? "written" : "read", error.what());
}

}  // namespace limno
