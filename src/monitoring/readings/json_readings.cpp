#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/text.hpp"
#include "readings/incoming.hpp"
#include "vocabulary/parameters.hpp"

namespace limno {
namespace {

using Json = nlohmann::json;

constexpr int max_depth = 16;
constexpr std::size_t max_json_values = 1'000'000;
constexpr std::string_view time_keys = "time timestamp datetime ts last_seen";

/// Null where the path leads nowhere.
const Json& at(const Json& json, std::initializer_list<const char*> path) {
  static const Json nothing;
  const Json* found = &json;
  for (const char* key : path) found = found->contains(key) ? &(*found)[key] : &nothing;
  return *found;
}

std::string text_of(const Json& json) {
  if (json.is_string()) return json.get<std::string>();
  return json.is_number() ? json.dump() : "";
}

Time time_of(const Json& json, const PayloadOptions& options) {
  if (json.is_null() && !options.arrival) fail(Code::bad_reading, "it has no time, and may be old");
  if (json.is_null()) return options.arrival.value_or(0);
  // Seconds with a fraction keep their microseconds.
  const bool has_fraction = json.is_number_float() && json.get<double>() >= 1e8 && json.get<double>() < 1e14;
  const auto instant =
      has_fraction ? from_epoch(std::llround(json.get<double>() * (json.get<double>() < 1e11 ? 1e6 : 1e3)), 1000)
                   : parse_instant(text_of(json));
  if (!instant)
    fail(Code::bad_reading,
         "its time \"{}\" is neither a count since 1970 nor ISO 8601 with a zone, as 2024-05-31T14:10:00Z is",
         text_of(json).substr(0, 60));
  return *instant;
}

/// A nested object's fields are named as "probe.ph".
void add_values(const Json& object, const std::string& prefix, const PayloadOptions& options, Incoming& reading) {
  if (!object.is_object()) return;
  for (const auto& [key, value] : object.items()) {
    if (prefix.empty() && (find_key(time_keys, casefold(key)) || std::ranges::contains(options.station_keys, key)))
      continue;
    if (value.is_object())
      add_values(value,
                 find_key("fields values", key) ? prefix : fmt::format("{}{}.", prefix, key.substr(0, max_name_bytes)),
                 options, reading);
    const Reading number =
        value.is_number() ? Reading{Reading::Kind::value, value.get<double>()} : reading_of_text(text_of(value));
    if (number.kind != Reading::Kind::missing && reading.values.size() <= max_fields_in_reading)
      reading.values.push_back({prefix + key, number});
  }
}

std::string flat_station(const Json& json, const PayloadOptions& options) {
  std::vector<std::string> parts;
  for (const std::string& key : options.station_keys) parts.push_back(text_of(at(json, {key.c_str()})));
  if (parts.front().empty()) parts.front() = options.topic.substr(options.topic.find('/') + 1);
  if (parts.front().empty()) fail(Code::bad_reading, "it has no \"{}\"", options.station_keys.front());
  std::erase(parts, "");
  return join(parts, "/");
}

/// Nothing for a network server's other events, such as a join.
std::optional<Incoming> reading_of(const Json& json, const PayloadOptions& options) {
  if (!json.is_object()) fail(Code::bad_reading, "it is not an object, as {{\"station\": \"north\", \"ph\": 7.4}} is");
  Incoming reading;
  const Json* values = &json;
  if (json.contains("end_device_ids")) {
    if (!json.contains("uplink_message")) return std::nullopt;
    reading = {.station = text_of(at(json, {"end_device_ids", "device_id"})),
               .time = time_of(at(json, {"received_at"}), options)};
    values = &at(json, {"uplink_message", "decoded_payload"});
  } else if (json.contains("deviceInfo")) {
    if (!json.contains("object") && !json.contains("data")) return std::nullopt;
    const std::string name = text_of(at(json, {"deviceInfo", "deviceName"}));
    reading = {.station = name.empty() ? text_of(at(json, {"deviceInfo", "devEui"})) : name,
               .time = time_of(at(json, {"time"}), options)};
    values = &at(json, {"object"});
  } else {
    const Json* time = &at(json, {"time"});
    for (const auto& [key, value] : json.items())
      time = time->is_null() && find_key(time_keys, casefold(key)) ? &value : time;
    reading = {.station = flat_station(json, options), .time = time_of(*time, options)};
  }
  if (!values->is_object())
    fail(Code::bad_reading, "its payload is not decoded. Give the network server a payload formatter or codec");
  add_values(*values, "", options, reading);
  return reading;
}

Json parse_within_limits(std::string_view text) {
  // Parsed values take many times the room of their text, so they are counted first.
  int depth = 0;
  std::size_t values = 0;
  bool is_quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (is_quoted && c == '\\') ++at;
    if (c == '"') is_quoted = !is_quoted;
    if (is_quoted) continue;
    depth += (c == '[' || c == '{' ? 1 : 0) - (c == ']' || c == '}' ? 1 : 0);
    values += c == ',' || c == '[' || c == '{' ? 1 : 0;
    if (depth > max_depth || values > max_json_values)
      fail(Code::over_limit, "it is nested over {} deep or has over {} values, which are the limits", max_depth,
           max_json_values);
  }
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    fail(Code::bad_reading, "it is not JSON, at byte {}", error.byte);
  } catch (const Json::out_of_range&) {
    fail(Code::bad_reading, "it has a number that is too large");
  }
}

/// The topics on which Zigbee2MQTT, ChirpStack and The Things Stack take commands, or report on themselves.
bool carries_no_readings(std::span<const std::string> levels) {
  if (levels.size() < 2) return false;
  const auto has_level = [&](std::string_view names) {
    return std::ranges::any_of(levels.subspan(2),
                               [&](const std::string& level) { return find_key(names, level).has_value(); });
  };
  if (levels.front().starts_with("zigbee2mqtt")) return levels[1] == "bridge" || has_level("availability set get");
  return (levels.front() == "application" && has_level("command")) || (levels.front() == "v3" && has_level("down"));
}

}  // namespace

Batch parse_json_readings(std::string_view text, const PayloadOptions& options) {
  Batch batch;
  auto json = attempt([&] { return parse_within_limits(text); });
  if (!json) {
    batch.refusals.add(1, json.error().worded());
    return batch;
  }
  const std::span<const Json> items = json->is_array() ? std::span<const Json>(json->get_ref<const Json::array_t&>())
                                                       : std::span<const Json>(&*json, 1);
  for (std::size_t i = 0; i < items.size(); ++i) {
    auto outcome = attempt([&] { return reading_of(items[i], options); });
    if (!outcome) batch.refusals.add(i + 1, outcome.error().worded());
    if (std::optional<Incoming> reading = std::move(outcome).value_or(std::nullopt)) {
      reading->line = i + 1;
      batch.readings.push_back(std::move(*reading));
    }
  }
  return batch;
}

Batch parse_message(std::string_view text, const PayloadOptions& options) {
  const std::vector<std::string> levels = split(options.topic, '/');
  if (carries_no_readings(levels)) return {};
  if (const auto number = parse_double(trim(text)); number && levels.size() > 2 && options.arrival) {
    Incoming reading{
        .station = join(std::span(levels).subspan(1, levels.size() - 2), "/"), .time = *options.arrival, .line = 1};
    reading.values.push_back({levels.back(), {Reading::Kind::value, *number}});
    return {.readings = {reading}};
  }
  return is_json(text) ? parse_json_readings(text, options) : parse_line_protocol(text, options);
}

}  // namespace limno
