#include "serve/api.hpp"

#include <algorithm>
#include <dashboard_files.hpp>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "monitor/views.hpp"
#include "serve/access.hpp"

namespace limno {
namespace {

Response error(int status, const std::string& message) { return {.status = status, .body = error_json(message)}; }
Response unavailable() {
  return error(503, "the store cannot be written just now, and nothing was stored. Send it again");
}

std::int64_t whole_number(const Request& request, const std::string& name, double otherwise, double most) {
  const std::string text = request.parameter(name);
  const auto number = text.empty() ? otherwise : parse_double(text);
  if (!number || *number < std::min(0.0, otherwise) || *number > most)
    fail_usage("{} must be a number from 0 to {:.0f}", name, most);
  return static_cast<std::int64_t>(*number);
}

Store open(Intake& intake) { return {intake.monitor().path(), Store::Access::read}; }

Response write_with(Batch (*parse)(std::string_view, const PayloadOptions&), const Request& request, Intake& intake) {
  PayloadOptions options = intake.payload_options();
  const auto precision = parse_precision(request.parameter("precision"));
  if (!precision) return error(400, "precision must be ns, us, ms, s, m, h or auto");
  options.precision = *precision;
  const auto body = request.read_body();
  if (!body && body.error() == 503) return error(503, "too much is being sent at once. Send it again");
  if (!body)
    return error(body.error(),
                 fmt::format("the body could not be read. It is plain or gzip, not a form, and at most {} bytes",
                             max_body_bytes));
  const std::optional<IngestResult> ingested = intake.receive(parse(*body, options), request.path);
  if (!ingested) return unavailable();
  if (ingested->refusals.count == 0) return {.status = 204};
  std::vector<std::string> causes;
  for (const Refusal& refusal : ingested->refusals.first)
    causes.push_back(fmt::format("line {}: {}", refusal.line, refusal.reason));
  // Telegraf knows by these first words that sending it again would not help.
  return error(400, fmt::format("partial write: {} stored, {} refused; {}", ingested->stored + ingested->repeats,
                                ingested->refusals.count, join(causes, "; ")));
}

Response write_lines(const Request& request, Intake& intake) {
  return write_with(parse_line_protocol, request, intake);
}
Response write_json(const Request& request, Intake& intake) { return write_with(parse_json_readings, request, intake); }

/// InfluxDB's Arduino client asks for the verbose form, and takes only 200 for an answer.
Response ping(const Request& request, Intake& /*intake*/) {
  if (request.parameter("verbose") != "true") return {.status = 204};
  return {.body = fmt::format(R"({{"version":"{}"}})", version())};
}

/// Telegraf creates its database when it connects. There is one store, whatever the name.
Response influx_query(const Request& request, Intake& /*intake*/) {
  const std::string form = request.method == "POST" ? request.read_body().value_or("") : "";
  if (casefold(request.parameter("q")).starts_with("create") || casefold(form).contains("q=create"))
    return {.body = R"({"results":[{"statement_id":0}]})"};
  return error(400, "limno takes no InfluxQL. Read from /api/readings");
}

ReadingsQuery query_of(const Request& request, const MonitorConfig& config) {
  for (const auto& [name, value] : request.parameters) {
    if (!find_key("station from to interval limit parameter u p", name))
      fail_usage("there is no parameter {}. They are station, from, to, interval and limit", name.substr(0, 60));
  }
  ReadingsQuery query{.station = request.parameter("station"), .interval = config.interval, .with = config.with};
  if (!request.parameter("from").empty()) query.from = parse_query_time(request.parameter("from"), false);
  if (!request.parameter("to").empty()) query.to = parse_query_time(request.parameter("to"), true);
  if (!request.parameter("interval").empty()) query.interval = parse_interval(request.parameter("interval"));
  return query;
}

Response readings(const Request& request, Intake& intake) {
  Store store = open(intake);
  return {.body = readings_json(store, query_of(request, intake.monitor().config()),
                                static_cast<std::size_t>(whole_number(request, "limit", 10'000, 100'000)))};
}

Response readings_csv(const Request& request, Intake& intake) {
  const ReadingsQuery query = query_of(request, intake.monitor().config());
  // A fault in the query must show before the reply begins.
  Store store = open(intake);
  readings_json(store, query, 0);
  return {.content_type = "text/csv; charset=utf-8",
          .stream = [&intake, query](const std::function<bool(std::string_view)>& write) {
            Store own = open(intake);
            export_csv(own, query, write);
          }};
}

Response stations(const Request& request, Intake& intake) {
  Store store = open(intake);
  return {.body = stations_json(store, intake.monitor().config(), intake.monitor().grader(),
                                whole_number(request, "since", -1, 1e15))};
}

Response history(const Request& request, Intake& intake) {
  Store store = open(intake);
  return {.body = history_json(store, query_of(request, intake.monitor().config()), request.parameter("parameter"))};
}

Response alerts(const Request& request, Intake& intake) {
  Store store = open(intake);
  return {.body = alerts_json(store, static_cast<std::size_t>(whole_number(request, "limit", 1000, 100'000)))};
}

Response acknowledge(const Request& request, Intake& intake) {
  const std::int64_t id = whole_number(request, "id", 0, 1e15);
  bool is_there = false;
  if (!intake.try_to([&] { is_there = intake.monitor().acknowledge(id); })) return unavailable();
  return is_there ? Response{.status = 204} : error(404, "there is no alert with that id");
}

Response refused_lines(const Request& /*request*/, Intake& intake) {
  Response response{.content_type = "text/plain; charset=utf-8"};
  for (const Notice& notice : open(intake).oldest_notices(Channel::set_aside, max_body_bytes))
    response.body += notice.body;
  return response;
}

Response retry_refused(const Request& /*request*/, Intake& intake) {
  const auto requeue = [](Store& store) { store.move_notices(Channel::set_aside, Channel::influx); };
  return intake.try_to([&] { intake.monitor().with_store(requeue); }) ? Response{.status = 204} : unavailable();
}

Response discard_refused(const Request& /*request*/, Intake& intake) {
  const auto discard = [](Store& store) { store.delete_notices(Channel::set_aside, INT64_MAX); };
  return intake.try_to([&] { intake.monitor().with_store(discard); }) ? Response{.status = 204} : unavailable();
}

Response health(const Request& /*request*/, Intake& intake) {
  const Counters& counters = intake.counters();
  const MonitorConfig& config = intake.monitor().config();
  const bool is_failing = counters.store_is_failing;
  const std::string_view connection = counters.mqtt_is_connected ? "connected" : "disconnected";
  const std::string_view forwarding = counters.influx_is_failing ? "failing" : "on";
  return {.status = is_failing ? 503 : 200,
          .body = fmt::format(R"({{"status":"{}","mqtt":"{}","forward":"{}"}})", is_failing ? "fail" : "pass",
                              config.mqtt ? connection : "off", config.forward.url.empty() ? "off" : forwarding)};
}

Response metrics(const Request& /*request*/, Intake& intake) {
  Store store = open(intake);
  const Counters& counters = intake.counters();
  const std::vector<Alert> active = store.active_alerts(0);
  const auto open_alerts = [&](bool water) {
    return std::ranges::count_if(active,
                                 [&](const Alert& alert) { return alert.raised && alert.is_about_water() == water; });
  };
  std::string text;
  const auto add = [&](std::string_view name, std::string_view help, auto value) {
    text += fmt::format("# HELP limno_{0} {1}\n# TYPE limno_{0} {2}\nlimno_{0} {3}\n", name, help,
                        name.ends_with("_total") ? "counter" : "gauge", value);
  };
  add("readings_stored_total", "Readings that brought something new.", counters.stored.load());
  add("readings_repeated_total", "Readings that were there already.", counters.repeats.load());
  add("readings_refused_total", "Lines or readings that were refused.", counters.refused.load());
  add("store_failures_total", "Writes that the store could not take.", counters.store_failures.load());
  add("stations", "Stations in the store.", store.station_count());
  add("water_alerts", "Open alerts about the water.", open_alerts(true));
  add("sensor_alerts", "Open alerts about sensors.", open_alerts(false));
  add("notices_waiting", "Alerts not yet delivered to the webhook or MQTT.",
      store.notice_count(Channel::webhook) + store.notice_count(Channel::mqtt));
  if (!intake.monitor().config().forward.url.empty()) {
    add("forward_stations_behind", "Stations with readings that are in no batch for InfluxDB yet.",
        store.unsent_station_count());
    add("forward_batches_waiting", "Batches that InfluxDB has not taken yet.", store.notice_count(Channel::influx));
    add("forward_batches_set_aside", "Batches that InfluxDB refused.", store.notice_count(Channel::set_aside));
  }
  add("mqtt_connected", "1 while connected to the broker.", counters.mqtt_is_connected ? 1 : 0);
  return {.content_type = "text/plain; version=0.0.4", .body = text};
}

std::optional<Response> dashboard_file(const std::string& path) {
  const std::string name = path == "/" ? "index.html" : path.substr(1);
  const auto* file = std::ranges::find(dashboard_files, name, &std::pair<std::string_view, std::string_view>::first);
  if (file == dashboard_files.end()) return std::nullopt;
  const std::string kind = name.substr(name.rfind('.') + 1);
  return Response{.content_type = fmt::format("text/{}; charset=utf-8", kind == "js" ? "javascript" : kind),
                  .body = std::string(file->second)};
}

struct Route {
  std::string_view method;
  std::string_view path;
  Right needed;
  Response (*answer)(const Request&, Intake&);
};

constexpr auto routes = std::to_array<Route>({{"POST", "/write", Right::write, write_lines},
                                              {"POST", "/api/v2/write", Right::write, write_lines},
                                              {"POST", "/api/v3/write_lp", Right::write, write_lines},
                                              {"POST", "/api/readings", Right::write, write_json},
                                              {"POST", "/api/alerts/acknowledge", Right::write, acknowledge},
                                              {"POST", "/api/forward/retry", Right::write, retry_refused},
                                              {"POST", "/api/forward/discard", Right::write, discard_refused},
                                              {"GET", "/api/forward/refused", Right::read, refused_lines},
                                              {"POST", "/query", Right::write, influx_query},
                                              {"GET", "/query", Right::write, influx_query},
                                              {"GET", "/ping", Right::none, ping},
                                              {"GET", "/health", Right::none, health},
                                              {"GET", "/metrics", Right::read, metrics},
                                              {"GET", "/api/stations", Right::read, stations},
                                              {"GET", "/api/readings", Right::read, readings},
                                              {"GET", "/api/readings.csv", Right::read, readings_csv},
                                              {"GET", "/api/history", Right::read, history},
                                              {"GET", "/api/alerts", Right::read, alerts}});

}  // namespace

Response answer(const Request& request, Intake& intake) {
  const auto* route = std::ranges::find_if(
      routes, [&](const Route& one) { return one.method == request.method && one.path == request.path; });
  if (auto refusal = deny(request, route == routes.end() ? Right::none : route->needed, intake.monitor().config().http))
    return std::move(*refusal);
  if (route == routes.end()) {
    if (std::ranges::contains(routes, request.path, &Route::path))
      return error(405, "this address takes another method");
    return dashboard_file(request.path).value_or(error(404, "there is nothing at this address"));
  }
  try {
    return route->answer(request, intake);
  } catch (const Error& fault) {
    if (fault.code() == Code::bad_usage) return error(400, fault.what());
    intake.complain("read", fault.what());
    return error(503, "the store cannot be read just now. The server's log says why");
  }
}

}  // namespace limno
