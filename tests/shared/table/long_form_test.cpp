#include "core/random.hpp"
#include "core/text.hpp"
#include "support/check.hpp"
#include "support/tables.hpp"

namespace limno {

TEST_CASE("no result lands on another sample, whatever the columns are called", "[table]") {
  Random random(3);
  for (int trial = 0; trial < 200; ++trial) {
    // Each value says which sample it is of. Only the layers may lack a header that limno knows and still be merged.
    const std::string site = random.below(2) == 0 ? "site" : "Wo";
    const std::string date = random.below(2) == 0 ? "date" : "Wann";
    std::vector<std::string> rows;
    for (std::size_t sample = 0; sample < 12; ++sample) {
      for (const char* parameter : {"tp", "tn", "codmn"}) {
        const bool is_everywhere = parameter == std::string_view("codmn");
        if (!is_everywhere && random.below(3) == 0) continue;
        rows.push_back(fmt::format("S{},2024-06-1{},L{},{},{},method of {},{}", sample / 4, sample / 2 % 2, sample % 2,
                                   parameter, sample + 1, parameter, rows.size()));
      }
    }
    for (std::size_t r = rows.size(); r > 1; --r) std::swap(rows[r - 1], rows[random.below(r)]);
    const std::string text =
        fmt::format("{},{},Schicht,parameter,value,Method,Result no\n{}\n", site, date, join(rows, "\n"));
    INFO(text);
    const Table table = table_from(text);
    REQUIRE(table.records.size() == 12);
    for (std::size_t r = 0; r < 12; ++r) {
      for (const char* parameter : {"tp", "tn"})
        CHECK((cell(table, r, parameter).empty() || cell(table, r, parameter) == cell(table, r, "codmn")));
    }
  }
}

TEST_CASE("a site or date that is typed only on a sample's first row is an error", "[table]") {
  CHECK_THROWS_WITH(table_from("site,date,parameter,value\nA,2024-06-14,tp,1\n,,tn,2\nB,2024-06-14,tp,3\n"),
                    ContainsSubstring("line 3") && ContainsSubstring("every row"));
}

TEST_CASE("a code that limno does not know stops the run until the user explains it", "[table]") {
  for (const char* text : {"site,parameter,value,qualifier\nA,tp,0.05,ZZ\n", "site,tp,tp flag\nA,0.05,ZZ\n"}) {
    INFO(text);
    CHECK_THROWS_WITH(values_of(table_from(text), "tp"), ContainsSubstring("\"ZZ\"") && ContainsSubstring("`code`"));
    CHECK(values_of(table_from(text, {.codes = {"zz=below"}}), "tp") == "<0.05");
  }
  CHECK_THROWS_WITH(table_from("site,parameter,value,qualifier\nA,tp,0.05,J;ZZ\n"), ContainsSubstring("J;ZZ"));
  CHECK_THROWS_WITH(table_from("site,matrix,parameter,value\nA,Glop,tp,0.05\n"), ContainsSubstring("Glop"));
}

TEST_CASE("a code belongs to the value on its own side", "[table]") {
  CHECK(values_of(table_from("site,Hg,Flag,tp,Flag\nA,1,<,0.05,\nB,1,,0.05,<\n"), "tp") == "0.05|<0.05");
  CHECK(values_of(table_from("site,Flag,tp,Flag,tn\nA,<,0.05,,1\nB,,0.05,<,1\n"), "tp") == "<0.05|0.05");
  CHECK_THROWS_WITH(values_of(table_from("site,tn,tp,Flag\nA,1,0.05,R\n"), "tp"), ContainsSubstring("could be about"));
}

TEST_CASE("one result in two forms is one result, and two names that never meet are one parameter", "[table]") {
  const std::string header = "site,date,parameter,value,unit\n";
  CHECK(
      values_of(
          table_from(
              header +
              "A,2024-06-14,Ammonia and ammonium,0.1,mg/l as N\nA,2024-06-14,Ammonia and ammonium,0.129,mg/l as NH4\n"),
          "nh3n") == "0.1");
  CHECK(values_of(table_from(header + "A,2024-06-14,TP,20,ug/L\nB,2024-06-14,Total phosphorus,0.03,mg/L\n"), "tp") ==
        "0.02|0.03");
  CHECK_THROWS_WITH(
      values_of(
          table_from(header + "A,2024-06-14,Conductivity,200,uS/cm\nA,2024-06-14,Specific conductance,250,uS/cm\n"),
          "cond"),
      ContainsSubstring("could be any of"));
}

TEST_CASE("a raised digit is a power or no number, and never a digit", "[table]") {
  CHECK(values_of(table_from("id,x\nA,2.5×10⁻²\nB,1.2×10³\nC,7.2¹\nD,ND(0.01)\n"), "x") == "0.025|1200||<0.01");
}

}  // namespace limno
