#include "frames/geometry.hpp"

#include <Eigen/Dense>

namespace limno {
namespace {

using RowMajor = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>;

RowMajor to_eigen(const Matrix3& matrix) { return RowMajor(matrix.values.data()); }

Matrix3 from_eigen(const RowMajor& matrix) {
  Matrix3 result;
  Eigen::Map<RowMajor>(result.values.data()) = matrix;
  return result;
}

}  // namespace

Matrix3 Matrix3::operator*(const Matrix3& other) const { return from_eigen(to_eigen(*this) * to_eigen(other)); }

Matrix3 Matrix3::inverse() const { return from_eigen(to_eigen(*this).inverse()); }

Matrix3 rotation(int axis, double radians) {
  return from_eigen(Eigen::AngleAxisd(radians, Eigen::Vector3d::Unit(axis)).toRotationMatrix());
}

std::optional<Point> Lens::pixel_of(Point ray) const {
  // Well beyond the corners the polynomial turns back into the frame.
  constexpr double furthest_squared = 1.4;
  const Vector3 own = from_ray * Vector3{ray.x, ray.y, 1};
  const double x = own[0] / own[2];
  const double y = own[1] / own[2];
  const double squared = x * x + y * y;
  const Point corner = half_view();
  if (!(squared < furthest_squared * (corner.x * corner.x + corner.y * corner.y))) return std::nullopt;
  const double scale = 1 + squared * (radial[0] + squared * (radial[1] + squared * radial[2]));
  const auto [p1, p2] = tangential;
  const Point pixel{principal.x + focal.x * (x * scale + 2 * p1 * x * y + p2 * (squared + 2 * x * x)),
                    principal.y + focal.y * (y * scale + 2 * p2 * x * y + p1 * (squared + 2 * y * y))};
  if (!(pixel.x >= 0 && pixel.y >= 0 && pixel.x <= frame.width - 1 && pixel.y <= frame.height - 1)) return std::nullopt;
  return pixel;
}

}  // namespace limno
