#include <chrono>
#include <format>
#include "core/random.hpp"

#include "core/text.hpp"
#include "monitor/log_checker.hpp"
#include "support/check.hpp"
#include "support/tables.hpp"

namespace limno {
namespace {

std::string rows_of(const Path& path, const LogOptions& options, std::size_t part_bytes) {
  Log log(path, options, path, {}, ignore_progress, part_bytes);
  std::string text;
  for (LogRows rows = log.next(); !rows.rows.empty(); rows = log.next()) {
    for (const LogRows::Row& row : rows.rows) {
      text += fmt::format("\n{} {}", iso_time(row.time), log.stations()[row.station]);
      for (const Value& value : rows.values_of(row))
        text += fmt::format(" {}={}", log.fields()[value.field], value.number);
    }
  }
  return text;
}

}  // namespace

TEST_CASE("a log reads the same in small parts as whole", "[readings]") {
  // Two stations, one after the other, through the night when the clocks go back. The first parts leave the order of
  // the date open, and one column starts late.
  std::string text = "Sonde 4\ntime,site,ph,late\n";
  const std::chrono::time_zone* zone = std::chrono::locate_zone("America/New_York");
  for (const char* site : {"B", "A"}) {
    for (int step = 0; step < 1200; ++step) {
      const auto local =
          zone->to_local(std::chrono::sys_days(std::chrono::year(2024) / 11 / 2) + std::chrono::minutes(20 * step));
      text += std::format("{:%d/%m/%y %H:%M},{},{},{}\n", local, site, 7 + step % 5, step > 1000 ? "1" : "");
    }
  }
  Folder folder;
  const Path path = folder.write("log.csv", text);
  const std::string whole = rows_of(path, {.timezone = "America/New_York"}, SIZE_MAX);
  CHECK_THAT(whole, ContainsSubstring("2024-11-03T05:40:00Z B ph=11\n2024-11-03T06:00:00Z A ph=7") &&
                        ContainsSubstring("late=1"));
  for (const std::size_t part_bytes : {200UZ, 3001UZ})
    CHECK(rows_of(path, {.timezone = "America/New_York"}, part_bytes) == whole);
}

TEST_CASE("rows that are checked as they stream get the flags of their whole series", "[readings]") {
  Random random(5);
  const MonitorConfig config;
  std::vector<Value> values(3000);
  std::vector<Timed> series;
  Time time = 0;
  for (Value& value : values) {
    time += random.below(50) == 0 ? 7 * one_hour : 10 * one_minute;
    value.number = random.below(8) == 0 ? static_cast<double>(random.below(40)) : 8;
    series.push_back({time, &value});
  }
  LogChecker checker(std::array<std::string, 1>{"do"}, 1, config);
  std::vector<Value> streamed;
  for (std::size_t next = 0; streamed.size() < values.size();) {
    LogRows rows;
    for (std::size_t count = 1 + random.below(4); count > 0 && next < values.size(); --count, ++next)
      rows.add({series[next].time}, {&values[next], 1});
    for (const CheckedRows& done : checker.add(std::move(rows))) streamed.append_range(done.values);
  }
  check_series(config.rule_for("do"), series, 0, series.size());
  CHECK(std::ranges::count(values, Quality::fail, &Value::quality) > 50);
  CHECK(streamed == values);
}

}  // namespace limno
