#include <cpl_vsi.h>

#include "core/text.hpp"
#include "geo/gdal.hpp"
#include "support/check.hpp"
#include "support/tables.hpp"
#include "table/columns.hpp"
#include "table/dates.hpp"

namespace limno {
namespace {

void add_to_zip(const Path& zip, const std::string& name, const std::string& content) {
  start_gdal();
  VSILFILE* file = VSIFOpenL(fmt::format("/vsizip/{}/{}", zip.string(), name).c_str(), "wb");
  REQUIRE(file != nullptr);
  VSIFWriteL(content.data(), 1, content.size(), file);
  VSIFCloseL(file);
}

}  // namespace

TEST_CASE("one sheet gives the same values in every layout", "[table]") {
  for (const char* text :
       {"Site      TP (ug/L)   Secchi cm\n--------  ---------   ---------\nOld weir         20         110\nSouth      "
        "      30          95\n",
        "Site TP_ugL Secchi_cm\nNorth 20 110\nSouthernmost 30 95\n",
        "Site,Results (ug/L),Field\n,TP,Secchi cm\nNorth,20,110\nSouth,30,95\n",
        ",TP,Secchi\nSite,ug/L,cm\nNorth,20,110\nSouth,30,95\n",
        "Project:,Alder,June\nSite,TP ug/L,Secchi cm\nNorth,20,110\nSouth,30,95\nDetection limit,5,\nClass III "
        "limit,≤50,≥100\nAnalysed by the county's own laboratory,,\n",
        "<html><body><table><tr><td>Menu</td></tr></table><table><tr><th rowspan=2>Site<th colspan=2>Water<tr><th>TP "
        "&micro;g/L<th>Secchi cm<tr><td>North<td>20<td>110<tr><td>South<td>30<td>95</table>",
        "<?xml version='1.0'?><Lab><Sample "
        "site='North'><Result><Parameter>TP</Parameter><Value>20</Value><Unit>ug/L</Unit></"
        "Result><Result><Parameter>Secchi</Parameter><Value>110</Value><Unit>cm</Unit></Result></Sample>"
        "<Sample "
        "site='South'><Result><Parameter>TP</Parameter><Value>30</Value><Unit>ug/L</Unit></"
        "Result><Result><Parameter>Secchi</Parameter><Value>95</Value><Unit>cm</Unit></Result></Sample></Lab>",
        "<?xml version='1.0'?><Workbook xmlns:ss='urn:schemas-microsoft-com:office:spreadsheet'><Worksheet "
        "ss:Name='June'><Table><Row><Cell><Data>Site</Data></Cell><Cell ss:Index='3'><Data>TP "
        "ug/L</Data></Cell><Cell><Data>Secchi cm</Data></Cell></Row>"
        "<Row><Cell "
        "ss:MergeAcross='1'><Data>North</Data></Cell><Cell><Data>20</Data></Cell><Cell><Data>110</Data></Cell></"
        "Row><Row><Cell><Data>South</Data></Cell><Cell "
        "ss:Index='3'><Data>30</Data></Cell><Cell><Data>95</Data></Cell></Row></Table></Worksheet></Workbook>"}) {
    INFO(text);
    const Table table = table_from(text);
    CHECK(values_of(table, "tp") == "0.02|0.03");
    CHECK(values_of(table, "secchi") == "1.1|0.95");
  }
}

TEST_CASE("a group above a header can say that a column is not the water's", "[table]") {
  const Table table = table_from(",Air,Water\nSite,Temp C,Temp C\nA,30,20\n");
  CHECK(values_of(table, "temp") == "20");
  CHECK(table_from("site,tp\nCity Limit Bridge,0.1\nStandard Mine,0.2\n").records.size() == 2);
}

TEST_CASE("the user can name the header's row", "[table]") {
  const std::string text = "site,date,lat\nA,2024-05-31,39\nwho,Prof,Sicht\nB,1,110\n";
  CHECK(table_from(text, {.header_row = 3}).header == std::vector<std::string>{"who", "Prof", "Sicht"});
  CHECK_THROWS_WITH(table_from(text, {.header_row = 9}), ContainsSubstring("`header_row`"));
}

TEST_CASE("a workbook is known by its content, and an old one keeps its merged cells and formulas' results",
          "[table]") {
  Folder folder;
  // LibreOffice wrote these two from one sheet, with a merged site and date, and a formula for the second TP.
  for (const char* name : {"workbooks/lab.xls", "workbooks/lab.ods"}) {
    INFO(name);
    const Table table = read_table(folder.write("lab.csv", read_file(case_file(name), 1)));
    CHECK(values_of(table, "tp") == "0.25|0.02");
    CHECK(values_of(table, "do") == "2.5|9");
    CHECK(sampling_dates(table, Columns(table)).back() == make_date(2024, 6, 14));
  }
  CHECK(read_table(folder.write("lab.txt", read_file(case_file("merged-cells-down/lab.xlsx"), 1))).records.size() == 2);
  CHECK(failure_of([&] {
          read_table(folder.write("cut.xls", read_file(case_file("workbooks/lab.xls"), 1).substr(0, 2000)));
        }).code == Code::damaged_file);
}

TEST_CASE("Solinst's XML gives its channels' names and units", "[table]") {
  const Table table = checked(
      "<?xml "
      "version='1.0'?><Body_xle><File_info><Date>2024/07/01</Date></"
      "File_info><Ch1_data_header><Identification>TEMPERATURE</Identification><Unit>°F</Unit></Ch1_data_header><Data>"
      "<Log id='1'><Date>2024/06/14</Date><Time>09:00:00</Time><ms>0</ms><ch1>68</ch1></Log><Log "
      "id='2'><Date>2024/06/14</Date><Time>09:15:00</Time><ms>0</ms><ch1>68</ch1></Log></Data></Body_xle>");
  CHECK(column(table, "time") == "2024-06-14T09:00:00Z 2024-06-14T09:15:00Z");
  CHECK(column(table, "temp") == "20 20");
}

TEST_CASE("a table that is too wide, and a workbook of scattered cells, are refused", "[table]") {
  std::string header = "id";
  for (int c = 0; c < 100'000; ++c) header += fmt::format(",c{}", c);
  CHECK_THROWS_WITH(table_from(header + "\n" + header + "\n"), ContainsSubstring("16384 columns"));

  Folder folder;
  std::string rows;
  for (int row = 1; row <= 1000; ++row)
    rows += fmt::format("<row r='{0}'><c r='A{0}'><v>1</v></c><c r='XFD{0}'><v>1</v></c></row>", row);
  add_to_zip(folder / "sparse.zip", "xl/workbook.xml",
             "<workbook xmlns:r='r'><sheets><sheet name='a' r:id='one'/></sheets></workbook>");
  add_to_zip(folder / "sparse.zip", "xl/_rels/workbook.xml.rels",
             "<Relationships><Relationship Id='one' Target='sheet.xml'/></Relationships>");
  add_to_zip(folder / "sparse.zip", "xl/sheet.xml", "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
  CHECK_THROWS_WITH(read_table(folder / "sparse.zip"), ContainsSubstring("stray cells"));
}

TEST_CASE("white space does not get a formula past the guard", "[table]") {
  CHECK(to_csv({.header = {" =1+1", "\t@x", " -3"}}) == "' =1+1,\"'\t@x\", -3\n");
}

TEST_CASE("a wrong guess at the encoding is an error, and never loses a parameter", "[table]") {
  // GB18030's degree sign, and its 总磷.
  for (const char* text : {"id,ph,Temp \xa1\xe3"
                           "C\nA,7,20\n",
                           "id,ph,\xd7\xdc\xc1\xd7 mg/L\nA,7,20\n"}) {
    CHECK_THROWS_WITH(table_from(text), ContainsSubstring("`encoding`"));
    CHECK(names_parameter(table_from(text, {.encoding = "GB18030"}).header.back()));
  }
}

TEST_CASE("a table that would be misread is refused with its cause", "[table]") {
  CHECK_THROWS_WITH(values_of(table_from("Determinand,Units,S1,S2\npH,,7.1,7.2\nTP,mg/L,0.1,0.2\n"), "tp"),
                    ContainsSubstring("transpose"));
  CHECK_THROWS_WITH(
      checked("time,What,Data,Units\n2024-06-14 10:00,Noise,207,mV\n2024-06-14 10:01,Temperature,13.6,°C\n"),
      ContainsSubstring("What=parameter"));
  CHECK_THROWS_WITH(
      checked("Beach Name,time,ph\nOhio,2024-06-14 10:00,7\nOhio,2024-06-14 11:00,7\nRainbow,2024-06-14 12:00,8\n"),
      ContainsSubstring("Beach Name=site"));
  CHECK_THROWS_WITH(
      checked("Start date / time =10:00 14/06/24\n2024/06/14 10:00:00,21.1,7.2\n2024/06/14 11:00:00,21.2,7.1\n"),
      ContainsSubstring("row of headers"));
  CHECK(column(checked("#YY  MM DD hh mm  WTMP\n#yr  mo dy hr mn  degC\n2024 06 14 09 30  21.1\n"), "time") ==
        "2024-06-14T09:30:00Z");
}

TEST_CASE("an encoding is found from the first text beyond ASCII, however late", "[table]") {
  std::string text = "time,site,ph\n";
  for (Time minute = 0; minute < 50'000; ++minute)
    text += iso_time(20'000 * one_day + minute * one_minute) + ",Alder,7\n";
  const Table table = checked(text + iso_time(20'040 * one_day) + ",Moë,7\n");
  CHECK(cell(table, 50'000, "station") == "Moë");
}

}  // namespace limno
