#include "mosaic/placed_flight.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "frames/sun.hpp"

namespace limno {
namespace {

Crs utm_zone_of(Point degrees) {
  constexpr int zones = 60;
  const int zone = std::min(zones, static_cast<int>((degrees.x + 180) / 6) + 1);
  return Crs::named(fmt::format("EPSG:{}", (degrees.y >= 0 ? 32'600 : 32'700) + zone));
}

Pose pose_of(const RawFrame& frame, double heading, double water_level_m, const Reprojection& to_map) {
  constexpr double step_degrees = 1e-4;
  const Point degrees = frame.degrees.value_or(Point());
  const Point position = to_map(degrees).value_or(Point());
  const Point north = to_map({degrees.x, degrees.y + step_degrees}).value_or(position);
  Attitude attitude{.yaw = heading, .pitch = -std::numbers::pi / 2};
  if (frame.has_gimbal) attitude = frame.attitude.value_or(attitude);
  attitude.yaw += std::atan2(north.x - position.x, north.y - position.y);
  return {position, frame.altitude_m - water_level_m, attitude};
}

double position_error(const PlacedFlight& flight) {
  // A shore is seldom more than a few metres above its water.
  constexpr double take_off_error_m = 3;
  const double height_m = flight.shots.height_m();
  double gps_m = 0;
  for (const Capture& capture : flight.shots.flight)
    gps_m += std::pow(capture.first().gps_error_m, 2) / static_cast<double>(flight.poses.size());
  gps_m = std::sqrt(gps_m);
  const Point view = flight.shots.flight.front().first().lens.half_view();
  const double usual_ray = std::hypot(view.x, view.y) / std::numbers::sqrt3;
  const double height_error_m = std::hypot(2 * gps_m, flight.shots.is_water_level_given ? 0 : take_off_error_m);
  const double by_heading_m = 2 * std::sin(flight.headings.error / 2) * usual_ray * height_m;
  const double by_tilt_m = std::numbers::sqrt2 * std::tan(flight.headings.tilt_error) * height_m;
  return std::hypot(gps_m, std::hypot(by_heading_m, by_tilt_m), height_error_m * usual_ray);
}

}  // namespace

Pose::Pose(Point position, double height_m, Attitude attitude)
    : position_(position),
      height_m_(height_m),
      attitude_(attitude),
      to_world_(attitude.to_world()),
      to_camera_(to_world_.inverse()) {}

Pose Pose::moved(Point shift, double turn, double times_height) const {
  return {{position_.x + shift.x, position_.y + shift.y},
          times_height * height_m_,
          {attitude_.yaw + turn, attitude_.pitch, attitude_.roll}};
}

std::optional<Point> Pose::ray_to(Point point) const {
  const auto [forward, right, down] = to_camera_ * Vector3{point.y - position_.y, point.x - position_.x, height_m_};
  if (forward <= 0) return std::nullopt;
  return Point{right / forward, down / forward};
}

Point Pose::point_on(Point ray) const {
  constexpr double least_down = 0.2;
  const auto [north, east, down] = to_world_ * Vector3{1, ray.x, ray.y};
  const double distance = height_m_ / std::max(least_down, down);
  return {position_.x + distance * east, position_.y + distance * north};
}

double Pose::steepness_at(Point point) const {
  const double east = point.x - position_.x;
  const double north = point.y - position_.y;
  return height_m_ / std::sqrt(east * east + north * north + height_m_ * height_m_);
}

std::array<Point, 4> PlacedFlight::footprint(std::size_t capture) const {
  const auto [x, y] = shots.flight[capture].first().lens.half_view();
  const Pose& pose = poses[capture];
  return {pose.point_on({-x, -y}), pose.point_on({x, -y}), pose.point_on({x, y}), pose.point_on({-x, y})};
}

std::vector<Message> PlacedFlight::warnings() const {
  constexpr std::size_t most_named = 20;
  std::vector<Message> all;
  std::size_t faults = 0;
  for (const LeftOutFrames& one : shots.left_out) {
    if (one.is_fault && ++faults <= most_named)
      all.push_back(message(Code::damaged_file, "{} is left out: {}", one.name, one.reason));
  }
  if (faults > most_named)
    all.push_back(message(Code::damaged_file, "{} more are left out for faults", faults - most_named));
  if (shots.flights_on_card > 1 && !shots.is_flight_chosen)
    all.push_back(message(Code::unknown_flight, "the card has {}, and a mosaic is of one. Choose another with {}",
                          counted(shots.flights_on_card, "flight"), option::card_flight));
  all.append_range(daylight.warnings);
  all.append_range(headings.warnings);
  return all;
}

PlacedFlight place_flight(const MosaicOptions& options, const Job& job) {
  Card card = read_card(options.folders, job);
  return with_context(options.folders.front().string(), [&] {
    PlacedFlight flight{.shots = sort_shots(std::move(card), options)};
    const std::vector<Capture>& captures = flight.shots.flight;
    flight.daylight = measure_daylight(flight.shots, tagged_headings(captures), options.light_sensor);
    flight.headings = find_headings(captures, flight.daylight.irradiance, options.mount_degrees);
    flight.crs = utm_zone_of(captures.front().first().degrees.value_or(Point()));
    const Reprojection to_map(Crs::wgs84(), flight.crs);
    for (std::size_t i = 0; i < captures.size(); ++i)
      flight.poses.push_back(
          pose_of(captures[i].first(), flight.headings.values[i], flight.shots.water_level_m, to_map));
    flight.position_error_m = position_error(flight);
    flight.pixel_m = flight.shots.height_m() / captures.front().first().lens.focal.x;
    return flight;
  });
}

}  // namespace limno
