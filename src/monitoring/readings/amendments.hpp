#pragma once

#include "readings/entry.hpp"
#include "readings/records.hpp"

namespace limno {

/// One station's marks and corrections. They are laid over its readings whenever those are read, so the stored values
/// never change, and undoing an entry leaves no trace.
class Amendments {
 public:
  Amendments() = default;
  /// The entries stand, and are in the order in which they were made. `fields` are by number.
  Amendments(std::vector<Entry> entries, std::span<const std::string> fields);

  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  /// Corrections add up, and the newest mark sets the flag.
  [[nodiscard]] Value amended(Value value, Time time) const;
  /// Amends the values, and fills in `raw` and `marked`. Returns whether the reading must be graded again.
  bool amend(StoredReading& reading) const;

  /// The newest mark on a field at that time, or null. With no field, only marks on the whole station count.
  [[nodiscard]] const Entry* mark_on(std::string_view field, Time time) const;
  /// The last moment up to `now` at which a field was in maintenance, or 0.
  [[nodiscard]] Time maintained_until(std::string_view field, Time now) const;
  /// A retired station comes back when it sends a newer reading.
  [[nodiscard]] bool is_retired(const MonitoredStation& station) const;

 private:
  std::vector<Entry> entries_;
  std::vector<std::string> fields_;
  /// For the range of a corrected value.
  std::vector<CheckRule> rules_;
};

}  // namespace limno
