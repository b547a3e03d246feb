#include "mapping/map.hpp"

#include <fmt/format.h>
#include <gdal.h>

#include <cmath>
#include <numbers>
#include <set>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "masks/footprint.hpp"
#include "matchup/match.hpp"
#include "raster/tiling.hpp"
#include "support/check.hpp"
#include "support/simulated.hpp"
#include "support/survey.hpp"
#include "training/fit.hpp"

namespace limno {
namespace {

double noisy_water(int x, int y, int band) {
  const double noise =
      Random(derive_seed(static_cast<Seed>(band), 10'000ULL * static_cast<Seed>(x) + static_cast<Seed>(y)))
          .uniform(-1, 1);
  return water(0.5 + 0.4 * std::sin(x / 40.0) * std::cos(y / 55.0), band) * (1 + 0.04 * noise);
}

TestImage large_image() {
  return {.width = 600, .height = 530, .value = noisy_water, .creation_options = {"TILED=YES"}};
}

}  // namespace

TEST_CASE("a map is a one-band COG on the image's grid, with the interval, flags and style beside it", "[mapping]") {
  Mapping mapping;
  const MapResult result = mapping.map(large_image());
  CHECK(mapping.folder.list() ==
        std::vector<std::string>{"chla.qml", "chla.tif", "chla_flags.tif", "chla_interval.tif", "image.tif"});
  const Dataset dataset = try_open(mapping.folder / "chla.tif", DatasetKind::raster);
  std::array<double, 6> transform{};
  GDALGetGeoTransform(dataset.get(), transform.data());
  CHECK(transform == TestImage().transform);
  CHECK(GDALGetRasterCount(dataset.get()) == 1);
  CHECK(std::string(GDALGetMetadataItem(dataset.get(), "LAYOUT", "IMAGE_STRUCTURE")) == "COG");
  CHECK(std::string(GDALGetRasterUnitType(GDALGetRasterBand(dataset.get(), 1))) == "µg/L");
  CHECK(GDALGetOverviewCount(GDALGetRasterBand(dataset.get(), 1)) == 2);
  CHECK_THAT(GDALGetProjectionRef(dataset.get()), ContainsSubstring("32647"));
  CHECK_THAT(result.hectares(result.mapped + result.withheld), near(31.8, 0.002));

  const std::array layers{Pixels(mapping.folder / "chla.tif"), Pixels(mapping.folder / "chla_interval.tif", 1),
                          Pixels(mapping.folder / "chla_interval.tif", 2)};
  for (const auto& [x, y] : {std::pair{0, 0}, {255, 256}, {256, 255}, {599, 529}}) {
    std::vector<float> spectrum(5);
    for (int band = 0; band < 5; ++band)
      spectrum.at(static_cast<std::size_t>(band)) = static_cast<float>(noisy_water(x, y, band));
    const std::vector<float> exact = evaluate_row(mapping.model.new_flight.graph, spectrum);
    CHECK(layers[0](x, y) == exact[0]);
    CHECK((layers[1](x, y) <= exact[1] && layers[1](x, y) > 0.999969 * exact[1]));
    CHECK((layers[2](x, y) >= exact[2] && layers[2](x, y) < 1.000031 * exact[2]));
  }
}

TEST_CASE("1, 2 and 7 threads give the same pixels, and the same bytes", "[mapping]") {
  Mapping mapping{.model = fitted_model("auto")};
  mapping.options.image = write_image(mapping.folder / "image.tif", large_image());
  mapping.options.water = mapping.folder.write("lake.geojson", rectangle_outline(20, 30, 570, 500));
  for (const double radius : {0.0, 4.0}) {
    mapping.options.preprocessing.radius_m = radius;
    std::set<std::string> results;
    for (const int threads : {1, 2, 7}) {
      with_threads(threads, [&] { CHECK(mapping.map_again().mapped > 0.98 * 550 * 470); });
      results.insert(mapping.bytes());
    }
    CHECK(results.size() == 1);
  }
}

TEST_CASE("a map does not depend on how the image is stored, or on its band order", "[mapping]") {
  Mapping mapping{.options = {.preprocessing = {.radius_m = 7}}};
  TestImage image = large_image();
  mapping.map(image);
  const std::vector<float> tiled = Pixels(mapping.folder / "chla.tif").values;
  image.creation_options = {"COMPRESS=LZW"};
  image.wavelengths = {450, 560, 650, 840, 730};
  image.value = [](int x, int y, int band) { return noisy_water(x, y, band < 3 ? band : 7 - band); };
  mapping.map(image);
  CHECK((Pixels(mapping.folder / "chla.tif").values == tiled));
}

TEST_CASE("a pixel at the centre of a block gets exactly what match and predict give a sample there", "[mapping]") {
  Mapping mapping;
  mapping.model.preprocessing.radius_m = 8;
  TestImage image = large_image();
  image.value = [](int x, int y, int band) {
    return (x + 2 * y) % 11 == 3 && band == 4 ? 0.5 : noisy_water(x, y, band);
  };
  mapping.map(image);
  // Blocks of 5: at the image's corner, and on both sides of the seams between tiles.
  const std::vector<std::pair<int, int>> centres{{2, 2}, {252, 257}, {257, 252}, {512, 512}, {597, 527}};
  std::string sheet = "x,y\n";
  for (const auto& [x, y] : centres) sheet += fmt::format("{},{}\n", 380'000.5 + x, 2'131'999.5 - y);
  const Table matchups = match_samples({.flights = {{.image = mapping.options.image}},
                                        .samples = mapping.folder.write("lab.csv", sheet),
                                        .table = {.crs = "EPSG:32647"},
                                        .preprocessing = mapping.model.preprocessing})
                             .matchups;
  const Table predicted = predicted_table(mapping.model, matchups);
  const Pixels estimate(mapping.folder / "chla.tif");
  for (std::size_t i = 0; i < centres.size(); ++i)
    CHECK(estimate(centres[i].first, centres[i].second) == std::stof(cell(predicted, i, "predicted")));
}

TEST_CASE("every pixel of a block is within the footprint of its centre", "[mapping]") {
  Random random(0);
  for (int trial = 0; trial < 500; ++trial) {
    const PixelSize pixel{.width_m = random.uniform(0.05, 2), .height_m = random.uniform(0.05, 2)};
    const double radius = random.uniform(0, 12);
    const Footprint footprint({.radius_m = radius}, pixel);
    const int across = footprint.block_width() / 2;
    const int down = footprint.block_height() / 2;
    CHECK(std::hypot(across * pixel.width_m, down * pixel.height_m) <= radius);
  }
  CHECK_THROWS_WITH(Footprint({.radius_m = 100}, {.width_m = 0.1, .height_m = 0.1}), ContainsSubstring("limit"));
}

TEST_CASE("tiles cover the image once, in bounded memory", "[mapping]") {
  Random random(0);
  for (int trial = 0; trial < 100; ++trial) {
    const Window whole{0, 0, 1 + static_cast<int>(random.below(30'000)), 1 + static_cast<int>(random.below(3000))};
    const std::size_t bands = 1 + random.below(20);
    const bool striped = random.below(2) == 0;
    const Tiling tiling = plan_tiles(whole, {striped ? whole.width : 512, striped ? 1 : 512, 4 * bands}, bands,
                                     static_cast<int>(random.below(40)));
    std::set<std::pair<int, int>> corners;
    std::size_t pixels = 0;
    for (const Window tile : tiling.tiles) {
      if (tile.x % tiling.tile_width == 0 && tile.y % tiling.tile_height == 0) corners.emplace(tile.x, tile.y);
      pixels += tile.within(whole).size();
    }
    CHECK(corners.size() == tiling.tiles.size());
    CHECK(pixels == whole.size());
    CHECK(tiling.tile_bytes < 140'000'000);
  }
}

TEST_CASE("each mask costs only its own pixels, and the flags say why", "[mapping]") {
  Mapping mapping;
  mapping.options.preprocessing.shadow = mapping.options.preprocessing.shallow = Masking::keep;
  const auto value = [](int x, int, int band) -> double {
    if (band == 5) return x == 1 ? 0 : 255;
    if (x == 2 && band == 0) return -1;
    if (x == 3 && band == 2) return NAN;
    if (x == 4) return 0;
    if (x == 5 && band == 3) return 1.3;
    if (x == 6 && band == 4) return 0.4;
    if (x == 7) return 0.3 * water(0.5, band);
    if (x == 8 && band == 4) return -0.002;
    return x == 9 && band == 4 ? 0.08 : water(0.5, band);
  };
  const TestImage image{
      .wavelengths = {450, 560, 650, 730, 840, 0}, .value = value, .nodata = -1, .last_is_alpha = true};
  const auto check_columns = [&](const std::vector<int>& expected, Flags withheld) {
    const Pixels flags(mapping.folder / "chla_flags.tif");
    const Pixels estimate(mapping.folder / "chla.tif");
    for (int x = 0; std::cmp_less(x, expected.size()); ++x) {
      INFO("column " << x);
      const int wanted = expected[static_cast<std::size_t>(x)];
      CHECK(std::cmp_equal(static_cast<Flags>(flags(x, 10)) & ~(flag::looks_higher | flag::looks_lower), wanted));
      CHECK(std::isnan(estimate(x, 10)) == ((wanted & withheld) != 0));
    }
  };
  using namespace flag;
  CHECK(mapping.map(image).mapped == 31UZ * 30);
  check_columns({0, no_data, no_data, no_data, no_data, impossible, not_water, beyond_samples, beyond_samples | floored,
                 not_water, 0},
                masked | beyond_samples);

  mapping.options.water = mapping.folder.write("lake.geojson", rectangle_outline(1, 0, 10, 30));
  mapping.options.extrapolate = true;
  mapping.map(image);
  check_columns({outside_outline, no_data, no_data, no_data, no_data, impossible, not_water, beyond_samples,
                 beyond_samples | floored, beyond_samples | turbid, outside_outline},
                masked);
}

TEST_CASE("an image that cannot give a true map is refused, and nothing is written", "[mapping]") {
  Mapping mapping;
  const auto scaled = [](double factor) {
    return TestImage{.value = [=](int, int, int band) { return factor * water(0.5, band); }};
  };
  CHECK_THROWS_WITH(mapping.map({.wavelengths = {560, 650, 730, 840}}),
                    ContainsSubstring("needs 450 nm, which is missing"));
  CHECK_THROWS_WITH(mapping.map({.wavelengths = {450, 560, 650, 717, 840}}), ContainsSubstring("needs 730 nm"));
  CHECK_THROWS_WITH(mapping.map(scaled(10'000)), ContainsSubstring("`scale`"));

  CHECK_THROWS_WITH(mapping.map({.value = [](int, int, int band) { return water(0.5, 4 - band) + 0.02 * band; }}),
                    ContainsSubstring("no pixel is water"));
  mapping.options.water = mapping.folder.write("far.geojson", rectangle_outline(500, 500, 600, 600));
  CHECK_THROWS_WITH(mapping.map({}), ContainsSubstring("does not overlap"));
  mapping.options.water.clear();

  mapping.options.image = write_image(mapping.folder / "image.tif", large_image());
  std::filesystem::resize_file(mapping.options.image, std::filesystem::file_size(mapping.options.image) / 2);
  CHECK_THROWS_WITH(mapping.map_again(), ContainsSubstring("image.tif"));

  mapping.model.new_flight.validation.verdict = Verdict::no_skill;
  CHECK_THROWS_WITH(mapping.map({}), ContainsSubstring("`force`"));
  CHECK(mapping.folder.list() == std::vector<std::string>{"far.geojson", "image.tif"});
  mapping.options.force = true;
  CHECK(mapping.map({}).mapped == 1200);
}

TEST_CASE("an image that is mostly unlike the samples is refused with its likely cause", "[mapping]") {
  Mapping mapping{.model = fitted_model("auto")};
  const auto changed = [](double factor, double offset, std::array<int, 5> order = {0, 1, 2, 3, 4}) {
    return TestImage{.value = [=](int x, int y, int band) {
      const double land = band == 4 ? 0.3 : 0.05;
      return offset + factor * (y < 8 ? land : noisy_water(3 * x, y, order.at(static_cast<std::size_t>(band))));
    }};
  };
  const auto blames = [&](const TestImage& image, const std::string& cause) {
    CHECK_THROWS_WITH(mapping.map(image), ContainsSubstring("likely cause") && ContainsSubstring(cause));
  };
  blames(changed(std::numbers::pi, 0), "π times too high");
  blames(changed(1 / std::numbers::pi, 0), "π times too low");
  blames(changed(10'000, 0), "10000 times too high. Give `scale` 0.0001");
  blames(changed(1e-4, 0), "10000 times too low");
  blames(changed(32'768, 0), "32768 times too high");
  blames(changed(1, 0.1), "Sentinel-2's offset. Give `offset` -0.1");
  blames(changed(10'000, 1000), "`scale` 0.0001 and `offset` -0.1");
  blames(changed(3.2768, 0), "10000 and 32768 are mixed up");
  blames(changed(1, 0.02), "about 0.02 too high");
  blames(changed(1, 0, {0, 1, 2, 4, 3}), "730 and 840 nm are swapped");
  blames(changed(1, 0, {0, 4, 2, 3, 1}), "560 and 840 nm are swapped");
  blames(changed(1, 0, {4, 3, 2, 1, 0}), "reverse order");
  CHECK_THROWS_WITH(mapping.map({.value = [](int, int, int band) { return water(3, band); }}),
                    ContainsSubstring("No wrong scale") && ContainsSubstring("`extrapolate`"));
  CHECK(mapping.folder.list() == std::vector<std::string>{"image.tif"});

  mapping.options.image_options.scale = 0.31831;
  CHECK(mapping.map(changed(std::numbers::pi, 0)).mapped > 0.98 * 40 * 22);
}

TEST_CASE("a limit adds a map of the chance of exceeding it, which a later map without one removes", "[mapping]") {
  Mapping mapping{.options = {.limit = chla_of(0.5)}};
  const MapResult result = mapping.map({.value = [](int x, int, int band) { return water((x + 0.5) / 40, band); }});
  const Pixels chance(mapping.folder / "chla_exceedance.tif");
  CHECK(chance(2, 0) < 0.05);
  CHECK(chance(37, 0) > 0.95);
  CHECK_THAT(static_cast<double>(result.likely_above), WithinAbs(600, 60));
  CHECK(result.very_likely_above < result.likely_above);
  mapping.options.limit.reset();
  mapping.map({});
  CHECK_FALSE(std::filesystem::exists(mapping.folder / "chla_exceedance.tif"));
}

TEST_CASE("without near-infrared, the user must say where the water is", "[mapping]") {
  const Table table = table_from(matchup_csv(30));
  Mapping mapping{
      .model = fit_table(table, Columns(table), {.target = "chla", .recipe = "knn", .wavelengths = {400, 700}}).model};
  CHECK_THROWS_WITH(mapping.map({.wavelengths = {450, 560, 650}}), ContainsSubstring("`water`"));
  mapping.options.preprocessing.ndwi_min = -1;
  CHECK(mapping.map_again().mapped == 1200);
}

TEST_CASE("a new map removes the statistics that a GIS kept of the old one", "[mapping]") {
  Mapping mapping;
  mapping.folder.write("chla.tif.aux.xml", "<PAMDataset/>");
  mapping.map({});
  CHECK_FALSE(std::filesystem::exists(mapping.folder / "chla.tif.aux.xml"));
}

TEST_CASE("a factor that is no slip of units is a fault of calibration, and gets no scale", "[mapping]") {
  for (const double factor : {0.5, 2.0}) {
    const auto value = [=](int x, int, int band) { return factor * water(x / 40.0, band); };
    CHECK_THROWS_WITH(Mapping().map({.value = value}),
                      ContainsSubstring("Calibrate it again") && !ContainsSubstring("`scale`"));
  }
}

}  // namespace limno
