#include <cmath>

#include "core/statistics.hpp"
#include "core/text.hpp"
#include "frames/blocks.hpp"
#include "frames/sun.hpp"
#include "mosaic/band_alignment.hpp"
#include "mosaic/mosaic.hpp"
#include "raster/overview_grid.hpp"
#include "support/check.hpp"
#include "support/survey.hpp"

namespace limno {
namespace {

double radiance_at(const RawFrame& frame, const Counts& counts, int x, int y) {
  return summarise_blocks(frame, counts, 1)[counts.window.index(x, y)].level;
}

}  // namespace

TEST_CASE_METHOD(RealData, "every MicaSense frame has the radiance and irradiance of the maker's library", "[frames]") {
  const Table reference = read_table(real_data("frames/micasense_reference.csv"));
  REQUIRE(reference.records.size() == 62);
  for (std::size_t row = 0; row < reference.records.size(); ++row) {
    INFO(cell(reference, row, "file"));
    const auto expected = [&](const char* column) { return number(reference, row, column); };
    const RawFrame frame = read_frame(real_data("frames") / cell(reference, row, "file"));
    const Counts counts = read_counts(frame);
    CHECK_THAT(radiance_at(frame, counts, 640, 480), near(expected("L_x640_y480"), 1e-3));
    // The library does not mark saturation.
    const double corner = (counts.values[counts.window.index(100, 900)] - frame.radiometry.black) *
                          frame.radiometry.gain_at({100, 900}, counts.window);
    CHECK_THAT(corner, near(expected("L_x100_y900"), 1e-3));
    CHECK_THAT(frame.irradiance.value_or(0), near(expected("Ed_dls"), 1e-3));
    CHECK(std::abs(frame.time - parse_instant(cell(reference, row, "utc")).value_or(0)) < one_second / 1000);
    const Point degrees = frame.degrees.value_or(Point());
    CHECK(std::hypot(degrees.x - expected("lon"), degrees.y - expected("lat")) < 2e-7);
    CHECK_THAT(sun_position(frame.time, degrees).elevation / radians_in_degree, WithinAbs(expected("sun_el"), 0.7));
    if (frame.panel)
      CHECK_THAT(read_panel(frame, counts, frame.panel->corners).radiance, near(expected("panel_L"), 1e-3));
  }
}

TEST_CASE_METHOD(RealData, "a P4 Multispectral's frame has the values of DJI's formula", "[frames]") {
  const RawFrame frame = read_frame(real_data("frames/p4m/DJI_0012.TIF"));
  const Counts counts = read_counts(frame);
  const double to_reflectance = std::numbers::pi / frame.irradiance.value_or(0);
  CHECK_THAT(to_reflectance * radiance_at(frame, counts, 800, 650), near(0.0400420, 1e-5));
  CHECK_THAT(to_reflectance * radiance_at(frame, counts, 100, 100), near(0.0312810, 1e-5));
}

TEST_CASE("a Mavic 3 Multispectral's tags give its time, radiometry and lens", "[frames]") {
  FrameTags tags;
  for (const auto& [name, value] :
       std::initializer_list<std::pair<const char*, const char*>>{{"Make", "DJI"},
                                                                  {"Model", "M3M"},
                                                                  {"ImageSize", "2592,1944"},
                                                                  {"BitsPerSample", "16"},
                                                                  {"Camera:CentralWavelength", "560"}})
    tags.set(name, value);
  const std::string own =
      "GPSLatitude=37 GPSLongitude=127 AbsoluteAltitude=+190 RelativeAltitude=+50 RtkFlag=50 GimbalYawDegree=178 "
      "GimbalPitchDegree=-90 GimbalRollDegree=+180 BlackLevel=3200 SensorGain=2 ExposureTime=2000 "
      "SensorGainAdjustment=0.5 "
      "Irradiance=10000 VignettingData=0,1e-7 CalibratedOpticalCenterX=1296 CalibratedOpticalCenterY=972 "
      "CalibratedFocalLength=2170 DewarpData=2025-01-01;2170,2170,0,0,0,0,0,0,0 CalibratedHMatrix=1,0,18,0,1,32,0,0,1";
  for (const std::string& pair : split(own, ' '))
    tags.set("drone-dji:" + split(pair, '=').front(), split(pair, '=').back());
  tags.set("drone-dji:UTCAtExposure", "2026:09:07 06:37:59.5");
  const RawFrame frame = describe_frame(tags);
  CHECK(iso_time(frame.time) == "2026-09-07T06:37:59.500Z");
  CHECK(frame.take_off_altitude_m == 140);
  CHECK_THAT(frame.radiometry.gain_at({296, 972}, frame.lens.frame), near(1.1 * 0.5 / (65'536 * 2 * 0.002)));
  const Point pixel = frame.lens.pixel_of({0, 0}).value_or(Point());
  CHECK(std::hypot(pixel.x - 1278, pixel.y - 940) < 1e-6);
  // On a return line it writes a roll of 180 degrees with the yaw reversed. The top of the picture is then to the
  // north.
  CHECK(Pose({0, 0}, 50, frame.attitude.value_or(Attitude())).point_on({0, -0.2}).y > 9.9);
  tags.set("drone-dji:LS_status", "0");
  CHECK_FALSE(describe_frame(tags).irradiance);
}

TEST_CASE_METHOD(RealData, "the bands of real captures over land line up to about a pixel", "[frames]") {
  for (const char* name : {"frames/lake/beach", "frames/p4m"}) {
    std::vector<Capture> captures = read_card(std::array{real_data(name)}, {}).captures;
    for (Capture& capture : captures) align_bands(capture);
    for (const std::size_t band : {0UZ, 2UZ, 3UZ, 4UZ}) {
      INFO(name << " " << band);
      CHECK(misalignment(captures.back(), band, band == 4 ? 3 : 1).value_or(NAN) < 1.2);
    }
  }
}

TEST_CASE_METHOD(RealData, "two opposite lines over Lake Erie agree about the same water", "[frames]") {
  const Folder folder;
  std::vector<Image> halves;
  for (const auto& [first, last] : {std::pair(400, 403), {406, 410}}) {
    const Path card = folder / std::to_string(first);
    std::filesystem::create_directories(card);
    for (const Path& file : frame_files(std::array{real_data("frames/lake")})) {
      const int capture = std::stoi(file.filename().string().substr(4));
      if (capture < 10 || (capture >= first && capture <= last))
        std::filesystem::create_symlink(std::filesystem::absolute(file), card / file.filename());
    }
    const MosaicResult result = mosaic_to_file({.folders = {card}}, card.string() + ".tif");
    // The water's altitude is the panel's, and the camera looks along the line.
    CHECK_THAT(result.flight.shots.height_m(), WithinAbs(88.7, 0.5));
    CHECK(result.flight.headings.source == "the glint and the track");
    halves.emplace_back(card.string() + ".tif", ImageOptions());
  }
  const std::array values{halves[0].read(halves[0].whole(), halves[0].bands()),
                          halves[1].read(halves[1].whole(), halves[1].bands())};
  const std::vector<std::int32_t> positions = overlay(halves[0].grid(), halves[1].grid(), all_rows(values[0].rows()));
  std::vector<double> squares;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    for (std::size_t band = 0; positions[i] >= 0 && band < 5; ++band) {
      const double ratio = std::log(values[0][i, band] / values[1][static_cast<std::size_t>(positions[i]), band]);
      if (!std::isnan(ratio)) squares.push_back(ratio * ratio);
    }
  }
  CHECK(squares.size() > 5UZ * 4600);
  CHECK(std::sqrt(mean(squares)) < 0.065);
}

}  // namespace limno
