#include "monitor/config_warnings.hpp"
#include "support/station.hpp"

namespace limno {
namespace {

constexpr Time instant = 1'700'000'000 * one_second;

/// "station time field=value ..." for each reading, then each refusal.
std::string told(const Batch& batch) {
  std::string text;
  for (const Incoming& reading : batch.readings) {
    text += fmt::format("{} {}", reading.station, iso_time(reading.time));
    for (const auto& [field, value] : reading.values)
      text += value.has_number() ? fmt::format(" {}={}", field, value.value) : "";
    text += "\n";
  }
  for (const Refusal& refusal : batch.refusals.first) text += fmt::format("{}: {}\n", refusal.line, refusal.reason);
  return text;
}

}  // namespace

TEST_CASE("line protocol's escapes, types and comments are read as InfluxDB documents them", "[readings]") {
  CHECK(told(parse_line_protocol(R"(# a comment

my\ water\,x,depth=1,station=a\ b\,c\=d"e ph=7.4,do=8i,n=3u,my\ f=-1.5e+2,note="x, y=\" z",ok=true 1700000000)"
                                 "\r\n",
                                 {})) == "a b,c=d\"e 2023-11-14T22:13:20Z ph=7.4 do=8 n=3 my f=-150\n");
}

TEST_CASE("every precision gives the same instant, declared or not", "[readings]") {
  for (const auto& [name, count] : {std::pair("s", "1700000000"),
                                    {"ms", "1700000000000"},
                                    {"u", "1700000000000000"},
                                    {"us", "1700000000000000"},
                                    {"ns", "1700000000000000000"},
                                    {"nanosecond", "1700000000000000000"}}) {
    for (const Time precision : {parse_precision(name).value_or(-1), Time{0}})
      CHECK(parse_line_protocol(fmt::format("w,station=a ph=7 {}", count), {.precision = precision})
                .readings.at(0)
                .time == instant);
  }
  CHECK(parse_line_protocol("w,station=a ph=7 472222", {.precision = one_hour}).readings.at(0).time ==
        472'222 * one_hour);
  CHECK_THAT(told(parse_line_protocol("w,station=a ph=7 1700000000", {.precision = 1})),
             ContainsSubstring("Check the precision"));
  CHECK_THAT(told(parse_line_protocol("w,station=a ph=7 1700000000000", {.precision = one_second})),
             ContainsSubstring("Check the precision"));
}

TEST_CASE("a bad line is named, and does not cost the good ones", "[readings]") {
  TestMonitor monitor;
  const IngestResult ingested = monitor.post(
      "w,station=a ph=7 1700000000\nw,station=a ph=7,4 1700000060\nw ph=7 1700000120\nw,station=a ph=NaN 1700000180\n"
      "w,station=a ph=7 4700000000\nw,station=\x01 ph=7 1700000000\nw,station=a ph=7.1 1700000240\nw,station=a x=\"" +
      std::string(70'000, 'x') + "\"");
  CHECK(ingested.stored == 2);
  std::vector<std::size_t> lines;
  for (const Refusal& refusal : ingested.refusals.first) lines.push_back(refusal.line);
  std::ranges::sort(lines);
  CHECK(lines == std::vector<std::size_t>{2, 3, 4, 5, 6, 8});
}

TEST_CASE("the payloads of Zigbee2MQTT, The Things Stack and ChirpStack give their readings", "[readings]") {
  const auto message = [](const std::string& topic, std::string_view payload) {
    return told(parse_message(payload, {.arrival = instant, .topic = topic}));
  };
  CHECK(message("zigbee2mqtt/pond/east",
                R"({"ph":7.2,"linkquality":80,"last_seen":1700000060500,"update":{"state":"idle"}})") ==
        "pond/east 2023-11-14T22:14:20.500Z linkquality=80 ph=7.2\n");
  for (const char* topic :
       {"zigbee2mqtt/bridge/state", "zigbee2mqtt/pond/availability", "zigbee2mqtt/pond/set",
        "zigbee2mqtt/pond/set/state", "application/1/device/2/command/down", "v3/lake/devices/buoy/down/push"})
    CHECK(message(topic, R"({"ph":1})").empty());
  CHECK(message("v3/app@ttn/devices/buoy-1/up",
                R"({"end_device_ids":{"device_id":"buoy-1"},"received_at":"2020-02-12T15:15:45.787295843Z",
    "uplink_message":{"f_port":1,"frm_payload":"gkHe","decoded_payload":{"ph":7.5},"rx_metadata":[{"rssi":-35}]}})") ==
        "buoy-1 2020-02-12T15:15:45.787295843Z ph=7.5\n");
  CHECK(message("v3/app/devices/buoy-1/join", R"({"end_device_ids":{"device_id":"buoy-1"},"join_accept":{}})").empty());
  CHECK(message("application/1/device/01/event/up",
                R"({"time":"2022-07-18T09:34:15.775023242+00:00","deviceInfo":{"deviceName":"Weir","devEui":"01"},
    "fPort":1,"data":"qg==","object":{"do":8.25}})") == "Weir 2022-07-18T09:34:15.775023242Z do=8.25\n");
  CHECK_THAT(message("application/1/device/01/event/up", R"({"deviceInfo":{"devEui":"01"},"data":"qg=="})"),
             ContainsSubstring("not decoded"));
  CHECK(message("water/west/do", "2.1") == "west 2023-11-14T22:13:20Z do=2.1\n");
  CHECK(message("water/a", "w,station=b ph=7") == "b 2023-11-14T22:13:20Z ph=7\n");
}

TEST_CASE("JSON with no zone, too deep or with no time to fall back on is refused", "[readings]") {
  CHECK_THAT(told(parse_json_readings(R"({"station":"a","time":"2024-05-31 14:10","ph":7})", {.arrival = instant})),
             ContainsSubstring("with a zone"));
  CHECK_THAT(told(parse_json_readings(std::string(100'000, '['), {})), ContainsSubstring("nested"));
  CHECK_THAT(told(parse_json_readings(R"({"station":"a","ph":7})", {})), ContainsSubstring("no time"));
}

TEST_CASE("fields get limno's names and units, and unknown ones are kept", "[readings]") {
  TestMonitor monitor("[fields]\noxygen = \"do ug/L\"\nrssi = \"_\"");
  monitor.post("w,station=a oxygen=8100,pH=7,temp_F=50,cod=30,do_sat=95,rssi=-3,battery=3.6 1700000000");
  CHECK(monitor.open().fields() == std::vector<std::string>{"do", "ph", "temp", "cod", "do_sat", "battery"});
  const StoredReading reading = monitor.readings().at(0);
  CHECK_THAT(reading.values[0].number, near(8.1));
  CHECK_THAT(reading.values[2].number, near(10));
  CHECK(reading.values[5].quality == Quality::not_evaluated);
}

TEST_CASE("a parameter that comes as text is named, and one without a unit is doubted", "[readings]") {
  TestMonitor monitor("[stations.North]\n[checks.tpp]");
  const IngestResult ingested =
      monitor.post(R"(w,station=north do="2,1",ph=7,mode="auto",dissolved_oxygen=2 1700000000)");
  CHECK(ingested.stored == 1);
  CHECK_THAT(ingested.refusals.first.at(0).reason, ContainsSubstring("do is text"));
  Store store = monitor.open();
  CHECK_THAT(worded(config_warnings(store, monitor->config())), ContainsSubstring(R"("dissolved_oxygen" = "do")") &&
                                                                    ContainsSubstring("tpp") &&
                                                                    ContainsSubstring("North"));
}

TEST_CASE("stations and fields past their limits are refused", "[readings]") {
  TestMonitor monitor("max_stations = 2");
  CHECK(monitor.post("w,station=a ph=7 1700000000\nw,station=b ph=7 1700000000\nw,station=c ph=7 1700000000")
            .refusals.count == 1);
  std::string fields = "ph=7";
  for (int field = 0; field < 500; ++field) fields += fmt::format(",f{}=1", field);
  CHECK_THAT(monitor.post("w,station=a " + fields + " 1700000060").refusals.first.at(0).reason,
             ContainsSubstring("500 fields"));
}

}  // namespace limno
