#include "store/chunks.hpp"

#include <algorithm>

#include "store/database.hpp"

namespace limno {
namespace {

/// Three fit a page.
constexpr std::size_t chunk_bytes = 1280;

}  // namespace

Time Chunks::end() const {
  return database_->number("SELECT last_time + 1 FROM chunks WHERE station = ? ORDER BY last_time DESC LIMIT 1",
                           station_) -
         1;
}

bool Chunks::load(const char* sql, Time time, std::string& blob) const {
  blob.clear();
  const auto keep = [&](const Database::Row& row) {
    blob = database_->checked_blob(row, 0, station_);
    return false;
  };
  // A look-up takes a microsecond, which is less than it takes to wake a thread.
  const std::scoped_lock lock(database_->turn());
  database_->query(sql, keep, station_, time);
  return !blob.empty();
}

bool Chunks::load_reaching(Time time, std::string& blob) const {
  return load(
      "SELECT readings, checksum, last_time FROM chunks WHERE station = ? AND last_time >= ? ORDER BY last_time", time,
      blob);
}

bool Chunks::load_before(Time time, std::string& blob) const {
  return load(
      "SELECT readings, checksum, last_time FROM chunks WHERE station = ? AND last_time < ? ORDER BY last_time DESC",
      time, blob);
}

/// Deletes the chunk that `load_reaching` finds.
void Chunks::erase(Time time) {
  database_->number(
      "DELETE FROM chunks WHERE rowid = (SELECT rowid FROM chunks WHERE station = ? AND last_time >= ? ORDER BY "
      "last_time)",
      station_, time);
}

/// Divides the readings evenly, so that a late one leaves no chunk nearly empty.
void Chunks::save(std::span<const Packed> readings) {
  std::size_t bytes = 0;
  for (const Packed& reading : readings) bytes += reading.bytes.size();
  const std::size_t share = bytes / (bytes / chunk_bytes + 1);
  std::string blob;
  for (const Packed& reading : readings) {
    blob += reading.bytes;
    if (blob.size() < share && &reading != &readings.back()) continue;
    database_->number("INSERT INTO chunks VALUES (?, ?, ?, ?)", station_, reading.time, std::string_view(blob),
                      Database::checksum(station_, blob));
    blob.clear();
  }
}

void Chunks::merge(std::span<const Packed> readings) {
  std::string blob;
  std::vector<Packed> old;
  std::vector<Packed> merged;
  while (!readings.empty()) {
    // Readings after the last chunk fill it up first.
    const bool is_within = load_reaching(readings.front().time, blob);
    if (!is_within) load_before(readings.front().time, blob);
    skim(blob, old);
    if (!old.empty()) erase(old.back().time);
    const auto rest =
        is_within ? std::ranges::upper_bound(readings, old.back().time, {}, &Packed::time) : readings.end();
    merged.clear();
    std::ranges::set_union(std::span(readings.begin(), rest), old, std::back_inserter(merged), {}, &Packed::time,
                           &Packed::time);
    save(merged);
    readings = {rest, readings.end()};
  }
}

std::size_t Chunks::delete_before(Time time, std::size_t most) {
  database_->number(
      "DELETE FROM chunks WHERE rowid IN (SELECT rowid FROM chunks WHERE station = ? AND last_time < ? ORDER BY "
      "last_time LIMIT ?)",
      station_, time, static_cast<std::int64_t>(most));
  const std::size_t deleted = database_->changes();
  if (deleted < most) delete_between(0, time - 1);
  return deleted;
}

void Chunks::delete_between(Time from, Time to) {
  std::string blob;
  std::vector<Packed> readings;
  while (load_reaching(from, blob)) {
    skim(blob, readings);
    if (std::erase_if(readings, [&](const Packed& one) { return from <= one.time && one.time <= to; }) == 0) return;
    erase(from);
    save(readings);
  }
}

}  // namespace limno
