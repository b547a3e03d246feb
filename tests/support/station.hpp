#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "monitor/monitor.hpp"
#include "monitor/station_cards.hpp"
#include "support/check.hpp"
#include "support/folder.hpp"

namespace limno {

/// A monitor over a store of its own, fed as time goes by from a start an hour from now.
class TestMonitor {
 public:
  explicit TestMonitor(const std::string& settings = "") { restart(settings); }

  /// Every notice is kept for `events`.
  void restart(const std::string& settings) {
    MonitorConfig config = load_monitor_config(folder.write("monitor.toml", settings));
    config.recipients = {{.name = "webhook"}};
    monitor_.reset();
    monitor_ = std::make_unique<Monitor>(folder / "water.db", config);
  }

  IngestResult post(const std::string& lines) { return monitor_->receive(parse_line_protocol(lines, {})); }
  IngestResult send(Time minute, const std::string& fields, const std::string& station = "north") {
    return monitor_->receive(
        parse_line_protocol(fmt::format("water,station={} {} {}", station, fields, at(minute)), {}), at(minute));
  }
  [[nodiscard]] Time at(Time minute) const { return start_ + minute * one_minute; }

  [[nodiscard]] std::vector<StoredReading> readings(const ReadingsQuery& query = {}) const {
    std::vector<StoredReading> all;
    Store store = open();
    ReadingsCursor(store, query).advance(store, [&](const std::string&, const StoredReading& reading) {
      all.push_back(reading);
      return true;
    });
    return all;
  }

  /// What the webhook has been told since the last call.
  std::vector<nlohmann::json> notices() {
    const Queue queue{Channel::recipient, "webhook"};
    std::vector<nlohmann::json> told;
    for (const Notice& notice : monitor_->oldest_notices(queue, SIZE_MAX))
      told.push_back(nlohmann::json::parse(notice.body));
    monitor_->with_store([&](Store& store) { store.delete_notices(queue, INT64_MAX); });
    return told;
  }

  /// "raised grade", "cleared silence": the same in short.
  std::vector<std::string> events() {
    std::vector<std::string> told;
    for (const nlohmann::json& json : notices()) {
      told.push_back(fmt::format("{} {}", json["event"].get<std::string>(), json["rule"].get<std::string>()));
    }
    return told;
  }

  nlohmann::json first_station() {
    Store store = open();
    StationCards cards(monitor_->config(), monitor_->grader());
    return nlohmann::json::parse(cards.json(-1)(store).text)["stations"][0];
  }

  [[nodiscard]] Store open() const { return {folder / "water.db", Store::Access::read}; }
  Monitor& operator*() { return *monitor_; }
  Monitor* operator->() { return monitor_.get(); }

  Folder folder;

 private:
  std::unique_ptr<Monitor> monitor_;
  Time start_ = (time_now() / one_hour + 1) * one_hour;
};

}  // namespace limno
