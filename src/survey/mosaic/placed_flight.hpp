#pragma once

#include "mosaic/daylight.hpp"
#include "mosaic/headings.hpp"

namespace limno {

/// A camera above the water's plane. Points are in metres east and north, in the mosaic's projection.
class Pose {
 public:
  /// `attitude`'s yaw is from the projection's north.
  Pose(Point position, double height_m, Attitude attitude);

  [[nodiscard]] Point position() const { return position_; }
  /// Shifted, turned clockwise, and at a multiple of its height.
  [[nodiscard]] Pose moved(Point shift, double turn, double times_height) const;
  /// Nothing for a point behind the camera.
  [[nodiscard]] std::optional<Point> ray_to(Point point) const;
  /// The ray must look down.
  [[nodiscard]] Point point_on(Point ray) const;
  /// The cosine of the angle from straight down at which a point is seen.
  [[nodiscard]] double steepness_at(Point point) const;

 private:
  Point position_;
  double height_m_;
  Attitude attitude_;
  Matrix3 to_world_;
  Matrix3 to_camera_;
};

/// All that the tags, and the panel and sky shots, say of a flight.
struct PlacedFlight {
  Shots shots;
  Headings headings;
  Daylight daylight;
  /// The UTM zone of its first capture.
  Crs crs = Crs::none();
  /// By capture.
  std::vector<Pose> poses;
  /// The root mean square error of a point in one picture.
  double position_error_m = 0;
  /// A pixel's width on the water.
  double pixel_m = 0;

  [[nodiscard]] std::vector<double> wavelengths_nm() const { return shots.flight.front().wavelengths_nm(); }
  /// The corners of what a capture sees.
  [[nodiscard]] std::array<Point, 4> footprint(std::size_t capture) const;
  /// The captures that were lost, and then the doubts about the light and the headings.
  [[nodiscard]] std::vector<Message> warnings() const;
};

PlacedFlight place_flight(const MosaicOptions& options, const Job& job);

}  // namespace limno
