#pragma once

#include <SQLiteCpp/SQLiteCpp.h>
#include <tbb/spin_mutex.h>

#include <cstring>
#include <functional>
#include <map>
#include <memory>

#include "core/error.hpp"
#include "core/files.hpp"

namespace limno {

/// One SQLite connection with its compiled statements, for one thread at a time, or for those that hold `turn`. Any
/// failure is an Error. Only the store's own files include this header.
class Database {
 public:
  using Row = SQLite::Statement;

  /// Writing makes the file if there is none.
  Database(const Path& path, bool writes);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database() = default;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool writes() const { return writes_; }

  /// Makes each commit durable, and keeps the write-ahead log short.
  void prepare_for_writing();
  tbb::spin_mutex& turn() { return turn_; }
  void execute(const std::string& sql);
  void transaction(const std::function<void()>& work);

  /// Calls `visit` with each row, while it returns true. `sql` is a literal, and is compiled once. A string is bound
  /// as text, and a string_view as a blob.
  template <typename Visit, typename... Arguments>
  void query(const char* sql, const Visit& visit, const Arguments&... arguments) {
    guarded([&] {
      Row& row = statements_.try_emplace(sql, *connection_, sql).first->second;
      const std::unique_ptr<Row, decltype([](Row* used) { used->tryReset(); })> resetter(&row);
      [[maybe_unused]] int index = 0;
      (bind(row, ++index, arguments), ...);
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

  [[nodiscard]] std::size_t changes() const { return static_cast<std::size_t>(connection_->getChanges()); }

  /// Fails unless SQLite finds a table and its indices in order, or with no name, the whole file.
  void require_intact(const std::string& table = "");
  /// The CRC-32 of a blob, started from the id of what it belongs to.
  static std::int64_t checksum(std::int64_t owner, std::string_view blob);
  /// The blob in that column, which must agree with the checksum in the next. It lasts until the next row.
  [[nodiscard]] std::string_view checked_blob(const Row& row, int column, std::int64_t owner) const;

 private:
  static void bind(Row& row, int index, std::int64_t value) { row.bind(index, value); }
  static void bind(Row& row, int index, const std::string& text) { row.bindNoCopy(index, text); }
  static void bind(Row& row, int index, std::string_view blob) {
    row.bindNoCopy(index, static_cast<const void*>(blob.begin()), static_cast<int>(blob.size()));
  }
  template <typename Number>
  static void bind(Row& row, int index, const std::optional<Number>& number) {
    number ? row.bind(index, *number) : row.bind(index);
  }

  template <typename Work>
  void guarded(const Work& work) {
    try {
      work();
    } catch (const SQLite::Exception& error) {
      fail_with(error);
    }
  }
  [[noreturn]] void fail_with(const SQLite::Exception& error) const;
  void open(const char* locking_mode);
  void checkpoint(int log_pages);

  std::string name_;
  bool writes_;
  tbb::spin_mutex turn_;
  std::unique_ptr<SQLite::Database> connection_;
  std::map<const char*, Row> statements_;
  /// The length of the log at which a checkpoint last waited for readers in vain.
  int log_pages_at_last_wait_ = 0;
};

}  // namespace limno
