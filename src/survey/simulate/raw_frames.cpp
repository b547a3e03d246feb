#include "simulate/raw_frames.hpp"

#include <tiffio.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "frames/geometry.hpp"
#include "frames/sun.hpp"
#include "spectra/bands.hpp"

namespace limno {
namespace {

constexpr Window frame{0, 0, 320, 260};
constexpr Point centre{160, 130};
constexpr double focal_pixels = 383;
constexpr double barrel = -0.2;
constexpr double vignetting = 8e-6;
constexpr double black = 4096;
constexpr double saturated = 65'408;
constexpr double panel_reflectance = 0.5;
constexpr int seconds_between = 2;
constexpr double rtk_error_m = 0.1;
/// The sun's reflection lies to the south-east: east and north for each metre down.
constexpr Point towards_glint{0.4, -0.4};
constexpr Spectrum sky_share{0.19, 0.12, 0.09, 0.07, 0.05};
constexpr Spectrum sunlight{12'000, 11'300, 9'800, 8'000, 7'000};

struct Shot {
  int number = 0;
  Point position;
  double yaw_degrees = 0;
  double light = 1;
  bool is_panel = false;
};

std::vector<Shot> plan_shots(const FramePlan& plan) {
  const double spacing = (1 - plan.overlap) * plan.height_m / focal_pixels;
  const int lines = static_cast<int>(plan.size_m.x / (spacing * frame.width)) + 2;
  const int along = static_cast<int>(plan.size_m.y / (spacing * frame.height)) + 2;
  std::vector<Shot> shots;
  if (plan.has_panel) shots.push_back({.is_panel = true});
  for (int i = 0; i < lines * along; ++i) {
    const int line = i / along;
    const bool is_southward = line % 2 == 0;
    const int step = is_southward ? i % along : along - 1 - i % along;
    const double from_cloud = (static_cast<double>(i) / (lines * along) - 0.4) / 0.06;
    shots.push_back({.number = i + 1,
                     .position = {line * spacing * frame.width, step * spacing * frame.height},
                     .yaw_degrees = is_southward ? 180.0 : 0.0,
                     .light = 1 - plan.cloud * std::exp(-from_cloud * from_cloud)});
  }
  return shots;
}

/// Each pixel's reflectance, with what the surface reflects.
std::vector<Spectrum> expose(const FramePlan& plan, const Shot& shot, const std::function<Spectrum(Point)>& reflectance,
                             Random& random) {
  const auto error = [&] { return plan.attitude_error_degrees * radians_in_degree * random.normal(); };
  const Matrix3 to_world =
      rotation(0, error()) * rotation(1, error()) *
      Attitude{shot.yaw_degrees * radians_in_degree + error(), -std::numbers::pi / 2, 0}.to_world();
  std::vector<Spectrum> pixels(frame.size());
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const Point distorted{(frame.pixel_at(i).column - centre.x) / focal_pixels,
                          (frame.pixel_at(i).row - centre.y) / focal_pixels};
    double stretch = 1;
    for (int round = 0; round < 5; ++round)
      stretch = 1 / (1 + barrel * stretch * stretch * (distorted.x * distorted.x + distorted.y * distorted.y));
    const auto [north, east, down] = to_world * Vector3{1, stretch * distorted.x, stretch * distorted.y};
    Spectrum& seen = pixels[i] =
        reflectance({shot.position.x + plan.height_m * east / down, shot.position.y - plan.height_m * north / down});
    if (seen[4] > seen[1]) continue;
    const double nearness =
        std::exp(-std::pow(std::hypot(east / down - towards_glint.x, north / down - towards_glint.y) / 0.3, 2));
    const double sparkle = random.uniform() < plan.glint * nearness ? std::exp(random.uniform(-4.5, -1)) : 0;
    for (std::size_t band = 0; band < seen.size(); ++band)
      seen.at(band) += 0.022 * sky_share.at(band) + sparkle + 0.004 * plan.glint * nearness;
  }
  return pixels;
}

void write_tiff(const Path& path, const std::string& xmp, std::string date, int seconds,
                std::vector<std::uint16_t>& counts) {
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFOpen(path.c_str(), "w"), TIFFClose);
  if (!tiff) fail_to_write(path);
  const auto set = [&](std::uint32_t tag, auto... values) {
    TIFFSetField(tiff.get(), tag, values...);
  };  // NOLINT(*-vararg)
  set(TIFFTAG_IMAGEWIDTH, frame.width);
  set(TIFFTAG_IMAGELENGTH, frame.height);
  set(TIFFTAG_ROWSPERSTRIP, frame.height);
  set(TIFFTAG_BITSPERSAMPLE, 16);
  set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  set(TIFFTAG_IMAGEDESCRIPTION, "Simulated by limno");
  set(TIFFTAG_MAKE, "DJI");
  set(TIFFTAG_MODEL, "FC6360");
  std::ranges::replace(date, '-', ':');
  set(TIFFTAG_DATETIME,
      fmt::format("{} {:02}:{:02}:{:02}", date, 11 + seconds / 3600, seconds / 60 % 60, seconds % 60).c_str());
  set(TIFFTAG_XMLPACKET, static_cast<std::uint32_t>(xmp.size()), xmp.data());
  if (TIFFWriteEncodedStrip(tiff.get(), 0, counts.data(), 2 * std::ssize(counts)) < 0 || TIFFFlush(tiff.get()) != 1)
    fail_to_write(path);
}

/// Where a shot's tags say that it was, and how it was turned.
std::string pose_tags(const FramePlan& plan, const Shot& shot, Random& random) {
  const Reprojection to_degrees(Crs::named("EPSG:32649"), Crs::wgs84());
  const double each_way = plan.gps_error_m / std::numbers::sqrt2;
  const Point world{plan.corner.x + shot.position.x + each_way * random.normal(),
                    plan.corner.y - shot.position.y + each_way * random.normal()};
  const Point degrees = to_degrees(world).value_or(Point());
  const Point grid_north = offset_m(degrees, to_degrees({world.x, world.y + 10}).value_or(Point()));
  const double height_m = shot.is_panel ? 1 : plan.height_m;
  return fmt::format(
      R"(drone-dji:GpsLatitude="{:.8f}" drone-dji:GpsLongtitude="{:.8f}" drone-dji:AbsoluteAltitude="{:+.2f}" )"
      R"(drone-dji:RelativeAltitude="{:+.2f}" drone-dji:GimbalYawDegree="{:+.2f}" drone-dji:GimbalPitchDegree="-90.00" )"
      R"(drone-dji:GimbalRollDegree="+0.00" drone-dji:CaptureUUID="{}" drone-dji:RtkFlag="{}")",
      degrees.y, degrees.x, plan.water_level_m + height_m, height_m,
      shot.yaw_degrees + std::atan2(grid_north.x, grid_north.y) / radians_in_degree, shot.number,
      plan.gps_error_m < rtk_error_m ? 50 : 0);
}

std::string xmp_of(const std::string& pose, std::size_t band, double sensor, double exposure_us, bool is_panel) {
  constexpr const char* panel = R"(Camera:CalibrationPicture="2" Camera:ReflectArea="140,110,180,110,180,150,140,150")";
  return fmt::format(
      R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">)"
      R"(<rdf:Description xmlns:drone-dji="http://www.dji.com/drone-dji/1.0/" xmlns:Camera="http://pix4d.com/camera/1.0" {0} )"
      R"(drone-dji:CalibratedOpticalCenterX="{1}" drone-dji:CalibratedOpticalCenterY="{2}" )"
      R"(drone-dji:DewarpData="2025-01-01;{3},{3},0,0,{4},0,0,0,0" drone-dji:VignettingData="0,{5}" drone-dji:Irradiance="{6:.1f}" )"
      R"(drone-dji:SensorGain="1" drone-dji:SensorGainAdjustment="1" drone-dji:ExposureTime="{7}" Camera:BlackCurrent="{8}" )"
      R"(Camera:CentralWavelength="{9}" Camera:Albedo="{10}" {11}/></rdf:RDF></x:xmpmeta>)",
      pose, centre.x, centre.y, focal_pixels, barrel, vignetting, sensor, exposure_us, black,
      band_name(p4m_wavelengths_nm.at(band)), panel_reflectance, is_panel ? panel : "");
}

/// `paths` has one for each band.
void write_capture(std::span<const Path> paths, const FramePlan& plan, const Shot& shot,
                   const std::function<Spectrum(Point)>& reflectance) {
  /// What the camera's own formula lacks.
  constexpr double unpublished_constant = 0.8;
  Random random(derive_seed(plan.seed, static_cast<std::uint64_t>(shot.number)));
  Spectrum grey{};
  grey.fill(panel_reflectance);
  const std::vector<Spectrum> pixels =
      shot.is_panel ? std::vector(frame.size(), grey) : expose(plan, shot, reflectance, random);
  const std::string pose = pose_tags(plan, shot, random);
  const double sensor_gain =
      1 + plan.sensor_noise * random.normal() + (shot.yaw_degrees > 90 ? plan.sensor_by_heading : 0);
  const double exposure_us = shot.is_panel ? 100 : 160;
  std::vector<std::uint16_t> counts(frame.size());
  for (std::size_t band = 0; band < grey.size(); ++band) {
    const double light = shot.light * sunlight.at(band);
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const double squared =
          std::pow(frame.pixel_at(i).column - centre.x, 2) + std::pow(frame.pixel_at(i).row - centre.y, 2);
      const double flat =
          shot.is_panel ? 1 : 1 + plan.flat_field * (squared / (centre.x * centre.x + centre.y * centre.y) - 1.0 / 3);
      const double share =
          unpublished_constant * pixels[i].at(band) * light * exposure_us / 1e6 * flat / (1 + vignetting * squared);
      counts[i] =
          static_cast<std::uint16_t>(std::clamp(black + 65'535 * share * random.uniform(0.985, 1.015), 0.0, saturated));
    }
    write_tiff(paths[band], xmp_of(pose, band, sensor_gain * light, exposure_us, shot.is_panel), plan.date,
               seconds_between * shot.number, counts);
  }
}

}  // namespace

void write_raw_frames(const std::function<Path(const std::string&)>& path_of, const FramePlan& plan,
                      const std::function<Spectrum(Point)>& reflectance) {
  constexpr std::size_t bands = p4m_wavelengths_nm.size();
  const std::vector<Shot> shots = plan_shots(plan);
  std::vector<Path> paths;
  for (const Shot& shot : shots) {
    for (std::size_t band = 1; band <= bands; ++band)
      paths.push_back(path_of(fmt::format("DJI_{:03}{}.TIF", shot.number, band)));
  }
  parallel_for(shots.size(), [&](std::size_t i) {
    write_capture(std::span(paths).subspan(i * bands, bands), plan, shots[i], reflectance);
  });
}

}  // namespace limno
