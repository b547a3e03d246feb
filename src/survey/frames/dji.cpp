#include <algorithm>
#include <cmath>

#include "frames/frame.hpp"
#include "frames/sun.hpp"

namespace limno {

// The Phantom 4 Multispectral and the Mavic 3 Multispectral, by the formulas of DJI's guides.

namespace {

std::string dji(const char* name) { return std::string("drone-dji:") + name; }

Point optical_centre(const FrameTags& tags) {
  return {tags.number(dji("CalibratedOpticalCenterX")), tags.number(dji("CalibratedOpticalCenterY"))};
}

Radiometry radiometry_of(const FrameTags& tags, bool is_mavic) {
  const double steps = std::exp2(tags.number("BitsPerSample"));
  const double full_scale = is_mavic ? steps : steps - 1;
  // The P4's ten bits end here, and the Mavic's twelve just above.
  constexpr double saturated_share = 65'408.0 / 65'536;
  std::optional<double> black = tags.optional_number(dji("BlackLevel"));
  if (!black) black = tags.optional_number("BlackLevel");
  // EXIF's exposure and gain are rounded.
  const double exposure_s = tags.number(dji("ExposureTime")) / 1e6;
  Radiometry radiometry{
      .black = black ? *black : tags.number("Camera:BlackCurrent"),
      .saturation = saturated_share * steps,
      .scale = tags.number(dji("SensorGainAdjustment")) / (full_scale * tags.number(dji("SensorGain")) * exposure_s),
      .vignette_centre = optical_centre(tags),
      .vignette_multiplies = true};
  if (tags.optional_number(dji("VignettingFlag")) != 1) radiometry.vignette = tags.numbers(dji("VignettingData"), 1);
  return radiometry;
}

Matrix3 camera_matrix(Point focal, Point principal) {
  return {{focal.x, 0, principal.x, 0, focal.y, principal.y, 0, 0, 1}};
}

void describe_lens(const FrameTags& tags, Lens& lens) {
  const std::vector<double> data = tags.numbers(dji("DewarpData"), 9);
  const Point centre = optical_centre(tags);
  lens.focal = {data[0], data[1]};
  lens.principal = {centre.x + data[2], centre.y + data[3]};
  if (tags.optional_number(dji("DewarpFlag")) != 1) {
    lens.radial = {data[4], data[5], data[8]};
    lens.tangential = {data[6], data[7]};
  }
  if (!tags.has(dji("CalibratedHMatrix"))) {
    lens.principal.x += tags.optional_number(dji("RelativeOpticalCenterX")).value_or(0);
    lens.principal.y += tags.optional_number(dji("RelativeOpticalCenterY")).value_or(0);
    return;
  }
  // The Mavic's homography leads from a band's undistorted pixels to those of the camera as it was designed.
  Matrix3 to_design;
  std::copy_n(tags.numbers(dji("CalibratedHMatrix"), 9).begin(), 9, to_design.values.begin());
  const double design_focal = tags.number(dji("CalibratedFocalLength"));
  lens.from_ray = (to_design * camera_matrix(lens.focal, lens.principal)).inverse() *
                  camera_matrix({design_focal, design_focal}, centre);
}

void describe_position(const FrameTags& tags, RawFrame& frame) {
  const auto latitude = tags.optional_number(dji(tags.has(dji("GpsLatitude")) ? "GpsLatitude" : "GPSLatitude"));
  std::optional<double> longitude;
  for (const char* spelling : {"GpsLongitude", "GpsLongtitude", "GPSLongitude"}) {
    if (!longitude) longitude = tags.optional_number(dji(spelling));
  }
  const auto altitude = tags.optional_number(dji("AbsoluteAltitude"));
  if (!latitude || !longitude || !altitude) return;
  frame.degrees = Point{*longitude, *latitude};
  frame.altitude_m = *altitude;
  if (const auto height = tags.optional_number(dji("RelativeAltitude")))
    frame.take_off_altitude_m = *altitude - *height;
  constexpr double rtk_float = 32;
  constexpr double rtk_fixed = 50;
  const double rtk = tags.optional_number(dji("RtkFlag")).value_or(0);
  frame.gps_error_m = 2.5;
  if (rtk >= rtk_float) frame.gps_error_m = rtk == rtk_fixed ? 0.05 : 0.5;
}

}  // namespace

void describe_dji(const FrameTags& tags, RawFrame& frame) {
  frame.capture_id = tags.text(dji("CaptureUUID"));
  describe_position(tags, frame);
  if (tags.has(dji("UTCAtExposure"))) {
    frame.time = parse_exif_time(tags.text(dji("UTCAtExposure")));
  } else {
    constexpr double degrees_in_hour = 15;
    const double zone = std::clamp(frame.degrees.value_or(Point()).x / degrees_in_hour, -12.0, 12.0);
    frame.time = parse_exif_time(tags.text("DateTime")) - std::lround(zone) * one_hour;
  }
  const auto angle = [&](const char* name) { return tags.number(dji(name)) * radians_in_degree; };
  frame.attitude = Attitude{angle("GimbalYawDegree"), angle("GimbalPitchDegree"), angle("GimbalRollDegree")};
  frame.has_gimbal = frame.is_relative = true;
  frame.radiometry = radiometry_of(tags, tags.text("Model") == "M3M");
  describe_lens(tags, frame.lens);
  // DJI's formula has no π.
  const auto sensor = tags.optional_number(dji("Irradiance"));
  if (sensor && tags.optional_number(dji("LS_status")) != 0) frame.irradiance = std::numbers::pi * *sensor;
}

}  // namespace limno
