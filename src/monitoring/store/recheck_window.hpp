#pragma once

#include <map>

#include "readings/incoming.hpp"
#include "store/series.hpp"

namespace limno {

/// A reading whose fields have their numbers.
struct Numbered {
  Time time = 0;
  std::vector<Value> values;
  std::size_t line = 0;
};

/// Some new readings of one station, merged with the stored ones whose flags they can change.
class RecheckWindow {
 public:
  struct Entry {
    StoredReading reading;
    /// How many of its values were stored already.
    std::size_t had = 0;
    bool is_changed = false;
    bool has_new_flag = false;
  };

  /// `added` is in order of time, with no gap over `longest_gap`. A value that differs from one that is there already
  /// is refused. `rules` and `fields` are by field number.
  RecheckWindow(Series& series, const MonitoredStation& station, std::span<const Numbered> added,
                std::span<const CheckRule> rules, std::span<const std::string> fields, Refusals& refusals);

  [[nodiscard]] std::map<Time, Entry>& entries() { return entries_; }
  /// How many of the readings brought something new, and how many were there already.
  [[nodiscard]] std::size_t stored() const { return stored_; }
  [[nodiscard]] std::size_t repeats() const { return repeats_; }
  [[nodiscard]] bool has_changed(std::uint16_t field) const { return tracks_.contains(field); }

 private:
  /// How far the search for one changed field's neighbours has come.
  struct Track {
    int before = 0;
    int after = 0;
    Time last_time = 0;
    double last_number = 0;
    /// The last value that was loaded is beyond the reach of the change, and its own next is unknown.
    bool is_cut = false;
  };

  void merge(const Numbered& reading, std::span<const std::string> fields, Refusals& refusals);
  void load_before(Series& series, Time first);
  void load_after(Series& series, Time last, std::span<const CheckRule> rules);
  void recheck(std::uint16_t field, std::span<const CheckRule> rules, Time first);

  std::map<Time, Entry> entries_;
  std::map<std::uint16_t, Track> tracks_;
  std::size_t stored_ = 0;
  std::size_t repeats_ = 0;
};

}  // namespace limno
