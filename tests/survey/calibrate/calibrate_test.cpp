#include "calibrate/calibrate.hpp"

#include <cmath>
#include <numbers>

#include "support/check.hpp"
#include "support/survey.hpp"

namespace limno {
namespace {

constexpr std::array greys{0.05, 0.25, 0.5};

double gain_of(int band) { return 40'000 + 5000 * band; }

/// Counts of water, with three panels of 4 by 4 pixels along the top.
TestImage counts(double brightest = 65'535) {
  const auto value = [=](int x, int y, int band) {
    const double reflectance = y < 4 && x < 12 ? greys.at(static_cast<std::size_t>(x / 4)) : water(x / 40.0, band);
    return std::min(brightest, std::round(600 + gain_of(band) * reflectance));
  };
  return {.value = value, .type = "UInt16"};
}

struct Calibration {
  Folder folder;
  Warnings warnings;

  CalibratedImage on(const std::string& name, const std::string& panels, const TestImage& image = counts()) {
    return calibrate_on_panels(write_image(folder / "2024-05-31.tif", image), {},
                               {.panels = folder.write(name, panels), .table = {.crs = "EPSG:32647"}},
                               folder / "out.tif", warnings.job());
  }
  void check_water() const {
    const Image image(folder / "out.tif", {});
    CHECK(image.date() == find_date("2024-05-31"));
    const Matrix values = image.read({30, 20, 1, 1}, image.spectral_bands());
    for (std::size_t band = 0; band < 5; ++band)
      CHECK_THAT((values[0, band]), WithinAbs(water(0.75, static_cast<int>(band)), 5e-5));
  }
};

std::string points(const std::string& dark, const std::string& mid, const std::string& light) {
  return "id,x,y,Reflectance\n" + at("dark", 1, 1, "," + dark) + at("mid", 5, 1, "," + mid) +
         at("light", 9, 1, "," + light);
}

std::string polygons() {
  std::string features;
  for (std::size_t i = 0; i < 3; ++i) {
    features += fmt::format(
        R"({3}{{"type":"Feature","properties":{{"reflectance":{2}}},"geometry":{{"type":"Polygon","coordinates":[[[{0},2132000],[{1},2132000],[{1},2131996],[{0},2131996],[{0},2132000]]]}}}})",
        380'000 + 4 * i, 380'004 + 4 * i, greys.at(i), i > 0 ? "," : "");
  }
  return R"({"type":"FeatureCollection","crs":{"type":"name","properties":{"name":"EPSG:32647"}},"features":[)" +
         features + "]}";
}

std::string scan(double level, int integration_ms = 68, const std::string& kind = "raw data") {
  return fmt::format(
      "Spectrum saved: 08/01/2019 at 10:51:27\r\nIntegration time : {0}\r\nSpectrum file is "
      "{1}\r\nWavelength\tscan\r\n559\t{2}\r\n560\t{2}\r\n",
      integration_ms, kind, level * integration_ms);
}

}  // namespace

TEST_CASE("the empirical line recovers reflectance from polygons, points or field spectra", "[calibrate]") {
  std::string spectra = "id,x,y,450,560,650,730,840\n" + at("panel", 9, 1, ",0.5,0.5,0.5,0.5,0.5");
  std::string of_water;
  for (int band = 0; band < 5; ++band) of_water += fmt::format(",{}", water(0.25, band));
  spectra += at("boat", 10, 20, of_water);
  for (const auto& [name, panels] : {std::pair("a.geojson", polygons()),
                                     {"a.csv", points("0.05", "0.25", "0.5")},
                                     {"a.csv", points("5%", "25 %", "50%")},
                                     {"a.csv", spectra}}) {
    INFO(panels);
    Calibration calibration;
    const CalibratedImage result = calibration.on(name, panels);
    calibration.check_water();
    CHECK_THAT(result.lines.at(1).slope, near(1 / gain_of(1), 1e-3));
    // Two panels always fit exactly, so they have no R².
    const BandLine& line = result.lines.at(1);
    CHECK((line.panels == 2 ? std::isnan(line.r2) : line.r2 > 0.9999));
    CHECK(calibration.warnings.text.empty());
  }
}

TEST_CASE("panels that cannot give a true line are refused", "[calibrate]") {
  Calibration calibration;
  CHECK_THROWS_WITH(calibration.on("a.geojson", polygons(), counts(16'383)), ContainsSubstring("saturated"));
  CHECK_THROWS_WITH(calibration.on("a.csv", points("0.5", "0.25", "0.05")), ContainsSubstring("which panel has which"));
  CHECK_THROWS_WITH(calibration.on("a.csv", "id,x,y,reflectance\n" + at("lost", 90, 1, ",0.5")),
                    ContainsSubstring("not on the image"));
  CHECK_FALSE(std::filesystem::exists(calibration.folder / "out.tif"));
  calibration.on("a.csv", "id,x,y,reflectance\n" + at("light", 9, 1, ",0.5"));
  CHECK_THAT(calibration.warnings.text, ContainsSubstring("Add a dark panel"));
}

TEST_CASE("a panel is not saturated just because its top count is where a sensor's range could end", "[calibrate]") {
  const auto check = [](double top, std::size_t panel, bool is_noisy) {
    INFO(top);
    const double gain = top / greys.at(panel);
    const auto value = [=](int x, int y, int band) -> double {
      if (y >= 4 || x >= 12) return std::round(gain * water(0.5, band));
      const double below_top = is_noisy && (x % 4 != 1 || y > 1) ? 1 + (x + y) % 2 : 0;
      return std::round(gain * greys.at(static_cast<std::size_t>(x / 4))) - below_top;
    };
    const CalibratedImage result = Calibration().on("a.geojson", polygons(), {.value = value, .type = "UInt16"});
    CHECK_THAT(result.lines.at(1).slope, near(1 / gain, 0.01));
  };
  check(511, 0, false);
  check(511, 2, false);
  check(1023, 1, false);
  check(4095, 2, true);
}

TEST_CASE("counts become radiance, which is not taken for reflectance", "[calibrate]") {
  Folder folder;
  const auto frame = [&](const std::string& name, int height, double signal, const std::string& crs) {
    return write_image(folder / name, {.height = height,
                                       .wavelengths = {560, 650},
                                       .value = [=](int x, int, int band) { return 100 + x + signal * (1 + band); },
                                       .type = "UInt16",
                                       .crs = crs});
  };
  const RadianceOptions options{.dark = frame("dark.tif", 3, 0, ""),
                                .gains = folder.write("gains.csv", "nm,gain\n560,0.002\n650,0.003\n"),
                                .exposure = 4};
  calibrate_counts(frame("raw.tif", 30, 1000, ""), {}, options, folder / "radiance.tif");
  CHECK_THAT(Pixels(folder / "radiance.tif", 1)(3, 9), near(0.5));
  CHECK_THAT(Pixels(folder / "radiance.tif", 2)(38, 9), near(1.5));
  CHECK_THROWS_WITH(Image(folder / "radiance.tif", {}).spectral_bands(), ContainsSubstring("holds radiance"));
}

TEST_CASE("a list of gains is read by its headers, however it is laid out", "[calibrate]") {
  Folder folder;
  for (const char* text : {"560\t0.002\n650\t0.003\n", "wavelength,fwhm,gain\n560,6,0.002\n650,6,0.003\n",
                           "Gain (W/count);Band;Wavelength (µm)\n0,003;red;0,65\n0,002;green;0,56\n"}) {
    const Curve curve = read_curve(folder.write("gains.csv", text), "gain");
    CHECK_THAT(curve.wavelengths_nm.at(0), near(560));
    CHECK(curve.values == std::vector{0.002, 0.003});
  }
  CHECK_THROWS_WITH(read_curve(folder.write("gains.csv", "560,6,0.002\n650,6,0.003\n"), "gain"),
                    ContainsSubstring("headed wavelength and gain"));
}

TEST_CASE("scans of water, sky and panel give Rrs, which stays apart from reflectance", "[calibrate]") {
  Folder folder;
  ScanOptions options{.named = {.id = "A",
                                .water = {folder.write("w1.txt", scan(2.1, 136)), folder.write("w2.txt", scan(1.9))},
                                .sky = {folder.write("s.txt", scan(10, 17))},
                                .panel = {folder.write("p.txt", scan(30))}},
                      .panel_reflectance = "0.99",
                      .wind_m_s = 5};
  calibrate_scans(options, folder / "rrs.csv");
  const Table table = read_table(folder / "rrs.csv");
  CHECK_THAT(number(table, 0, "Rrs_560"), near((2 - 0.025 * 10) * 0.99 / (std::numbers::pi * 30)));
  CHECK(cell(table, 0, "date") == "2019-08-01");
  CHECK(Columns(table)[Columns(table).bands().front()].is_rrs);

  options.wind_m_s = 14;
  CHECK_THROWS_WITH(calibrate_scans(options, folder / "rrs.csv"), ContainsSubstring("`sky_factor`"));
  options.wind_m_s.reset();
  std::swap(options.named.water, options.named.panel);
  CHECK_THROWS_WITH(calibrate_scans(options, folder / "rrs.csv"), ContainsSubstring("which no water has"));
  options.named.water = {folder.write("ratio.txt", scan(0.1, 68, "reflectance data"))};
  CHECK_THROWS_WITH(calibrate_scans(options, folder / "rrs.csv"), ContainsSubstring("white reference"));
}

}  // namespace limno
