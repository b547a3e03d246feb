#include "frames/frame.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/error.hpp"
#include "core/text.hpp"

namespace limno {
namespace {

std::optional<FramePanel> tagged_panel(const FrameTags& tags) {
  constexpr double panel_shot = 2;
  constexpr std::size_t corner_numbers = 8;
  const auto albedo = tags.optional_number("Camera:Albedo");
  const std::vector<double> numbers = tags.numbers("Camera:ReflectArea", 0);
  if (tags.optional_number("Camera:CalibrationPicture") != panel_shot || !albedo || *albedo <= 0 ||
      numbers.size() != corner_numbers)
    return std::nullopt;
  FramePanel panel{.reflectance = *albedo};
  for (std::size_t i = 0; i < numbers.size(); i += 2) panel.corners.push_back({numbers[i], numbers[i + 1]});
  return panel;
}

bool is_on_earth(Point degrees, double altitude_m) {
  constexpr double highest_m = 20'000;
  // A receiver with no fix writes 0, 0.
  const bool has_fix = degrees.x != 0 || degrees.y != 0;
  return has_fix && std::abs(degrees.x) <= 180 && std::abs(degrees.y) <= 90 && std::abs(altitude_m) < highest_m;
}

bool is_possible(const RawFrame& frame) {
  constexpr double narrowest_view = 0.01;
  constexpr double widest_view = 2;
  constexpr double most_radians = 20;
  const Point view = frame.lens.half_view();
  const auto [yaw, pitch, roll] = frame.attitude.value_or(Attitude());
  return frame.wavelength_nm > 0 && frame.radiometry.scale > 0 && std::isfinite(frame.radiometry.scale) &&
         std::min(view.x, view.y) > narrowest_view && std::max(view.x, view.y) < widest_view &&
         std::hypot(yaw, pitch, roll) < most_radians;
}

}  // namespace

double Radiometry::gain_at(Point pixel, Window frame) const {
  const double distance =
      std::sqrt(std::pow(pixel.x - vignette_centre.x, 2) + std::pow(pixel.y - vignette_centre.y, 2));
  double polynomial = 0;
  for (const double coefficient : vignette | std::views::reverse) polynomial = (polynomial + coefficient) * distance;
  if (vignette_2d.empty()) ++polynomial;
  for (const auto& [coefficient, across, down] : vignette_2d)
    polynomial += coefficient * std::pow(pixel.x / frame.width, across) * std::pow(pixel.y / frame.height, down);
  return scale * (vignette_multiplies ? polynomial : 1 / polynomial) / (1 + row_gain * pixel.y);
}

Time parse_exif_time(std::string text) {
  constexpr std::size_t date_length = 10;
  if (text.size() > date_length) {
    std::replace(text.begin(), text.begin() + date_length, ':', '-');
    text[date_length] = 'T';
  }
  const auto time = parse_instant(text + "Z");
  if (!time) fail(Code::damaged_file, "it has no time");
  return *time;
}

RawFrame describe_frame(const FrameTags& tags) {
  const std::string make = casefold(tags.text("Make"));
  const bool is_dji = make == "dji";
  if ((!is_dji && make != "micasense") || !tags.has("Camera:CentralWavelength"))
    fail(Code::wrong_file, "it is not a band of a DJI or MicaSense multispectral camera");
  const std::vector<double> size = tags.numbers("ImageSize", 2);
  RawFrame frame{.camera = fmt::format("{} {}", one_line(tags.text("Make")), one_line(tags.text("Model"))),
                 .wavelength_nm = tags.number("Camera:CentralWavelength"),
                 .panel = tagged_panel(tags)};
  constexpr double longest_reflected_nm = 2500;
  if (frame.wavelength_nm > longest_reflected_nm) fail(Code::wrong_file, "it is a thermal band");
  if (casefold(tags.text("Camera:BandName")).starts_with("panchro"))
    fail(Code::wrong_file, "it is a panchromatic band");
  frame.lens.frame = {0, 0, static_cast<int>(size[0]), static_cast<int>(size[1])};
  if (is_dji) {
    describe_dji(tags, frame);
  } else {
    describe_micasense(tags, frame);
  }
  if (frame.degrees && !is_on_earth(*frame.degrees, frame.altitude_m)) frame.degrees.reset();
  if (!is_on_earth({1, 1}, frame.take_off_altitude_m.value_or(0))) frame.take_off_altitude_m.reset();
  if (frame.irradiance && !(*frame.irradiance > 0)) frame.irradiance.reset();
  if (!is_possible(frame)) fail(Code::damaged_file, "its exposure, its attitude or its lens is impossible");
  return frame;
}

RawFrame read_frame(const Path& path) {
  RawFrame frame = describe_frame(read_frame_tags(path));
  frame.path = path;
  return frame;
}

}  // namespace limno
