#include <catch2/generators/catch_generators.hpp>
#include <cmath>

#include "calibrate/write_calibrated.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "inspect/inspect.hpp"
#include "model/model_file.hpp"
#include "mosaic/mosaic.hpp"
#include "predict/predict.hpp"
#include "project/run.hpp"
#include "simulate/raw_frames.hpp"
#include "support/check.hpp"
#include "support/masked.hpp"
#include "support/survey.hpp"

namespace limno {
namespace {

constexpr Point islet{50, 70};

Spectrum scaled(Spectrum spectrum, double factor) {
  for (double& value : spectrum) value *= factor;
  return spectrum;
}

/// The east is a quarter brighter in every band, which is just what levelling might take for the light.
Spectrum lake(Point point) {
  if (std::hypot(point.x - islet.x, point.y - islet.y) < 5) return leaves;
  return scaled(water_reflectance({15, 10, 0.8}), point.x + 0.2 * point.y > 105 ? 1.25 : 1);
}

FramePlan small_plan() { return {.size_m = {40, 30}, .overlap = 0.6}; }

/// A mosaic's values, by metres east and south of the plan's corner.
struct Mosaic {
  Mosaic(const FramePlan& plan, const std::function<Spectrum(Point)>& surface) : corner(plan.corner) {
    const Path media = folder / "card/DCIM/100MEDIA";
    std::filesystem::create_directories(media);
    write_raw_frames([&](const std::string& name) { return media / name; }, plan, surface);
  }

  MosaicResult make(MosaicOptions options = {}) {
    options.folders = {folder / "card"};
    MosaicResult result = mosaic_to_file(options, folder / "flight.tif", warnings.job());
    const Image image(folder / "flight.tif", {});
    grid = image.grid();
    values = image.read(image.whole(), image.spectral_bands());
    return result;
  }

  [[nodiscard]] double at(Point point, std::size_t band) const {
    const Point pixel = grid.placement.to_pixel({corner.x + point.x, corner.y - point.y});
    return values[grid.whole().index(static_cast<int>(pixel.x), static_cast<int>(pixel.y)), band];
  }

  /// Multiplies the light sensor's readings from one capture on. A reading of 0 is none.
  void scale_sensor(int first_capture, double factor) const {
    constexpr std::string_view tag = "Irradiance=\"";
    for (const auto& file : std::filesystem::directory_iterator(folder / "card/DCIM/100MEDIA")) {
      if (std::stoi(file.path().filename().string().substr(4, 3)) < first_capture) continue;
      std::string bytes = read_file(file, 1);
      const std::size_t at = bytes.find(tag) + tag.size();
      const std::size_t width = bytes.find('"', at) - at;
      bytes.replace(at, width, fmt::format("{:0{}.1f}", factor * std::stod(bytes.substr(at, width)), width));
      write_file(file, bytes);
    }
  }

  /// The largest error of a band's mean along a line from north to south, for each line that has values.
  [[nodiscard]] std::vector<double> errors_by_line(Point size_m, const Spectrum& truth) const {
    std::vector<double> errors;
    for (int x = 0; x < size_m.x; x += 5) {
      Spectrum sums{};
      for (int y = 0; y < size_m.y; ++y) {
        for (std::size_t band = 0; band < sums.size(); ++band) sums.at(band) += at({x + 0.5, y + 0.5}, band);
      }
      if (std::isnan(sums[0])) continue;
      double worst = 0;
      for (std::size_t band = 0; band < sums.size(); ++band)
        worst = std::max(worst, std::abs(sums.at(band) / size_m.y / truth.at(band) - 1));
      errors.push_back(worst);
    }
    return errors;
  }

  Point corner;
  Folder folder;
  Warnings warnings;
  Grid grid{.placement = Placement{Crs::none()}};
  Matrix values;
};

}  // namespace

TEST_CASE("simulated frames give the water's reflectance, in its place and with its front", "[mosaic]") {
  const Seed seed = GENERATE(0, 1);
  Mosaic mosaic({.seed = seed}, lake);
  const MosaicResult result = mosaic.make();
  CHECK(mosaic.warnings.text.empty());
  CHECK(result.coverage.gap_ha == 0);
  std::array<std::vector<double>, 5> errors;
  std::array<std::vector<double>, 2> sides;
  Point land_sum;
  double land_cells = 0;
  for (const auto [x, y] : lattice_within({0, 0, 160, 120}, 1)) {
    const Point point{x + 0.5, y + 0.5};
    const double from_front = point.x + 0.2 * point.y - 105;
    if (mosaic.at(point, 4) > 0.2) {
      land_sum = {land_sum.x + point.x, land_sum.y + point.y};
      ++land_cells;
    }
    if (std::abs(from_front) < 6 || std::hypot(point.x - islet.x, point.y - islet.y) < 11) continue;
    for (std::size_t band = 0; band < errors.size(); ++band)
      errors.at(band).push_back(std::abs(mosaic.at(point, band) / lake(point).at(band) - 1));
    sides.at(from_front > 0 ? 1 : 0).push_back(mosaic.at(point, 1));
  }
  for (std::size_t band = 0; band < errors.size(); ++band) {
    INFO("band " << band);
    CHECK(mean(errors.at(band)) < 0.05);
  }
  CHECK(quantile(errors[1], 0.95) < 0.05);
  CHECK(mean(sides[1]) / mean(sides[0]) - 1 > 0.9 * 0.25);
  CHECK(std::hypot(land_sum.x / land_cells - islet.x, land_sum.y / land_cells - islet.y) <
        result.flight.position_error_m);
}

TEST_CASE("where the light sensor is covered or silent, the overlaps give the light", "[mosaic]") {
  // The cloud is deepest two fifths of the way through the flight, where the sensor's fault has begun.
  const auto [cloud, factor] = GENERATE(table<double, double>({{0.5, 0}, {0, 0}, {0.5, 0.1}, {0, 0.1}, {0.8, 1}}));
  INFO("a cloud that takes " << cloud << ", and readings times " << factor);
  const FramePlan plan{.size_m = {160, 40}, .cloud = cloud};
  const Spectrum truth = water_reflectance({15, 10, 0.8});
  Mosaic mosaic(plan, [&](Point) { return truth; });
  mosaic.scale_sensor(18, factor);
  mosaic.make();
  const std::vector<double> errors = mosaic.errors_by_line(plan.size_m, truth);
  CHECK(errors.size() == 32);
  CHECK(std::ranges::max(errors) < 0.07);
  CHECK(mosaic.warnings.text.contains("measured from the pictures' overlaps") == (factor != 1));
}

TEST_CASE("a few readings that are far too high do not set the flight's light", "[mosaic]") {
  const FramePlan plan{.size_m = {160, 40}, .cloud = 0};
  const Spectrum truth = water_reflectance({15, 10, 0.8});
  Mosaic mosaic(plan, [&](Point) { return truth; });
  mosaic.scale_sensor(20, 4);
  mosaic.scale_sensor(23, 0.25);
  mosaic.make();
  CHECK(std::ranges::max(mosaic.errors_by_line(plan.size_m, truth)) < 0.07);
  CHECK_THAT(mosaic.warnings.text, ContainsSubstring("for 3 captures"));
}

TEST_CASE("captures far from any reading of the light are left out, and a dark flight is refused", "[mosaic]") {
  const FramePlan plan{.size_m = {400, 20}, .overlap = 0.6};
  const Spectrum truth = water_reflectance({15, 10, 0.8});
  Mosaic mosaic(plan, [&](Point) { return truth; });
  mosaic.scale_sensor(1, 0.1);
  CHECK_THROWS_WITH(mosaic.make(), ContainsSubstring("covered or heavy cloud"));
  mosaic.scale_sensor(1, 10);
  mosaic.scale_sensor(7, 0);
  mosaic.make();
  CHECK_THAT(mosaic.warnings.text, ContainsSubstring("is left out: its light is unknown"));
  CHECK(std::isnan(mosaic.at({390, 10}, 1)));
  CHECK(std::ranges::max(mosaic.errors_by_line(plan.size_m, truth)) < 0.1);
}

TEST_CASE("features of the land line the captures up", "[mosaic]") {
  const auto fields = [](Point point) {
    return scaled(leaves,
                  0.5 + 0.6 * chance(static_cast<int>(point.x / 2.5 + 100), static_cast<int>(point.y / 2.5 + 100)));
  };
  Mosaic mosaic({.size_m = {50, 40}}, fields);
  const MosaicResult result = mosaic.make({.resolution_m = 0.5});
  CHECK(result.tied > 20);
  CHECK(result.spread < 0.08);
}

TEST_CASE("a frame that is cut short, missing or without GPS costs its capture alone, and is named", "[mosaic]") {
  Mosaic mosaic(small_plan(), lake);
  const std::size_t whole = mosaic.make().flight.shots.flight.size();
  const Path media = mosaic.folder / "card/DCIM/100MEDIA";
  std::filesystem::resize_file(media / "DJI_0023.TIF", 50'000);
  std::filesystem::remove(media / "DJI_0055.TIF");
  std::string bytes = read_file(media / "DJI_0071.TIF", 1);
  bytes.replace(bytes.find("GpsLatitude"), 3, "Old");
  write_file(media / "DJI_0071.TIF", bytes);
  write_file(media / "._DJI_0011.TIF", "a Mac's companion");
  CHECK(mosaic.make().flight.shots.flight.size() == whole - 3);
  CHECK_THAT(mosaic.warnings.text, ContainsSubstring("DJI_0023.TIF is left out: it is cut short") &&
                                       ContainsSubstring("DJI_0051 is left out: it has 450, 560, 650, 730 nm") &&
                                       ContainsSubstring("DJI_0071 is left out: it has no GPS") &&
                                       !ContainsSubstring("._"));
  CHECK_THROWS_WITH(mosaic.make({.water_level_m = 400}), ContainsSubstring("not above the water"));
  CHECK_THROWS_WITH(mosaic_to_file({.folders = {media}}, media / "DJI_0011.TIF"), ContainsSubstring("DJI_0011.TIF"));
}

TEST_CASE("a mosaic is the same on any number of threads, and inspect shows a gap in the card", "[mosaic]") {
  Mosaic mosaic({.size_m = {90, 70}, .overlap = 0.3}, lake);
  with_threads(1, [&] { mosaic.make(); });
  const std::string bytes = mosaic.folder.read("flight.tif");
  with_threads(3, [&] { mosaic.make(); });
  CHECK(mosaic.folder.read("flight.tif") == bytes);
  for (int band = 1; band <= 5; ++band)
    std::filesystem::remove(mosaic.folder / fmt::format("card/DCIM/100MEDIA/DJI_006{}.TIF", band));
  const auto card = std::get<CardInspection>(inspect(mosaic.folder / "card", {.picture = mosaic.folder / "look.png"}));
  CHECK_THAT(card.coverage.gap_ha, near(0.032, 0.5));
  CHECK(mosaic.folder.read("look.png").starts_with("\x89PNG"));
}

TEST_CASE("strips that are already placed are levelled into one image", "[mosaic]") {
  const Folder folder;
  for (const int left : {0, 60}) {
    const auto value = [=](int, int, int band) { return water(0.5, band) * (left == 0 ? 0.9 : 1 / 0.9); };
    write_image(folder / fmt::format("strips/{}.tif", left),
                {.width = 100, .height = 60, .value = value, .transform = {380'000.0 + left, 1, 0, 2'132'000, 0, -1}});
  }
  CHECK(blend_strips(folder / "strips", {}, {}, folder / "one.tif", {}).size() == 5);
  const Pixels green(folder / "one.tif", 2);
  for (const int x : {0, 80, 159}) CHECK_THAT(green(x, 30), near(water(0.5, 1), 1e-4));
}

TEST_CASE("a project starts from frames, and a mosaic without a panel is mapped only with its own samples",
          "[mosaic]") {
  const auto chla_at = [](double x) { return 8 + std::max(0.0, x + 20) / 3; };
  FramePlan plan{.size_m = {90, 30}, .overlap = 0.6, .has_panel = false, .gps_error_m = 0.5};
  Mosaic mosaic(plan, [&](Point point) { return water_reflectance({chla_at(point.x), 8, 0.8}); });
  Folder& folder = mosaic.folder;
  std::string sheet = "id,x,y,chla\n";
  for (int i = 0; i < 20; ++i)
    sheet += fmt::format("s{},{},{},{}\n", i, plan.corner.x + 4.5 * i, plan.corner.y - 7 * (i % 4), chla_at(4.5 * i));
  folder.write("lab.csv", sheet);
  const Path project = folder.write(
      "project.toml",
      "samples = 'lab.csv'\ncrs = 'EPSG:32649'\ntargets = ['chla']\nrecipe = 'bayes-ridge'\n[[flights]]\nframes = "
      "'card'\n[[flights]]\nframes = 'unplugged'\ndate = 2025-01-01\n");
  const SurveyResults first = run_project(project, {}, folder / "out").report.survey;
  CHECK((first.flights.at(0).failure && first.flights.at(1).date == "2025-06-17" &&
         first.targets.at(0).maps.size() == 1));
  CHECK_THAT(worded(first.warnings), ContainsSubstring("only relative"));
  const auto made = std::filesystem::last_write_time(folder / "out/mosaics/card.tif");
  CHECK(run_project(project, {}, folder / "out").report.survey.mapped == 0);
  CHECK(std::filesystem::last_write_time(folder / "out/mosaics/card.tif") == made);
  CHECK_THROWS_WITH(map_to_file(fitted_model(), {.image = folder / "out/mosaics/card.tif"}, folder / "chla.tif"),
                    ContainsSubstring("only relative"));

  // The same water on the same day, as true reflectance.
  const Model relative = load_model(folder / "out/models/chla.json");
  plan.has_panel = true;
  Mosaic calibrated(plan, [&](Point point) { return water_reflectance({chla_at(point.x), 8, 0.8}); });
  calibrated.make();
  MapOptions options{.image = calibrated.folder / "flight.tif"};
  CHECK_THROWS_WITH(map_to_file(relative, options, folder / "chla.tif"), ContainsSubstring("only its own flights"));
  options.flight = relative.flights.at(0).label();
  CHECK_THROWS_WITH(map_to_file(relative, options, folder / "chla.tif"), ContainsSubstring("only relative values"));
  CHECK_NOTHROW(map_to_file(relative, {.image = folder / "out/mosaics/card.tif"}, folder / "chla.tif"));

  const auto predict = [](const Model& model, const Table& table) {
    return predict_table(RowPredictor(model), table, Columns(table), {}, {});
  };
  const Table matchups = read_table(folder / "out/matchups.csv");
  CHECK(predict(relative, matchups).values.rows() == 20);
  CHECK_THROWS_WITH(predict(fitted_model(), matchups), ContainsSubstring("only relative"));
  CHECK_THROWS_WITH(predict(relative, table_from("450,560,650,730,840\n0.02,0.04,0.02,0.01,0.005\n")),
                    ContainsSubstring("only relative"));
}

}  // namespace limno
