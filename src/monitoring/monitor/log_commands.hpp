#pragma once

#include <map>

#include "monitor/period_summary.hpp"
#include "readings/logs.hpp"
#include "store/readings_query.hpp"

// The monitor's commands that end by themselves.

namespace limno {

struct CheckResult {
  Path file;
  std::size_t readings = 0;
  std::size_t duplicates = 0;
  Time first = 0;
  Time last = 0;
  /// For each field, how many values have each flag.
  std::vector<std::pair<std::string, std::map<Quality, std::size_t>>> flags;
};

/// `limno check`. `config` may be empty.
CheckResult check_log(const Path& path, const LogOptions& options, const Path& config, const Path& output,
                      const Job& job = {});

struct ImportResult {
  std::size_t stored = 0;
  std::size_t repeats = 0;
  std::size_t refused = 0;
  /// Rows that hold no value.
  std::size_t empty = 0;
  /// Its entry in the log, or 0 if nothing was new.
  std::int64_t entry = 0;
};

/// `limno import`: all the files, or none. `lakes` outranks the configuration's.
ImportResult import_logs(const std::vector<Path>& paths, const LogOptions& options, const Path& config,
                         const Path& lakes, const Path& store, const Job& job = {}, const std::string& note = "");

/// `limno export`.
WrittenFile export_store(const Path& store, const ReadingsQuery& query, const Path& output);

/// `limno summary`.
WrittenFile summarise_store(const Path& store, const ReadingsQuery& query, const TimeZone& zone, PeriodLength length,
                            const Path& output);

/// `limno backup`.
WrittenFile back_up_store(const Path& store, const Path& output);

}  // namespace limno
