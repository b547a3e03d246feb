#pragma once

#include <span>

#include "store/packing.hpp"

namespace limno {

class Database;

/// One station's sealed readings. A chunk holds a few dozen in order of time, and is known by the time of its last.
class Chunks {
 public:
  Chunks(Database& database, std::int64_t station) : database_(&database), station_(station) {}

  /// The time at which the last chunk ends, or -1.
  [[nodiscard]] Time end() const;
  /// Each gives false, and an empty blob, if there is no such chunk. The first that ends at or after `time`:
  bool load_reaching(Time time, std::string& blob) const;
  /// The last that ends before `time`.
  bool load_before(Time time, std::string& blob) const;

  /// Adds readings, which are in order of time, or replaces those of the same times.
  void merge(std::span<const Packed> readings);
  /// Deletes the readings before `time` or, if they fill `most` chunks, only those. Returns how many chunks went.
  std::size_t delete_before(Time time, std::size_t most);
  /// Inclusive.
  void delete_between(Time from, Time to);

 private:
  bool load(const char* sql, Time time, std::string& blob) const;
  void save(std::span<const Packed> readings);
  void erase(Time time);

  Database* database_;
  std::int64_t station_;
};

}  // namespace limno
