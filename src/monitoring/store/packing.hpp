#pragma once

#include <span>
#include <string_view>

#include "readings/records.hpp"

// Readings as the store's blobs hold them, one after another. docs/store-file.md specifies the bytes.

namespace limno {

struct Packed {
  Time time = 0;
  /// All of the reading, its time included.
  std::string_view bytes;
};

/// Some readings of one station. A row of the journal is one run after another.
struct StationRun {
  std::int64_t station = 0;
  std::string_view readings;
};

void pack(const StoredReading& reading, std::string& blob);
void pack(const StationRun& run, std::string& blob);
StationRun take_run(std::string_view& blob);

Packed first_reading(std::string_view blob);
/// Finds each reading of a blob without unpacking it. This and `unpack` fail on bytes that `pack` did not write.
void skim(std::string_view blob, std::vector<Packed>& readings);
void unpack(const Packed& packed, StoredReading& reading);

}  // namespace limno
