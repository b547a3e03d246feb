// Simulated files, laid out as each vendor's documentation or code says.

#include <gdal.h>

#include <bit>
#include <cmath>
#include <numbers>

#include "core/text.hpp"
#include "inspect/inspect.hpp"
#include "masks/scene.hpp"
#include "raster/tiling.hpp"
#include "support/check.hpp"
#include "support/survey.hpp"

namespace limno {
namespace {

double ramp(int x, int y, int band) { return water((x + y) / 70.0, band); }

/// One of `five_bands`, without a label.
TestImage band_file(int band) {
  return {.wavelengths = {0}, .value = [=](int x, int y, int) { return ramp(x, y, band); }};
}

/// Some of `five_bands` with only their names; 5 is thermal and 6 is alpha.
TestImage stack(const std::vector<int>& order, const std::vector<std::string>& names) {
  const auto value = [=](int x, int y, int band) {
    const int held = order.at(static_cast<std::size_t>(band));
    if (held == 6) return x < 3 ? 0.0 : 255.0;
    return held == 5 ? 29'300 : ramp(x, y, held);
  };
  return {.wavelengths = std::vector<double>(order.size()), .value = value, .names = names};
}

float pixel(const Image& image, int x, int y, std::size_t band) {
  return image.read({x, y, 1, 1}, image.spectral_bands())[0, band];
}

void check_is_ramp(const Image& image) {
  REQUIRE(wavelengths_of(image.spectral_bands()) == std::vector(five_bands.begin(), five_bands.end()));
  for (std::size_t band = 0; band < 5; ++band)
    CHECK_THAT(pixel(image, 30, 7, band), near(ramp(30, 7, static_cast<int>(band))));
}

double cube_value(int x, int y, int band) { return 0.01 + 0.001 * x + 0.0001 * y + 0.00001 * band; }

/// 6 by 4 pixels of 270 bands, with Headwall's comments, leading commas and grid in degrees.
Path write_cube(Folder& folder, const std::string& interleave, double nm_per_unit = 1, const std::string& more = "") {
  std::string header = fmt::format(
      "ENVI\ndescription = {{[HEADWALL Hyperspec III], [a, b]}}\nsamples = 6\nlines = 4\nbands = 270\nheader offset = "
      "0\n"
      "data type = 4\ninterleave = {}\nbyte order = 0\n;Exposure (ms) = 5\n{}"
      "map info = {{Geographic Lat/Lon, 1, 1, -89, 43.3, 3.0807e-7, 2.2503e-7, WGS-84, units=Degrees}}\n"
      "wavelength units = {}\nwavelength = {{\n",
      interleave, more, nm_per_unit == 1 ? "nm" : "Micrometers");
  for (int band = 0; band < 270; ++band)
    header += fmt::format("{}{:.6g}\n", band > 0 ? "," : "", (398 + 2.2 * band) / nm_per_unit);
  folder.write("raw_0_rd_rf_or.hdr", header + "}\n");
  std::string bytes(6UZ * 4 * 270 * 4, '\0');
  for (const auto [x, y] : lattice_within({0, 0, 6, 4}, 1)) {
    for (int band = 0; band < 270; ++band) {
      const int by_line = interleave == "bil" ? (y * 270 + band) * 6 + x : (y * 6 + x) * 270 + band;
      const auto index = static_cast<std::size_t>(interleave == "bsq" ? (band * 4 + y) * 6 + x : by_line);
      const auto value = std::bit_cast<std::array<char, 4>>(static_cast<float>(x == 0 ? 0 : cube_value(x, y, band)));
      bytes.replace(4 * index, 4, value.data(), 4);
    }
  }
  return folder.write("raw_0_rd_rf_or", bytes);
}

}  // namespace

TEST_CASE("a band's own name wins over a camera's order", "[raster]") {
  Mapping mapping{.options = {.image_options = {.camera = "p4m"}}};
  mapping.map(stack({0, 1, 2, 3, 4}, {"Blue", "Green", "Red", "Red edge", "NIR"}));
  const std::string sorted = mapping.bytes();
  mapping.map(stack({0, 1, 2, 4, 3}, {"blue", "GREEN", "Red", "NIR", "Rededge"}));
  CHECK(mapping.bytes() == sorted);
  CHECK_FALSE(mapping.warnings.text.contains("order"));
  mapping.map(stack({0, 1, 2, 3, 4}, {}));
  CHECK_THAT(mapping.warnings.text, ContainsSubstring("taken in order of wavelength"));
}

TEST_CASE("OpenDroneMap's untagged alpha and thermal bands are never reflectance", "[raster]") {
  const Folder folder;
  const Path odm =
      write_image(folder / "odm.tif", stack({2, 1, 0, 4, 3, 5, 6}, {"Red", "Green", "Blue", "NIR", "RedEdge", "LWIR"}));
  check_is_ramp(Image(odm, {.camera = "p4m"}));
  CHECK(std::isnan(pixel(Image(odm, {.camera = "p4m"}), 2, 7, 0)));
  CHECK_THROWS_WITH(Image(odm, {}).spectral_bands(), ContainsSubstring("`camera`"));

  const Path altum = write_image(folder / "altum.tif", stack({2, 1, 0, 4, 3, 5, 6}, {"Red", "Green", "Blue"}));
  CHECK_THROWS_WITH(Image(altum, {.camera = "altum"}).spectral_bands(),
                    ContainsSubstring("only some of its bands have names"));
  check_is_ramp(Image(altum, {.bands = "650,560,450,840,730,_"}));

  TestImage tagged = stack({2, 1, 0, 4, 3}, {});
  tagged.creation_options = {"PHOTOMETRIC=RGB"};
  CHECK_THROWS_WITH(Image(write_image(folder / "rgb.tif", tagged), {.camera = "p4m"}).spectral_bands(),
                    ContainsSubstring("Either could be right"));
}

TEST_CASE("a camera without blue is refused by a model that needs it", "[raster]") {
  Mapping mapping{.options = {.image_options = {.camera = "Mavic 3M"}}};
  CHECK_THROWS_WITH(mapping.map(stack({2, 1, 4, 3, 6}, {"Red", "Green", "NIR", "RedEdge"})),
                    ContainsSubstring("needs 450") && ContainsSubstring("missing"));
  mapping.options.image_options.camera = "p4m";
  CHECK_THROWS_WITH(mapping.map(stack({2, 1, 4, 3, 6}, {})), ContainsSubstring("its 4 bands have no names"));
  mapping.options.image_options = {};
  CHECK(mapping.map({.wavelengths = {450, 559, 650, 730, 842}}).mapped == 1200);
}

TEST_CASE("folders from Pix4D and DJI Terra are one image", "[raster]") {
  const Folder folder;
  const std::array pix4d{"blue", "green", "red", "red edge", "nir"};
  const std::array terra{"Blue", "Green", "Red", "RedEdge", "NIR"};
  for (std::size_t band = 0; band < 5; ++band) {
    const TestImage file = band_file(static_cast<int>(band));
    write_image(folder / fmt::format("pix4d/4_index/reflectance/lake_transparent_reflectance_{}.tif", pix4d.at(band)),
                file);
    write_image(folder / fmt::format("pix4d/3_dsm_ortho/2_mosaic/lake_transparent_mosaic_{}.tif", pix4d.at(band)),
                band_file(0));
    write_image(folder / fmt::format("terra/map/result_{}.tif", terra.at(band)), file);
  }
  write_image(folder / "terra/map/dsm.tif", band_file(0));
  write_image(folder / "terra/map/result.tif", {.wavelengths = {0, 0, 0}, .type = "Byte"});
  check_is_ramp(Image(folder / "pix4d", {.camera = "p4m"}));
  check_is_ramp(Image(folder / "terra", {.camera = "p4m"}));
  CHECK_THROWS_WITH(Image(folder / "terra", {}), ContainsSubstring("`camera`"));
  CHECK_THROWS_WITH(Image(folder / "terra", {.camera = "sequoia"}), ContainsSubstring("has none"));
  CHECK_THROWS_WITH(Image(folder / "pix4d/3_dsm_ortho", {.camera = "p4m"}), ContainsSubstring("not reflectance"));
  write_image(folder / "terra/again/result_Red.tif", band_file(2));
  CHECK_THROWS_WITH(Image(folder / "terra", {.camera = "p4m"}), ContainsSubstring("same band of the same ground"));
}

TEST_CASE("no band of a RedEdge Dual is lost, in a folder or a stack", "[raster]") {
  const Folder folder;
  const std::vector<std::string> names{"blue-444", "blue",         "green-531", "green",        "red-650",
                                       "red",      "red edge-705", "red edge",  "red edge-740", "nir"};
  const auto path_of = [&](const std::string& name) {
    return folder / fmt::format("pix4d/lake_transparent_reflectance_{}.tif", name);
  };
  for (std::size_t band = 0; band < names.size(); ++band)
    write_image(path_of(names[band]),
                {.wavelengths = {0}, .value = [=](int, int, int) { return 0.01 * static_cast<double>(band + 1); }});
  write_image(path_of("thermal ir"), band_file(0));
  TestImage stacked{.wavelengths = std::vector<double>(10),
                    .value = [](int, int, int band) { return 0.01 * (band + 1); },
                    .names = names};
  for (const Path& path : {folder / "pix4d", write_image(folder / "stack.tif", stacked)}) {
    const Image image(path, {});
    REQUIRE(wavelengths_of(image.spectral_bands()) ==
            std::vector<double>{444, 475, 531, 560, 650, 668, 705, 717, 740, 842});
    for (std::size_t band = 0; band < names.size(); ++band)
      CHECK_THAT(pixel(image, 1, 1, band), near(0.01 * static_cast<double>(band + 1)));
    CHECK(image.warnings().empty());
  }

  // Without the band that tells the camera, the others must be asked about.
  std::filesystem::rename(path_of("blue-444"), path_of("violet"));
  stacked.names.front() = "444 nm";
  CHECK_THROWS_WITH(Image(folder / "pix4d", {}), ContainsSubstring("`camera`"));
  CHECK_THROWS_WITH(Image(write_image(folder / "stack.tif", stacked), {}).spectral_bands(),
                    ContainsSubstring("`camera`"));
  CHECK_THAT(worded(Image(folder / "pix4d", {.camera = "rededge-dual"}).warnings()), ContainsSubstring("_violet.tif"));
  write_image(path_of("red"), {.wavelengths = {0}, .crs = ""});
  CHECK_THROWS_WITH(Image(folder / "pix4d", {.camera = "rededge-dual"}), ContainsSubstring("has no position"));
}

TEST_CASE("plants or water settle the order of MicaSense's unnamed bands, or else it is asked for", "[raster]") {
  using Colour = std::vector<double>;
  const Folder folder;
  const auto open = [&](const Colour& left, const Colour& right, const Rows& order, const std::string& camera) {
    const auto value = [&](int x, int, int band) {
      return (x < 20 ? left : right).at(order.at(static_cast<std::size_t>(band)));
    };
    return Image(write_image(folder / "a.tif", {.wavelengths = Colour(order.size()), .value = value}),
                 {.camera = camera});
  };
  const Colour leaves{0.03, 0.07, 0.04, 0.2, 0.4};
  const Colour turbid{0.02, 0.05, 0.03, 0.016, 0.006};
  const Colour clear{0.02, 0.02, 0.005, 0.002, 0.003};
  for (const Rows& order : {Rows{0, 1, 2, 3, 4}, Rows{0, 1, 2, 4, 3}}) {
    for (const Colour& telling : {leaves, turbid})
      CHECK_THAT(pixel(open(telling, clear, order, "rededge-mx"), 1, 1, 4), near(telling[4]));
    CHECK_THROWS_WITH(open(clear, clear, order, "rededge-mx").spectral_bands(),
                      ContainsSubstring("475,560,668,842,717"));
    CHECK_THROWS(open(leaves, {0.02, 0.05, 0.03, 0.006, 0.016}, order, "rededge-mx").spectral_bands());
  }
  // By the alphabet.
  CHECK_THROWS(open(leaves, turbid, {0, 1, 4, 3, 2}, "rededge-mx").spectral_bands());

  const Colour ten{0.015, 0.02, 0.04, 0.05, 0.034, 0.03, 0.028, 0.016, 0.008, 0.006};
  for (const Rows& order : {all_rows(10), Rows{1, 3, 5, 9, 7, 0, 2, 4, 6, 8}}) {
    const Image dual = open(ten, ten, order, "rededge-dual");
    for (std::size_t band = 0; band < ten.size(); ++band) CHECK_THAT(pixel(dual, 1, 1, band), near(ten[band]));
  }
}

TEST_CASE("processors' names for bands give their wavelengths and their quantity", "[raster]") {
  const Folder folder;
  const auto check = [&](const std::string& file, const std::string& names, double green, const std::vector<double>& nm,
                         const ImageOptions& options = {}) {
    INFO(names);
    const TestImage stored{.wavelengths = std::vector<double>(split(names, ',').size()),
                           .value = [=](int, int, int) { return green; },
                           .names = split(names, ',')};
    const Image image(write_image(folder / file, stored), options);
    CHECK(wavelengths_of(image.spectral_bands()) == nm);
    CHECK_THAT(pixel(image, 1, 1, 1), near(0.05, 1e-4));
  };
  check("a.tif", "Rw490,Rw560", 0.05, {490, 560});
  check("a.tif", "Band 1 (492.4 Nanometers),Band 2 (0.5598 Micrometers)", 0.05, {492.4, 559.8});
  check("a.tif", "coastal_blue,blue,green_i,green,yellow,red,rededge,nir", 0.05,
        {443, 490, 531, 565, 610, 665, 705, 865});
  check("a.tif", "rhot_492,rhot_560,rhos_492,rhos_560", 0.05, {492, 560});
  check("a.tif", "rhow_492,rhow_560", 0.05, {492, 560}, {.is_rrs = true});
  check("c2rcc.tif", "rrs_B2,rrs_B3,rrs_B8A", 0.0159155, {492, 560, 865});
  check("lake_L2W.tif", "rrs_492,rrs_560", 0.0290930, {492, 560});
  check("a.tif", "rrs_492,rrs_560", 0.0159155, {492, 560}, {.is_rrs = true});
  CHECK_THROWS_WITH(Image(folder / "a.tif", {}), ContainsSubstring("`rrs`") && ContainsSubstring("below"));
}

TEST_CASE("a band file's name gives its quantity", "[raster]") {
  const Folder folder;
  const auto write = [&](const std::string& name, double value, const std::string& description = "") {
    write_image(folder / name,
                {.wavelengths = {0}, .value = [=](int, int, int) { return value; }, .names = {description}});
  };
  for (const std::string nm : {"492", "560"}) {
    write("plain/lake_Rrs_" + nm + "nm.tif", 0.0159155);
    write("described/lake_Rrs_" + nm + "nm.tif", 0.0159155, nm + " nm");
    write("acolite/lake_L2W_rrs_" + nm + ".tif", 0.0290930);
    write("acolite/lake_L2W_rhot_" + nm + ".tif", 0.13);
  }
  for (const char* name : {"plain", "described", "acolite"}) {
    INFO(name);
    CHECK_THAT(pixel(Image(folder / name, {}), 1, 1, 1), near(0.05, 1e-4));
  }
  CHECK_THAT(worded(Image(write_image(folder / "Rrs_of_june.tif", {}), {}).warnings()), ContainsSubstring("`rrs`"));
}

TEST_CASE("band files on slightly different grids line up on the ground", "[raster]") {
  const Folder folder;
  write_image(folder / "lake_560nm.tif", band_file(1));
  write_image(folder / "lake_840nm.tif", {.wavelengths = {0},
                                          .value = [](int x, int y, int) { return ramp(x + 2, y + 1, 4); },
                                          .transform = {380'002.1, 1.001, 0, 2'131'999, 0, -1.001}});
  const Image image(folder.path(), {});
  CHECK_THAT(pixel(image, 20, 9, 0), near(ramp(20, 9, 1)));
  CHECK_THAT(pixel(image, 20, 9, 1), near(ramp(20, 9, 4)));
  CHECK(std::isnan(pixel(image, 0, 9, 1)));
}

TEST_CASE("a flight in overlapping strips maps as the whole does", "[raster]") {
  Mapping mapping;
  mapping.map({.value = ramp});
  const Pixels whole(mapping.folder / "chla.tif");
  for (const int left : {0, 10, 20}) {
    const auto value = [=](int x, int y, int band) { return left < 20 && x > 15 ? 0 : ramp(left + x, y, band); };
    write_image(mapping.folder / fmt::format("strips/strip_{}.tif", left),
                {.width = 20, .value = value, .transform = {380'000.0 + left, 1, 0, 2'132'000, 0, -1}});
  }
  mapping.options.image = mapping.folder / "strips";
  CHECK(mapping.map_again().mapped == 1200);
  CHECK(Pixels(mapping.folder / "chla.tif").values == whole.values);
}

TEST_CASE("Sentinel-2 and Landsat are known by their names", "[raster]") {
  const Folder folder;
  const auto counts = [](double count, double size) {
    return TestImage{.width = static_cast<int>(400 / size),
                     .height = static_cast<int>(300 / size),
                     .wavelengths = {0},
                     .value = [=](int x, int, int) { return x == 0 ? 0 : count; },
                     .type = "UInt16",
                     .transform = {380'000, size, 0, 2'132'000, 0, -size}};
  };
  for (const char* band : {"B03_10m", "B08_10m"})
    write_image(folder / fmt::format("s2/R10m/T21JUK_20230511T135709_{}.tif", band), counts(1427, 10));
  for (const char* band : {"B03_20m", "B8A_20m", "B11_20m"})
    write_image(folder / fmt::format("s2/R20m/T21JUK_20230511T135709_{}.tif", band), counts(1200, 20));
  CHECK_THROWS_WITH(Scene(folder / "s2", {.scale = 1e-4}, {}, {}), ContainsSubstring("`offset` -0.1"));
  const Image sentinel(folder / "s2", {.scale = 1e-4, .offset = -0.1});
  CHECK(wavelengths_of(sentinel.spectral_bands()) == std::vector<double>{560, 833, 865, 1614});
  CHECK(sentinel.date() == find_date("2023-05-11"));
  CHECK_THAT(pixel(sentinel, 9, 9, 0), near(0.0427));
  CHECK_THAT(pixel(sentinel, 9, 9, 2), near(0.02));

  for (const char* band : {"SR_B3", "SR_B5", "ST_B10", "QA_PIXEL"})
    write_image(folder / fmt::format("l8/LC08_L2SP_020033_20160808_20200906_02_T1_{}.TIF", band), counts(9000, 30));
  const Image landsat(folder / "l8", {});
  CHECK(wavelengths_of(landsat.spectral_bands()) == std::vector<double>{562, 865});
  CHECK(landsat.date() == find_date("2016-08-08"));
  CHECK_THAT(pixel(landsat, 9, 9, 0), near(0.0475));
  CHECK(std::isnan(pixel(landsat, 0, 9, 0)));
  const Path older = write_image(folder / "LE07_L2SP_020033_20100808_20200906_02_T1_SR_B3.TIF", counts(9000, 30));
  CHECK(wavelengths_of(Image(older, {.camera = "landsat"}).spectral_bands()) == std::vector<double>{660});
  CHECK_THROWS_WITH(
      Image(write_image(folder / "LC08_L1TP_020033_20160808_20200906_02_T1_B3.TIF", counts(9000, 30)), {}),
      ContainsSubstring("Level 2"));
}

TEST_CASE("an ENVI cube reads the same in every interleave and unit", "[raster]") {
  Folder folder;
  for (const auto& [interleave, unit] : {std::pair("bsq", 1), {"bil", 1000}, {"bip", 1}}) {
    const Image cube(write_cube(folder, interleave, unit), {.camera = "headwall"});
    CHECK_THAT(wavelengths_of(cube.spectral_bands()).at(100), near(618));
    CHECK_THAT(pixel(cube, 4, 2, 100), near(cube_value(4, 2, 100)));
    CHECK(std::isnan(pixel(cube, 0, 2, 100)));
    CHECK_THAT(cube.grid().pixel.area_m2, near(0.025 * 0.025, 0.005));
  }
  const Path scaled = write_cube(folder, "bsq", 1, "reflectance scale factor = 10\n");
  CHECK_THAT(pixel(Image(folder / "raw_0_rd_rf_or.hdr", {}), 4, 2, 100), near(cube_value(4, 2, 100) / 10));
  std::filesystem::resize_file(scaled, 20'000);
  CHECK_THROWS_WITH(Image(scaled, {}), ContainsSubstring("cut short"));
}

TEST_CASE("a cube convolves to a camera's bands", "[raster]") {
  Folder folder;
  const Image broad(write_cube(folder, "bil"), {}, {.to_camera = "p4m"});
  REQUIRE(wavelengths_of(broad.spectral_bands()) == std::vector(five_bands.begin(), five_bands.end()));
  // A symmetric response leaves a straight spectrum as it is at its centre.
  CHECK_THAT(pixel(broad, 4, 2, 2), near(cube_value(4, 2, 0) + 0.00001 * (650 - 398) / 2.2, 1e-5));

  CHECK(Image(folder / "raw_0_rd_rf_or", {}, {.to_camera = "10nm"}).bands().size() == 58);

  // A Gaussian's variance is its full width squared over 8 ln 2.
  std::vector<double> nm;
  for (int one = 400; one < 900; ++one) nm.push_back(one);
  const SpectralResponse red = responses_for(find_camera("p4m"), nm).at(2);
  double variance = 0;
  for (std::size_t s = 0; s < red.sources.size(); ++s)
    variance += red.weights[s] * std::pow(nm[red.sources[s]] - 650, 2);
  CHECK_THAT(variance, near(32 * 32 / (8 * std::numbers::ln2), 0.01));
}

TEST_CASE("a map reads only the bands that its model and masks need", "[raster]") {
  Mapping mapping;
  write_image(mapping.folder / "five.tif", {.value = ramp});
  std::string cube =
      R"(<VRTDataset rasterXSize="40" rasterYSize="30"><SRS>EPSG:32647</SRS><GeoTransform>380000,1,0,2132000,0,-1</GeoTransform>)";
  for (int band = 1; band <= 270; ++band) {
    const bool is_there = band <= 5;
    cube += fmt::format(
        R"(<VRTRasterBand dataType="Float32"><Description>{} nm</Description><SimpleSource>)"
        R"(<SourceFilename relativeToVRT="1">{}.tif</SourceFilename><SourceBand>{}</SourceBand></SimpleSource></VRTRasterBand>)",
        is_there ? five_bands.at(static_cast<std::size_t>(band - 1)) : 900 + band, is_there ? "five" : "absent", band);
  }
  mapping.options.image = mapping.folder.write("cube.vrt", cube + "</VRTDataset>");
  CHECK(mapping.map_again().mapped == 1200);
}

TEST_CASE("an image of ten billion pixels is tiled, and read only around its outline", "[raster]") {
  Survey survey;
  const Path path = survey.folder / "vast.tif";
  const Dataset small = try_open(write_image(survey.folder / "small.tif", {.value = ramp}), DatasetKind::raster);
  GDALDatasetH vast = GDALCreate(GDALGetDriverByName("GTiff"), path.c_str(), 100'000, 100'000, 5, GDT_Float32,
                                 std::array<const char*, 3>{"TILED=YES", "SPARSE_OK=TRUE", nullptr}.data());
  GDALSetSpatialRef(vast, GDALGetSpatialRef(small.get()));
  GDALSetGeoTransform(vast, std::array<double, 6>{290'000, 1, 0, 2'222'000, 0, -1}.data());
  Pixels corner(survey.folder / "small.tif", 2);
  REQUIRE(GDALRasterIO(GDALGetRasterBand(vast, 2), GF_Write, 90'000, 90'000, 40, 30, corner.values.data(), 40, 30,
                       GDT_Float32, 0, 0) == CE_None);
  GDALClose(vast);
  const ImageOptions options{.bands = "450,560,650,730,840"};
  survey.options.flights.push_back({.image = path,
                                    .image_options = options,
                                    .water = survey.folder.write("lake.geojson", rectangle_outline(0, 0, 40, 30))});
  CHECK_THAT(number(survey.match_centre(), 0, "560"), near(ramp(20, 15, 1)));
  const Image image(path, options);
  CHECK(plan_tiles(image.whole(), image.storage(), 5, 4).tile_bytes < 40'000'000);
}

TEST_CASE("resampling takes the median of the finer pixels", "[raster]") {
  const Folder folder;
  const auto value = [](int x, int y, int band) {
    return x == 7 && y == 4 ? 0.9 : water(std::floor(x / 3.0) / 14, band);
  };
  const Image coarse(write_image(folder / "a.tif", {.value = value}), {}, {.resolution_m = 3});
  CHECK(coarse.whole().width == 14);
  CHECK(coarse.whole().height == 10);
  CHECK(coarse.grid().placement.transform == std::array<double, 6>{380'000, 3, 0, 2'132'000, 0, -3});
  CHECK_THAT(pixel(coarse, 2, 1, 2), near(water(2.0 / 14, 2)));
  CHECK_THAT(pixel(coarse, 13, 9, 2), near(water(13.0 / 14, 2)));
}

TEST_CASE("Rrs becomes reflectance, whether the band or the user says so", "[raster]") {
  const Folder folder;
  TestImage rrs{.wavelengths = {0, 0}, .value = [](int, int, int) { return 0.01; }, .names = {"Rrs_560", "Rrs_665"}};
  CHECK_THAT(pixel(Image(write_image(folder / "a.tif", rrs), {}), 1, 1, 0), near(0.0314159265));
  CHECK_THAT(pixel(Image(write_image(folder / "b.tif", uniform(0.01)), {.is_rrs = true}), 1, 1, 0), near(0.0314159265));
}

TEST_CASE("an offset that was already applied is warned of, and can be overridden", "[raster]") {
  TestImage image{.value = [](int, int, int band) { return band == 4 ? 200 : 600; }, .type = "UInt16"};
  image.scale_and_offset = {1e-4, -0.1};
  const Folder folder;
  write_image(folder / "a.tif", image);
  CHECK_THAT(worded(Scene(folder / "a.tif", {}, {}, {}).warnings()), ContainsSubstring("`offset` 0"));
  CHECK(Scene(folder / "a.tif", {.offset = 0}, {}, {}).warnings().empty());
}

TEST_CASE("a flight a hundred times too dark gives no samples and no map", "[raster]") {
  const TestImage dark{.value = [](int x, int y, int band) { return 0.01 * ramp(x, y, band); }};
  Survey survey;
  const MatchResult result = survey.fly({.value = ramp}, "a.tif")
                                 .fly(dark, "b.tif")
                                 .match("id,x,y,flight\n" + at("A", 5, 5, ",a") + at("B", 5, 5, ",b"));
  CHECK_THAT(result.left_out.at(0).reason.worded(), ContainsSubstring("0.010 times as bright"));
  CHECK_THROWS_WITH(Mapping().map(dark), ContainsSubstring("100 times too low"));
}

TEST_CASE("a quick-look shows the image beside its masks", "[raster]") {
  const Folder folder;
  const TestImage image{.value = [](int x, int y, int band) { return x < 10 && band == 4 ? 0.4 : ramp(x, y, band); }};
  const auto seen =
      std::get<ImageInspection>(inspect(write_image(folder / "a.tif", image), {.picture = folder / "look.png"}));
  CHECK(seen.problems.empty());
  CHECK_THAT(seen.mask_shares.back(), near(0.75));
  const Pixels blue(folder / "look.png", 3);
  CHECK(blue.width > 2 * blue.height);
  CHECK(blue(blue.width - 1, 0) > blue(blue.width / 2 + 20, 0));
}

}  // namespace limno
