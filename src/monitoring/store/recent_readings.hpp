#pragma once

#include <optional>

#include "store/packing.hpp"

namespace limno {

/// One station's readings in the journal: their bytes in the order in which they were written, and an index by time.
class RecentReadings {
 public:
  /// Each replaces any reading of the same time.
  void add(const StoredReading& reading);
  void add_packed(std::string_view readings);

  /// The reading at `time`, or else the next after or before it. It is valid until the next addition.
  [[nodiscard]] std::optional<Packed> nearest(Time time, bool is_forward) const;
  /// In order of time.
  [[nodiscard]] std::vector<Packed> all() const;
  [[nodiscard]] std::size_t count() const { return entries_.size(); }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  struct Entry {
    Time time = 0;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
  };
  [[nodiscard]] Packed packed(const Entry& entry) const {
    return {entry.time, bytes().substr(entry.offset, entry.size)};
  }
  void index_from(std::size_t offset);

  std::string bytes_;
  std::vector<Entry> entries_;
};

}  // namespace limno
