#pragma once

#include <optional>
#include <string>

#include "vocabulary/parameters.hpp"

namespace limno {

/// `x` and `y` are longitude and latitude, or easting and northing.
enum class Role { id, site, flight, date, x, y, band, parameter, other };

/// Whether the column says which sample a row is, or where or when it was taken.
constexpr bool describes_sample(Role role) { return role < Role::band; }

/// Whether the column's cells are read as numbers. Ids, names and dates are not.
constexpr bool may_hold_numbers(Role role) { return role >= Role::x; }

/// What else a column can be for. Each has a table of this name in data/columns.toml.
enum class Purpose {
  none,
  geodetic_datum,
  clock,
  zone,
  american_zone,
  year,
  month,
  day,
  day_of_year,
  hour,
  minute,
  second,
  second_fraction,
  millisecond,
  row_number,
  region,
  depth,
  replicate,
  parameter,
  result,
  unit,
  limit,
  limit_unit,
  fraction,
  speciation
};

/// Whether the column gives a part of a time.
constexpr bool is_part_of_time(Purpose purpose) { return purpose >= Purpose::clock && purpose <= Purpose::millisecond; }

/// What one header says, taken alone.
struct Header {
  Role role = Role::other;
  Purpose purpose = Purpose::none;
  /// Where several columns could play one role or serve one purpose, the lowest rank does.
  std::size_t rank = 0;
  /// Degrees west or south, as in "Longitude (W)".
  bool counts_backwards = false;
  double wavelength_nm = 0;
  /// A band headed as "Rrs_560" is, which is reflectance divided by π.
  bool is_rrs = false;
  /// Also set where the header has a parameter's name among words that limno does not know, as "pH mV" has.
  /// The role is then `other`.
  const Parameter* parameter = nullptr;
  /// Unset where the parameter's unit is unknown, so that its values must stay as they are.
  std::optional<Conversion> conversion;
  /// The unit of the values once converted, where it is known.
  std::optional<std::string> unit;
};

Header read_header(const std::string& text);

inline bool names_parameter(const std::string& header) { return read_header(header).role == Role::parameter; }

/// The best of the columns whose headers are for that purpose.
std::optional<std::size_t> find_purpose(std::span<const std::string> headers, Purpose purpose);

}  // namespace limno
