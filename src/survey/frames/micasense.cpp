#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "frames/frame.hpp"
#include "frames/fresnel.hpp"
#include "frames/sun.hpp"

namespace limno {

// RedEdge, Dual and Altum, by the formulas of MicaSense's guides.

namespace {

Time time_of(const FrameTags& tags) {
  // The fraction of a second is its digits alone, and may be negative.
  const std::string digits = tags.text("SubSecTime");
  const bool is_negative = digits.starts_with('-');
  const double fraction = parse_double("0." + digits.substr(is_negative ? 1 : 0)).value_or(0);
  return parse_exif_time(tags.text("DateTime")) + std::llround((is_negative ? -fraction : fraction) * one_second);
}

bool is_altum(const FrameTags& tags) { return tags.text("Model").starts_with("Altum"); }

Radiometry radiometry_of(const FrameTags& tags) {
  double exposure_s = tags.number("ExposureTime");
  // A RedEdge misreports one of its exposures.
  if (!is_altum(tags) && std::abs(exposure_s - 1.0 / 6329) < 1e-6) exposure_s = 0.000274;
  const std::vector<double> a = tags.numbers("MicaSense:RadiometricCalibration", 3);
  const double full_scale = std::exp2(tags.number("BitsPerSample"));
  constexpr double saturated_share = 65'520.0 / 65'536;
  Radiometry radiometry{.black = tags.number("BlackLevel"),
                        .saturation = saturated_share * full_scale,
                        .scale = a[0] / (full_scale * tags.number("ISOSpeed") / 100 * exposure_s),
                        .row_gain = a[1] / exposure_s - a[2]};
  if (tags.has("Camera:VignettingPolynomial2D")) {
    const std::vector<double> coefficients = tags.numbers("Camera:VignettingPolynomial2D", 1);
    const std::vector<double> powers = tags.numbers("Camera:VignettingPolynomial2DName", 2 * coefficients.size());
    for (std::size_t i = 0; i < coefficients.size(); ++i)
      radiometry.vignette_2d.push_back({coefficients[i], powers[2 * i], powers[2 * i + 1]});
    return radiometry;
  }
  const std::vector<double> centre = tags.numbers("Camera:VignettingCenter", 2);
  radiometry.vignette_centre = {centre[0], centre[1]};
  radiometry.vignette = tags.numbers("Camera:VignettingPolynomial", 1);
  return radiometry;
}

void describe_lens(const FrameTags& tags, Lens& lens) {
  const double pixels_in_mm = tags.number("FocalPlaneXResolution");
  const bool is_in_mm = tags.text("Camera:PerspectiveFocalLengthUnits") == "mm";
  const double focal = tags.number("Camera:PerspectiveFocalLength") * (is_in_mm ? pixels_in_mm : 1);
  const std::vector<double> principal = tags.numbers("Camera:PrincipalPoint", 2);
  const std::vector<double> k = tags.numbers("Camera:PerspectiveDistortion", 5);
  lens.focal = {focal, focal};
  lens.principal = {principal[0] * pixels_in_mm, principal[1] * pixels_in_mm};
  lens.radial = {k[0], k[1], k[2]};
  lens.tangential = {k[3], k[4]};
  if (!tags.has("Camera:RigRelatives")) return;
  const std::vector<double> degrees = tags.numbers("Camera:RigRelatives", 3);
  lens.from_ray = (rotation(0, degrees[0] * radians_in_degree) * rotation(1, degrees[1] * radians_in_degree) *
                   rotation(2, degrees[2] * radians_in_degree))
                      .inverse();
}

/// The share of unpolarised light that passes the first sensor's two layers of diffuser.
double diffuser_transmission(double angle) {
  constexpr std::array indices{1.000277, 1.6, 1.38};
  double transmission = 1;
  for (std::size_t layer = 0; layer + 1 < indices.size(); ++layer) {
    const double from = indices.at(layer);
    const double into = indices.at(layer + 1);
    angle = std::asin(std::sin(angle) / from);
    transmission *= 1 - fresnel_reflectance(std::cos(angle), from, into);
  }
  return transmission;
}

/// The first sensor gives only the light on its own tilted face. The sky is taken to be clear.
std::optional<double> levelled_irradiance(double on_sensor, const RawFrame& frame) {
  constexpr double diffuse_to_direct = 1.0 / 6;
  if (!frame.degrees || !frame.attitude) return std::nullopt;
  const auto [elevation, azimuth] = sun_position(frame.time, *frame.degrees);
  const Vector3 up = frame.attitude->to_world() * Vector3{0, 0, -1};
  const double facing =
      std::cos(elevation) * (up[0] * std::cos(azimuth) + up[1] * std::sin(azimuth)) - up[2] * std::sin(elevation);
  if (facing <= 0) return std::nullopt;
  const double direct =
      on_sensor / diffuser_transmission(std::acos(std::min(1.0, facing))) / (diffuse_to_direct + facing);
  return direct * (std::sin(elevation) + diffuse_to_direct);
}

bool has_sound_horizontal_irradiance(const FrameTags& tags) {
  std::vector<double> version;
  for (const std::string& part : split(tags.text("Software"), '.')) {
    const std::size_t start = part.starts_with('v') ? 1 : 0;
    version.push_back(parse_double(part.substr(start, part.find('-') - start)).value_or(0));
  }
  return version >= (is_altum(tags) ? std::vector{1.0, 2.0, 3.0} : std::vector{5.0, 1.0, 7.0}) ||
         tags.text("Model").starts_with("RedEdge-P");
}

void describe_light(const FrameTags& tags, RawFrame& frame) {
  const auto horizontal = tags.optional_number("DLS:HorizontalIrradiance");
  const double to_si = tags.optional_number("DLS:IrradianceScaleToSIUnits").value_or(horizontal ? 0.01 : 1);
  if (!horizontal) {
    if (const auto on_sensor = tags.optional_number("DLS:SpectralIrradiance"))
      frame.irradiance = levelled_irradiance(to_si * *on_sensor, frame);
    return;
  }
  const double scattered = tags.number("DLS:ScatteredIrradiance");
  double total = *horizontal;
  if (!has_sound_horizontal_irradiance(tags))
    total = tags.number("DLS:DirectIrradiance") * std::sin(tags.number("DLS:SolarElevation")) + scattered;
  frame.irradiance = to_si * total;
  if (total > 0) frame.diffuse_share = std::clamp(scattered / total, 0.0, 1.0);
}

}  // namespace

void describe_micasense(const FrameTags& tags, RawFrame& frame) {
  constexpr double usual_gps_error_m = 2.5;
  frame.capture_id = tags.text("MicaSense:CaptureId");
  frame.time = time_of(tags);
  if (tags.has("GPSLatitude") && tags.has("GPSLongitude") && tags.has("GPSAltitude")) {
    frame.degrees = Point{tags.number("GPSLongitude"), tags.number("GPSLatitude")};
    frame.altitude_m = tags.number("GPSAltitude");
  }
  frame.gps_error_m = usual_gps_error_m;
  if (tags.has("DLS:Yaw"))
    frame.attitude = Attitude{tags.number("DLS:Yaw"), tags.number("DLS:Pitch"), tags.number("DLS:Roll")};
  frame.radiometry = radiometry_of(tags);
  describe_lens(tags, frame.lens);
  describe_light(tags, frame);
}

}  // namespace limno
