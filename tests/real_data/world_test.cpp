#include <cmath>
#include <map>

#include "project/run.hpp"
#include "support/check.hpp"
#include "support/folder.hpp"
#include "support/simulated.hpp"
#include "table/columns.hpp"
#include "world/built_in.hpp"
#include "world/formulas.hpp"

namespace limno {

TEST_CASE_METHOD(RealData, "each formula's stated error is its error on GLORIA", "[world]") {
  Table gloria = read_table(real_data("gloria/gloria_olci.csv"));
  const auto column = [&](const std::string& name) {
    return static_cast<std::size_t>(std::ranges::find(gloria.header, name) - gloria.header.begin());
  };
  // scripts/world/gloria.py says why one source is left out.
  std::erase_if(gloria.records, [&](const Record& record) {
    return record.cells[column("flagged")] != "0" || record.cells[column("dataset")] == "SchallesJ_US_Creighton";
  });
  for (Record& record : gloria.records) {
    if (record.cells[column("chla")].empty()) record.cells[column("chla")] = record.cells[column("chla_phaeo")];
  }
  for (const PublishedFormula& formula : published_formulas()) {
    if (formula.is_index()) continue;
    CAPTURE(formula.name());
    const Table table =
        predicted_table(built_in_model("formula:" + formula.name(), Columns(gloria).wavelengths_nm()), gloria);
    std::map<std::string, std::vector<double>> errors_by_water;
    for (std::size_t row = 0; row < table.records.size(); ++row) {
      const std::string observed = cell(table, row, std::string(formula.target));
      if (observed.empty() || std::stod(observed) <= 0 || cell(table, row, "predicted").empty() ||
          cell(table, row, "flags").contains("beyond"))
        continue;
      errors_by_water[cell(table, row, "site")].push_back(
          std::log(number(table, row, "predicted") / std::stod(observed)));
    }
    double squares = 0;
    double inside = 0;
    for (const auto& [water, errors] : errors_by_water) {
      const double weight = 1 / static_cast<double>(errors.size() * errors_by_water.size());
      for (const double error : errors) {
        squares += weight * error * error;
        inside += std::abs(error) <= formula.half_width ? weight : 0;
      }
    }
    CHECK_THAT(std::sqrt(squares), WithinAbs(formula.log_error, 0.01));
    CHECK_THAT(inside, WithinAbs(0.9, 0.02));
  }
}

TEST_CASE_METHOD(RealData, "Lake Erie's memory card gives an indicative report with no samples", "[world]") {
  const Folder folder;
  const Report report = run_project(real_data("frames/lake"), {}, folder / "out").report;
  REQUIRE(report.survey.targets.size() == 5);
  for (const SurveyTarget& target : report.survey.targets) {
    const SurveyMap& map = target.maps.at(0);
    CHECK(map.verdict == Verdict::indicative);
    CHECK(map.hectares(map.mapped) > 1);
    CHECK(map.withheld < map.mapped / 10);
  }
  CHECK(report.findings.grades[0].grade == 0);
}

}  // namespace limno
