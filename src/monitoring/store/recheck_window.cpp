#include "store/recheck_window.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace limno {

RecheckWindow::RecheckWindow(Series& series, const MonitoredStation& station, std::span<const Numbered> added,
                             std::span<const CheckRule> rules, std::span<const std::string> fields,
                             Refusals& refusals) {
  const Time first = added.front().time;
  const Time last = added.back().time;
  if (first <= station.latest_time) {
    series.scan(first, last, [&](StoredReading& reading) {
      entries_[reading.time] = {reading, reading.values.size()};
      return true;
    });
  }
  for (const Numbered& reading : added) merge(reading, fields, refusals);
  if (tracks_.empty()) return;
  if (station.latest_time >= 0) load_before(series, first);
  if (last < station.latest_time) load_after(series, last, rules);
  for (const auto& [field, track] : tracks_) recheck(field, rules, first);
}

void RecheckWindow::merge(const Numbered& reading, std::span<const std::string> fields, Refusals& refusals) {
  Entry& entry = entries_.try_emplace(entries_.end(), reading.time)->second;
  entry.reading.values.reserve(reading.values.size());
  entry.reading.time = reading.time;
  const std::size_t had = entry.reading.values.size();
  std::string conflict;
  for (const Value& value : reading.values) {
    const Value* known = entry.reading.find(value.field);
    if (known != nullptr && known->number != value.number && conflict.empty())
      conflict = fmt::format("{} at {} is {} already, and is not changed to {}", fields[value.field],
                             iso_time(reading.time), known->number, value.number);
    if (known) continue;
    entry.reading.values.push_back(value);
    entry.is_changed = true;
    tracks_.try_emplace(value.field);
  }
  const bool is_new = entry.reading.values.size() > had;
  stored_ += is_new ? 1 : 0;
  repeats_ += !is_new && conflict.empty() ? 1 : 0;
  if (!conflict.empty()) refusals.add(reading.line, std::move(conflict));
}

/// The value before may have become a spike, which takes the one before that to tell.
void RecheckWindow::load_before(Series& series, Time first) {
  series.scan(first - 1, first - 2 * longest_gap - 1, [&](StoredReading& reading) {
    bool needs_more = false;
    for (auto& [field, track] : tracks_) {
      track.before += reading.find(field) ? 1 : 0;
      needs_more = needs_more || track.before < 2;
    }
    entries_[reading.time] = {reading, reading.values.size()};
    return needs_more;
  });
}

/// The value after has a new neighbour, and a run of equal values after it a new length.
void RecheckWindow::load_after(Series& series, Time last, std::span<const CheckRule> rules) {
  for (auto& [field, track] : tracks_) track.last_time = last;
  series.scan(last + 1, end_of_time, [&](StoredReading& reading) {
    bool needs_more = false;
    for (auto& [field, track] : tracks_) {
      const bool is_past_gap = reading.time - track.last_time > longest_gap;
      if (const Value* value = reading.find(field)) {
        const bool is_saturated =
            reading.time - last > longest_gap + std::max(rules[field].flat, rules[field].flat_fail);
        track.is_cut =
            track.is_cut || is_past_gap || (++track.after > 1 && (value->number != track.last_number || is_saturated));
        track.last_time = reading.time;
        track.last_number = value->number;
      }
      needs_more = needs_more || !(track.is_cut || is_past_gap);
    }
    entries_[reading.time] = {reading, reading.values.size()};
    return needs_more;
  });
}

void RecheckWindow::recheck(std::uint16_t field, std::span<const CheckRule> rules, Time first) {
  std::vector<Timed> series;
  std::vector<std::pair<Value, Entry*>> originals;
  series.reserve(entries_.size());
  originals.reserve(entries_.size());
  for (auto& [time, entry] : entries_) {
    const auto value = std::ranges::find(entry.reading.values, field, &Value::field);
    if (value == entry.reading.values.end()) continue;
    series.push_back({time, &*value, is_dead_sonde(entry.reading.values, rules)});
    originals.emplace_back(*value, &entry);
  }
  auto from = static_cast<std::size_t>(std::ranges::lower_bound(series, first, {}, &Timed::time) - series.begin());
  if (from > 0 && first - series[from - 1].time <= longest_gap) --from;
  check_series(rules[field], series, from, series.size() - (tracks_.at(field).is_cut ? 1 : 0));
  for (std::size_t i = from; i < series.size(); ++i) {
    if (*series[i].value != originals[i].first) originals[i].second->is_changed = true;
    if (series[i].value->quality != originals[i].first.quality) originals[i].second->has_new_flag = true;
  }
}

}  // namespace limno
