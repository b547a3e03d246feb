#pragma once

#include "table/columns.hpp"
#include "table/time_columns.hpp"

namespace limno {

// Which of a logger's columns name the station, and which hold its values.

struct LogOptions {
  TableOptions table;
  /// For times that the file does not place.
  std::string timezone;
  /// In place of the file's site column, or where it has none, its name.
  std::string station;
  /// The columns whose cells follow it in the name, as a probe's depth does.
  std::vector<std::string> name_parts;
};

struct StationColumns {
  /// For all rows, where `site` is unset.
  std::string name;
  std::optional<std::size_t> site;
  /// One name can be several stations', in different provinces, and so those go before it.
  std::vector<std::size_t> regions;
  std::vector<std::size_t> after;
  /// Whether the first row names its site. Every other must do the same.
  bool names_sites = false;

  /// Sets `station` to a record's.
  void read(const Table& table, std::size_t record, std::string& station) const;
};

StationColumns find_station_columns(const Table& table, const Columns& columns, const LogOptions& options);

struct ValueColumn {
  std::size_t column = 0;
  /// A parameter's name in limno, or else the header.
  std::string field;
  /// Another column holds its parameter, so it keeps its header and its unit.
  bool is_rival = false;
  bool is_parameter = false;
  /// It holds the instrument's own codes for its faults.
  bool reports_faults = false;
};

/// From a table's first rows: the columns that are mostly numbers or blank, and are not about the time or the row.
std::vector<ValueColumn> find_value_columns(const Table& table, const Columns& columns, const TimeColumns& times,
                                            std::vector<Message>& warnings);

}  // namespace limno
