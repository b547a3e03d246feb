#include "store/recent_readings.hpp"

#include <algorithm>

namespace limno {

void RecentReadings::add(const StoredReading& reading) {
  const std::size_t start = bytes_.size();
  pack(reading, bytes_);
  index_from(start);
}

void RecentReadings::add_packed(std::string_view readings) {
  index_from(bytes_.append(readings).size() - readings.size());
}

void RecentReadings::index_from(std::size_t offset) {
  while (offset < bytes_.size()) {
    const Packed reading = first_reading(bytes().substr(offset));
    const Entry entry{reading.time, static_cast<std::uint32_t>(offset),
                      static_cast<std::uint32_t>(reading.bytes.size())};
    offset += entry.size;
    const bool is_newest = entries_.empty() || entries_.back().time < entry.time;
    const auto place = is_newest ? entries_.end() : std::ranges::lower_bound(entries_, entry.time, {}, &Entry::time);
    if (!is_newest && place->time == entry.time) {
      *place = entry;
    } else {
      entries_.insert(place, entry);
    }
  }
}

std::optional<Packed> RecentReadings::nearest(Time time, bool is_forward) const {
  const auto next = std::ranges::lower_bound(entries_, is_forward ? time : time + 1, {}, &Entry::time);
  if (next == (is_forward ? entries_.end() : entries_.begin())) return std::nullopt;
  return packed(is_forward ? *next : *std::prev(next));
}

std::vector<Packed> RecentReadings::all() const {
  std::vector<Packed> readings;
  readings.reserve(entries_.size());
  for (const Entry& entry : entries_) readings.push_back(packed(entry));
  return readings;
}

}  // namespace limno
