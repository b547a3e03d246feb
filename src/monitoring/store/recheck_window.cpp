#include "store/recheck_window.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace limno {
namespace {

constexpr std::size_t most_added = 2000;

}  // namespace

std::size_t RecheckWindow::fill(Series& series, std::span<const Numbered> added, Refusals& refusals) {
  entries_.clear();
  for (const Track& old : tracks_) is_tracked_[old.field] = 0;
  tracks_.clear();
  is_tracked_.resize(rules_->size());
  stored_ = repeats_ = 0;
  has_known_values_ = false;

  const Time first = added.front().time;
  std::size_t taken = 0;
  const auto can_take = [&](Time until) {
    if (taken == added.size() || added[taken].time > until) return false;
    return taken == 0 || (taken < most_added && added[taken].time - added[taken - 1].time <= longest_gap);
  };
  for (std::optional<Packed> next = series.nearest(first, true);; next = series.nearest(next->time + 1, true)) {
    while (can_take(next ? next->time - 1 : end_of_time)) merge(added[taken++], refusals);
    if (!next) break;
    const Entry& stored = load(*next);
    const std::size_t taken_before = taken;
    while (can_take(next->time)) merge(added[taken++], refusals);
    if (taken > taken_before) {
      if (tracks_.empty()) break;
      continue;
    }
    if (!needs_more_after(stored.reading, added[taken - 1].time)) break;
  }
  if (tracks_.empty()) return taken;

  load_before(series, first);
  is_dead_.clear();
  for (const Entry* entry : entries_) is_dead_.push_back(is_dead_sonde(entry->reading.values, *rules_) ? 1 : 0);
  for (const Track& changed : tracks_) recheck(changed, first);
  return taken;
}

void RecheckWindow::add_new_values(std::vector<ValueRun>& runs) const {
  for (const Entry* entry : entries_) {
    const std::span<const Value> added = std::span(entry->reading.values).subspan(entry->had);
    if (!added.empty()) add_to_runs(runs, entry->reading.time, added);
  }
}

RecheckWindow::Entry& RecheckWindow::new_entry() {
  Entry& entry = entries_.size() < pool_.size() ? pool_[entries_.size()] : pool_.emplace_back();
  entries_.push_back(&entry);
  entry.had = 0;
  entry.is_changed = entry.has_new_flag = false;
  return entry;
}

RecheckWindow::Entry& RecheckWindow::load(const Packed& packed) {
  Entry& entry = new_entry();
  unpack(packed, entry.reading);
  entry.had = entry.reading.values.size();
  return entry;
}

void RecheckWindow::track(std::uint16_t field) {
  if (std::exchange(is_tracked_[field], 1) == 0) tracks_.push_back({.field = field});
}

void RecheckWindow::merge(const Numbered& reading, Refusals& refusals) {
  if (entries_.empty() || entries_.back()->reading.time != reading.time) {
    StoredReading& blank = new_entry().reading;
    blank.time = reading.time;
    blank.revision = 0;
    blank.values.clear();
  }
  Entry& entry = *entries_.back();
  std::vector<Value>& values = entry.reading.values;
  const std::size_t had = values.size();
  std::string conflict;
  for (const Value& value : reading.values) {
    const Value* known = had == 0 ? nullptr : entry.reading.find(value.field);
    if (known != nullptr && known->number != value.number && conflict.empty())
      conflict = fmt::format("{} at {} is {} already, and is not changed to {}", (*fields_)[value.field],
                             iso_time(reading.time), known->number, value.number);
    has_known_values_ = has_known_values_ || (known != nullptr && known->number == value.number);
    if (known) continue;
    values.push_back(value);
    track(value.field);
  }
  const bool is_new = values.size() > had;
  // A channel that comes apart from the others can show that their zeros are a dead sonde's, or are not.
  for (std::size_t i = 0; is_new && i < had; ++i) {
    if (values[i].number == 0) track(values[i].field);
  }
  for (Track& changed : tracks_) {
    const Value* value = entry.reading.find(changed.field);
    changed = {.field = changed.field, .last_time = reading.time, .last_number = value ? value->number : NAN};
  }
  entry.is_changed = entry.is_changed || is_new;
  stored_ += is_new ? 1 : 0;
  repeats_ += !is_new && conflict.empty() ? 1 : 0;
  if (!conflict.empty()) refusals.add(reading.line, std::move(conflict));
}

/// The value after has a new neighbour, and a run of equal values after it a new length.
bool RecheckWindow::needs_more_after(const StoredReading& reading, Time last_added) {
  bool needs_more = false;
  for (Track& changed : tracks_) {
    const bool is_past_gap = reading.time - changed.last_time > longest_gap;
    if (const Value* value = reading.find(changed.field)) {
      const CheckRule& rule = (*rules_)[changed.field];
      const Time longest_run = std::max(rule.flat, rule.flat_fail);
      const bool run_matters = longest_run > 0 && reading.time - last_added <= longest_gap + longest_run;
      const bool is_beyond = ++changed.after == 1 ? is_undisturbed(rule, *value, changed.last_number, true)
                                                  : value->number != changed.last_number || !run_matters;
      changed.is_cut = changed.is_cut || is_past_gap || is_beyond;
      changed.last_time = reading.time;
      changed.last_number = value->number;
    }
    needs_more = needs_more || !(changed.is_cut || is_past_gap);
  }
  return needs_more;
}

/// The value before may have become a spike, which takes the one before that to tell.
void RecheckWindow::load_before(Series& series, Time first) {
  const auto from_first = static_cast<std::ptrdiff_t>(entries_.size());
  bool needs_more = true;
  for (Time time = first; needs_more;) {
    const std::optional<Packed> packed = series.nearest(time - 1, false);
    if (!packed || first - packed->time > 2 * longest_gap) break;
    time = packed->time;
    const StoredReading& reading = load(*packed).reading;
    needs_more = false;
    for (Track& changed : tracks_) {
      if (const Value* value = reading.find(changed.field); value && ++changed.before == 1) {
        const Value* next = entries_.front()->reading.find(changed.field);
        changed.has_firm_start =
            next != nullptr && is_undisturbed((*rules_)[changed.field], *value, next->number, false);
      }
      needs_more = needs_more || (changed.before < 2 && !changed.has_firm_start);
    }
  }
  std::reverse(entries_.begin(), entries_.begin() + from_first);
  std::ranges::reverse(entries_);
}

void RecheckWindow::recheck(const Track& track, Time first) {
  series_.clear();
  originals_.clear();
  for (std::size_t e = 0; e < entries_.size(); ++e) {
    StoredReading& reading = entries_[e]->reading;
    const auto value = std::ranges::find(reading.values, track.field, &Value::field);
    if (value == reading.values.end()) continue;
    series_.push_back({reading.time, &*value, is_dead_[e] != 0});
    originals_.emplace_back(*value, entries_[e]);
  }
  auto from = static_cast<std::size_t>(track.before);
  if (from > 0 && !track.has_firm_start && first - series_[from - 1].time <= longest_gap) --from;
  const std::size_t end = series_.size() - (track.is_cut ? 1 : 0);
  check_series((*rules_)[track.field], series_, from, end);
  for (std::size_t i = from; i < end; ++i) {
    if (*series_[i].value != originals_[i].first) originals_[i].second->is_changed = true;
    if (series_[i].value->quality != originals_[i].first.quality) originals_[i].second->has_new_flag = true;
  }
}

}  // namespace limno
