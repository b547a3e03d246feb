#include "monitor/views.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "monitor/reading_json.hpp"

namespace limno {
namespace {

JsonOut time_or_null(std::optional<Time> time) { return time ? JsonOut(iso_time(*time)) : JsonOut(); }

JsonOut alert_entry(const Alert& alert, const std::string& station) {
  return {{"id", alert.id},
          {"station", station},
          {"kind", alert.is_about_water() ? "water" : "sensor"},
          {"rule", alert.key.substr(0, alert.key.find(':'))},
          {"parameter", alert.field},
          {"message", alert.message},
          {"value", or_null(alert.value)},
          {"worst", or_null(alert.worst)},
          {"since", iso_time(alert.since)},
          {"raised", time_or_null(alert.raised)},
          {"cleared", time_or_null(alert.cleared)},
          {"acknowledged", time_or_null(alert.acknowledged)}};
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

LongAnswer readings_json(Store& store, const ReadingsQuery& query, std::size_t most) {
  return [cursor = ReadingsCursor(store, query), count = 0UZ, most](Store& own) mutable {
    std::string text = count == 0 ? R"({"readings":[)" : "";
    cursor.advance(own, [&](const std::string& station, const StoredReading& reading) {
      if (++count > most) return false;
      JsonOut json{{"station", station}, {"time", iso_time(reading.time)}};
      for (const Value& value : reading.values) {
        // A field may have been added since the answer began.
        if (value.field < cursor.fields().size())
          json["values"][cursor.fields()[value.field]] = value_entry(value, reading.find_raw(value.field));
      }
      add_assessment(reading, json);
      if (!reading.marked.empty()) json["marked"] = reading.marked;
      text.append(count > 1 ? "," : "").append(dump(json));
      return text.size() < piece_bytes;
    });
    if (count <= most && !cursor.is_done()) return Piece{std::move(text), false};
    return Piece{fmt::format(R"({}],"more":{}}})", text, count > most)};
  };
}

std::string history_json(Store& store, const ReadingsQuery& query, const std::string& field) {
  constexpr Time steps = 500;
  constexpr std::size_t most_in_step = 1100;
  JsonOut json{{"steps", JsonOut::array()}, {"sampled", false}};
  store.transaction([&] {
    const std::vector<std::string> fields = store.fields();
    const auto number = static_cast<std::uint16_t>(std::ranges::find(fields, field) - fields.begin());
    const auto station = store.find_station(query.station);
    if (!station || number == fields.size() || query.from > query.to)
      fail_usage("give a station, one of its fields as parameter, and a start before the end");
    const Time to = std::min(query.to, station->latest_time);
    Time from = end_of_time;
    Series series(store, station->id);
    const Amendments amendments = store.logbook().amendments(station->id, query.from, fields);
    series.scan(query.from, query.to, [&](const StoredReading& first) { return (from = first.time) < 0; });
    const Time width = std::max<Time>(0, to - from) / steps + 1;
    for (Time start = from; start <= to; start += width) {
      HistoryStep step;
      std::size_t seen = 0;
      series.scan(start, std::min(to, start + width - 1), [&](const StoredReading& reading) {
        if (const Value* value = reading.find(number)) step.add(reading.time, amendments.amended(*value, reading.time));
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
  JsonOut list = JsonOut::array();
  for (const auto& [alert, station] : store.recent_alerts(most)) list.push_back(alert_entry(alert, station));
  return dump({{"alerts", list}});
}

std::string refused_json(Store& store, std::size_t most) {
  const auto entry = [](const RefusedLine& line) {
    return JsonOut{
        {"time", iso_time(line.time)}, {"source", line.source}, {"reason", line.reason}, {"text", line.text}};
  };
  return dump({{"count", store.refused_line_count()}, {"refused", list_of(store.refused_lines(most), entry)}});
}

std::string notice_json(const Alert& alert, const std::string& station, std::string_view event, Time time) {
  std::string_view opening = "Alert";
  if (event == "worsened") opening = "Worse";
  if (event == "cleared") opening = "Cleared";
  JsonOut json = alert_entry(alert, station);
  json["event"] = event;
  json["text"] =
      fmt::format("{} at {}, {}. {}.", opening, station, iso_time(time / one_second * one_second), alert.message);
  return dump(json);
}

std::string test_notice_json() {
  const Time now = time_now() / one_second * one_second;
  const std::string text = fmt::format("This is a test, sent at {}. Alerts will reach you here.", iso_time(now));
  JsonOut json = alert_entry({.key = "test", .message = text, .since = now, .raised = now}, "");
  json["event"] = "test";
  json["text"] = text;
  return dump(json);
}

std::string error_json(const std::string& message) {
  return dump({{"error", message}, {"code", "invalid"}, {"message", message}});
}

}  // namespace limno
