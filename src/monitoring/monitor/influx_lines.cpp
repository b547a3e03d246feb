#include "monitor/influx_lines.hpp"

#include <fmt/compile.h>

#include <algorithm>

#include "monitor/sensor_health.hpp"
#include "store/readings_query.hpp"

namespace limno {
namespace {

/// InfluxDB's versions disagree on a backslash in a name, and none takes one at the end, so it becomes a full-width
/// one.
std::string escaped_name(std::string_view name) {
  std::string text;
  for (const char c : name) {
    if (c == ',' || c == ' ' || c == '=') text += '\\';
    text += c == '\\' ? "＼" : std::string_view(&c, 1);
  }
  return text;
}

void add_text(std::string_view key, std::string_view text, std::string& line) {
  if (text.empty()) return;
  line.append(",").append(key).append("=\"");
  for (const char c : text) {
    if (c == '"' || c == '\\') line += '\\';
    line += c == '\n' || c == '\r' ? ' ' : c;
  }
  line += '"';
}

/// `add_fields` puts a comma before each.
void add_line(std::string_view head, Time time, std::string& lines, const auto& add_fields) {
  const std::size_t fields_start = lines.append(head).size();
  add_fields();
  lines[fields_start] = ' ';
  fmt::format_to(std::back_inserter(lines), FMT_COMPILE(" {}\n"), time);
}

}  // namespace

std::string standard_key(const std::string& name) {
  constexpr std::size_t longest = 34;
  const std::size_t start = name.rfind('/') + 1;
  std::string key;
  for (const char c : std::string_view(name).substr(start, name.find('.', start) - start))
    key += std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-'
               ? std::string(1, c)
               : fmt::format("_{:x}", static_cast<unsigned char>(c));
  return key.substr(0, longest);
}

InfluxLines::InfluxLines(std::span<const std::string> fields) : fields_(fields.begin(), fields.end()) {
  const std::vector<std::string> names = column_names(fields);
  for (const std::string& name : names) {
    keys_.push_back("," + escaped_name(name));
    corrected_keys_.push_back("," + escaped_name(added_column_name(name + "_corrected", names)));
  }
  marked_key_ = added_column_name("marked", names);
}

void InfluxLines::add_value(const StoredReading& reading, const Value& value, std::string& line) const {
  const Value* raw = reading.find_raw(value.field);
  add_number(raw ? *raw : value, line);
  add_flag(value, line);
  if (raw)
    fmt::format_to(std::back_inserter(line), FMT_COMPILE("{}={}"), corrected_keys_.at(value.field), value.number);
}

void InfluxLines::add_number(const Value& value, std::string& line) const {
  fmt::format_to(std::back_inserter(line), FMT_COMPILE("{}={}"), keys_.at(value.field), value.number);
}

void InfluxLines::add_flag(const Value& value, std::string& line) const {
  const std::string& key = keys_.at(value.field);
  fmt::format_to(std::back_inserter(line), FMT_COMPILE("{}_flag={}i"), key, static_cast<int>(value.quality));
  if ((value.marks & (mark::below | mark::above)) != 0)
    add_text(key.substr(1) + "_bound", value.marks & mark::below ? "<" : ">", line);
}

void InfluxLines::add_assessment(const StoredReading& reading, const std::string& standard, std::string& line) {
  if (reading.grade > 0) fmt::format_to(std::back_inserter(line), FMT_COMPILE(",grade={}i"), reading.grade);
  // Always there, so that last() never pairs a new grade with an old qualifier.
  add_text("qualifier",
           reading.qualifier == Qualifier::none ? "complete"
                                                : qualifier_names.at(static_cast<std::size_t>(reading.qualifier)),
           line);
  add_text("limiting_parameter", reading.limiting, line);
  add_text("standard", standard_key(standard), line);
  add_text("predicted", reading.predicted, line);
  add_text("probabilities", reading.probabilities, line);
}

void InfluxLines::add_reading(const MonitoredStation& station, const StoredReading& reading, std::string& lines) const {
  const std::string measurement =
      reading.revision == 0 ? "water" : fmt::format("water_revised,revision={}", reading.revision);
  add_line(measurement + ",station=" + escaped_name(station.name), reading.time, lines, [&] {
    for (const Value& value : reading.values) add_value(reading, value, lines);
    add_assessment(reading, station.standard, lines);
    add_text(marked_key_, reading.marked, lines);
  });
}

void InfluxLines::add_revision(const MonitoredStation& station, const StoredReading& reading, std::size_t had,
                               std::string& lines) const {
  add_reading(station, reading, lines);
  if (had == reading.values.size()) return;
  add_line("water,station=" + escaped_name(station.name), reading.time, lines, [&] {
    for (const Value& value : std::span(reading.values).subspan(had)) add_value(reading, value, lines);
  });
}

void InfluxLines::add_station(const MonitoredStation& station, std::span<const Alert> active,
                              const Amendments& amendments, const MonitorConfig& config, const StationGrader& grader,
                              std::string& lines) const {
  const auto& [name, standard] = grader.standard_of(station);
  StoredReading current;
  if (!std::ranges::contains(active, "silence", &Alert::key))
    current.values = current_values(config, station, amendments);
  BoundStandard(standard, fields_).grade(current);
  add_line("water_station,station=" + escaped_name(station.name), time_now(), lines, [&] {
    add_assessment(current, name, lines);
    lines += fmt::format(",last_seen_ms={}i", station.latest_time / 1'000'000);
  });
}

void InfluxLines::add_sensors(const MonitoredStation& station, std::span<const Alert> active,
                              const Amendments& amendments, Time now, std::string& lines) const {
  for (const Sensor& sensor : station.sensors) {
    const std::string& field = fields_.at(sensor.latest.field);
    const SensorHealth health = health_of(sensor, field, active, amendments, now);
    add_line(fmt::format("water_sensor,parameter={},station={}", escaped_name(field), escaped_name(station.name)), now,
             lines, [&] {
               add_text("status", health.status, lines);
               lines += fmt::format(",last_seen_ms={}i", sensor.latest_time / 1'000'000);
               if (health.uptime) lines += fmt::format(",uptime={}", *health.uptime);
             });
  }
}

std::string alert_line(const Alert& alert, const std::string& station, std::string_view event) {
  std::string line;
  add_line(
      fmt::format("water_alert,kind={},station={}", alert.is_about_water() ? "water" : "sensor", escaped_name(station)),
      time_now(), line, [&] {
        line += fmt::format(",id={}i", alert.id);
        add_text("event", event, line);
        add_text("message", alert.message, line);
      });
  return line;
}

}  // namespace limno
