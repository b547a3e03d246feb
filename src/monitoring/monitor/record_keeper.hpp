#pragma once

#include "monitor/series_editor.hpp"

namespace limno {

/// The stored name of one of a station's fields, from any spelling that a reading may use. Fails if it has none such.
std::string field_named(const std::string& spelled, const MonitoredStation& station,
                        std::span<const std::string> fields, const MonitorConfig& config);

/// Makes and undoes the log's entries, within a transaction. Each function returns the entry as it was stored, or fails
/// as bad usage. Its arguments must outlive it.
class RecordKeeper {
 public:
  RecordKeeper(Store& store, const MonitorConfig& config, Recorder& recorder)
      : store_(&store), config_(&config), recorder_(&recorder), editor_(store, config, recorder) {}

  /// A mark or a correction.
  Entry amend(const std::string& station, Entry entry);
  Entry retire(const std::string& station, const std::string& note);
  Entry rename(const std::string& station, const std::string& name, const std::string& note);
  Entry merge(const std::string& source, const std::string& target, const std::string& note);
  /// Applies the settings to a period of one station, or with no name, of all.
  Entry recheck(const std::string& station, Entry entry);
  Entry undo(std::int64_t id);

 private:
  Entry add(Entry entry, MonitoredStation& station);
  void require_free(const std::string& name);
  void require_not_built_on(const Entry& entry, std::span<const Entry> entries);
  void require_unamended(const MonitoredStation& station, const Entry& moving);
  void require_unconverted(const MonitoredStation& station, const Entry& recheck);
  void undo_import(const Entry& entry);
  void undo_recheck(const Entry& entry);
  void undo_merger(const Entry& entry);

  Store* store_;
  const MonitorConfig* config_;
  Recorder* recorder_;
  SeriesEditor editor_;
};

}  // namespace limno
