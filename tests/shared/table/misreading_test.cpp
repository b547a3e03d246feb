#include "support/check.hpp"
#include "support/survey.hpp"
#include "support/tables.hpp"
#include "table/columns.hpp"
#include "table/dates.hpp"

namespace limno {

TEST_CASE("what a group says of its parameters is applied, or leaves them unread", "[table]") {
  CHECK(values_of(table_from(",as PO4\nSite,TP mg/L\nA,1\n"), "tp") == "0.32614");
  CHECK(values_of(table_from("<table><tr><th>Site<th>TP<th>TN<tr><td><td colspan=2>ug/L<tr><td>A<td>12<td>500</table>"),
                  "tn") == "0.5");
  CHECK(values_of(
            table_from("Site,TP,TN\nMethod,365.1,351.2\nUnits,ug/L,ug/L\nLOR,5,50\nA,12,500\n95th percentile,12,500\n"),
            "tp") == "0.012");
  for (const char* group : {"%", "Dissolved (filtered)", "Load (kg/day)"}) {
    INFO(group);
    CHECK_THROWS_WITH(values_of(table_from(fmt::format(",{}\nSite,TP\nA,1\n", group)), "tp"),
                      ContainsSubstring("is not taken for tp"));
  }
}

TEST_CASE("a name alone is not taken to be in limno's unit where the file shows another", "[table]") {
  const Table titled = table_from("All results in ug/L\n\nSite,TP,pH\nA,12,7\n");
  CHECK_THROWS_WITH(Columns(titled), ContainsSubstring("above it mentions one"));
  CHECK(Columns(titled, {"tp=ug/L"}).read(0, 1).value == 0.012);
  CHECK_THROWS_WITH(checked("Temperature units: Fahrenheit\nTimestamp,Temp\n2024-01-13 12:00,34.1\n"),
                    ContainsSubstring("Fahrenheit"));
  CHECK_THROWS_WITH(table_from("site,parameter,value,unit\nA,TP,12,ug/L\nB,TP,9,\n"),
                    ContainsSubstring("line 3") && ContainsSubstring("no unit"));
  CHECK(values_of(table_from("site,parameter,value,uns_name\nA,Secchi,10,Feet\nA,Temp,41,°F\n"), "secchi") == "3.048");
}

TEST_CASE("rows that are no samples are skipped under any header, and samples never are", "[table]") {
  CHECK(values_of(table_from("Site,Validation,tp\nA,Rejected,1\nB,,2\nField blank,,3\n"), "tp") == "2");
  CHECK(values_of(table_from("Site,tp\nN,1\nS,3\nMean,2\nn,2\n"), "tp") == "1|3");
  CHECK(values_of(table_from("Site,Date,tp\nMax,2024-06-14,1\nStandard,2024-06-14,2\nMax,,2\n"), "tp") == "1|2");
  CHECK(values_of(table_from("site,parameter,value,Statistic\nA,do,12,Count\nA,do,8,Mean\n"), "do") == "8");
  CHECK(values_of(table_from("site,parameter,value,Filtered\nA,tp,1,Y\nA,tp,2,N\n"), "tp") == "2");
  CHECK(values_of(table_from("site,parameter,value,Text\nA,tp,0.5,<0.5\n"), "tp") == "<0.5");
  CHECK(values_of(table_from("site,do,do_qc\nA,8,1\nB,0,4\n"), "do") == "8|");
  CHECK_THROWS_WITH(table_from("site,ph,tp,note\nA,7.5,0.1,\nB,8,5,0.1,\n"),
                    ContainsSubstring("line 3") && ContainsSubstring("decimal comma"));
}

TEST_CASE("a note among a logger's readings loses none of them", "[readings]") {
  for (const char* note : {"Note,clock time checked,", "Service date,see log,", "Date,see log,"}) {
    INFO(note);
    CHECK(column(checked(fmt::format("time,ph,do\n2024-06-14 10:00,7,8\n{}\n2024-06-14 11:00,7.1,8\n", note)), "ph") ==
          "7 7.1");
  }
  Folder folder;
  Warnings warnings;
  checked_file(folder.write("log.csv", "time,ph,do\n,7,8\n2024-06-14 10:00,7,8\n"), {.timezone = "UTC"}, "",
               warnings.job());
  CHECK_THAT(warnings.text, ContainsSubstring("line 2: skipped"));
}

TEST_CASE("a zone or a clock that the file states anywhere is used", "[readings]") {
  for (const char* text :
       {"Time (UTC + 10),ph\n2024-01-13 22:15,7", "DateTimeUTC,UTCOffset,ph\n2024-01-13 12:15,-7,7",
        "Date,Time,ph\n2024-01-13T00:00-08:00,04:15,7", "Time (America/Denver),ph\n2024-01-13 05:15,7",
        "Time (Eastern Standard Time),ph\n2024-01-13 07:15,7", "# Time zone: UTC-08:00\ntime,ph\n2024-01-13 04:15,7",
        "Date,Collection Time (24hr),ph\n2024-01-13,1215,7", "Date,Hour,Mins,ph\n2024-01-13,12,15,7",
        "Deployment Date,Reading Time,ph\n2024-01-01,2024-01-13 12:15,7"}) {
    INFO(text);
    CHECK(column(checked(text), "time") == "2024-01-13T12:15:00Z");
  }
  CHECK_THROWS_WITH(checked("time,ph\n2024-01-13 11:00,7\n2024-01-13 12:00,7\n2024-01-13 01:00,7\n"),
                    ContainsSubstring("no AM or PM"));
}

TEST_CASE("yearly samples are not taken for the days of one month", "[table]") {
  CHECK_THROWS_WITH(read_dates(table_from("date,n\n15/06/18,1\n15/06/19,1\n15/06/20,1\n"), 0),
                    ContainsSubstring("`date_order`"));
}

TEST_CASE("of a day's statistics from USGS, the mean is the parameter", "[readings]") {
  CHECK(column(checked("datetime,11112_00300_00001,11113_00300_00003\n2024-06-14,12,7\n"), "do") == "7");
}

}  // namespace limno
