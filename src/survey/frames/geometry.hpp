#pragma once

#include <array>
#include <optional>

#include "geo/crs.hpp"
#include "raster/grid.hpp"

namespace limno {

using Vector3 = std::array<double, 3>;

/// A rotation or a homography, row by row.
struct Matrix3 {
  std::array<double, 9> values{1, 0, 0, 0, 1, 0, 0, 0, 1};

  [[nodiscard]] Vector3 operator*(const Vector3& v) const {
    const auto& m = values;
    return {m[0] * v[0] + m[1] * v[1] + m[2] * v[2], m[3] * v[0] + m[4] * v[1] + m[5] * v[2],
            m[6] * v[0] + m[7] * v[1] + m[8] * v[2]};
  }
  [[nodiscard]] Matrix3 operator*(const Matrix3& other) const;
  [[nodiscard]] Matrix3 inverse() const;
};

/// About the axis 0, 1 or 2, by the right-hand rule.
Matrix3 rotation(int axis, double radians);

/// In radians, in an aircraft's order: yaw clockwise from north, then pitch upwards, then roll to the right.
struct Attitude {
  double yaw = 0;
  double pitch = 0;
  double roll = 0;

  /// From forward, right and down to north, east and down.
  [[nodiscard]] Matrix3 to_world() const { return rotation(2, yaw) * rotation(1, pitch) * rotation(0, roll); }
};

/// One band's lens, with Brown's distortion. A *ray* is a direction from the camera that all its bands share: x to the
/// right and y downwards in the picture, at a distance of 1.
struct Lens {
  Window frame;
  /// To this band's own axes.
  Matrix3 from_ray;
  /// In pixels.
  Point focal;
  Point principal;
  std::array<double, 3> radial{};
  std::array<double, 2> tangential{};

  /// Where a ray falls, with the first pixel's centre at 0, 0. Nothing off the frame.
  [[nodiscard]] std::optional<Point> pixel_of(Point ray) const;
  /// The ray of the frame's corner, without distortion.
  [[nodiscard]] Point half_view() const { return {frame.width / 2.0 / focal.x, frame.height / 2.0 / focal.y}; }
};

}  // namespace limno
