#include <algorithm>

#include "core/json.hpp"
#include "notify/sender.hpp"
#include "serve/routes.hpp"

namespace limno {
namespace {

constexpr std::size_t most_refused_bytes_shown = 20'000;

void health(const Request& /*request*/, Api& api, Reply reply) {
  const Status& status = api.intake().status();
  const MonitorConfig& config = api.intake().monitor().config();
  const bool fails = status.store_is_failing || status.store_is_damaged;
  const bool has_failed_deliveries = status.has_failed_deliveries();
  JsonOut json{{"status", "pass"},
               {"mqtt", "off"},
               {"mqtt_lost", status.mqtt_lost.load()},
               {"forward", "off"},
               {"alerts", "off"}};
  if (has_failed_deliveries || status.has_recent_loss()) json["status"] = "warn";
  if (fails) json["status"] = "fail";
  if (config.mqtt) json["mqtt"] = status.mqtt_is_connected ? "connected" : "disconnected";
  if (!config.forward.url.empty()) json["forward"] = status.influx_is_failing ? "failing" : "on";
  if (!config.recipients.empty() || (config.mqtt && !config.mqtt->alert_topic.empty()))
    json["alerts"] = has_failed_deliveries ? "failing" : "on";
  reply({.status = fails ? 503 : 200, .body = dump(json)});
}

std::size_t undelivered_count(Store& store, const Recipient& recipient) {
  return store.notice_count({Channel::recipient, recipient.name}) +
         store.notice_count({Channel::recipient, recipient.name, true});
}

Response metrics(const Request& /*request*/, Api& api, Store& store) {
  const MonitorConfig& config = api.intake().monitor().config();
  const Status& status = api.intake().status();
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
  add("readings_stored_total", "Readings that brought something new.", status.stored.load());
  add("readings_repeated_total", "Readings that were there already.", status.repeats.load());
  add("readings_refused_total", "Lines or readings that were refused.", status.refused.load());
  add("store_failures_total", "Writes that the store could not take.", status.store_failures.load());
  add("stations", "Stations in the store.", store.station_count());
  add("water_alerts", "Open alerts about the water.", open_alerts(true));
  add("sensor_alerts", "Open alerts about sensors.", open_alerts(false));
  std::size_t undelivered = store.notice_count({Channel::mqtt});
  for (const Recipient& recipient : config.recipients) undelivered += undelivered_count(store, recipient);
  add("notices_waiting", "Alerts not yet delivered to a recipient or MQTT.", undelivered);
  if (!config.forward.url.empty()) {
    add("forward_stations_behind", "Stations with readings that are in no batch for InfluxDB yet.",
        store.unsent_station_count());
    add("forward_batches_waiting", "Batches that InfluxDB has not taken yet.", store.notice_count({Channel::influx}));
    add("forward_batches_set_aside", "Batches that InfluxDB refused.", store.notice_count({Channel::set_aside}));
  }
  add("mqtt_lost_total", "Messages that the broker was seen to skip.", status.mqtt_lost.load());
  add("mqtt_connected", "1 while connected to the broker.", status.mqtt_is_connected ? 1 : 0);
  return {.content_type = "text/plain; version=0.0.4", .body = text};
}

Response deliveries(const Request& /*request*/, Api& api, Store& store) {
  const auto refusal_entry = [](const Notice& notice) {
    const JsonIn body = JsonIn::parse(notice.body);
    return JsonOut{{"text", body.value("text", body.value("message", ""))}, {"refusal", notice.refusal}};
  };
  const auto entry = [&](const Recipient& recipient) {
    const Status::Deliveries state = api.intake().status().deliveries_of(recipient.name);
    const Queue refused{Channel::recipient, recipient.name, true};
    return JsonOut{{"name", recipient.name},
                   {"service", service_names.at(static_cast<std::size_t>(recipient.service))},
                   {"last_delivered", or_null(state.last_delivered.transform(iso_time))},
                   {"undelivered", undelivered_count(store, recipient)},
                   {"failure", state.failure},
                   {"refused", list_of(store.oldest_notices(refused, most_refused_bytes_shown), refusal_entry)}};
  };
  return {.body = dump({{"recipients", list_of(api.intake().monitor().config().recipients, entry)}})};
}

void send_test(const Request& /*request*/, Api& api, Reply reply) {
  const auto send = [&api] {
    return Response{.body = tests_json(send_tests(api.intake().monitor().config(), api.stop_token()))};
  };
  api.run_test(send, std::move(reply));
}

Response discard_refused_notices(const Request& /*request*/, Api& api) {
  return change_store(api, [&](Store& store) {
    for (const Recipient& recipient : api.intake().monitor().config().recipients)
      store.delete_notices({Channel::recipient, recipient.name, true}, INT64_MAX);
  });
}

Response set_aside_lines(const Request& /*request*/, Api& /*api*/, Store& store) {
  Response response{.content_type = "text/plain; charset=utf-8"};
  for (const Notice& notice : store.oldest_notices({Channel::set_aside}, max_body_bytes)) response.body += notice.body;
  return response;
}

Response retry_set_aside(const Request& /*request*/, Api& api) {
  return change_store(api, [](Store& store) { store.move_notices({Channel::set_aside}, {Channel::influx}); });
}

Response discard_set_aside(const Request& /*request*/, Api& api) {
  return change_store(api, [](Store& store) { store.delete_notices({Channel::set_aside}, INT64_MAX); });
}

constexpr auto routes =
    std::to_array<Route>({{"GET", "/health", Right::none, health},
                          {"GET", "/metrics", Right::read, metrics},
                          {"GET", "/api/deliveries", Right::read, deliveries},
                          {"POST", "/api/deliveries/test", Right::write, send_test},
                          {"POST", "/api/deliveries/discard", Right::write, discard_refused_notices},
                          {"GET", "/api/forward/refused", Right::read, set_aside_lines},
                          {"POST", "/api/forward/retry", Right::write, retry_set_aside},
                          {"POST", "/api/forward/discard", Right::write, discard_set_aside}});

}  // namespace

std::span<const Route> service_routes() { return routes; }

}  // namespace limno
