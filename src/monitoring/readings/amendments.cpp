#include "readings/amendments.hpp"

#include <algorithm>
#include <ranges>

#include "core/text.hpp"

namespace limno {
namespace {

double correction_at(const Entry& entry, Time time) {
  if (entry.drift == 0) return entry.offset;
  const double share = static_cast<double>(time - entry.from) / static_cast<double>(entry.to - entry.from);
  return entry.offset + share * entry.drift;
}

bool is_on(const Entry& entry, std::string_view field) { return entry.field.empty() || entry.field == field; }

}  // namespace

Amendments::Amendments(std::vector<Entry> entries, std::span<const std::string> fields) : entries_(std::move(entries)) {
  if (!entries_.empty()) fields_.assign_range(fields);
}

Value Amendments::amended(Value value, Time time) const {
  // A field may have been added since the entries were read.
  const std::string_view field = value.field < fields_.size() ? std::string_view(fields_[value.field]) : "";
  double correction = 0;
  for (const Entry& entry : entries_) {
    if (!entry.covers(time) || !is_on(entry, field)) continue;
    if (entry.kind == Entry::Kind::correction) correction += correction_at(entry, time);
    if (entry.is_mark()) value.quality = entry.kind == Entry::Kind::good ? Quality::good : Quality::fail;
  }
  // So that 4.9 + 0.1 meets a limit of 5.
  constexpr double steps_in_unit = 1e9;
  if (correction != 0) value.number = std::round((value.number + correction) * steps_in_unit) / steps_in_unit;
  return value;
}

bool Amendments::amend(StoredReading& reading) const {
  reading.raw.clear();
  reading.marked.clear();
  bool is_covered = false;
  for (const Entry& entry : entries_) {
    if (!entry.changes_values() || !entry.covers(reading.time)) continue;
    is_covered = true;
    if (!entry.is_mark()) continue;
    if (!reading.marked.empty()) reading.marked += ';';
    reading.marked += trim(fmt::format("{} {}", entry.field, entry.kind_name()));
  }
  if (!is_covered) return false;
  bool has_changed = false;
  for (Value& value : reading.values) {
    const Value before = std::exchange(value, amended(value, reading.time));
    if (value.number != before.number) reading.raw.push_back(before);
    has_changed = has_changed || value != before;
  }
  if (!has_changed) return false;
  // The classifier saw other values.
  reading.predicted.clear();
  reading.probabilities.clear();
  return true;
}

const Entry* Amendments::mark_on(std::string_view field, Time time) const {
  for (const Entry& entry : entries_ | std::views::reverse) {
    if (entry.is_mark() && entry.covers(time) && is_on(entry, field)) return &entry;
  }
  return nullptr;
}

Time Amendments::maintained_until(std::string_view field, Time now) const {
  Time until = 0;
  for (const Entry& entry : entries_) {
    if (entry.kind != Entry::Kind::maintenance || entry.from > now || !is_on(entry, field)) continue;
    // A newer mark may have ended it early.
    const Time last = std::min(entry.to, now);
    if (mark_on(field, last)->kind == Entry::Kind::maintenance) until = std::max(until, last);
  }
  return until;
}

bool Amendments::is_retired(const MonitoredStation& station) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) {
    return entry.kind == Entry::Kind::retirement && station.latest_time <= entry.from;
  });
}

}  // namespace limno
