#pragma once

#include <chrono>

#include "core/message.hpp"
#include "table/time_columns.hpp"

namespace limno {

// From what a logger's rows say of their times to instants.

/// One offset from UTC, or the rules of a clock that changes; or neither.
struct TimeZone {
  std::optional<Time> offset;
  const std::chrono::time_zone* rules = nullptr;
  /// A name such as CST, for which the user's zone must choose.
  std::span<const Time> possible_offsets;
};

/// From a name such as Europe/Paris or an offset, or from nothing. Fails on anything else.
TimeZone zone_named(const std::string& name);

/// With neither an offset nor rules, a zone is UTC. A local time that is skipped or repeated gives the earliest
/// instant.
Time instant_of(Time local, const TimeZone& zone);
Time local_time_of(Time instant, const TimeZone& zone);

struct TimeZones {
  TimeZone users;
  /// For times that their own row does not place: the header's, or else the user's.
  TimeZone usual;
};

TimeZones find_zones(const Table& table, const TimeColumns& columns, const std::string& users,
                     std::vector<Message>& warnings);

struct RowTime {
  Time time = 0;
  /// In the hour that the clocks repeat in autumn, `time` is the earlier instant, and the later one is this much later.
  Time repeats_after = 0;
};

std::vector<RowTime> read_times(const Table& table, const TimeColumns& columns, const DateFormat& format,
                                const TimeZones& zones);

}  // namespace limno
