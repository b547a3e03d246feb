#include "workflow/run.hpp"

#include <fmt/format.h>

#include <cmath>

#include "simulate/reservoir.hpp"
#include "support/check.hpp"
#include "support/folder.hpp"
#include "support/simulated.hpp"

namespace limno {
namespace {

/// An image that greens from left to right, 40 samples on it and one off it. `noise` has nothing to do with the image.
Path write_project(Folder& folder, const std::string& settings, const std::string& flight = "",
                   const std::string& id = "s") {
  write_image(folder / "june.tif",
              {.value = [](int x, int y, int band) { return water(x / 40.0 + y / 3000.0, band); }});
  Random random(0);
  std::string sheet = "id,x,y,chla,noise\n";
  for (int x = 0; x < 41; ++x)
    sheet += fmt::format("{}{},{},2131990,{},{}\n", id, x, 380'000.5 + x, chla_of(x / 40.0), random.uniform(1, 2));
  folder.write("lab.csv", sheet);
  return folder.write("project.toml", "samples = 'lab.csv'\ncrs = 'EPSG:32647'\nrecipe = 'knn'\n" + settings +
                                          "\n[[flights]]\nimage = 'june.tif'\n" + flight);
}

}  // namespace

TEST_CASE("the demo's maps are about as wrong as its report says, against the simulated truth") {
  const Folder folder;
  const Report report = run_demo({.pixel_m = 1}, folder.path()).report;
  CHECK(report.matched_count == 90);
  REQUIRE(report.targets.size() == 5);
  const std::string page = folder.read("report.html");
  CHECK_THAT(page, ContainsSubstring("Simulated data"));
  CHECK_FALSE((page.contains("http:") || page.contains("https:") || page.contains("<script")));

  constexpr std::array truths{&WaterQuality::chla_ug_l, &WaterQuality::secchi_m, &WaterQuality::codmn_mg_l,
                              &WaterQuality::tn_mg_l, &WaterQuality::tp_mg_l};
  for (std::size_t t = 0; t < truths.size(); ++t) {
    const ReportTarget& target = report.targets[t];
    REQUIRE(target.maps.size() == simulated_flights.size());
    double squares = 0;
    double count = 0;
    for (std::size_t flight = 0; flight < target.maps.size(); ++flight) {
      const Reservoir reservoir(flight, 0);
      const Pixels map(folder / target.maps[flight].file);
      for (int y = 0; y < map.height; y += 3) {
        for (int x = 0; x < map.width; x += 3) {
          const Point point{x + 0.5, y + 0.5};
          if (std::isnan(map(x, y))) continue;
          if (Reservoir::offshore_m(point) < -0.5) FAIL("land has a value");
          squares += std::pow(std::log(map(x, y) / reservoir.truth(point).*truths.at(t)), 2);
          ++count;
        }
      }
    }
    INFO(target.model.target.name);
    CHECK(target.model.validation.verdict == Verdict::usable);
    CHECK(count > 6 * 3500);
    // The stated error is against lab values, so it includes the lab's own error, which the truth lacks.
    const double real_over_stated = std::sqrt(squares / count) / target.model.validation.scores.log_error;
    CHECK(real_over_stated < 1.25);
    CHECK(real_over_stated > 0.5);
  }

  // Its project file is one that `run` takes as it stands.
  CHECK(load_project(folder / "survey/project.toml").match.flights.size() == 6);
}

TEST_CASE("the demo does not overwrite a project file that someone has edited") {
  Folder folder;
  std::filesystem::create_directory(folder / "survey");
  folder.write("survey/project.toml", "title = 'mine'\n");
  CHECK_THROWS_WITH(run_demo({}, folder.path()), ContainsSubstring("overwritten"));
}

TEST_CASE("a target without skill is reported and not mapped, and its older maps go") {
  Folder folder;
  const Path project = write_project(folder, "targets = ['chla', 'noise']");
  run_project(project, {.force = true}, folder / "out");
  CHECK(std::filesystem::exists(folder / "out/maps/june_noise.tif"));
  CHECK_THAT(folder.read("out/report.html"), ContainsSubstring("Mapped by force"));

  const Report report = run_project(project, {}, folder / "out").report;
  CHECK(report.targets[1].model.validation.verdict == Verdict::no_skill);
  CHECK(std::filesystem::exists(folder / "out/maps/june_chla.tif"));
  CHECK_FALSE(std::filesystem::exists(folder / "out/maps/june_noise.tif"));
  const std::string page = folder.read("out/report.html");
  for (const char* text : {"Not mapped", "noise (unit unknown)", "s40", "outside the image"})
    CHECK(page.contains(text));
  CHECK_FALSE(page.contains("Simulated data"));
}

TEST_CASE("users' text stays text in the report, and within the output folder") {
  Folder folder;
  run_project(
      write_project(folder, "targets = 'chla'\ntitle = '<script>{{ x }}'", "name = '../../<script>'", "<script>"), {},
      folder / "out");
  const std::string page = folder.read("out/report.html");
  CHECK_FALSE(page.contains("<script"));
  CHECK(page.contains("&#60;script&#62;{{ x }}"));
  CHECK(std::filesystem::exists(folder / "out/maps/script_chla.tif"));
}

TEST_CASE("a faulty project is refused with its line, and nothing is written") {
  const auto refused = [](const std::string& settings, const std::string& flight, const std::string& message) {
    Folder folder;
    CHECK_THROWS_WITH(run_project(write_project(folder, settings, flight), {}, folder / "out"),
                      ContainsSubstring(message));
    CHECK(folder.list() == std::vector<std::string>{"june.tif", "lab.csv", "project.toml"});
  };
  refused("", "", "no targets");
  refused("targets = ['chla', 'tp']", "", "no column \"tp\"");
  refused("targets = 'chla'", "scael = 2", "line 7: \"scael\"");
  refused("", "targets = 'chla'", "above the first [[flights]]");
  refused("targets = 'chla'\nradius = -1", "", "line 5: radius");
  refused("targets = chla", "", "line 4: this is not valid TOML");
  refused("version = 2", "", "Upgrade limno");
}

TEST_CASE("Harsha Lake runs from its GeoTIFF, workbook and outline") {
  const Path data = real_data("harsha");
  Folder folder;
  const Path project = folder.write("harsha.toml", fmt::format(R"(samples = '{0}/2016_0808_Harsha_WaterTruth.xlsx'
water = '{0}/Harsha_Lake_CRS.gpkg'
targets = ['chla', 'turbidity', 'secchi']
[[flights]]
image = '{0}/S2_Harsha.tif'
bands = '_,492,560,665,704,740,783,_,_'
scale = 1e-4
)",
                                                               data.string()));
  const Report report = run_project(project, {}, folder.path()).report;
  CHECK(report.left_out.empty());
  for (const ReportTarget& target : report.targets) {
    CHECK(target.model.validation.samples.size() == 42);
    REQUIRE(target.maps.size() == 1);
    CHECK(target.maps[0].mapped_ha > 700);
  }
  // Metres, from the sheet's centimetres.
  CHECK_THAT(report.targets[2].maps[0].mean, WithinAbs(0.9, 0.15));

  // The publishers' own GeoPackage has the stations in UTM: both files must lead to the same pixels, and to GDAL's.
  MatchOptions options = load_project(project).match;
  options.samples = data / "Harsha_Simple_Points_CRS.gpkg";
  const Table from_points = match_samples(options).matchups;
  const Table from_sheet = read_table(folder / "matchups.csv");
  const Table stations = read_table(options.samples);
  const Pixels red_edge(data / "S2_Harsha.tif", 5);
  REQUIRE(from_points.records.size() == 42);
  for (std::size_t row = 0; row < 42; ++row) {
    const double raw = red_edge(static_cast<int>((number(stations, row, "x") - 745'640) / 20),
                                static_cast<int>((4'326'000 - number(stations, row, "y")) / 20));
    CHECK_THAT(number(from_sheet, row, "704"), near(raw * 1e-4));
    CHECK(cell(from_points, row, "704") == cell(from_sheet, row, "704"));
    CHECK_THAT(number(from_points, row, "chla"), WithinAbs(number(from_sheet, row, "chla"), 0.0051));
  }
}

}  // namespace limno
