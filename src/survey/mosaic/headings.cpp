#include "mosaic/headings.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "frames/blocks.hpp"
#include "frames/sun.hpp"

namespace limno {
namespace {

constexpr double quarter_turn = std::numbers::pi / 2;
constexpr std::size_t most_captures_for_glint = 40;
/// The captures agree on a mounting if the mean of its unit vectors is this long.
constexpr double least_agreement = 0.7;
/// A line is straight if its legs turn by less, and the camera follows it if it is this near one of its axes.
constexpr double straight = 15 * radians_in_degree;
constexpr double along_track = 30 * radians_in_degree;

double wrapped(double angle) { return std::remainder(angle, 2 * std::numbers::pi); }

/// The direction of travel at each capture that is on a straight line.
std::vector<std::optional<double>> tracks_of(const std::vector<Capture>& flight) {
  constexpr double shortest_leg_m = 4;
  std::vector<std::optional<double>> legs(flight.size());
  for (std::size_t i = 0; i + 1 < flight.size(); ++i) {
    const Point leg =
        offset_m(flight[i].first().degrees.value_or(Point()), flight[i + 1].first().degrees.value_or(Point()));
    if (std::hypot(leg.x, leg.y) > shortest_leg_m) legs[i] = std::atan2(leg.x, leg.y);
  }
  std::vector<std::optional<double>> tracks(flight.size());
  for (std::size_t i = 0; i + 2 < flight.size(); ++i) {
    const std::optional<double> one = legs[i];
    const std::optional<double> next = legs[i + 1];
    if (!one || !next || std::abs(wrapped(*next - *one)) > straight) continue;
    const double track = *one + wrapped(*next - *one) / 2;
    if (!tracks[i]) tracks[i] = track;
    tracks[i + 1] = tracks[i + 2] = track;
  }
  return tracks;
}

/// The direction of a capture's glint, clockwise from the top of its picture, if it has glint on one side.
std::optional<double> glint_direction(const Capture& capture, std::span<const float> irradiance) {
  constexpr int side = 32;
  /// The sparkle's centre must be this far from the picture's, as a share of its half-height.
  constexpr double least_offset = 0.2;
  constexpr double least_sparkle = 0.1;
  constexpr double longest_nm = 900;
  const auto is_near_infrared = [](const RawFrame& frame) { return frame.wavelength_nm < longest_nm; };
  const RawFrame& frame = *std::ranges::max_element(
      capture.frames, {}, [&](const RawFrame& one) { return is_near_infrared(one) ? one.wavelength_nm : 0; });
  const Window grid = blocks_of(frame.lens.frame, side);
  const std::vector<PixelBlock> blocks = summarise_blocks(frame, read_counts(frame), side);
  std::vector<double> levels;
  for (const PixelBlock block : blocks) {
    if (!std::isnan(block.level)) levels.push_back(block.level);
  }
  if (levels.empty()) return std::nullopt;
  // Over water alone, near-infrared is dark and even beneath the sparkle. Land would pull the centre its own way.
  constexpr double most_unevenness = 2.5;
  constexpr double brightest_water = 0.08;
  const double usual = quantile(levels, 0.5);
  const bool is_bright = std::numbers::pi * usual / irradiance[&frame - capture.frames.data()] > brightest_water;
  if (is_bright || quantile(levels, 0.9) > most_unevenness * usual) return std::nullopt;

  // A circle, so that the frame's shape does not favour its corners.
  const double radius = std::min(grid.width, grid.height) / 2.0;
  std::complex<double> moment;
  double total = 0;
  double count = 0;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const Pixel at = grid.pixel_at(i);
    const std::complex place((grid.height / 2.0 - at.row - 0.5) / radius,
                             (at.column + 0.5 - grid.width / 2.0) / radius);
    if (std::abs(place) > 1) continue;
    const double sparkle = std::clamp(blocks[i].excess / usual, 0.0, 5.0);
    moment += sparkle * place;
    total += sparkle;
    ++count;
  }
  if (!(total > least_sparkle * count && std::abs(moment) > least_offset * total)) return std::nullopt;
  return std::arg(moment);
}

/// What to add to `bases` for the headings that the glint shows, if the captures agree on it.
std::optional<double> mounting_by_glint(const std::vector<Capture>& flight, const Matrix& irradiance,
                                        std::span<const double> bases) {
  const std::size_t count = std::min(flight.size(), most_captures_for_glint);
  std::vector<std::complex<double>> votes(count);
  parallel_for(count, [&](std::size_t vote) {
    const std::size_t i = vote * flight.size() / count;
    const RawFrame& frame = flight[i].first();
    const std::optional<double> direction =
        attempt([&] { return glint_direction(flight[i], irradiance.row(i)); }).value_or(std::nullopt);
    if (direction)
      votes[vote] =
          std::polar(1.0, sun_position(frame.time, frame.degrees.value_or(Point())).azimuth - *direction - bases[i]);
  });
  std::erase(votes, 0.0);
  const std::complex<double> sum = std::accumulate(votes.begin(), votes.end(), std::complex<double>());
  if (votes.size() < std::min(3UZ, count) || std::abs(sum) < least_agreement * static_cast<double>(votes.size()))
    return std::nullopt;
  return std::arg(sum);
}

bool has_compass(const std::vector<Capture>& flight) {
  return std::ranges::any_of(flight, [](const Capture& one) { return one.first().attitude.has_value(); });
}

/// A capture without a direction takes the last one before it.
std::vector<double> filled(const std::vector<std::optional<double>>& tracks) {
  const auto first = std::ranges::find_if(tracks, [](auto track) { return track.has_value(); });
  double last = first == tracks.end() ? 0 : first->value_or(0);
  std::vector<double> all;
  for (const std::optional<double> track : tracks) all.push_back(last = track.value_or(last));
  return all;
}

/// Returns whether most of the captures on straight lines lie along them.
bool follow_tracks(const std::vector<std::optional<double>>& tracks, std::vector<double>& headings) {
  std::vector<double> followed = headings;
  int majority = 0;
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const std::optional<double> track = tracks[i];
    if (!track) continue;
    const double off_axis = std::remainder(headings[i] - *track, quarter_turn);
    const bool follows = std::abs(off_axis) < along_track;
    // A drone that keeps one heading over slanted lines is near an axis by chance two times in three.
    majority += follows ? 1 : -4;
    if (follows) followed[i] -= off_axis;
  }
  if (majority > 0) headings = followed;
  return majority > 0;
}

}  // namespace

std::vector<double> tagged_headings(const std::vector<Capture>& flight) {
  if (!has_compass(flight)) return filled(tracks_of(flight));
  std::vector<std::optional<double>> compass;
  for (const Capture& one : flight)
    compass.push_back(one.first().attitude.transform([](Attitude attitude) { return attitude.yaw; }));
  return filled(compass);
}

Headings find_headings(const std::vector<Capture>& flight, const Matrix& irradiance,
                       std::optional<double> mount_degrees) {
  Headings headings{.values = tagged_headings(flight)};
  if (flight.front().first().has_gimbal)
    return {headings.values, 3 * radians_in_degree, 1 * radians_in_degree, "the gimbal", {}};

  headings.tilt_error = 5 * radians_in_degree;
  headings.error = 15 * radians_in_degree;
  headings.source = "the mounting that was given";
  std::optional<double> mounting = mount_degrees.transform([](double degrees) { return degrees * radians_in_degree; });
  if (!mounting) {
    mounting = mounting_by_glint(flight, irradiance, headings.values);
    headings.source = "the glint";
  }
  for (double& heading : headings.values) heading += mounting.value_or(0);
  if (!mounting) {
    headings.source = has_compass(flight) ? "the light sensor" : "the track";
    headings.error = quarter_turn;
    headings.warnings.push_back(message(Code::unknown_crs,
                                        "no glint shows how the camera is mounted, so the top of the picture is taken "
                                        "to be the heading of {}. If the shore does not line up, give {}",
                                        headings.source, option::mount));
  }
  if (has_compass(flight) && follow_tracks(tracks_of(flight), headings.values) && mounting) {
    headings.source += " and the track";
    headings.error = 7 * radians_in_degree;
  }
  return headings;
}

}  // namespace limno
