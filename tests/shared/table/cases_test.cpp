#include "core/text.hpp"
#include "grading/grade_table.hpp"
#include "support/check.hpp"
#include "support/survey.hpp"
#include "support/tables.hpp"
#include "table/dates.hpp"
#include "table/positions.hpp"

namespace limno {
namespace {

struct Graded {
  Table table;
  Warnings warnings;

  explicit Graded(const std::string& name) {
    Folder folder;
    grade_table(case_file(name), {}, {.standard = "gb3838-river"}, folder / "out.csv", warnings.job());
    table = read_table(folder / "out.csv");
  }
  [[nodiscard]] std::string grades() const { return column(table, "grade"); }
};

Table logged(const std::string& name, const std::string& zone = "UTC") {
  return checked_file(case_file(name), {.timezone = zone});
}
std::string times_of(const std::string& name, const std::string& zone = "UTC") {
  return column(logged(name, zone), "time");
}

}  // namespace

TEST_CASE("no part of a logger's time is dropped or misread", "[table][cases]") {
  const Table year_first = logged("year-first-two-digit/logger.csv");
  CHECK(cell(year_first, 0, "time") == "2023-04-29T07:00:00Z");
  CHECK(cell(year_first, 7, "time") == "2023-05-02T19:00:00Z");
  for (const char* name : {"compact-time-as-epoch/minutes.csv", "compact-time-as-epoch/seconds.csv"})
    CHECK(times_of(name) == "2024-06-14T11:00:00Z 2024-06-14T11:30:00Z 2024-06-14T12:00:00Z");
  CHECK(times_of("spanish-weekday/logger.csv") == "2024-06-04T10:00:00Z 2024-06-05T10:00:00Z");
  CHECK(times_of("time-header-with-end/logger.csv") == "2024-06-14T10:00:00Z 2024-06-14T11:00:00Z");
  for (const char* name : {"hour-of-day-dropped/korean.csv", "hour-of-day-dropped/hour_column.csv"})
    CHECK(times_of(name) == "2024-06-14T11:00:00Z 2024-06-14T13:00:00Z 2024-06-14T14:00:00Z");
  for (const char* zone : {"", "UTC", "America/New_York"})
    CHECK(times_of("header-two-zones/logger.csv", zone) ==
          "2024-01-15T17:00:00Z 2024-03-10T06:00:00Z 2024-03-10T07:00:00Z 2024-06-15T16:00:00Z");
}

TEST_CASE("a result in long form stays with its own sample", "[table][cases]") {
  for (const char* name : {"long-form-wrong-sample/stations_en.csv", "long-form-wrong-sample/times.csv"}) {
    const Graded graded(name);
    CHECK(graded.grades() == "1 6");
    CHECK(values_of(graded.table, "tp") == "|0.5");
  }
  const Table log = logged("long-form-time-lost/results.csv", "");
  CHECK(column(log, "time") == "2023-06-14T11:00:00Z 2023-06-14T21:00:00Z 2023-06-15T15:30:00Z");
  CHECK(column(log, "station") == "EX-ALDER EX-ALDER EX-BIRCH");
  CHECK(values_of(log, "do") == "2.5|11.5|");
  CHECK(values_of(log, "ph") == "|8.9|7.4");
}

TEST_CASE("speciation, medium and flags are applied", "[table][cases]") {
  const Graded wqx("wqx-speciation/results.csv");
  CHECK(wqx.grades() == "3 3 6 1");
  const Columns columns(wqx.table);
  CHECK_THAT(columns.read(0, columns.require("tp", "")).value, near(0.147, 0.005));
  CHECK_THAT(columns.read(1, columns.require("nh3n", "")).value, near(0.93, 0.005));
  CHECK(values_of(wqx.table, "cod") == "||>150|");
  CHECK_THAT(wqx.warnings.text, ContainsSubstring("line 8") && ContainsSubstring("Sediment"));
  CHECK(values_of(read_table(case_file("below-limit-flag/eea.csv")), "tp") == "<0.05|0.05");
  CHECK(values_of(read_table(case_file("below-limit-flag/wide.csv")), "tp") == "<0.05|<0.05||<0.05");
  CHECK_THAT(Graded("below-limit-flag/wide.csv").warnings.text,
             ContainsSubstring("line 4") && ContainsSubstring("rejected"));
}

TEST_CASE("merged cells, two rows of headers and rows of limits are read as people mean them", "[table][cases]") {
  CHECK(Graded("merged-cells-down/lab.xlsx").grades() == "5 1");
  const Graded two_rows("merged-two-row-header/lab.xlsx");
  CHECK(two_rows.grades() == "2 3 4");
  CHECK_THAT(two_rows.warnings.text, !ContainsSubstring("unit"));
  CHECK(read_positions(two_rows.table, Columns(two_rows.table)).points.at(2)->x == 113.3005);
  const Graded limits("limit-rows-as-samples/lab.csv");
  CHECK(limits.grades() == "4");
  CHECK_THAT(limits.warnings.text, ContainsSubstring("类标准限值") && ContainsSubstring("检出限"));
}

TEST_CASE("agencies' names for parameters are known", "[table][cases]") {
  CHECK(Graded("chinese-standard-names/ph.csv").grades() == "6");
  const Graded names("chinese-standard-names/names.csv");
  CHECK(names.grades() == "5");
  for (const auto& [name, value] : {std::pair("do", "2.5"), {"nh3n", "1.8"}, {"tp", "0.35"}, {"bod5", "7"}})
    CHECK(values_of(names.table, name) == value);
  const Table non_detects = read_table(case_file("chinese-standard-names/nondetect.csv"));
  CHECK(values_of(non_detects, "nh3n") == "ND|<0.025");
  CHECK(values_of(non_detects, "tp") == "ND|0.025");
  const Graded wqp("agency-parameter-names/wqp.csv");
  CHECK(wqp.grades() == "5");
  for (const auto& [name, value] : {std::pair("secchi", "1.7"), {"chla", "17"}, {"tp", "0.35"}, {"nh3n", "1.7"}})
    CHECK(values_of(wqp.table, name) == value);
  CHECK(Graded("agency-parameter-names/england.csv").grades() == "4");
  const Table usgs = logged("agency-parameter-names/usgs.txt");
  CHECK(column(usgs, "do") + " " + column(usgs, "do_flag") == "7.1 7 1 1");
  CHECK(cell(usgs, 0, "time") == "2024-06-14T05:00:00Z");
}

TEST_CASE("loggers' own headers and layouts are checked", "[table][cases]") {
  struct Expected {
    const char* file;
    const char* first_time;
    const char* first_values;
  };
  for (const Expected& one :
       std::initializer_list<Expected>{{"logger-parameter-names/handheld.csv", "09:30", "temp=21.1 cond=410 do=7.2"},
                                       {"logger-parameter-names/hobo_mx.csv", "09:00", "temp=21.1"},
                                       {"logger-parameter-names/level.csv", "09:00", "temp=21.1 cond=410"},
                                       {"logger-parameter-names/manta.csv", "05:00", "temp=21.1 cond=410 do=7.2"},
                                       {"micro-sign-encoding/dos.csv", "10:00", "temp=21.1 cond=810"},
                                       {"micro-sign-encoding/windows.csv", "10:00", "temp=21.1 cond=410"},
                                       {"logger-layouts/vusitu.html", "01:00", "do=7.2 temp=21.1"},
                                       {"logger-layouts/neon.csv", "00:00", "ph=7.5 turbidity=2"},
                                       {"logger-layouts/columns.txt", "00:00", "temp=21.1012"},
                                       {"text-named-xls/sonde.xls", "10:45", "temp=21.1 do=7.2"}}) {
    INFO(one.file);
    const Table table = logged(one.file);
    CHECK(table.records.size() >= 2);
    CHECK(cell(table, 0, "time") == fmt::format("2024-06-14T{}:00Z", one.first_time));
    for (const std::string& pair : split(one.first_values, ' ')) {
      const std::vector<std::string> sides = split(pair, '=');
      CHECK(cell(table, 0, sides[0]) == sides[1]);
      CHECK(cell(table, 0, sides[0] + "_flag") == "1");
    }
  }
  CHECK(column(logged("station-nbsp/logger.csv"), "station") == "North buoy North buoy North buoy");
}

TEST_CASE("SeaBASS files give samples with their spectra", "[table][cases]") {
  const Table table = read_table(case_file("seabass/rrs.sb"));
  CHECK(values_of(table, "chla") == "4.2|ND");
  CHECK(sampling_dates(table, Columns(table)).back() == make_date(2024, 6, 14));
  CHECK(cell(logged("seabass/rrs.sb", ""), 0, "time") == "2024-06-14T03:10:00Z");
  for (const Table& one : {table, read_table(case_file("seabass/units.csv"))}) {
    const Columns columns(one);
    CHECK(columns.wavelengths_nm() == std::vector<double>{443, 560});
    CHECK(columns[columns.bands().front()].is_rrs);
  }
}

TEST_CASE("a column of datums is applied or asked for", "[table][cases]") {
  const auto first_point = [](const Table& table) {
    return read_positions(table, Columns(table)).points.front().value();
  };
  CHECK_THROWS_WITH(first_point(read_table(case_file("positions/datum.csv"))),
                    ContainsSubstring("Beijing 1954") && ContainsSubstring("`crs`"));
  CHECK(first_point(read_table(case_file("positions/datum.csv"), {.crs = "EPSG:4326"})).x == 113.2963);
  // In Ohio, NAD27 lies some metres south and west of WGS 84.
  const Point shifted = first_point(table_from("lat,lon,Datum\n39.035,-84.14,NAD27\n"));
  CHECK((shifted.y > 39.03502 && shifted.y < 39.0352));
  CHECK_THROWS_WITH(first_point(table_from("lat,lon,Datum\n39.035,-84.14,UNKWN\n")), ContainsSubstring("UNKWN"));
  const Point chinese = first_point(read_table(case_file("positions/east_north.csv")));
  CHECK_THAT(chinese.x, WithinAbs(113.29631, 1e-5));
  CHECK_THAT(chinese.y, WithinAbs(23.20419, 1e-5));
}

}  // namespace limno
