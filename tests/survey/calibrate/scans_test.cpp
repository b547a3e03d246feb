#include "calibrate/scans.hpp"

#include <cmath>
#include <cstring>
#include <numbers>

#include "calibrate/calibrate.hpp"
#include "support/check.hpp"
#include "support/survey.hpp"

namespace limno {
namespace {

constexpr double water_radiance = 0.012;
constexpr double sky_radiance = 0.05;
constexpr double panel_radiance = 0.3;
constexpr double right_rrs = 0.0111345;

/// The names say nothing of the format.
struct ThreeScans {
  Table rrs(const std::string& water, const std::string& sky, const std::string& panel) {
    calibrate_scans({.named = {.water = {folder.write("water.dat", water)},
                               .sky = {folder.write("sky.dat", sky)},
                               .panel = {folder.write("panel.dat", panel)}},
                     .panel_reflectance = "0.99"},
                    folder / "rrs.csv", warnings.job());
    return read_table(folder / "rrs.csv");
  }
  Table rrs(const std::function<std::string(double)>& file_of) {
    return rrs(file_of(water_radiance), file_of(sky_radiance), file_of(panel_radiance));
  }

  Folder folder;
  Warnings warnings;
};

std::string replaced(std::string text, const std::string& old, const std::string& by) {
  return text.replace(text.find(old), old.size(), by);
}

Scan scan_of(const std::string& bytes) { return parse_scans(bytes, "scan").at(0); }

std::string sed(double target) {
  return fmt::format(
      "Version: 2.3\nMeasurement: REFLECTANCE\nDate: 06/13/2024,06/14/2024\nUnits: W/m^2/sr/nm\nChannels: 2\nColumns "
      "[3]:\nData:\nWvl\tRad. (Ref.)\tRad. (Target)\n550.0\t0.3000\t{0}\n560.0\t0.3000\t{0}\n",
      target);
}

/// The second detector reads twice as high as the first, and the third three times.
std::string sig(double target) {
  std::string text =
      "/*** Spectra Vista SIG Data ***/\r\nintegration= 330.0, 30.0, 10.0, 500.0, 40.0, 10.0\r\nunits= Radiance, "
      "Radiance\r\ntime= 7/28/2017 11:54:23 PM, 7/29/2017 1:58:43 AM\r\nfactors= 0.800, 0.833, 1.000 [Overlap: "
      "Preserve, Matching Type: None]\r\ndata= \r\n";
  for (const auto& [nm, gain] :
       {std::pair(560, 1), {990, 1}, {1016, 1}, {972, 2}, {1000, 2}, {1912, 2}, {1898, 3}, {1910, 3}})
    text += fmt::format("{}.0  0.4  {}  {}\r\n", nm, gain * target, 250 * gain * target);
  return text;
}

struct AsdFile {
  double radiance = water_radiance;
  std::uint32_t integration_ms = 136;
  std::uint16_t gain = 32;
  /// The file was shown as reflectance, and holds counts all the same.
  std::uint8_t type = 1;
  std::uint8_t saturation = 0;

  [[nodiscard]] double count_at(int nm) const {
    if (nm > 1830) return radiance * 1e6 / (3 * gain);
    if (nm > 1000) return radiance * 1e6 / gain;
    return radiance * 1000 * std::max<double>(8.5, integration_ms);
  }

  [[nodiscard]] std::string binary() const {
    std::string bytes = "as7" + std::string(481 + 8 * channels, '\0');
    const auto put = [&](std::size_t at, auto value) { std::memcpy(&bytes.at(at), &value, sizeof value); };
    put(166, std::array<std::int16_t, 3>{14, 5, 124});
    put(181, true);
    put(186, type);
    put(191, std::array{560.0F, 55.0F});
    put(199, std::uint8_t{2});
    put(390, integration_ms);
    put(400, std::uint16_t{2322});
    put(422, saturation);
    put(436, std::array{gain, static_cast<std::uint16_t>(3 * gain)});
    put(444, std::array{1000.0F, 1830.0F});
    put(204, std::uint16_t{channels});
    for (int i = 0; i < channels; ++i) put(484UZ + 8UZ * i, count_at(560 + 55 * i));
    return bytes;
  }

  [[nodiscard]] std::string text() const {
    std::string text = fmt::format(
        "The instrument number was  2322/1\nVNIR integration time : {}\nSWIR1 gain was {} offset was 2048\nSWIR2 gain "
        "was {} offset was 2048\nJoin between VNIR and SWIR1 was 1000 nm\nJoin between SWIR1 and SWIR2 was 1830 "
        "nm\nSpectrum file is raw data\nWavelength\tscan.asd\n",
        integration_ms, gain, 3 * gain);
    for (int i = 0; i < channels; ++i) text += fmt::format("{}\t{}\n", 560 + 55 * i, count_at(560 + 55 * i));
    return text;
  }

  static constexpr int channels = 26;
};

}  // namespace

TEST_CASE("a Spectral Evolution scan is its target's column", "[calibrate]") {
  ThreeScans scans;
  const Table table = scans.rrs(sed);
  CHECK_THAT(number(table, 0, "Rrs_560"), near(right_rrs, 1e-5));
  CHECK(cell(table, 0, "date") == "2024-06-14");
  CHECK(scans.warnings.text.empty());

  for (const char* text :
       {"Chan.#\tWvl\tRad. (Target)\tRad. (Ref.)\tReflect. %\n1\t550,0\t1,2E-002\t0,3\t4\n2\t560,0\t2,0E-002\t0,3\t7\n",
        "Data:,,,\nWvl,Norm. DN (Ref.),Norm. DN (Target),Reflect. %\n550,0.3,0.012,4\n560,0.3,0.02,7\n"}) {
    CHECK(scan_of(text).wavelengths_nm == std::vector{550.0, 560.0});
    CHECK(scan_of(text).values == std::vector{0.012, 0.02});
  }
  CHECK_THROWS_WITH(scan_of(replaced(sed(1), "Rad. (Target)", "Reflect. %")), ContainsSubstring("target's radiance"));
  CHECK_THROWS_WITH(scan_of(replaced(sed(1), "Rad. (Target)", "Irrad. (Target)")), ContainsSubstring("irradiance"));
  CHECK_THROWS_WITH(scan_of(replaced(sed(1), "Channels: 2", "Channels: 3")), ContainsSubstring("cut short"));
  CHECK_THROWS_WITH(scans.rrs(sed(0.012), sed(0.05), replaced(sed(30), "W/m^2", "uW/cm^2")),
                    ContainsSubstring("holds radiance uw/cm^2"));
}

TEST_CASE("an SVC scan is its target's column, with each detector's half of an overlap", "[calibrate]") {
  const Scan scan = scan_of(sig(1));
  CHECK(scan.wavelengths_nm == std::vector<double>{560, 990, 1000, 1910});
  CHECK(scan.values == std::vector<double>{1, 1, 2, 3});
  ThreeScans scans;
  const Table table = scans.rrs(sig);
  for (const char* band : {"Rrs_560", "Rrs_1000", "Rrs_1910"})
    CHECK_THAT(number(table, 0, band), near(right_rrs, 1e-5));
  CHECK(cell(table, 0, "date") == "2017-07-29");

  CHECK_THROWS_WITH(scan_of(replaced(sig(1), "Type: None", "Type: Radiance @ 976 - 1010")),
                    ContainsSubstring("before matching"));
  CHECK_THROWS_WITH(scan_of(replaced(sig(1), "972.0", "350.0")), ContainsSubstring("line 10"));
  const auto counts = [](double target) { return replaced(sig(target), "Radiance, Radiance", "Counts, Counts"); };
  CHECK_THAT(number(scans.rrs(counts), 0, "Rrs_560"), near(right_rrs, 1e-5));
  CHECK_THROWS_WITH(scans.rrs(counts(0.012), counts(0.05), replaced(counts(0.15), "500.0", "250.0")),
                    ContainsSubstring("integration times of 250.0"));
}

TEST_CASE("a scan's date is never guessed", "[calibrate]") {
  for (const char* written : {"29.07.2017", "29/7/2017", "2017-07-29"})
    CHECK(scan_of(replaced(sig(1), "7/29/2017", written)).date == make_date(2017, 7, 29));
  CHECK(scan_of(replaced(sig(1), "7/29/2017", "7/7/2017")).date == make_date(2017, 7, 7));
  ThreeScans scans;
  scans.rrs([](double target) { return replaced(sig(target), "7/29/2017", "7/8/2017"); });
  CHECK_THAT(scans.folder.read("rrs.csv"), ContainsSubstring("rrs,,"));
  CHECK_THAT(scans.warnings.text, ContainsSubstring("7/8/2017 can be read in more than one way"));
}

TEST_CASE("ASD's counts are put on one scale for each detector, from binary files and text alike", "[calibrate]") {
  const AsdFile water;
  const AsdFile sky{.radiance = sky_radiance, .integration_ms = 34, .gain = 100};
  const AsdFile panel{.radiance = panel_radiance, .integration_ms = 8, .gain = 500};
  ThreeScans scans;
  for (const Table& table :
       {scans.rrs(water.binary(), sky.binary(), panel.binary()), scans.rrs(water.binary(), sky.text(), panel.text())}) {
    for (const char* band : {"Rrs_560", "Rrs_1000", "Rrs_1055", "Rrs_1880"})
      CHECK_THAT(number(table, 0, band), near(right_rrs, 1e-5));
    CHECK(cell(table, 0, "date") == "2024-06-14");
  }
  CHECK(std::isnan(scan_of(replaced(water.text(), "SWIR2 gain", "Other")).values.back()));
  const Scan saturated = scan_of(AsdFile{.saturation = 2}.binary());
  CHECK((saturated.values.at(8) == 12 && std::isnan(saturated.values.at(9)) && saturated.values.back() > 0));

  CHECK_THROWS_WITH(scan_of(AsdFile{.saturation = 1}.binary()), ContainsSubstring("saturated"));
  CHECK_THROWS_WITH(scan_of(AsdFile{.radiance = 1e-6}.binary()), ContainsSubstring("white reference"));
  CHECK_THROWS_WITH(scan_of(AsdFile{.type = 4}.binary()), ContainsSubstring("irradiance"));
  CHECK_THROWS_WITH(scan_of(water.binary().substr(0, 600)), ContainsSubstring("cut short"));
  CHECK_THROWS_WITH(scan_of("VNIR dark signal not subtracted\n" + water.text()), ContainsSubstring("dark current"));
  CHECK_THROWS_WITH(scan_of("VNIR integration time : 17\n" + water.text()), ContainsSubstring("its own file"));
  CHECK(scan_of("ASD export\n550 1\n560 2\n").values == std::vector{1.0, 2.0});
}

TEST_CASE("radiance that is exported under a header of raw data is not divided by its integration time",
          "[calibrate]") {
  const auto exported = [](double radiance, int integration_ms) {
    return fmt::format(
        "Integration time : {0}\nSpectrum file is raw data with embedded reference\n550\t{1}\n560\t{1}\n",
        integration_ms, radiance);
  };
  const Table table =
      ThreeScans().rrs(exported(water_radiance, 544), exported(sky_radiance, 272), exported(panel_radiance, 136));
  CHECK_THAT(number(table, 0, "Rrs_560"), near(right_rrs, 1e-5));
}

TEST_CASE("a reference is never averaged with its target, whatever the columns are called", "[calibrate]") {
  const auto paired = [](double target) { return fmt::format("nm;white;sample\n550;0.3;{0}\n560;0.3;{0}\n", target); };
  CHECK_THROWS_WITH(ThreeScans().rrs(paired), ContainsSubstring("not scans of one thing"));
}

}  // namespace limno
