#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "core/time.hpp"
#include "table/number.hpp"

namespace limno {

inline constexpr std::size_t max_name_bytes = 200;
inline constexpr std::size_t max_fields_in_reading = 500;
inline constexpr std::size_t max_fields = 5000;
inline constexpr std::size_t max_refused_lines = 10'000;

/// Text that is a number counts as one, and blank text as nothing.
inline Reading reading_of_text(std::string_view text) {
  if (const auto number = parse_double(text)) return {Reading::Kind::value, *number};
  return {is_blank(text) ? Reading::Kind::missing : Reading::Kind::unreadable};
}

struct Measurement {
  std::string field;
  Reading reading;
};

/// What one station measured at one instant, as it was sent.
struct Incoming {
  std::string station;
  Time time = 0;
  std::vector<Measurement> values;
  /// Its line, or its position in a list, from 1.
  std::size_t line = 0;
};

struct Refusal {
  std::size_t line = 0;
  std::string reason;
};

/// The first refusals, and how many there are.
struct Refusals {
  std::vector<Refusal> first;
  std::size_t count = 0;

  void add(std::size_t line, std::string reason) {
    if (++count <= max_refused_lines) first.push_back({line, std::move(reason)});
  }
  void add(const Refusals& others) {
    for (const Refusal& refusal : others.first) add(refusal.line, refusal.reason);
    count += others.count - others.first.size();
  }
};

struct Batch {
  std::vector<Incoming> readings;
  Refusals refusals;
};

struct PayloadOptions {
  /// The tags or keys whose values, joined by "/", name the station. The first is required.
  std::vector<std::string> station_keys{"station"};
  /// For readings that give no time.
  std::optional<Time> arrival;
  /// The nanoseconds in a unit of line protocol's timestamps, or 0 to tell by their size.
  Time precision = 0;
  /// The MQTT topic, which names the station where the payload does not.
  std::string topic;
};

/// InfluxDB's line protocol. Any measurement is taken; booleans are passed over.
Batch parse_line_protocol(std::string_view text, const PayloadOptions& options);

/// A line that `parse_line_protocol` takes, without the fields that are `replaced`, and with `added` (",a=1,b=2") after
/// the rest. A timestamp is replaced by `time`, since Telegraf takes any for nanoseconds.
std::string with_fields(std::string_view line, std::span<const std::string> replaced, std::string_view added,
                        Time time);

/// An object or a list of them: flat, or as Zigbee2MQTT, The Things Stack or ChirpStack publish it.
Batch parse_json_readings(std::string_view text, const PayloadOptions& options);

/// Whether a payload is JSON and not line protocol.
inline bool is_json(std::string_view text) { return trim(text).starts_with('{') || trim(text).starts_with('['); }

/// Either, by its first character, or a bare number on a topic that ends in its field. Topics for commands, and
/// Zigbee2MQTT's about itself, give nothing.
Batch parse_message(std::string_view text, const PayloadOptions& options);

/// InfluxDB's names for a precision, and "auto" or nothing for 0.
std::optional<Time> parse_precision(std::string_view name);

}  // namespace limno
