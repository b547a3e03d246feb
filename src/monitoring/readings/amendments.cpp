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
  if (entries_.empty()) return;
  fields_.assign_range(fields);
  for (const std::string& field : fields)
    rules_.push_back(std::ranges::contains(entries_, field, &Entry::field) ? default_rule(field) : CheckRule());
}

Value Amendments::amended(Value value, Time time) const {
  // A field may have been added since the entries were read.
  const std::string_view field = value.field < fields_.size() ? std::string_view(fields_[value.field]) : "";
  // A mark of a whole day must not revive a logger's error code.
  const bool is_impossible = value.quality == Quality::fail && (value.marks & mark::range) != 0;
  double correction = 0;
  for (const Entry& entry : entries_) {
    if (!entry.covers(time) || !is_on(entry, field)) continue;
    if (entry.kind == Entry::Kind::correction) correction += correction_at(entry, time);
    if (entry.is_mark())
      value.quality = entry.kind == Entry::Kind::good && !is_impossible ? Quality::good : Quality::fail;
  }
  // A detection limit is no measurement.
  if (correction == 0 || (value.marks & (mark::below | mark::above)) != 0) return value;
  const CheckRule& rule = rules_[value.field];
  const auto is_possible = [&] { return rule.fail_below <= value.number && value.number <= rule.fail_above; };
  const bool was_possible = is_possible();
  // So that 4.9 + 0.1 meets a limit of 5.
  constexpr double steps_in_unit = 1e9;
  value.number = std::round((value.number + correction) * steps_in_unit) / steps_in_unit;
  if (was_possible && !is_possible()) {
    value.quality = Quality::fail;
    value.marks |= mark::range;
  }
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
