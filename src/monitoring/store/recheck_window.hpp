#pragma once

#include <deque>

#include "readings/incoming.hpp"
#include "store/series.hpp"

namespace limno {

/// A reading whose fields have their numbers.
struct Numbered {
  Time time = 0;
  std::span<const Value> values;
  std::size_t line = 0;
};

/// Some new readings of one station, merged with the stored ones whose flags they can change. One window is filled
/// again and again, and keeps its memory.
class RecheckWindow {
 public:
  struct Entry {
    StoredReading reading;
    /// How many of its values were stored already.
    std::size_t had = 0;
    bool is_changed = false;
    bool has_new_flag = false;

    [[nodiscard]] bool has_news() const { return has_new_flag || had < reading.values.size(); }
  };

  /// Both are by field number, and must outlive the window.
  RecheckWindow(const std::vector<CheckRule>& rules, const std::vector<std::string>& fields)
      : rules_(&rules), fields_(&fields) {}

  /// Takes the first of `added`, which is in order of time, and those after it that are within reach of its checks.
  /// Returns how many it took. A value that differs from one that is there already is refused.
  std::size_t fill(Series& series, std::span<const Numbered> added, Refusals& refusals);

  /// In order of time.
  [[nodiscard]] std::span<Entry* const> entries() const { return entries_; }
  void add_new_values(std::vector<ValueRun>& runs) const;
  /// How many of the readings brought something new, and how many were there already.
  [[nodiscard]] std::size_t stored() const { return stored_; }
  [[nodiscard]] std::size_t repeats() const { return repeats_; }
  [[nodiscard]] bool has_known_values() const { return has_known_values_; }
  [[nodiscard]] std::size_t changed_field_count() const { return tracks_.size(); }
  [[nodiscard]] bool has_changed(std::uint16_t field) const {
    return field < is_tracked_.size() && is_tracked_[field] != 0;
  }

 private:
  /// How far the search for one changed field's neighbours has come.
  struct Track {
    std::uint16_t field = 0;
    int before = 0;
    int after = 0;
    Time last_time = 0;

    double last_number = NAN;
    /// The value before the window needs no new check.
    bool has_firm_start = false;
    /// The last value that was loaded is beyond the reach of the change, and its own next is unknown.
    bool is_cut = false;
  };

  Entry& new_entry();
  Entry& load(const Packed& packed);
  void track(std::uint16_t field);
  void merge(const Numbered& reading, Refusals& refusals);
  bool needs_more_after(const StoredReading& reading, Time last_added);
  void load_before(Series& series, Time first);
  void recheck(const Track& track, Time first);

  const std::vector<CheckRule>* rules_;
  const std::vector<std::string>* fields_;
  std::deque<Entry> pool_;
  std::vector<Entry*> entries_;
  std::vector<Track> tracks_;
  /// By field, and by entry.
  std::vector<std::uint8_t> is_tracked_;
  std::vector<std::uint8_t> is_dead_;
  /// One field's values, and what each was before it was checked again.
  std::vector<Timed> series_;
  std::vector<std::pair<Value, Entry*>> originals_;
  std::size_t stored_ = 0;
  std::size_t repeats_ = 0;
  bool has_known_values_ = false;
};

}  // namespace limno
