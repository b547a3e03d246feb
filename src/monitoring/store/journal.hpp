#pragma once

#include <map>
#include <unordered_map>

#include "store/recent_readings.hpp"

namespace limno {

class Database;

/// The readings that were written most recently, of all stations and in whatever order they came. A commit appends
/// them as one row, so it writes few pages however many stations and periods it touches. When the journal has grown, it
/// is folded into the stations' chunks. Until then a reading here outranks the one of the same time in a chunk.
///
/// Each connection keeps a copy of the rows in memory, by station.
class Journal {
 public:
  explicit Journal(Database& database) : database_(&database) {}

  /// A copy of a chunk, which is the first to reach any time from `from` to its end.
  struct KeptChunk {
    Time from = 0;
    std::string blob;
  };
  struct Station {
    RecentReadings readings;
    /// Where its chunks end, once that has been looked up.
    std::optional<Time> sealed_until;
    /// By their last times. Late readings come back to the same chunks again and again.
    std::map<Time, KeptChunk> kept;
    /// Of those that were kept since it was counted.
    std::size_t kept_bytes = 0;
    /// Whether there was room to keep more chunks when it was lent.
    bool may_keep = false;
    /// How many of its bytes are in rows, and how many count towards the journal's size.
    std::size_t saved = 0;
    std::size_t counted = 0;
  };

  /// Readings may be added to it until the next call of `fold_if_full`, or the end of the transaction.
  Station& of(std::int64_t station);

  void fold_if_full();
  void fold();
  /// As `Chunks::delete_before`. Readings that are still in the journal stay.
  std::size_t delete_before(std::int64_t station, Time time, std::size_t most);
  /// Deletes readings wherever they are. Like a fold, it ends the life of every Series.
  void delete_between(std::int64_t station, Time from, Time to);

  /// The store calls these as a transaction begins, before it commits, and when it has failed.
  void begin();
  [[nodiscard]] bool has_unsaved() const { return !unsaved_.empty(); }
  void save(std::int64_t revision);
  void forget();

 private:
  void catch_up();
  void count(Station& station);

  Database* database_;
  std::unordered_map<std::int64_t, Station> stations_;
  /// Stations that may have grown since they were counted, and those that have grown since they were saved.
  std::vector<std::int64_t> lent_;
  std::vector<std::int64_t> unsaved_;
  std::size_t bytes_ = 0;
  std::size_t kept_bytes_ = 0;
  std::size_t most_readings_ = 0;
  std::size_t rows_ = 0;
  /// A row is known by the store's revision.
  std::int64_t last_row_ = 0;
  /// How often the store's journal had been folded when this copy was begun.
  std::int64_t folds_ = 0;
  bool is_current_ = false;
};

}  // namespace limno
