#include <unicode/smpdtfmt.h>
#include <unicode/timezone.h>

#include "core/random.hpp"
#include "core/text.hpp"
#include "support/check.hpp"
#include "support/tables.hpp"
#include "table/dates.hpp"

namespace limno {
namespace {

/// ICU writes the times, so that neither the patterns nor the code that fills them are limno's.
std::string written(const icu::DateFormat& format, Time time) {
  icu::UnicodeString text;
  std::string utf8;
  const Time whole_seconds = time / one_second;
  const auto seconds = static_cast<UDate>(whole_seconds);
  return format.format(1000 * seconds, text).toUTF8String(utf8);
}

/// A logger's rows over two days, from a random start. Returns whether they were read, and they are never misread.
bool comes_back(icu::DateFormat& format, Random& random) {
  format.setTimeZone(*icu::TimeZone::getGMT());
  const Time start =
      (13'000 + static_cast<Time>(random.below(7000))) * one_day + static_cast<Time>(random.below(1440)) * one_minute;
  std::string text = "time\tph\n";
  std::vector<std::string> expected;
  for (Time time = start; time < start + 2 * one_day; time += 5 * one_hour) {
    text += written(format, time) + "\t7\n";
    expected.push_back(iso_time(time));
  }
  INFO(text);
  const auto table = attempt([&] { return checked(text); });
  if (table) CHECK(column(*table, "time") == join(expected, " "));
  if (!table) UNSCOPED_INFO(table.error().worded());
  return table.has_value();
}

std::string dates_in(const std::string& cells, DateOrder order = DateOrder::unknown) {
  std::string text = "date|n\n";
  for (const std::string& one : split(cells, ';')) text += one + "|1\n";
  const auto dates = read_dates(table_from(text, {.date_order = order}), 0);
  return iso(dates.front().value_or(Date())) + " " + iso(dates.back().value_or(Date()));
}

}  // namespace

TEST_CASE("times come back from every locale's own formats", "[calendar]") {
  Random random(19);
  for (const std::string& locale : split("en_US en_GB en_CA en_AU en_IN de de_CH fr fr_CA es es_MX pt pt_PT it nl sv "
                                         "da nb fi pl cs hu ro ru uk tr el id zh ja ko",
                                         ' ')) {
    for (const auto style :
         {icu::DateFormat::kShort, icu::DateFormat::kMedium, icu::DateFormat::kLong, icu::DateFormat::kFull}) {
      const std::unique_ptr<icu::DateFormat> format(
          icu::DateFormat::createDateTimeInstance(style, icu::DateFormat::kMedium, icu::Locale(locale.c_str())));
      CAPTURE(locale, style);
      CHECK(comes_back(*format, random));
    }
  }
}

TEST_CASE("times come back from the patterns that loggers and databases use", "[calendar]") {
  Random random(20);
  for (const char* pattern :
       {"yy/MM/dd HH:mm:ss", "dd/MM/yy HH:mm", "MM/dd/yy hh:mm:ss a", "M/d/yyyy H:mm", "yyyyMMddHHmm", "yyyyMMddHHmmss",
        "yyMMddHHmm", "yyyyMMdd'T'HHmmss'Z'", "yyyyMMdd HHmm", "yyyy:MM:dd HH:mm:ss", "ddMMMyyyy:HH:mm:ss",
        "dd-MMM-yy HH.mm.ss", "EEE MMM d HH:mm:ss 'UTC' yyyy", "HH:mm dd.MM.yyyy", "yyyy-MM-dd_HH-mm-ss",
        "yyyy-MM-dd HH:mm:ss.SSSXXX", "d MMMM yyyy, H'h'mm", "yyyy'年'M'月'd'日'H'时'm'分'"}) {
    UErrorCode status = U_ZERO_ERROR;
    icu::SimpleDateFormat format(icu::UnicodeString::fromUTF8(pattern), icu::Locale::getUS(), status);
    for (int trial = 0; trial < 10; ++trial) {
      INFO(pattern);
      CHECK(comes_back(format, random));
    }
  }
}

TEST_CASE("the rows settle the order of a date only where they clearly show it", "[calendar]") {
  // Three days running, or the first of three months.
  CHECK_THROWS_WITH(dates_in("01/01/2024;02/01/2024;03/01/2024"),
                    ContainsSubstring("line 3") && ContainsSubstring("2024-01-02 or 2024-02-01"));
  CHECK(dates_in("09/01/2023;10/01/2023;11/01/2023;12/01/2023;01/01/2024;02/01/2024") == "2023-09-01 2024-02-01");
  CHECK(dates_in("05/03/2024;02/04/2024;07/05/2024;04/06/2024;09/07/2024;06/08/2024") == "2024-03-05 2024-08-06");
  CHECK_THROWS_WITH(dates_in("05/03/2024;02/04/2024;07/05/2024"), ContainsSubstring("`date_order`"));
  CHECK(dates_in("14/06/24;21/07/24") == "2024-06-14 2024-07-21");
  CHECK_THROWS_WITH(dates_in("14/06/24"), ContainsSubstring("2024-06-14 or 2014-06-24"));
  CHECK(dates_in("14/06/24", DateOrder::year_first) == "2014-06-24 2014-06-24");
  CHECK(dates_in("Tue 04/06/2024") == "2024-06-04 2024-06-04");
  CHECK(dates_in("2024-06-04;5 June 2024", DateOrder::month_first) == "2024-06-04 2024-06-05");
}

TEST_CASE("a column has one format, and every character of it counts", "[calendar]") {
  // A spreadsheet turns the dates that it can read into its own, with day and month swapped, and leaves the rest.
  CHECK_THROWS_WITH(dates_in("2024-12-06;13/06/2024"), ContainsSubstring("format of the others"));
  CHECK_THROWS_WITH(dates_in("45443;13/06/2024"), ContainsSubstring("format of the others"));
  CHECK_THROWS_WITH(dates_in("Monday 4 June 2024"), ContainsSubstring("weekday"));
  for (const char* time :
       {"10:00 evening", "10:00 XYZ", "10:61", "10:00:61", "13:00 PM", "10.5", "10:00 11:00", "15:00.0"}) {
    INFO(time);
    CHECK(failure_of([&] { checked(fmt::format("time,ph\n2024-06-14 {},7\n", time)); }).code == Code::bad_time);
  }
  CHECK_THROWS_WITH(checked("time,ph\n6/14/2024 1:00 PM,7\n6/14/2024 2:00,7\n"), ContainsSubstring("AM or PM"));
  CHECK_THROWS_WITH(checked("time,ph\n2024-06-14 10:00,7\n2024-06-14,7\n2024-06-14 12:00,7\n"),
                    ContainsSubstring("no time of day"));
  CHECK(column(checked("time,ph\n2024-06-14 23:00,7\n2024-06-15,7\n2024-06-15 01:00,7\n"), "time") ==
        "2024-06-14T23:00:00Z 2024-06-15T00:00:00Z 2024-06-15T01:00:00Z");
}

TEST_CASE("a time may be spread over several columns", "[calendar]") {
  for (const char* text :
       {"Year,Month,Day,Hour,Minute,ph\n2024,6,14,9,30,7", "year,doy,time,ph\n2024,166,930,7",
        "Date,Time,ph\n20240614,93000,7", "Date,Time,ph\n45457,0.395833333,7",
        "Date,Time,ph\n2024-06-14 00:00:00,1899-12-30 09:30:00,7", "Date,Start,End time,ph\n2024-06-14,09:30,09:45,7",
        "Zeitpunkt der Probe,ph\n14.06.2024 09:30,7"}) {
    INFO(text);
    CHECK(column(checked(text), "time") == "2024-06-14T09:30:00Z");
  }
  CHECK(column(checked("Date,Time,ms,ph\n2024/06/14,09:30:00,125,7"), "time") == "2024-06-14T09:30:00.125Z");
  CHECK_THROWS_WITH(checked("Date,Time,ph\n2024-06-14,10.30,7"), ContainsSubstring("10:30 or 10:18"));
  CHECK_THROWS_WITH(checked("Date,Time,ph\n2024-06-14 08:00,10:30,7"), ContainsSubstring("two times of day"));
}

TEST_CASE("a zone's name that could mean several offsets needs the user's zone", "[calendar]") {
  const std::string text = "time,ph\n2024-06-14 10:00 CST,7\n";
  CHECK(column(checked(text, "Asia/Shanghai"), "time") == "2024-06-14T02:00:00Z");
  CHECK(column(checked(text, "America/Chicago"), "time") == "2024-06-14T16:00:00Z");
  CHECK_THROWS_WITH(checked(text, "UTC"), ContainsSubstring("-06:00 or +08:00"));
  CHECK_THROWS_WITH(checked("time,zone,Time zone,ph\n2024-06-14 10:00,a,Summer,7\n"), ContainsSubstring("not a zone"));
}

TEST_CASE("a time that is implausible for its file is an error", "[calendar]") {
  const auto with = [](const std::string& row) {
    return "time,ph\n2024-06-14 10:00,7\n2024-06-14 11:00,7\n" + row + "\n2024-06-14 13:00,7\n";
  };
  CHECK_THROWS_WITH(checked(with("2014-06-14 12:00,7")),
                    ContainsSubstring("line 4") && ContainsSubstring("most readings"));
  CHECK_THROWS_WITH(checked(with("2124-06-14 12:00,7")), ContainsSubstring("future"));
  CHECK_THROWS_WITH(checked(with("2000-01-01 00:00,7\n2000-01-01 01:00,7")), ContainsSubstring("lost power"));
  CHECK(checked(with("2022-06-14 12:00,7\n2022-06-14 13:00,7")).records.size() == 5);
}

}  // namespace limno
