#include <algorithm>

#include "core/text.hpp"
#include "monitor/log_commands.hpp"
#include "support/station.hpp"
#include "support/tables.hpp"

namespace limno {
namespace {

std::string series(const std::string& field, const std::vector<std::string>& values, Time step) {
  std::string text = "time," + field + "\n";
  for (std::size_t i = 0; i < values.size(); ++i)
    text += fmt::format("{},{}\n", iso_time(20'000 * one_day + static_cast<Time>(i) * step), values[i]);
  return text;
}

std::string flags(const std::string& field, const std::string& values, Time step = 10 * one_minute) {
  return column(checked(series(field, split(values, ' '), step)), field + "_flag");
}

}  // namespace

TEST_CASE("a YSI export in UTF-16 with two header blocks gives all its readings", "[readings]") {
  const std::string text =
      "sep=,\nKorEXO MEASUREMENT DATA FILE EXPORT\n\nFILE CREATED:,10/7/2019 2:38:34 PM\n\n,,,MEAN VALUE:,20.5,7.0\n"
      "Date (MM/DD/YYYY),Time (HH:mm:ss),Time (Fract. Sec),Site Name,Temp "
      "C,pH\n8/28/2019,10:30:00,0.0,Bay,20.4,7.1\n8/28/2019,11:00:00,0.0,Bay,20.6,7.2\n\n,,,MEAN VALUE:,7.3,69\n"
      "Date (MM/DD/YYYY),Time (HH:mm:ss),Time (Fract. Sec),Site Name,pH,Temp F\n8/29/2019,10:30:00,0.0,Bay,7.3,68\n";
  std::string wide = "\xff\xfe";
  for (const char c : text) wide += {c, '\0'};
  const Table table = checked(wide, "-05:00");
  CHECK(column(table, "time") == "2019-08-28T15:30:00Z 2019-08-28T16:00:00Z 2019-08-29T15:30:00Z");
  CHECK(column(table, "ph") == "7.1 7.2 7.3");
  CHECK_THAT(number(table, 2, "temp"), near(20));
}

TEST_CASE("a row that was cut off gives no reading, and rows that only lack their empty cells do", "[readings]") {
  const auto oxygen = [](const std::string& rows) {
    std::string text = "time,do,ph\n";
    for (int hour = 10; const std::string& row : split(rows, ' '))
      text += fmt::format("2024-05-01 {}:00,{}\n", hour++, row);
    return column(checked(text), "do");
  };
  CHECK(oxygen("10.1,7 10.2,7 1") == "10.1 10.2");
  CHECK(oxygen("10.1,7 7 10.3,7") == "10.1 10.3");
  CHECK(oxygen("10.1,7 10.2, 10.3,7") == "10.1 10.2 10.3");
  CHECK(oxygen("10.1,7 10.2 10.3 10.4,7") == "10.1 10.2 10.3 10.4");
  CHECK(oxygen("10.1,7 10.2 10.3,7 10.4") == "10.1 10.2 10.3 10.4");
}

TEST_CASE("a time is moved to UTC exactly once, however it is written", "[readings]") {
  for (const auto& [text, zone] : std::initializer_list<std::pair<const char*, const char*>>{
           {"time,ph\n2019-09-20T06:10:00-08:00,7", "America/Los_Angeles"},
           {"time,ph\n2019-09-20 06:10,7", "UTC-8"},
           {"time,ph\n2019-09-20 07:10,7", "America/Los_Angeles"},
           {"Sonde 4\n\nDATE;TIME;PH\n20.09.2019;16:10:00;7,0\n\n", "Europe/Berlin"},
           {"\"Date Time, GMT-04:00\",ph\n09/20/19 10:10:00 AM,7", ""},
           {"Date\tTime\tpH\n20 Sep 2019\t2:10 pm\t7", "UTC"},
           {"datetime,tz_cd,ph\n2019-09-20 09:10,CDT,7", ""},
           {"datetime,Time zone,ph\n2019-09-20 22:10,CST,7", "Asia/Shanghai"},
           {"监测时间,pH\n2019年9月20日 22:10,7", "+08:00"},
           {"Date,Time,AM/PM,ph\n9/20/2019,2:10,PM,7", "UTC"},
           {"Date Time (EDT),ph\n2019-09-20 10:10,7", "America/Denver"},
           {"DateTimeUTC,do\n2019-09-20 14:10,8.1 mg/L", ""},
           {"timestamp,ph\n1568988600000,7", ""},
           {"date,ph\n43728.59027778,7", "UTC"}}) {
    INFO(text);
    CHECK(column(checked(text, zone), "time") == "2019-09-20T14:10:00Z");
  }
  CHECK_THROWS_WITH(checked("time,ph\n2019-09-10 06:10,7", ""), ContainsSubstring("`timezone`"));
  CHECK_THROWS_WITH(checked("time,ph\n2019-09-10 06:10,7", "Paris"), ContainsSubstring("Europe/Paris"));
  CHECK_THROWS_WITH(checked("time,ph\n03/04/2019 06:10,7"), ContainsSubstring("`date_order`"));
}

TEST_CASE("the repeated autumn hour is four instants, or is refused", "[readings]") {
  const auto in_paris = [](const std::string& times) {
    std::string text = "time,ph\n";
    for (const std::string& time : split(times, ' ')) text += "2024-10-27 " + time + ",7\n";
    return column(checked(text, "Europe/Paris"), "time");
  };
  CHECK(in_paris("02:00 02:30 02:00 02:30") ==
        "2024-10-27T00:00:00Z 2024-10-27T00:30:00Z 2024-10-27T01:00:00Z 2024-10-27T01:30:00Z");
  CHECK_THROWS_WITH(in_paris("01:30 02:00 02:30 03:00"), ContainsSubstring("ambiguous"));
  CHECK_THROWS_WITH(checked("time,ph\n2024-03-31 02:30,7", "Europe/Paris"), ContainsSubstring("skipped"));
}

TEST_CASE("a duplicate time is flagged, and the other tests finish", "[readings]") {
  const Table table = checked("time,ph\n1700000000,7\n1700000060,7.1\n1700000060,7.2\n1700000120,15");
  CHECK(column(table, "ph_flag") == "1 1 3 4");
  CHECK(cell(table, 2, "notes") == "duplicate time");
}

TEST_CASE("a stuck sensor is flagged through its gaps, and only the gaps are missing", "[readings]") {
  const Table table =
      checked(series("ph", split("7.0,,7.0,,7.0,,7.0,,7.0", ','), 30 * one_minute), "", "[checks.ph]\nflat = \"3h\"");
  CHECK(column(table, "ph_flag") == "1 9 1 9 1 9 3 9 3");
  CHECK(flags("temp", "32.8 NaN 32.7 32.6") == "1 9 1 1");
}

TEST_CASE("a spike fails, and a front or a slow event does not", "[readings]") {
  CHECK(flags("do", "8 8.1 1 8.1 8") == "1 1 4 3 1");
  CHECK(flags("do", "8 8.1 1 1.1 1") == "1 1 3 1 1");
  CHECK(flags("do", "8 8.1 1 8.1 8", 4 * one_hour) == "1 1 3 1 1");
  CHECK(flags("do", "8 -1 8.1 123 8") == "1 4 1 4 1");
}

TEST_CASE("an analyser may repeat itself for hours, and water without oxygen never fails for staying so",
          "[readings]") {
  const auto last_flag = [](const std::string& field, const std::string& value, std::size_t hours) {
    return column(checked(series(field, std::vector(hours + 1, value), one_hour)), field + "_flag").back();
  };
  CHECK(last_flag("tp", "0.05", 24) == '1');
  CHECK(last_flag("tp", "0.05", 200) == '4');
  CHECK(last_flag("tp", "<0.01", 200) == '1');
  CHECK(last_flag("do", "8.2", 12) == '4');
  CHECK(last_flag("do", "0.08", 200) == '3');
  CHECK(last_flag("do", "0", 200) == '3');
  CHECK(last_flag("temp", "3.04", 12) == '1');
}

TEST_CASE("an import stores all its files or none, and a second changes nothing", "[readings]") {
  Folder folder;
  const Path good = folder.write("north.csv", "time,do\n2024-05-31T10:00Z,8\n2024-05-31T11:00Z,4\n");
  const Path bad = folder.write("south.csv", "time,do\n2024-05-31 10:00,8\n");
  CHECK_THROWS_WITH(import_logs({good, bad}, {}, {}, {}, folder / "water.db"), ContainsSubstring("south.csv"));
  CHECK(import_logs({good}, {}, {}, {}, folder / "water.db").stored == 2);
  CHECK(import_logs({good}, {}, {}, {}, folder / "water.db").repeats == 2);
  export_store(folder / "water.db", {}, folder / "out.csv");
  CHECK(column(read_table(folder / "out.csv"), "grade") == "1 4");
  CHECK(folder.list() == std::vector<std::string>{"north.csv", "out.csv", "south.csv", "water.db"});
  CHECK_THROWS(export_store(folder / "water.db", {}, folder / "water.db"));
  CHECK_THROWS_WITH(import_logs({good}, {}, {}, {}, folder / "out.csv"), ContainsSubstring("out.csv"));
}

TEST_CASE("probes at two depths are two stations, and an export imports as it was", "[readings]") {
  TestMonitor monitor("station_keys = ['station', 'depth']");
  Folder& folder = monitor.folder;
  import_logs({folder.write("in.csv", "time,Site,Depth (m),DO (mg/L)\n1700000000,dam,1,8\n1700000000,dam,9,0.4\n")}, {},
              folder / "monitor.toml", {}, monitor->path());
  export_store(monitor->path(), {}, folder / "out.csv");
  CHECK(column(read_table(folder / "out.csv"), "station") == "dam/1 dam/9");
  import_logs({folder / "out.csv"}, {}, {}, {}, folder / "again.db");
  export_store(folder / "again.db", {}, folder / "again.csv");
  CHECK(folder.read("again.csv") == folder.read("out.csv"));
  CHECK_THROWS_WITH(checked("time,site,ph\n1700000000,a,7\n1700000060,,7\n1700000000,b,8"),
                    ContainsSubstring("every row"));
}

TEST_CASE_METHOD(RealData, "every real logger's export is read", "[readings]") {
  struct Expected {
    const char* file;
    std::size_t readings;
    const char* first_time;
    const char* field;
    double first_value;
  };
  for (const Expected& one : std::initializer_list<Expected>{
           {"0618-GEAS_17H104161_060718_060000.csv", 6268, "2018-06-07T06:00:01Z", "cond", 316.2},
           {"2020-02-06_05-31-00.par", 553, "2020-02-06T04:31:00Z", "ph", 7.46},
           {"EMBData_Retrieved10.3.2019.csv", 1775, "2019-08-28T09:30:00Z", "temp", 28.329},
           {"EXAMPLE_DO_RUSSWOOD--02M_DO_20180918_20190610.csv", 5017, "2018-10-11T21:01:00Z", "do", 9.37},
           {"ccre-waterquality2.csv", 6482, "2025-04-05T14:00:00Z", "wtr_1 °C", 15.27648},
           {"example_InSituInc_Aquatroll.csv", 1892, "2014-03-19T15:05:22Z", "temp", 15.388},
           {"samples_results.txt", 3, "2023-06-20T14:25:00Z", "do", 9.2}}) {
    INFO(one.file);
    const Table table = checked_file(real_data("loggers") / one.file, {.timezone = "+01:00"});
    CHECK(table.records.size() == one.readings);
    CHECK(cell(table, 0, "time") == one.first_time);
    CHECK(number(table, 0, one.field) == one.first_value);
  }
}

TEST_CASE_METHOD(RealData, "the default checks catch what the Logan River's technicians removed", "[readings]") {
  const Path path = real_data("logan/MainStreet2019.csv");
  const Table table = checked_file(path, {.timezone = "UTC-7"});
  const Table raw = read_table(path);
  std::array<double, 2> values{};
  std::array<double, 2> flagged{};
  for (const std::string field : {"temp", "cond", "ph", "do"}) {
    for (std::size_t r = 0; r < raw.records.size(); ++r) {
      if (cell(raw, r, field) == "-9999") continue;
      const std::size_t removed = cell(raw, r, field + "_cor") == "-9999" ? 1 : 0;
      ++values.at(removed);
      flagged.at(removed) += cell(table, r, field + "_flag") == "1" ? 0 : 1;
    }
  }
  CHECK(flagged[1] / values[1] >= 0.85);
  CHECK(flagged[0] / values[0] <= 0.005);
}

TEST_CASE_METHOD(RealData, "China's real-time readings import with their official grades", "[readings]") {
  std::vector<Path> files(std::filesystem::directory_iterator(real_data("cnemc_realtime")), {});
  const Path lakes = real_data("cnemc_realtime/lake_stations.csv");
  std::erase(files, lakes);
  TestMonitor monitor;
  CHECK(import_logs(files, {.timezone = "Asia/Shanghai"}, {}, lakes, monitor->path()).stored == 124'400);
  const std::vector<std::string> fields = monitor.open().fields();
  const auto official = static_cast<std::uint16_t>(std::ranges::find(fields, "水质类别") - fields.begin());
  const auto agreeing = std::ranges::count_if(monitor.readings(), [&](const StoredReading& reading) {
    return std::max(0.0, reading.find(official)->number) == reading.grade;
  });

  CHECK(agreeing > 0.999 * 124'400);
}

TEST_CASE("every channel of a dead sonde fails", "[readings]") {
  const Table table = checked_file(case_file("dead-sonde/sonde.csv"), {.timezone = "UTC"});
  for (const std::string field : {"temp", "cond", "ph", "do"}) CHECK(column(table, field + "_flag") == "1 1 4 4 4");
}

}  // namespace limno
