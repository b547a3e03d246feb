#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

class OGRCoordinateTransformation;
class OGRSpatialReference;

namespace limno {

/// Always east first: longitude and latitude, easting and northing, or column and row.
struct Point {
  double x = 0;
  double y = 0;
};

/// A coordinate reference system.
class Crs {
 public:
  explicit Crs(const OGRSpatialReference& reference);
  /// From a code such as EPSG:32649, or WKT.
  static Crs named(const std::string& definition);
  /// Longitude and latitude on a datum, from its whole name, as NAD27, or from a code. Fails on any other text.
  static Crs of_datum(const std::string& name);
  static Crs wgs84();
  /// For a raster that is nowhere.
  static Crs none();

  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool geographic() const;
  [[nodiscard]] bool is_same(const Crs& other) const;
  [[nodiscard]] const OGRSpatialReference& reference() const { return *reference_; }

 private:
  std::shared_ptr<OGRSpatialReference> reference_;
};

/// Moves points between two systems, for one thread at a time. It fails where PROJ knows no shift between the datums,
/// because ignoring one can misplace a sample by 100 m.
class Reprojection {
 public:
  Reprojection(const Crs& from, const Crs& to);
  /// Nothing where the point has no place in the other system.
  std::optional<Point> operator()(Point point) const;
  /// The same for many at once. Such a point becomes NaN.
  void move(std::span<Point> points) const;

  [[nodiscard]] OGRCoordinateTransformation& transformation() const { return *transformation_; }

 private:
  std::shared_ptr<OGRCoordinateTransformation> transformation_;
};

/// Metres east and north from one longitude and latitude to another nearby, on the WGS 84 ellipsoid.
Point offset_m(Point from, Point to);

}  // namespace limno
