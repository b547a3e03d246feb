#include "monitor/views.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/text.hpp"
#include "monitor/alert_tracker.hpp"
#include "monitor/config_warnings.hpp"
#include "store/series.hpp"
#include "vocabulary/parameters.hpp"

namespace limno {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json time_or_null(std::optional<Time> time) { return time ? Json(iso_time(*time)) : Json(); }

Json value_entry(const Value& value) {
  Json json{{"value", value.number}, {"flag", static_cast<int>(value.quality)}};
  if (const std::string tests = mark_names(value.marks); !tests.empty()) json["tests"] = tests;
  if ((value.marks & (mark::below | mark::above)) != 0) json["bound"] = value.marks & mark::below ? "<" : ">";
  return json;
}

void add_assessment(const StoredReading& reading, Json& json) {
  json["grade"] = reading.grade > 0 ? Json(reading.grade) : Json();
  json["qualifier"] = qualifier_names.at(static_cast<std::size_t>(reading.qualifier));
  json["limiting_parameter"] = reading.limiting;
  if (reading.predicted.empty()) return;
  json["predicted"] = reading.predicted;
  json["probabilities"] = Json::parse(reading.probabilities);
}

Json alert_entry(const Alert& alert, const std::string& station) {
  return {{"id", alert.id},
          {"station", station},
          {"kind", alert.is_about_water() ? "water" : "sensor"},
          {"rule", alert.key.substr(0, alert.key.find(':'))},
          {"parameter", alert.field},
          {"message", alert.message},
          {"since", iso_time(alert.since)},
          {"raised", time_or_null(alert.raised)},
          {"cleared", time_or_null(alert.cleared)},
          {"acknowledged", time_or_null(alert.acknowledged)}};
}

struct StationView {
  const MonitorConfig* config;
  const StationGrader* grader;
  std::vector<std::string> fields;
  std::map<std::int64_t, std::vector<Alert>> alerts;
  Time now = time_now();

  [[nodiscard]] std::span<const Alert> alerts_of(const MonitoredStation& station) const {
    const auto own = alerts.find(station.id);
    return own == alerts.end() ? std::span<const Alert>() : own->second;
  }

  [[nodiscard]] Json sensor_entry(const MonitoredStation& station, const Sensor& sensor,
                                  const BoundStandard& bound) const {
    const std::string& field = fields[sensor.latest.field];
    const SensorHealth health = health_of(sensor, field, alerts_of(station), now);
    StoredReading alone{.values = {sensor.latest}};
    bound.grade(alone);
    Json json{{"name", field}};
    json.update(value_entry(sensor.latest));
    json["grade"] = alone.grade > 0 ? Json(alone.grade) : Json();
    json["settled"] = sensor.settled_time == sensor.latest_time;
    json["last_seen"] = iso_time(sensor.latest_time);
    json["status"] = health.status;
    json["uptime"] = health.uptime ? Json(*health.uptime) : Json();
    return json;
  }

  [[nodiscard]] Json entry(const MonitoredStation& station) const {
    const auto& [standard_name, standard] = grader->standard_of(station.name);
    const BoundStandard bound(standard, fields);
    const auto settings = config->stations.find(station.name);
    const std::optional<Point> position = settings == config->stations.end() ? std::nullopt : settings->second.position;
    StoredReading current{.values = current_values(*config, station)};
    bound.grade(current);
    grader->classify(current, fields);
    Json json{{"name", station.name},
              {"standard", name_of(standard_name)},
              {"time", iso_time(station.latest_time)},
              {"silent", std::ranges::contains(alerts_of(station), "silence", &Alert::key)},
              {"lon", position ? Json(position->x) : Json()},
              {"lat", position ? Json(position->y) : Json()},
              {"missing", Json::array()},
              {"sensors", Json::array()}};
    add_assessment(current, json);
    const std::vector<Reading> readings = bound.readings_of(current.values);
    for (std::size_t i = 0; i < readings.size(); ++i) {
      if (!readings[i].has_number() && standard.limits[i].use == Limit::Presence::always)
        json["missing"].push_back(standard.limits[i].quantity.name);
    }
    for (const Sensor& sensor : station.sensors) json["sensors"].push_back(sensor_entry(station, sensor, bound));
    return json;
  }
};

Json standard_entry(const Standard& standard) {
  Json json{{"title", standard.title},
            {"verified", standard.verified},
            {"classes", standard.classes},
            {"objective", standard.objective}};
  for (const Limit& limit : standard.limits)
    json["limits"][limit.quantity.name] = {{"min", limit.min}, {"max", limit.max}};
  return json;
}

struct HistoryStep {
  Time time = 0;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  double sum = 0;
  std::size_t count = 0;
  std::size_t suspect = 0;
  std::size_t failed = 0;

  void add(Time at, const Value& value) {
    if (count + failed == 0) time = at;
    failed += value.quality == Quality::fail ? 1 : 0;
    if (value.quality == Quality::fail) return;
    suspect += value.quality == Quality::suspect ? 1 : 0;
    low = std::min(low, value.number);
    high = std::max(high, value.number);
    sum += value.number;
    ++count;
  }
};

}  // namespace

std::string stations_json(Store& store, const MonitorConfig& config, const StationGrader& grader, std::int64_t since) {
  Json json{{"title", config.title}, {"now", iso_time(time_now())}};
  for (const auto& [name, standard] : grader.standards()) json["standards"][name_of(name)] = standard_entry(standard);
  for (const Parameter& parameter : parameters())
    json["parameters"][parameter.name] = {{"label", label_of(parameter.name)}, {"unit", parameter.unit}};
  // Each station is made text at once, which takes a tenth of the memory.
  std::string stations;
  store.transaction([&] {
    json["revision"] = store.revision();
    json["notes"] = Json::array();
    for (const Message& warning : config_warnings(store, config)) json["notes"].push_back(warning.cause.worded());
    if (store.notice_count(Channel::set_aside) > 0)
      json["notes"].push_back("InfluxDB refused some lines. They are at /api/forward/refused, and the log says why.");
    StationView view{.config = &config, .grader = &grader, .fields = store.fields()};
    for (Alert& alert : store.active_alerts(0)) view.alerts[alert.station].push_back(std::move(alert));
    for (const MonitoredStation& station : store.stations(since))
      stations.append(stations.empty() ? "" : ",").append(dump(view.entry(station)));
  });
  return fmt::format(R"({{"stations":[{}],{})", stations, dump(json).substr(1));
}

std::string readings_json(Store& store, const ReadingsQuery& query, std::size_t most) {
  std::string readings;
  std::size_t count = 0;
  store.transaction([&] {
    const std::vector<std::string> fields = store.fields();
    for_each_reading(store, query, [&](const std::string& station, const StoredReading& reading) {
      if (++count > most) return false;
      Json json{{"station", station}, {"time", iso_time(reading.time)}};
      for (const Value& value : reading.values) json["values"][fields[value.field]] = value_entry(value);
      add_assessment(reading, json);
      readings.append(readings.empty() ? "" : ",").append(dump(json));
      return true;
    });
  });
  return fmt::format(R"({{"readings":[{}],"more":{}}})", readings, count > most);
}

std::string history_json(Store& store, const ReadingsQuery& query, const std::string& field) {
  constexpr Time steps = 500;
  constexpr std::size_t most_in_step = 1100;
  Json json{{"steps", Json::array()}, {"sampled", false}};
  store.transaction([&] {
    const std::vector<std::string> fields = store.fields();
    const auto number = static_cast<std::uint16_t>(std::ranges::find(fields, field) - fields.begin());
    const auto station = store.find_station(query.station);
    if (!station || number == fields.size() || query.from > query.to)
      fail_usage("give a station, one of its fields as parameter, and a start before the end");
    const Time to = std::min(query.to, station->latest_time);
    Time from = end_of_time;
    Series series(store, station->id);
    series.scan(query.from, query.to, [&](const StoredReading& first) { return (from = first.time) < 0; });
    const Time width = std::max<Time>(0, to - from) / steps + 1;
    for (Time start = from; start <= to; start += width) {
      HistoryStep step;
      std::size_t seen = 0;
      series.scan(start, std::min(to, start + width - 1), [&](const StoredReading& reading) {
        if (const Value* value = reading.find(number)) step.add(reading.time, *value);
        return ++seen <= most_in_step;
      });
      if (seen > most_in_step) json["sampled"] = true;
      if (step.count + step.failed == 0) continue;
      json["steps"].push_back({{"time", iso_time(step.time)},
                               {"min", step.low},
                               {"mean", step.sum / static_cast<double>(step.count)},
                               {"max", step.high},
                               {"suspect", step.suspect},
                               {"failed", step.failed}});
    }
  });
  return dump(json);
}

std::string alerts_json(Store& store, std::size_t most) {
  Json list = Json::array();
  for (const auto& [alert, station] : store.recent_alerts(most)) list.push_back(alert_entry(alert, station));
  return dump({{"alerts", list}});
}

std::string notice_json(const Alert& alert, const std::string& station, std::string_view event) {
  Json json = alert_entry(alert, station);
  json["event"] = event;
  return dump(json);
}

std::string error_json(const std::string& message) {
  return dump({{"error", message}, {"code", "invalid"}, {"message", message}});
}

}  // namespace limno
