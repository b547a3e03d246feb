#include "monitor/record_keeper.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "options/monitoring.hpp"

namespace limno {
namespace {

constexpr std::size_t most_note_bytes = 2000;

}  // namespace

Entry RecordKeeper::add(Entry entry, MonitoredStation& station) {
  if (entry.note.size() > most_note_bytes) fail_usage("a note may have at most {} bytes", most_note_bytes);
  entry.station = station.id;
  entry.made = time_now();
  store_->logbook().save(entry);
  // Its new revision tells dashboards to look again.
  store_->save(station);
  return entry;
}

std::string field_named(const std::string& spelled, const MonitoredStation& station,
                        std::span<const std::string> fields, const MonitorConfig& config) {
  std::vector<std::string> own;
  for (const Sensor& sensor : station.sensors) own.push_back(fields[sensor.latest.field]);
  if (std::ranges::contains(own, spelled)) return spelled;
  const auto [name, conversion] = config.field_for(spelled);
  if (!std::ranges::contains(own, name))
    fail_usage("{} has no parameter \"{}\". It has {}", station.name, spelled.substr(0, max_name_bytes),
               join_some(own));
  return name;
}

Entry RecordKeeper::amend(const std::string& station_name, Entry entry) {
  MonitoredStation station = store_->require_station(station_name);
  if (entry.from > entry.to) fail_usage("the start of the period is after its end");
  if (!entry.field.empty()) entry.field = field_named(entry.field, station, recorder_->fields(), *config_);
  if (entry.kind == Entry::Kind::correction) {
    if (entry.field.empty()) fail_usage("a correction is of one parameter. Give {}", option::parameter);
    if (!std::isfinite(entry.offset + entry.drift) || (entry.offset == 0 && entry.drift == 0))
      fail_usage("a correction needs {} or {}, as a number other than 0", option::drift, option::constant_offset);
    if (entry.drift != 0 && entry.from == entry.to) fail_usage("a drift needs an end that is after its start");
  }
  entry = add(std::move(entry), station);
  editor_.resend(station, entry.from, entry.to);
  return entry;
}

Entry RecordKeeper::retire(const std::string& station_name, const std::string& note) {
  MonitoredStation station = store_->require_station(station_name);
  return add({.kind = Entry::Kind::retirement,
              .from = std::max(time_now(), station.latest_time),
              .to = end_of_time,
              .note = note},
             station);
}

/// A station that has lost all of its readings gives up its name.
void RecordKeeper::require_free(const std::string& name) {
  if (const auto fault = name_fault(name, "station")) fail_usage("{}", *fault);
  std::optional<MonitoredStation> holder = store_->find_station(name);
  if (holder && holder->latest_time >= 0)
    fail_usage("there is a station {} already. If the two are one, merge them with {}", name, option::merge_into);
  // No reading's station can have a line break in its name.
  if (holder) store_->rename(*holder, fmt::format("{}\n{}", name, holder->id));
}

Entry RecordKeeper::rename(const std::string& station_name, const std::string& name, const std::string& note) {
  MonitoredStation station = store_->require_station(station_name);
  require_free(name);
  store_->rename(station, name);
  return add({.kind = Entry::Kind::renaming, .source = station_name, .note = note}, station);
}

Entry RecordKeeper::merge(const std::string& source_name, const std::string& target_name, const std::string& note) {
  MonitoredStation source = store_->require_station(source_name);
  MonitoredStation target = store_->require_station(target_name);
  if (source.id == target.id) fail_usage("a station cannot be merged into itself");
  Logbook logbook = store_->logbook();
  const Amendments amendments = logbook.amendments(source.id, 0, recorder_->fields());
  for (const Entry& own : amendments.entries()) {
    if (own.changes_values())
      fail_usage("entry {} amends {}, and would be left behind. Undo it, and make it again after merging", own.id,
                 source.name);
  }
  const std::vector<ValueRun> moved = editor_.runs_of(source);
  const std::vector<ValueRun> added = editor_.copy(source, moved, target);
  editor_.remove(source, moved);
  const Entry entry = add({.kind = Entry::Kind::merger, .source = source_name, .note = note}, target);
  logbook.add_runs(entry.id, source.id, moved);
  logbook.add_runs(entry.id, target.id, added);
  return entry;
}

/// A merger may have moved the entry's values, or may need them in order to be undone itself.
void RecordKeeper::require_no_later_merger(const Entry& entry, std::span<const Entry> entries) {
  const auto stations_of = [&](const Entry& one) {
    std::vector<std::int64_t> stations = store_->logbook().stations_with_runs(one.id);
    if (one.station != 0) stations.push_back(one.station);
    return stations;
  };
  const std::vector<std::int64_t> own = stations_of(entry);
  for (const Entry& later : entries) {
    if (later.id <= entry.id || later.undone || later.kind != Entry::Kind::merger) continue;
    if (std::ranges::find_first_of(own, stations_of(later)) != own.end())
      fail_usage("entry {} has since merged one of its stations. Undo that first", later.id);
  }
}

void RecordKeeper::undo_merger(const Entry& entry) {
  const Logbook logbook = store_->logbook();
  MonitoredStation target = store_->station(entry.station);
  for (const std::int64_t id : logbook.stations_with_runs(entry.id)) {
    if (id == target.id) continue;
    MonitoredStation source = store_->station(id);
    if (source.name.contains('\n')) {
      require_free(entry.source);
      store_->rename(source, entry.source);
    }
    editor_.copy(target, logbook.runs(entry.id, id), source);
  }
  editor_.remove(target, logbook.runs(entry.id, target.id));
}

Entry RecordKeeper::undo(std::int64_t id) {
  Logbook logbook = store_->logbook();
  const std::vector<Entry> entries = logbook.entries();
  const auto found = std::ranges::find(entries, id, &Entry::id);
  if (found == entries.end()) fail_usage("the log has no entry {}", id);
  Entry entry = *found;
  if (entry.undone) fail_usage("entry {} was undone already, at {}", id, iso_time(*entry.undone));
  entry.undone = time_now();
  logbook.save(entry);
  if (entry.kind == Entry::Kind::import || entry.kind == Entry::Kind::merger) {
    require_no_later_merger(entry, entries);
    if (entry.kind == Entry::Kind::merger) undo_merger(entry);
    for (const std::int64_t own : entry.station == 0 ? logbook.stations_with_runs(id) : std::vector<std::int64_t>()) {
      MonitoredStation station = store_->station(own);
      editor_.remove(station, logbook.runs(id, own));
    }
    logbook.delete_runs(id);
    return entry;
  }
  MonitoredStation station = store_->station(entry.station);
  if (entry.kind == Entry::Kind::renaming && station.name != entry.source) {
    require_free(entry.source);
    store_->rename(station, entry.source);
  }
  store_->save(station);
  if (entry.changes_values()) editor_.resend(station, entry.from, entry.to);
  return entry;
}

}  // namespace limno
