#include <numbers>

#include "core/text.hpp"
#include "support/check.hpp"
#include "support/simulated.hpp"
#include "support/survey.hpp"
#include "support/tables.hpp"
#include "training/fit.hpp"

namespace limno {

TEST_CASE("a long sheet reads as the wide one does, in English, Spanish or Chinese", "[table]") {
  for (const char* text :
       {"Site,Date,Parameter,Result,Unit,Method\nA,2024-05-31,TP,20,ug/"
        "L,m1\nB,2024-05-31,Secchi,95,cm,m2\nB,2024-05-31,tp,0.03,mg/L,m1\nA,2024-05-31,Secchi,110,cm,m2\n",
        "Informe\n\nestación;parámetro;valor;unidad\nA;Fósforo total;0,02;mg/L\nA;Transparencia;1,1;m\n\nB;Fósforo "
        "total;0,03;mg/L\nB;Transparencia;0,95;m\n",
        "点位,监测项目,监测值,单位\nA,总磷,0.02,mg/L\nB,总磷,0.03,mg/L\nA,透明度,110,cm\nB,透明度,95,cm\n",
        "Result ID,site,analyte,value\n1,A,tp,0.02\n2,A,secchi,1.1\n3,B,tp,0.03\n4,B,secchi,0.95\n"}) {
    INFO(text);
    const Table table = table_from(text);
    CHECK(values_of(table, "tp") == "0.02|0.03");
    CHECK(values_of(table, "secchi") == "1.1|0.95");
  }
  CHECK(values_of(table_from("site,param,value\nA,tp,0.02\nA,tp,0.04\n"), "tp") == "0.02|0.04");
  CHECK(values_of(table_from("site,param,value,unit\nA,do,,\nB,do,8,mg/L\nB,do,95,%\n"), "do") == "|8");
  for (const char* header : {"Result Units", "Reporting Units", "Result_MeasureUnit", "In"})
    CHECK(values_of(table_from(fmt::format("site,param,value,{}\nA,TP,12,ug/L\n", header)), "tp") == "0.012");
  CHECK_THROWS_WITH(table_from("param,value\ntp,0.02\ntn,1\n"), ContainsSubstring("which sample"));
}

TEST_CASE("a non-detect keeps its limit and side, and a failed analysis is missing", "[table]") {
  CHECK(values_of(table_from("id,tp\nA,<0.01\nB,0.02\nC,< 0.23\nD,0.01L\n"), "tp") == "<0.01|0.02|<0.23|<0.01");
  CHECK(values_of(table_from("site,parameter,qualifier,value,detection "
                             "limit\nA,tp,,,0.01\nB,tp,<,0.01,0.01\nC,tp,>,2,\nD,tp,ND,,0.02\n"),
                  "tp") == "|<0.01|>2|<0.02");

  const Table table = table_from(matchup_csv(20) + "low,lake 1,<3,0.02,0.05,0.02,0.008,0.004\n");
  Warnings warnings;
  const Model model =
      fit_table(table, Columns(table), {.target = "chla", .recipe = "bayes-ridge"}, warnings.job()).model;
  CHECK(model.new_flight.validation.samples.back().observed == 1.5);
  CHECK_THAT(warnings.text, ContainsSubstring("<x counts as x/2"));
}

TEST_CASE("a lab's export gives only its measurements of the water, each in its own unit", "[table]") {
  const Table table = table_from(
      "Site,QC Type,Analyte,Fraction,Result,Units,Flag,RL,RL "
      "Units\nA,Sample,TP,Total,0.1,mg/L,,5,ug/L\nA,Sample,TP,Dissolved,0.01,mg/L,,5,ug/L\n"
      "A,Matrix "
      "spike,TP,Total,0.6,mg/L,,5,ug/L\nB,Sample,TP,Total,ND,mg/L,,5,ug/L\nC,Sample,TP,Total,0.01,mg/"
      "L,<,,\nD,Sample,TP,Total,0.5,mg/L,R,,\n");
  CHECK(values_of(table, "tp") == "0.1|<0.005|<0.01");
  CHECK(table.skipped.size() == 2);
}

TEST_CASE("a row with a negative band is floored, and one of fill is left out", "[table]") {
  const Table table =
      table_from(matchup_csv(20) + "dark,lake 1,3,0.02,0.05,0.02,0.008,-0.002\nfill,lake 1,3,2,2,2,2,2\n");
  const FitResult result = fit_table(table, Columns(table), {.target = "chla", .recipe = "bayes-ridge"});
  CHECK(result.floored == 1);
  REQUIRE(result.left_out.size() == 1);
  CHECK(result.left_out[0].id == "fill");
}

TEST_CASE("any column can be named by hand, or dropped", "[table]") {
  const std::string text = "Pt,Sichttiefe,Chl,Chl F\nA,110,4,9\n";
  const Table table = table_from(text, {.names = {"pt=id", "Sichttiefe=secchi cm", "Chl=_", "Chl F=chla"}});
  CHECK(Columns(table).id(0) == "A");
  CHECK(values_of(table, "secchi") == "1.1");
  CHECK(values_of(table, "chla") == "9");
  CHECK(values_of(table_from("site,param,value\nA,Sicht,110\n", {.names = {"Sicht=secchi cm"}}), "secchi") == "1.1");
  CHECK_THROWS_WITH(table_from(text, {.names = {"Depth=secchi"}}), ContainsSubstring("no column \"Depth\""));
}

TEST_CASE("spectra in a second table are joined by id, never by order", "[table]") {
  Folder folder;
  const std::string lab = "Sample ID,chla\nb,5\nc,6\nA,7\n";
  const Table table =
      table_from(lab, {.spectra = folder.write("spectra.csv", "id;560;650\na;0,01;0,02\nb;0,03;0,04\n")});
  CHECK(values_of(table, "650") == "0.04||0.02");
  CHECK_THROWS_WITH(table_from(lab, {.spectra = folder.write("twice.csv", "id,560\na,0.01\na,0.02\n")}),
                    ContainsSubstring("second spectrum"));
  CHECK_THROWS_WITH(table_from(lab, {.spectra = folder.write("other.csv", "id,560\n1,0.01\n")}),
                    ContainsSubstring("Write them alike"));

  const std::string visits = "site,date,chla\nA,2024-01-10,5\nA,2024-06-10,6\nA,2024-09-10,7\n";
  CHECK(values_of(table_from(visits, {.spectra = folder.write(
                                          "dated.csv", "site,date,560\nA,2024-06-11,0.02\nA,2024-01-10,0.01\n")}),
                  "560") == "0.01|0.02|");
  CHECK_THROWS_WITH(table_from(visits, {.spectra = folder.write("undated.csv", "site,560\nA,0.02\n")}),
                    ContainsSubstring("several days"));
}

TEST_CASE("a table of Rrs predicts as its reflectance does", "[table]") {
  const Model model = fitted_model();
  const auto predicted = [&](const std::string& header, double divisor, const TableOptions& options = {}) {
    std::string text = header + "\nA";
    for (int band = 0; band < 5; ++band) text += fmt::format(",{}", water(0.5, band) / divisor);
    const Table table = table_from(text, options);
    return number(predicted_table(model, table), 0, "predicted");
  };
  const double expected = predicted("id,450,560,650,730,840", 1);
  CHECK_THAT(predicted("id,Rrs_450,Rrs_560,Rrs(650),rrs730,Rrs 840", std::numbers::pi), near(expected, 1e-4));
  CHECK_THAT(predicted("id,450,560,650,730,840", std::numbers::pi, {.is_rrs = true}), near(expected, 1e-4));
}

}  // namespace limno
