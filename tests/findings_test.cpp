#include <fmt/ranges.h>

#include <cmath>

#include "core/error.hpp"
#include "core/sha256.hpp"
#include "core/text.hpp"
#include "findings/findings.hpp"
#include "monitor/monitor.hpp"
#include "simulate/reservoir.hpp"
#include "support/check.hpp"
#include "support/folder.hpp"
#include "support/simulated.hpp"
#include "workflow/predictor.hpp"
#include "workflow/run.hpp"

namespace limno {
namespace {

Grid metre_grid(int width, int height, double cell_m = 1) {
  return {width, height, Placement{Crs::named("EPSG:32647"), {380'000, cell_m, 0, 2'132'000, 0, -cell_m}},
          PixelSize{cell_m, cell_m, cell_m * cell_m}};
}

/// Water of 10 ± 10%, times `factor`.
MapSketch sketch_of(const Grid& cells, const std::function<double(int, int)>& factor) {
  MapSketch sketch(cells.whole().size());
  for (const auto [x, y] : lattice_within(cells.whole(), 1)) {
    const std::size_t at = cells.whole().index(x, y);
    sketch.estimate[at] = static_cast<float>(10 * factor(x, y));
    sketch.lower[at] = sketch.estimate[at] / 1.1F;
    sketch.upper[at] = sketch.estimate[at] * 1.1F;
    sketch.flags[at] = 0;
  }
  return sketch;
}

/// Two flights of one image that greens from left to right, with 40 samples on the first.
Path write_project(Folder& folder, const std::string& settings, double chla_factor = 1) {
  std::string sheet = "id,date,x,y,chla,tp\n";
  for (int x = 0; x < 40; ++x)
    sheet += fmt::format("s{},2024-06-01,{},2131990,{},{}\n", x, 380'000.5 + x, chla_factor * chla_of(x / 40.0),
                         0.03 + x / 1000.0);
  folder.write("lab.csv", sheet);
  for (const auto& [name, offset] : {std::pair("june.tif", 0.0), {"july.tif", 0.01}}) {
    if (!std::filesystem::exists(folder / name))
      write_image(folder / name,
                  {.value = [=](int x, int y, int band) { return water(x / 40.0 + y / 3000.0 + offset, band); }});
  }
  return folder.write("project.toml", "crs = 'EPSG:32647'\nrecipe = 'knn'\n" + settings +
                                          "\n[[flights]]\nimage = 'july.tif'\ndate = 2024-07-01\n[[flights]]\nimage = "
                                          "'june.tif'\ndate = 2024-06-01\ntime = '10:00+07:00'\n");
}

constexpr const char* with_samples = "samples = 'lab.csv'\ntargets = ['chla', 'tp']\n";

/// A flight of the simulated reservoir, at 2 m and without a footprint.
struct SimulatedWater {
  explicit SimulatedWater(Seed seed)
      : reservoir(3 + seed % 3, seed), flags(cells.whole().size()), reflectance(flags.size(), 5) {
    Random noise(seed);
    for (const auto [x, y] : lattice_within(cells.whole(), 1)) {
      const std::size_t at = cells.whole().index(x, y);
      const Point point{2.0 * x + 1, 2.0 * y + 1};
      Spectrum seen{};
      for (std::size_t band = 0; band < 5; ++band) {
        std::vector<double> pixels;
        for (int pixel = 0; pixel < 7; ++pixel) pixels.push_back(reservoir.observe(point, noise).at(band));
        std::ranges::sort(pixels, [](double a, double b) { return !std::isnan(a) && !(a >= b); });
        reflectance[at, band] = static_cast<float>(seen.at(band) = pixels[2]);
      }
      flags[at] = Reservoir::offshore_m(point) > 1 && !Reservoir::in_shadow(point) && !std::isnan(seen[0])
                      ? 0
                      : flag::not_water;
      if (flags[at] == 0) water.push_back(at);
      truth.push_back(reservoir.truth(point).chla_ug_l);
    }
  }

  [[nodiscard]] Point cell_of(std::size_t at) const {
    return {static_cast<int>(at) % cells.width + 0.5, std::floor(static_cast<double>(at) / cells.width) + 0.5};
  }

  /// The root mean square of the log error of a map from samples at those cells.
  [[nodiscard]] double error_with(const Rows& samples) const {
    std::string csv = "id,chla,450,560,650,730,840\n";
    for (const std::size_t at : samples)
      csv += fmt::format("s{},{},{}\n", at, truth[at] * std::exp(lab_errors.chla_ug_l * Random(at).normal()),
                         fmt::join(reflectance.row(at), ","));
    const Table table = table_from(csv);
    const Model model = fit_table(table, Columns(table), {.target = "chla", .recipe = "gp"}).model;
    Matrix spectra = reflectance.take_rows(water);
    const Matrix values = Predictor(model, model.general).predict(spectra).values;
    double sum = 0;
    for (std::size_t row = 0; row < water.size(); ++row)
      sum += std::pow(std::log(values[row, output::estimate] / truth[water[row]]), 2);
    return std::sqrt(sum / static_cast<double>(water.size()));
  }

  Grid cells = metre_grid(180, 120, 2);
  Reservoir reservoir;
  std::vector<Flags> flags;
  Matrix reflectance;
  Rows water;
  std::vector<double> truth;
};

}  // namespace

TEST_CASE("a plume is a hot spot, and a step in the lighting or a rise within the error is not") {
  const Grid cells = metre_grid(100, 80);
  const auto spots_of = [&](const std::function<double(int, int)>& factor, const std::array<double, 5>& response) {
    const MapSketch sketch = sketch_of(cells, factor);
    Matrix reflectance(cells.whole().size(), 5);
    for (std::size_t at = 0; at < reflectance.rows(); ++at) {
      for (std::size_t band = 0; band < 5; ++band)
        reflectance[at, band] = static_cast<float>(water(0.5, static_cast<int>(band)) *
                                                   std::pow(sketch.estimate[at] / 10, response.at(band)));
    }
    return find_hot_spots(std::array{SketchedMap{Target{"tp", "mg/L"}, &sketch}}, cells, reflectance);
  };
  constexpr std::array white{0.5, 0.5, 0.5, 0.5, 0.5};
  constexpr std::array muddy{0.1, 0.3, 0.7, 0.9, 1.0};
  const auto plume = [](double height) {
    return [=](int x, int y) { return 1 + height * std::exp(-std::pow(std::hypot(x - 30, y - 20) / 12, 2)); };
  };
  const auto strip = [](int x, int) { return x >= 70 ? 1.6 : 1; };
  const std::vector<HotSpot> found = spots_of(plume(1), white);
  REQUIRE(found.size() == 1);
  CHECK((!found[0].is_lighting && found[0].peak_cell.x == 30.5 && found[0].peak_cell.y == 20.5 &&
         found[0].excesses[0].peak == 20));
  CHECK(spots_of(plume(0.09), muddy).empty());
  CHECK(spots_of(strip, white).at(0).is_lighting);
  // A front between two waters is sharp too.
  CHECK(!spots_of(strip, muddy).at(0).is_lighting);
}

TEST_CASE("a change is real only beyond both errors, and only over water that both flights show") {
  const Grid cells = metre_grid(40, 10);
  const auto uneven = [](double factor) { return [=](int x, int) { return factor * (x < 20 ? 1 : 3); }; };
  const std::vector<std::int32_t> positions = overlay(cells, cells, all_rows(cells.whole().size()));
  MapSketch before = sketch_of(cells, uneven(1));
  const auto kind = [&](double factor, bool are_tested = true) {
    return change_between(before, sketch_of(cells, uneven(factor)), positions, {}, {}, are_tested).kind;
  };
  CHECK((kind(1.13) == Change::Kind::within_error && kind(1.16) == Change::Kind::rise &&
         kind(0.8) == Change::Kind::fall));
  CHECK(kind(2, false) == Change::Kind::untested);
  for (const auto [x, y] : lattice_within({20, 0, 20, 10}, 1)) before.estimate[cells.whole().index(x, y)] = NAN;
  CHECK(kind(1) == Change::Kind::within_error);
}

TEST_CASE("samples at the proposed sites lower the true error more than as many at random") {
  constexpr std::size_t added = 5;
  double proposed = 0;
  double random = 0;
  for (Seed seed = 0; seed < 12; ++seed) {
    const SimulatedWater lake(seed);
    Rows shuffled = lake.water;
    Random(seed).shuffle(shuffled);
    Rows samples(shuffled.begin(), shuffled.begin() + 12);
    std::vector<KnownSample> known;
    for (const std::size_t at : samples) {
      known.push_back({.cell = lake.cell_of(at)});
      std::ranges::copy(lake.reflectance.row(at), known.back().colour.begin());
    }
    for (const NextSite& site : propose_sites(lake.flags, lake.cells, lake.reflectance, known, added))
      samples.push_back(lake.cells.whole().index(static_cast<int>(site.cell.x), static_cast<int>(site.cell.y)));
    REQUIRE(samples.size() == 12 + added);
    proposed += lake.error_with(samples) / 12;
    random += lake.error_with({shuffled.begin(), shuffled.begin() + 12 + added}) / 12;
  }
  INFO("proposed " << proposed << ", random " << random);
  CHECK(proposed < 0.95 * random);
}

TEST_CASE("a second run redoes only what changed, and gives the same bytes") {
  Folder folder;
  const auto work = [&](double chla_factor = 1) {
    const Report report = run_project(write_project(folder, with_samples, chla_factor), {}, folder / "out").report;
    return fmt::format("{} fitted, {} mapped", report.fitted, report.mapped);
  };
  CHECK(work() == "2 fitted, 4 mapped");
  const std::string page = folder.read("out/report.html");
  const std::string map = folder.read("out/maps/june_tp.tif");
  CHECK(work() == "0 fitted, 0 mapped");
  CHECK(folder.read("out/report.html") == page);
  folder.write("out/maps/june_tp.tif", "edited in place");
  CHECK(work() == "0 fitted, 1 mapped");
  CHECK(folder.read("out/maps/june_tp.tif") == map);
  CHECK(work(2) == "1 fitted, 2 mapped");
  write_image(folder / "july.tif", {});
  CHECK(work(2) == "0 fitted, 2 mapped");
}

TEST_CASE("an interrupted run leaves no results, and resumes") {
  Folder folder;
  const Path project = write_project(folder, with_samples);
  const Observer stopper{.begin = [](const std::string& step) -> Progress {
    if (step == "Mapping july") throw Error("interrupted", Error::Kind::interrupted);
    return ignore_progress;
  }};
  CHECK_THROWS(run_project(project, {}, folder / "out", stopper));
  CHECK(!std::filesystem::exists(folder / "out/maps"));
  const Report report = run_project(project, {}, folder / "out").report;
  CHECK((report.fitted == 0 && report.mapped == 2));
}

TEST_CASE("a flight that fails is reported, and the others finish") {
  Folder folder;
  folder.write("july.tif", "not an image");
  const Report report = run_project(write_project(folder, with_samples), {}, folder / "out").report;
  CHECK(report.targets[0].maps.size() == 1);
  CHECK_THAT(folder.read("out/report.html"),
             ContainsSubstring("The flight july failed") && ContainsSubstring("not an image that GDAL"));
  CHECK(cell(read_table(folder / "out/grades.csv"), 1, "qualifier") == "not assessed");
}

TEST_CASE("last season's models map a new flight, which its name does not make a sampled one") {
  Folder folder;
  run_project(write_project(folder, with_samples), {}, folder / "last");
  std::filesystem::rename(folder / "july.tif", folder / "june.tif");
  const Report report = run_project(write_project(folder, "models = 'last/models'"), {}, folder / "out").report;
  REQUIRE(report.targets.size() == 2);
  CHECK(report.fitted == 0);
  CHECK(!report.targets[0].maps.at(0).is_sampled);
  CHECK(folder.read("out/models/tp.json") == folder.read("last/models/tp.json"));
  CHECK(cell(read_table(folder / "out/over_time.csv"), 2, "change") == "untested");
}

TEST_CASE("buoys check a map with their good readings of the flight's hour, and can be samples") {
  Folder folder;
  const Point degrees = Locator(metre_grid(40, 30)).degrees_of({20.5, 20.5});
  folder.write("monitor.toml", fmt::format("[stations.mid]\nlon = {}\nlat = {}", degrees.x, degrees.y));
  const Time flown = parse_instant("2024-06-01T10:00+07:00").value_or(0);
  std::string lines;
  for (const auto& [minutes, tp] : {std::pair(-100, 0.09), {-10, 0.05}, {0, 99.0}, {10, 0.051}, {90, 0.09}})
    lines += fmt::format("w,station=mid tp={},chla=20 {}\n", tp, flown + minutes * one_minute);
  Monitor(folder / "water.db", {}).receive(parse_line_protocol(lines, {}));
  const std::string settings = std::string(with_samples) + "buoys = 'water.db'\nmonitor = 'monitor.toml'\n";
  const std::vector<SpotCheck> checks =
      run_project(write_project(folder, settings), {}, folder / "out").report.findings.checks;
  REQUIRE(checks.size() == 2);
  CHECK_THAT(checks[1].observed, near(0.0505));
  CHECK((!checks[0].is_inside() && checks[1].is_inside() && !checks[1].is_sample));
  CHECK_THAT(folder.read("out/report.html"), ContainsSubstring("OUTSIDE") && ContainsSubstring("1 of 2"));
  const Report with =
      run_project(write_project(folder, settings + "buoys_as_samples = true"), {}, folder / "out").report;
  CHECK(with.targets[1].model.general.validation.samples.size() == 41);
  CHECK(with.findings.checks.at(1).is_sample);
}

TEST_CASE("the report's files hold its findings, its inputs' hashes, and names as text") {
  Folder folder;
  folder.write(
      "zones.geojson",
      R"({"type":"Feature","properties":{"Name":"=west"},"crs":{"type":"name","properties":{"name":"EPSG:32647"}},
    "geometry":{"type":"Polygon","coordinates":[[[380000,2132000],[380010,2132000],[380010,2131970],[380000,2131970],[380000,2132000]]]}})");
  const Report report =
      run_project(
          write_project(folder, std::string(with_samples) + "zones = 'zones.geojson'\nseasons = { wet = ['June', 7] }"),
          {}, folder / "out")
          .report;
  const Table levels = read_table(folder / "out/over_time.csv");
  const auto west = static_cast<std::size_t>(std::ranges::find(report.findings.levels, "=west", &PeriodLevel::zone) -
                                             report.findings.levels.begin());
  CHECK(folder.read("out/over_time.csv").contains(",'=west,"));
  CHECK_THAT(number(levels, west, "hectares"), near(0.03, 0.01));
  CHECK(cell(levels, levels.records.size() - 1, "flights") == "2");
  // TP passes 0.05 half-way across.
  CHECK_THAT(number(read_table(folder / "out/grades.csv"), 0, "over_limit_ha"), near(0.06, 0.1));
  const Table sites = read_table(folder / "out/next_samples.gpx");
  CHECK(sites.records.size() == 10);
  folder.write("abc", "abc");
  CHECK(sha256_of_file(folder / "abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  for (const char* input : {"lab.csv", "june.tif", "zones.geojson", "project.toml"})
    CHECK(folder.read("out/report.html").contains(sha256_of_file(folder / input)));
}

}  // namespace limno
