#include "store/journal.hpp"

#include <algorithm>

#include "store/chunks.hpp"
#include "store/database.hpp"

namespace limno {
namespace {

/// Every connection holds this much. More would save little: it is about 180,000 readings.
constexpr std::size_t full_bytes = 8'000'000;
/// A new connection reads this many rows in a few milliseconds.
constexpr std::size_t full_rows = 20'000;
/// A late reading is put in its place among this many in a microsecond.
constexpr std::size_t full_readings = 5000;

constexpr std::size_t most_kept_bytes = 16'000'000;

}  // namespace

void Journal::begin() {
  is_current_ = false;
  lent_.clear();
}

Journal::Station& Journal::of(std::int64_t station) {
  catch_up();
  lent_.push_back(station);
  Station& own = stations_[station];
  own.may_keep = database_->writes() && kept_bytes_ < most_kept_bytes;
  return own;
}

void Journal::catch_up() {
  if (is_current_) return;
  if (const std::int64_t folds = database_->number("SELECT folds FROM revision"); folds != folds_) {
    forget();
    folds_ = folds;
  }
  const auto take = [&](const Database::Row& row) {
    last_row_ = row.getColumn(0).getInt64();
    for (std::string_view rest = database_->checked_blob(row, 1, last_row_); !rest.empty();) {
      const StationRun run = take_run(rest);
      Station& station = stations_[run.station];
      station.readings.add_packed(run.readings);
      count(station);
      station.saved = station.counted;
    }
    ++rows_;
    return true;
  };
  database_->query("SELECT * FROM journal WHERE revision > ? ORDER BY revision", take, last_row_);
  is_current_ = true;
}

void Journal::count(Station& station) {
  const std::size_t bytes = station.readings.bytes().size();
  bytes_ += bytes - std::exchange(station.counted, bytes);
  kept_bytes_ += std::exchange(station.kept_bytes, 0);
  most_readings_ = std::max(most_readings_, station.readings.count());
}

void Journal::fold_if_full() {
  for (const std::int64_t id : lent_) {
    Station& station = stations_[id];
    const bool was_saved = station.counted == station.saved;
    count(station);
    if (was_saved && station.counted > station.saved) unsaved_.push_back(id);
  }
  lent_.clear();
  if (bytes_ >= full_bytes || rows_ >= full_rows || most_readings_ >= full_readings) fold();
}

void Journal::save(std::int64_t revision) {
  std::string row;
  for (const std::int64_t id : unsaved_) {
    Station& station = stations_[id];
    pack(StationRun{id, station.readings.bytes().substr(std::exchange(station.saved, station.counted))}, row);
  }
  unsaved_.clear();
  database_->number("INSERT INTO journal VALUES (?, ?, ?)", revision, std::string_view(row),
                    Database::checksum(revision, row));
  last_row_ = revision;
  ++rows_;
}

void Journal::fold() {
  catch_up();
  std::vector<std::int64_t> ids;
  for (const auto& [id, station] : stations_) {
    if (station.readings.count() > 0) ids.push_back(id);
  }
  if (ids.empty()) return;
  std::ranges::sort(ids);
  for (const std::int64_t id : ids) Chunks(*database_, id).merge(stations_[id].readings.all());
  database_->number("DELETE FROM journal");
  database_->number("UPDATE revision SET folds = folds + 1");
  forget();
}

std::size_t Journal::delete_before(std::int64_t station, Time time, std::size_t most) {
  of(station).kept.clear();
  return Chunks(*database_, station).delete_before(time, most);
}

void Journal::delete_between(std::int64_t station, Time from, Time to) {
  fold();
  Chunks(*database_, station).delete_between(from, to);
  // Other connections must drop what they know of the chunks, even if there was nothing to fold.
  database_->number("UPDATE revision SET folds = folds + 1");
  forget();
}

void Journal::forget() { *this = Journal(*database_); }

}  // namespace limno
