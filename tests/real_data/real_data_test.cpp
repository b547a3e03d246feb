#include <algorithm>
#include <cmath>
#include <numbers>

#include "calibrate/calibrate.hpp"
#include "calibrate/scans.hpp"
#include "core/text.hpp"
#include "grading/grade_table.hpp"
#include "inspect/inspect.hpp"
#include "matchup/levelling.hpp"
#include "predict/predict_classes.hpp"
#include "project/run.hpp"
#include "spectra/bands.hpp"
#include "support/check.hpp"
#include "support/masked.hpp"
#include "support/survey.hpp"
#include "training/fit_classes.hpp"

namespace limno {
namespace {

std::vector<Path> sorted_files(const Path& folder) {
  std::vector<Path> files(std::filesystem::directory_iterator(folder), {});
  std::ranges::sort(files);
  return files;
}

ImageInspection inspect_image(const Path& path, const ImageOptions& options = {}) {
  return std::get<ImageInspection>(inspect(path, {.image = options}));
}

/// How many rows of a graded table have their label as their grade, where -1 is none.
std::size_t count_agreeing(const Table& graded, const std::string& label) {
  const Columns columns(graded);
  const std::size_t ours = columns.require("grade", "");
  const std::size_t theirs = columns.require(label, "");
  return static_cast<std::size_t>(std::ranges::count_if(graded.records, [&](const Record& record) {
    return record.cells[theirs] == (record.cells[ours].empty() ? "-1" : record.cells[ours]);
  }));
}

}  // namespace

TEST_CASE_METHOD(RealData, "Harsha Lake runs from its GeoTIFF, workbook and outline", "[real_data]") {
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
  CHECK(report.survey.left_out.empty());
  // Its outline holds 54 ha of wooded shore.
  CHECK(report.survey.flights[0].scum_ha == 0);
  for (const SurveyTarget& target : report.survey.targets) {
    CHECK(target.model.new_flight.validation.samples.size() == 42);
    REQUIRE(target.maps.size() == 1);
    CHECK(target.maps[0].hectares(target.maps[0].mapped) > 600);
  }
  // Metres, from the sheet's centimetres.
  CHECK_THAT(report.survey.targets[2].maps[0].mean, WithinAbs(0.9, 0.15));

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

TEST_CASE_METHOD(RealData, "the Parana runs from its long Spanish sheet and eight dates", "[real_data]") {
  Folder folder;
  const auto project = [&](const std::string& units) {
    std::string toml = fmt::format("samples = '{}'\ntargets = ['turbidity', 'secchi']\nunits = {{ {} }}\n",
                                   real_data("parana/base_de_datos_lab.csv").string(), units);
    for (const Path& image : sorted_files(real_data("parana/acolite")))
      toml += fmt::format("[[flights]]\nimage = '{}'\n", image.string());
    return folder.write("parana.toml", toml);
  };
  CHECK_THROWS_WITH(run_project(project("turb = 'NTU'"), {}, folder.path()),
                    ContainsSubstring("`units = { \"secchi\" = \"UNIT\" }`"));
  const Report report = run_project(project("turb = 'NTU', secchi = 'cm'"), {}, folder.path()).report;
  REQUIRE(report.survey.targets.size() == 2);
  for (const SurveyTarget& target : report.survey.targets) {
    CHECK(target.model.new_flight.validation.samples.size() >= 90);
    CHECK(target.model.model_for_sampled_flights().validation.verdict == Verdict::usable);
    REQUIRE(target.maps.size() == 8);
    for (const auto& map : target.maps) CHECK(map.hectares(map.mapped) > 270);
  }
  for (const SurveyFlight& flight : report.survey.flights) CHECK(flight.scum_ha == 0);
  for (const SurveyMap& map : report.survey.targets[0].maps) CHECK(map.factors.state() == "checked");
  // A barge, which passes NDWI.
  CHECK(static_cast<Flags>(Pixels(MapFiles(folder / report.survey.targets[0].maps[2].file).flags)(76, 172)) ==
        flag::not_water);
}

TEST_CASE_METHOD(RealData, "the Parana's authors took the mean of the nine pixels around the one that limno takes",
                 "[real_data]") {
  MatchOptions options{.samples = real_data("parana/base_de_datos_gis_acolite.csv"), .preprocessing = {.ndwi_min = -1}};
  for (const Path& image : sorted_files(real_data("parana/acolite"))) options.flights.push_back({.image = image});
  const MatchResult result = match_samples(options);
  REQUIRE(result.places.size() == 101);
  for (std::size_t row = 0; row < result.places.size(); ++row) {
    const Pixels red(options.flights[result.places[row].flight].image, 4);
    const Window own{static_cast<int>(result.places[row].pixel.x), static_cast<int>(result.places[row].pixel.y), 1, 1};
    double mean = 0;
    for (const auto [x, y] : lattice_within(own.grown(1, 1), 1)) mean += red(x, y) / 9.0;
    CHECK_THAT(number(result.matchups, row, "665"), near(red(own.x, own.y)));
    CHECK_THAT(number(result.matchups, row, "B04"), near(mean));
  }
}

TEST_CASE_METHOD(RealData, "Sen2Cor's offset cannot pass unnoticed", "[real_data]") {
  const auto match = [&](const ImageOptions& image) {
    return match_samples({.flights = {{.image = real_data("parana/sen2cor/20230511.tif"), .image_options = image}},
                          .samples = real_data("parana/base_de_datos_gis_acolite.csv")})
        .matchups;
  };
  CHECK_THROWS_WITH(match({}), ContainsSubstring("`scale`"));
  CHECK_THROWS_WITH(match({.scale = 1e-4}), ContainsSubstring("`offset` -0.1"));
  const Table table = match({.scale = 1e-4, .offset = -0.1});
  // Two atmospheric corrections of one image differ by far less than the offset.
  CHECK_THAT(number(table, 3, "665"), WithinAbs(number(table, 3, "B04"), 0.03));
}

TEST_CASE_METHOD(RealData, "ASD scans give NOAA's result, but for pi and its constant", "[real_data]") {
  const Folder folder;
  calibrate_scans({.lists = {real_data("asd/san_antonio/P1S1_1.txt")},
                   .panel_reflectance = real_data("asd/Raphe10%_Spectralon_10AA01-0517-8337.txt")},
                  folder / "rrs.csv");
  const Table ours = read_table(folder / "rrs.csv");
  const Scan noaa =
      read_scans(real_data("asd/san_antonio/seabass_2019_08_01___10_51_27_000000_UNKNOWN_UNKNOWN_sky_0.028.txt"))
          .front();
  std::vector<double> gaps;
  for (std::size_t i = 0; i < noaa.values.size(); ++i) {
    if (const double nm = noaa.wavelengths_nm[i]; nm >= 400 && nm < 900)
      gaps.push_back(std::numbers::pi * number(ours, 0, fmt::format("Rrs_{}", nm)) - noaa.values[i]);
  }
  REQUIRE(gaps.size() == 500);
  CHECK_THAT(std::ranges::min(gaps), WithinAbs(0.00129, 1e-5));
  CHECK_THAT(std::ranges::max(gaps), WithinAbs(0.00129, 1e-5));

  ScanOptions swapped{.named = read_station(real_data("asd/san_antonio/P1S1_1.txt")), .panel_reflectance = "8%"};
  std::swap(swapped.named.water, swapped.named.sky);
  CHECK_THROWS_WITH(calibrate_scans(swapped, folder / "rrs.csv"), ContainsSubstring("Check which scans"));
}

TEST_CASE_METHOD(RealData, "China's lakes go from two tables to a model for the P4M", "[real_data]") {
  const Table table = read_table(real_data("china_lakes/Water quality dataset.csv"),
                                 {.spectra = real_data("china_lakes/Remote sensing reflectance.csv"), .is_rrs = true});
  const Model model =
      fit_table(table, Columns(table), {.target = "tss", .recipe = "bayes-ridge", .to_camera = "P4M"}).model;
  CHECK(model.new_flight.validation.samples.size() == 586);
  REQUIRE(model.inputs.size() == 5);
  for (std::size_t band = 0; band < 5; ++band) CHECK(model.inputs[band].wavelength_nm == five_bands.at(band));
}

TEST_CASE_METHOD(RealData, "GB 3838's rule gives the grades that China publishes", "[real_data]") {
  const Folder folder;
  grade_table(real_data("cnemc_weekly/20122018freshwater_four_feature.csv"), {}, {.standard = "gb3838-river"},
              folder / "graded.csv");
  CHECK(count_agreeing(read_table(folder / "graded.csv"), "本周水质") >= 33'444);
  double agreeing = 0;
  double rows = 0;
  for (int day = 24; day <= 28; ++day) {
    const GradeOptions options{.standard = "gb3838-river", .lakes = real_data("cnemc_realtime/lake_stations.csv")};
    rows += static_cast<double>(grade_table(real_data(fmt::format("cnemc_realtime/National_Water_202607{}.csv", day)),
                                            {}, options, folder / "graded.csv")
                                    .counts.rows);
    agreeing += static_cast<double>(count_agreeing(read_table(folder / "graded.csv"), "水质类别"));
  }
  CHECK(rows == 124'400);
  CHECK(agreeing / rows >= 0.999);
}

TEST_CASE_METHOD(RealData, "the vote is as accurate as scikit-learn's on every fifth row of China's weekly grades",
                 "[real_data]") {
  Table training = read_table(real_data("cnemc_weekly/20122018freshwater_four_feature.csv"));
  Table test = training;
  std::erase_if(training.records, [](const Record& record) { return record.line % 5 == 2; });
  std::erase_if(test.records, [](const Record& record) { return record.line % 5 != 2; });
  const ClassTrainingData data = class_samples_from_table(training, Columns(training), {.target = "本周水质"}, {});
  const Classifier vote{.target = data.target,
                        .classes = data.classes,
                        .inputs = data.inputs,
                        .complete = {.ensemble = fit_ensemble(find_class_recipe("vote", {}), data.rows, 0)}};
  const ClassScores scores = predict_classes(vote, test, Columns(test)).assessment.value_or(ClassAssessment()).scores;
  CHECK(scores.rows() == 6723);
  CHECK(scores.accuracy() >= 0.9945);
}

TEST_CASE_METHOD(RealData, "CCME's worked example gives 88.1", "[real_data]") {
  const Folder folder;
  const Ccme::Result result = grade_table(real_data("ccme/ccme.csv"), {}, {.index = "ccme"}, folder / "graded.csv")
                                  .sites.at("")
                                  .result()
                                  .value_or(Ccme::Result());
  CHECK(result.scope == 20);
  CHECK_THAT(result.frequency, WithinAbs(3.88, 0.005));
  CHECK_THAT(result.amplitude, WithinAbs(2.78, 0.005));
  CHECK_THAT(result.value, WithinAbs(88.1, 0.05));
}

TEST_CASE_METHOD(RealData, "drone mosaics and ENVI cubes from other software are read, or refused with the remedy",
                 "[real_data]") {
  CHECK_THAT(worded(inspect_image(real_data("rasters/float_nodata_10000.tif")).problems), ContainsSubstring("`bands`"));
  const ImageInspection named =
      inspect_image(real_data("rasters/float_nodata_10000.tif"), {.bands = "475,560,668,717,842"});
  CHECK(named.problems.empty());
  CHECK(named.bands[0].median > 0);
  CHECK_THAT(worded(inspect_image(real_data("rasters/odm_rgb_alpha.tif")).problems),
             ContainsSubstring("colour picture"));
  const ImageInspection untagged =
      inspect_image(real_data("rasters/uint16_untagged_alpha.tif"), {.camera = "micasense"});
  CHECK(untagged.bands[5].info.is_alpha);
  CHECK_THAT(worded(untagged.problems), ContainsSubstring("`scale`"));

  for (const auto& [name, bands, first_nm] : {std::tuple("envi/darkReference", 978UZ, 379.027),
                                              {"envi/corn-kernel-hyperspectral.hdr", 580, 366.551},
                                              {"envi/ang20170323t202244_rdn_7000-7010", 425, 376.86}}) {
    const ImageInspection cube = inspect_image(real_data(name));
    REQUIRE(cube.bands.size() == bands);
    CHECK(cube.bands.front().info.wavelength_nm == first_nm);
    CHECK_THAT(worded(cube.problems),
               ContainsSubstring("no coordinate system") && ContainsSubstring("limno calibrate"));
  }
}

TEST_CASE_METHOD(RealData, "the Parana's plume counts on a date that the model never saw", "[real_data]") {
  Folder folder;
  const Path plume = real_data("parana/acolite/2024-12-16.tif");
  std::string toml = fmt::format("samples = '{}'\ntargets = ['turbidity']\nunits = {{ turb = 'NTU', secchi = 'cm' }}\n",
                                 real_data("parana/base_de_datos_lab.csv").string());
  for (const Path& image : sorted_files(real_data("parana/acolite"))) {
    if (image != plume) toml += fmt::format("[[flights]]\nimage = '{}'\n", image.string());
  }
  run_project(folder.write("others.toml", toml), {}, folder / "others");
  const Path project =
      folder.write("plume.toml", fmt::format("models = 'others/models'\n[[flights]]\nimage = '{}'\n", plume.string()));
  const Findings findings = run_project(project, {}, folder / "plume").report.findings;
  // That day's samples average 70 NTU, and those in the plume measured 203 to 382.
  const ZonalStatistics& level = findings.levels.at(0).level;
  CHECK((level.lower < 70 && level.upper > 70 && level.is_open_above()));
  REQUIRE(!findings.hot_spots.empty());
  CHECK(findings.hot_spots[0].spot.anomalies[0].is_beyond);
  CHECK(findings.hot_spots[0].spot.hectares > 20);
}

TEST_CASE_METHOD(RealData, "the Parana's real ground gives back a band that is 20% off", "[real_data]") {
  MatchOptions options{.samples = real_data("parana/base_de_datos_lab.csv")};
  for (const Path& image : sorted_files(real_data("parana/acolite"))) options.flights.push_back({.image = image});
  options.table.units = {"turb=NTU", "secchi=cm"};
  const Ground ground = match_samples(options).ground;
  int checked = 0;
  for (const Flight& flight : options.flights) {
    const Scene scene(flight.image, {}, {}, {});
    GroundSpectra seen = read_ground(scene, ground);
    for (std::vector<float>& spectrum : seen)
      LevelFactors{true, {BandFactor{665, 0.8}}}.apply(spectrum, ground.wavelengths_nm);
    const LevelFactors factors = level_to(ground, seen, level_tolerance(scene));
    INFO(flight.image << ": " << to_text(factors));
    if (!factors.is_checked) continue;
    ++checked;
    CHECK_THAT(factors.at(665) / factors.at(560), near(1.25, 0.05));
  }
  // On the other days the ground disagrees, and limno says so.
  CHECK(checked >= 6);
}

TEST_CASE_METHOD(RealData, "a plume of one real spectrum in another is seldom taken for the light", "[real_data]") {
  const Table table = read_table(real_data("china_lakes/Water quality dataset.csv"),
                                 {.spectra = real_data("china_lakes/Remote sensing reflectance.csv"), .is_rrs = true});
  const Columns columns(table);
  const auto spectrum_of = [&](std::size_t row) {
    std::array<double, 5> spectrum{};
    for (std::size_t band = 0; band < spectrum.size(); ++band)
      spectrum.at(band) =
          std::numbers::pi * columns.read(row, columns.require(band_name(five_bands.at(band)), "")).value;
    return spectrum;
  };
  const auto solids = [&](std::size_t row) { return columns.read(row, columns.require("tss", "")).value; };
  double pairs = 0;
  double kept = 0;
  // Rows that follow each other are nearly always of one lake and day.
  for (std::size_t row = 1; row < table.records.size(); ++row) {
    const auto [clear, turbid] = std::pair(spectrum_of(row - 1), spectrum_of(row));
    if (solids(row) < 1.5 * solids(row - 1) || turbid[1] < 1.2 * turbid[4] || clear[1] < 1.2 * clear[4]) continue;
    const auto value = [&](int x, int y, int band) {
      const auto b = static_cast<std::size_t>(band);
      return std::lerp(clear.at(b), turbid.at(b), std::exp(-std::pow(std::hypot(x - 10, y - 50) / 25, 2)));
    };
    const Masked masked({.width = 120, .height = 100, .value = value});
    const double contrast = masked.value(10, 50, 2) - masked.value(110, 50, 2);
    ++pairs;
    if (std::abs(contrast - (turbid[2] - clear[2])) < std::max(0.002, std::abs(turbid[2] - clear[2]) / 4)) ++kept;
  }
  INFO(kept << " of " << pairs);
  REQUIRE(pairs > 40);
  CHECK(kept > 0.8 * pairs);
}

TEST_CASE_METHOD(RealData, "a model that beats the mean with a useless interval is not usable", "[real_data]") {
  const Table table = read_table(real_data("china_lakes/Water quality dataset.csv"),
                                 {.spectra = real_data("china_lakes/Remote sensing reflectance.csv"), .is_rrs = true});
  const Validation validation =
      fit_table(table, Columns(table), {.target = "chla", .settings = {"outer_folds=3"}, .to_camera = "rededge-m"})
          .model.new_flight.validation;
  CHECK(validation.scores.log_error < usable_error_ratio * validation.mean_baseline.log_error);
  CHECK(validation.verdict == Verdict::weak);
}

}  // namespace limno
