#include <gdal_utils.h>

#include <array>

#include "geo/gdal.hpp"
#include "support/check.hpp"
#include "support/folder.hpp"
#include "table/columns.hpp"
#include "table/dates.hpp"
#include "table/positions.hpp"

namespace limno {
namespace {

constexpr const char* clean = "Site,Chl µg/L,Secchi cm\nA,4.5,110\nB,12.25,95\n";

/// Each row's id, chla and secchi, as limno understands them.
std::string understood(const Table& table) {
  const Columns columns(table);
  std::string text;
  for (std::size_t r = 0; r < table.records.size(); ++r) {
    text += columns.id(r) + " " + to_text(columns.read(r, columns.require("chla", ""))) + " " +
            to_text(columns.read(r, columns.require("secchi", ""))) + ";";
  }
  return text;
}

constexpr const char* right = "A 4.5 1.1;B 12.25 0.95;";

std::string utf16(std::u16string_view text) {
  std::string bytes = "\xff\xfe";
  for (const char16_t unit : text) bytes += {static_cast<char>(unit & 0xffU), static_cast<char>(unit >> 8U)};
  return bytes;
}

/// Has GDAL write a CSV file in another format.
void translate(const Path& from, const Path& to, std::vector<const char*> arguments) {
  arguments.push_back(nullptr);
  const Dataset source = try_open(
      from, DatasetKind::vector,
      std::array<const char*, 4>{"X_POSSIBLE_NAMES=x", "Y_POSSIBLE_NAMES=y", "AUTODETECT_TYPE=YES", nullptr}.data());
  GDALDatasetH handle = source.get();
  GDALVectorTranslateOptions* options = GDALVectorTranslateOptionsNew(const_cast<char**>(arguments.data()), nullptr);
  GDALDatasetH written = GDALVectorTranslate(to.c_str(), nullptr, 1, &handle, options, nullptr);
  GDALVectorTranslateOptionsFree(options);
  REQUIRE(written != nullptr);
  GDALClose(written);
}

std::string first_date(const std::string& column, DateOrder order = DateOrder::unknown) {
  return read_dates(table_from("date|n\n" + column + "|1\n", {.date_order = order}), 0)
      .front()
      .transform(iso)
      .value_or("none");
}

}  // namespace

TEST_CASE("a sheet gives the same values however it was saved", "[table]") {
  const std::vector<std::string> variants{
      clean,
      "Site;Chl µg/L;Secchi cm\r\nA;4,5;110\r\nB;12,25;95\r\n",
      "Site\tChl µg/L\tSecchi cm\rA\t4.5\t110\rB\t12.25\t95",
      "\ufeffsep=;\nSITE;CHL (UG/L);SECCHI [CM];\nA;4.5;110;\n\n;;;\nB;12.25;95;\n",
      "June\nBy,Li\n\nSite,Chl ug/L,Secchi cm\nA, 4.5 ,110\nB,1.225E1,95.0\nTotal,16.75,205\n",
      "Site,Chlorophyll,Unit,Secchi,Secchi units\nA,4.5,ug/L,110,cm\nB,0.01225,mg/L,0.95,m\n",
      R"("Site","Chl-a","Secchi"
"","mg/m³","cm"
"A","4,5","110"
"B","12,25","95")",
      "Site,Chl ug/L,Secchi cm\n,-,-\nA,4.5E-3 mg/L,110\nB,12.25,95\n",
      "# in the boat\nSite,Chl mg/L,Secchi (m)\nA,0.0045,1.1\nSite,Chl mg/L,Secchi (m)\nB,0.01225,.95\n",
      "点位,叶绿素a（μg/L）,透明度（cm）\nA,４．５,110\nB,12.25,95\n",
      ",site,chla,secchi\n0,A,4.5,1.1\n1,B,12.25,0.95\n",
      "Site,Chl (ug/L),Secchi (cm)\n,ug/L,cm\nA,4.5 µg/L,1.1 m\nB,12.25,95cm\n",
      utf16(u"Site\tChl µg/L\tSecchi cm\r\nA\t4.5\t110\r\nB\t12.25\t95\r\n"),
  };
  for (const std::string& variant : variants) {
    INFO(variant);
    CHECK(understood(table_from(variant)) == right);
  }
  CHECK(understood(table_from("Site,Chl \xb5g/L,Secchi cm\nA,4.5,110\nB,12.25,95\n", {.encoding = "WINDOWS-1252"})) ==
        right);
}

TEST_CASE("workbooks and vector files read as their CSV does", "[table]") {
  Folder folder;
  const Path csv =
      folder.write("lab.csv", "Site,Chl ug/L,Secchi cm,x,y\nA,4.5,110,380985,2132685\nB,12.25,95,380990,2132680\n");
  translate(folder.write("notes.csv", "who,what\nLi,boat\n"), folder / "lab.xlsx", {});
  translate(csv, folder / "lab.xlsx", {"-update"});
  CHECK(understood(read_table(folder / "lab.xlsx")) == right);
  translate(csv, folder / "lab.xlsx", {"-update", "-nln", "July"});
  CHECK_THROWS_WITH(read_table(folder / "lab.xlsx"), ContainsSubstring("notes, lab, July with `sheet`"));
  CHECK(understood(read_table(folder / "lab.xlsx", {.sheet = "july"})) == right);

  translate(csv, folder / "lab.gpkg", {"-s_srs", "EPSG:32647", "-t_srs", "EPSG:4326"});
  const Table points = read_table(folder / "lab.gpkg");
  CHECK(understood(points) == right);
  const Point first = *read_positions(points, Columns(points)).points.front();
  CHECK_THAT(first.x, WithinAbs(97.867335, 1e-6));
  CHECK_THAT(first.y, WithinAbs(19.284403, 1e-6));
}

TEST_CASE("a workbook that counts days from 1904 gives the dates that Excel shows", "[table]") {
  // Written by openpyxl: a title, an empty row, then a header, with 1 and 3 February 2024.
  const Table table = read_table(LIMNO_TESTS_DIR "/stored/epoch-1904.xlsx");
  CHECK(read_dates(table, 1) == std::vector{make_date(2024, 2, 1), make_date(2024, 2, 3)});
  CHECK_THAT(table.place(0), ContainsSubstring("row 4"));
}

TEST_CASE("headers resolve to parameters and units", "[table]") {
  const auto read = [](const std::string& header, const std::string& value) {
    const Table table = table_from("id|" + header + "\nA|" + value + "\n");
    const Columns columns(table);
    return columns[1].name + " = " + to_text(columns.read(0, 1)) + " " + columns[1].unit.value_or("?");
  };
  CHECK(read("Chl ug/L", "4") == "chla = 4 µg/L");
  CHECK(read("Chl_ugL", "4") == "chla = 4 µg/L");
  CHECK(read("Secchi cm", "110") == "secchi = 1.1 m");
  CHECK(read("Turbid+ NTU", "3") == "turbidity = 3 NTU");
  CHECK(read("TP (µg L⁻¹)", "<20") == "tp = <0.02 mg/L");
  CHECK(read("COD Mn, mg/L", "3") == "codmn = 3 mg/L");
  CHECK(read("COD mg/L", "3") == "cod = 3 mg/L");
  CHECK(read("Water temp (°F)", "68") == "temp = 20 °C");
  CHECK(read("TN", "1") == "tn = 1 mg/L");
  CHECK(read("Latitude Deg", "39") == "lat = 39 ?");
  // None of these is the parameter that it starts like.
  CHECK(read("pH mV", "-124") == "pH mV = -124 mV");
  CHECK(read("DO %", "95") == "DO % = 95 %");
  CHECK(read("Chl RFU", "2") == "Chl RFU = 2 RFU");
  CHECK(read("Air Temp C", "25") == "Air Temp C = 25 C");
  CHECK(read("Secchi depth", "110") == "Secchi depth = 110 ?");
}

TEST_CASE("a unit that limno does not know, under the header, is never taken for the default", "[table]") {
  const Table table = table_from("id,chla,secchi\n,ug/L,fathoms\nA,4,2\n");
  CHECK_FALSE(Columns(table).find("secchi"));
}

TEST_CASE("implausible values stop the run until the unit is declared", "[table]") {
  const Table table = table_from("id,secchi\nA,1.5\nB,180\n");
  CHECK_THROWS_WITH(Columns(table).require_plausible(1),
                    ContainsSubstring("line 3") && ContainsSubstring("180 m") && ContainsSubstring("`unit`"));
  const Columns declared(table, {"secchi=cm"});
  declared.require_plausible(1);
  CHECK_THAT(declared.read(1, 1).value, near(1.8));
  CHECK_THROWS_WITH(Columns(table, {"secchi=kg"}), ContainsSubstring("not a unit of secchi"));
}

TEST_CASE("a lone letter beyond ASCII does not make UTF-8 another encoding", "[table]") {
  for (const std::string header : {"Cond (µS/cm)", "Turbidité", "Moë", "✅"})
    CHECK(table_from("id," + header + "\nA,1\n").header[1] == header);
}

TEST_CASE("a qualifier in its own column is part of the value", "[table]") {
  const Table table = table_from("id,Qualifier,tp\nA,<,0.01\nB,>,2\nC,,0.5\n");
  const Columns columns(table);
  CHECK(to_text(columns.read(0, 2)) + " " + to_text(columns.read(1, 2)) + " " + to_text(columns.read(2, 2)) ==
        "<0.01 >2 0.5");
  CHECK_THROWS_WITH(Columns(table_from("tn,Qualifier,tp\n1,<,0.01\n")), ContainsSubstring("could be about"));
}

TEST_CASE("the day of sampling is found under any header, or asked for", "[table]") {
  const auto day = [](const std::string& text) {
    const Table table = table_from(text);
    return sampling_dates(table, Columns(table)).front().transform(iso).value_or("none");
  };
  CHECK(day("id,Survey date\nA,45443\n") == "2024-05-31");
  CHECK(day("id,Collected,Date analysed\nA,31 May 2024,2024-06-20\n") == "2024-05-31");
  CHECK(day("Year,Month,Day\n2024,May,31\n") == "2024-05-31");
  CHECK(day("id,cells\n1-2-24,45443\n") == "none");
  CHECK_THROWS_WITH(day("Start,End\n2024-05-31,2024-06-20\n"), ContainsSubstring("Rename the right one"));
  CHECK_THROWS_WITH(day("id,Month\nA,June\nB,July\n"), ContainsSubstring("Add a date column"));
}

TEST_CASE("two columns of one parameter are never mixed up", "[table]") {
  const Table table = table_from("id,Chl ug/L,Chlorophyll mg/L\nA,4,0.005\n");
  const Columns columns(table);
  CHECK_THROWS_WITH(columns.find("chla"), ContainsSubstring("could be any of"));
  CHECK(columns.read(0, columns.require("Chlorophyll mg/L", "")).value == 5);
  CHECK_THROWS_WITH(Columns(table_from("id,560,560 nm\nA,1,2\n")), ContainsSubstring("columns 2 and 3"));
}

TEST_CASE("an ambiguous number is an error that says how to settle it", "[table]") {
  const std::string text = "id;cond\nA;1,250\nB;980\n";
  CHECK_THROWS_WITH(read_cell(table_from(text), 0, 1), ContainsSubstring("line 2") && ContainsSubstring("`decimal`"));
  CHECK(read_cell(table_from(text, {.decimal = DecimalMark::point}), 0, 1).value == 1250);
  CHECK(read_cell(table_from(text, {.decimal = DecimalMark::comma}), 0, 1).value == 1.25);
  CHECK(read_cell(table_from("id;tn\nA;1,250\nB;0,98\n"), 0, 1).value == 1.25);
  CHECK_THROWS(read_cell(table_from("lat;cond\n39.7491;2.350\n39.7492;860\n"), 0, 1));
  CHECK_THROWS(read_cell(table_from("id;cond;tn\nA;1.250;0,98\n"), 0, 1));
  CHECK(read_cell(table_from("id;n\nA;1.234,5\n"), 0, 1).value == 1234.5);
  CHECK(read_cell(table_from("id;n\nA;1 234.5\n"), 0, 1).value == 1234.5);
}

TEST_CASE("cells that are not plain values keep their meaning", "[table]") {
  const Table table = table_from("id|x\nA|< 0.01\nB|>200\nC|n/a\nD|-9999\nE|about 4\nF|inf\nG|−3\n");
  using enum Reading::Kind;
  std::vector<Reading::Kind> kinds(table.records.size());
  for (std::size_t r = 0; r < kinds.size(); ++r) kinds[r] = read_cell(table, r, 1).kind;
  CHECK(kinds == std::vector{below, above, missing, missing, unreadable, unreadable, value});
  CHECK(read_cell(table, 0, 1).value == 0.01);
  CHECK(read_cell(table, 6, 1).value == -3);
}

TEST_CASE("a broken table is refused with its place", "[table]") {
  CHECK_THROWS_WITH(table_from(""), ContainsSubstring("empty"));
  CHECK_THROWS_WITH(table_from("id,chla\n"), ContainsSubstring("no rows"));
  CHECK_THROWS_WITH(table_from("id,chla,note\nA,1,calm\nB,2,\"\nC,3,\"\nD,4,\n"),
                    ContainsSubstring("line 3") && ContainsSubstring("ditto"));
  CHECK_THROWS_WITH(table_from("id,site,TP mg/L\nA,a,1\nid,site,TP ug/L\nB,b,2\n"),
                    ContainsSubstring("repeated with changes"));
  CHECK_THROWS_WITH(table_from("id,chla,tn\nA,1,2\nB,2,3\n\"C,3,4\nD,4,5\n"),
                    ContainsSubstring("line 4") && ContainsSubstring("quotation mark"));
  CHECK_THROWS_WITH(table_from("id,chla,tn\n\"A\nA\",1,2\nB,2,5,3\nC,3,4\n"),
                    ContainsSubstring("line 4") && ContainsSubstring("4 cells"));
}

TEST_CASE("dates are read in common spellings, and an ambiguous one is an error", "[table]") {
  for (const char* spelling :
       {"2024-05-31", "2024/5/31 9:30", "2024-05-31T23:10:00-08:00", "2024_05_31 12:52:03", "20240531", "2024年5月31日",
        "31/05/2024", "5/31/24", "31.05.2024", "31 May 2024", "May 31, 2024", "31-may-24", "45443", "45443.75"}) {
    INFO(spelling);
    CHECK(first_date(spelling) == "2024-05-31");
  }
  CHECK_THROWS_WITH(first_date("01/02/2024"),
                    ContainsSubstring("2024-02-01 or 2024-01-02") && ContainsSubstring("`date_order`"));
  CHECK(first_date("01/02/2024", DateOrder::month_first) == "2024-01-02");
  CHECK(first_date("01/02/2024|1\n13/02/2024") == "2024-02-01");
  CHECK_THROWS_WITH(first_date("13/02/2024|1\n02/13/2024"), ContainsSubstring("line 3"));
  CHECK_THROWS_WITH(first_date("spring"), ContainsSubstring("not a date"));
  CHECK(first_date("n/a") == "none");
}

TEST_CASE("coordinates are read as degrees, minutes and seconds too", "[table]") {
  const Table table = table_from("lat|lon\n39°02'06\"N|84°08'24\"W\nN 39 2.1|-84,14\n39.035 E|84.14 N\nn/a|\n");
  const auto points = read_positions(table, Columns(table)).points;
  for (const std::size_t row : {0U, 1U}) {
    CHECK_THAT(points[row]->x, near(-84.14));
    CHECK_THAT(points[row]->y, near(39.035));
  }
  CHECK_THAT(points[2].error(), ContainsSubstring("cannot be read"));
  CHECK_THAT(points[3].error(), ContainsSubstring("no position"));
  const Table accounted = table_from("lat,lon\n27.5-,(58.8)\n");
  const Point signed_by_format = read_positions(accounted, Columns(accounted)).points[0].value();
  CHECK(std::tie(signed_by_format.x, signed_by_format.y) == std::tuple(-58.8, -27.5));
  const Table west = table_from("Latitude (S),Longitude (W)\n27.5,58.8\n");
  const Point signed_by_header = *read_positions(west, Columns(west)).points[0];
  CHECK(std::tie(signed_by_header.x, signed_by_header.y) == std::tuple(-58.8, -27.5));
  const Table projected = table_from("Easting,Northing\n380985,2132685\n");
  CHECK_THROWS_WITH(read_positions(projected, Columns(projected)), ContainsSubstring("`crs`"));
}

TEST_CASE("written text stays text in a spreadsheet, and reads back unchanged", "[table]") {
  const Table table{.header = {"id", "note", "value"},
                    .records = {{.cells = {"=1+1", "a, \"b\";\nc", "-3.5"}}, {.cells = {"@cmd", "Moë", "+x"}}}};
  const std::string csv = to_csv(table);
  CHECK(csv == "\ufeffid,note,value\n'=1+1,\"a, \"\"b\"\";\nc\",-3.5\n'@cmd,Moë,'+x\n");
  const Table again = table_from(csv);
  CHECK(again.header == table.header);
  for (const std::size_t row : {0U, 1U}) CHECK(again.records.at(row).cells == table.records[row].cells);
}

}  // namespace limno
