#include "raster/geolocation.hpp"

#include <gdal_priv.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "geo/gdal.hpp"

namespace limno {
namespace {

constexpr int points_along_side = 24;
/// Coordinates in single precision are up to a metre out. Half a pixel would put a sample in its neighbour.
constexpr double most_error_pixels = 0.3;
constexpr int utm_zones = 60;

/// A pixel's centre, and where that is.
struct ControlPoint {
  Point pixel;
  Point degrees;
};

double value_at(GDALRasterBand& band, Pixel pixel) {
  double value = NAN;
  if (band.RasterIO(GF_Read, pixel.column, pixel.row, 1, 1, &value, 1, 1, GDT_Float64, 0, 0, nullptr) != CE_None)
    fail(Code::damaged_file, "its coordinates cannot be read ({}). Copy or export it again", take_gdal_failure());
  return value * band.GetScale() + band.GetOffset();
}

/// On a lattice that takes in the edges, where a wrong projection is furthest out.
std::vector<ControlPoint> control_points(GDALRasterBand& longitudes, GDALRasterBand& latitudes) {
  const auto along = [](int step, int length) {
    return static_cast<int>(std::lround(step / (points_along_side - 1.0) * (length - 1)));
  };
  std::vector<ControlPoint> points;
  for (const Pixel step : lattice_within({0, 0, points_along_side, points_along_side}, 1)) {
    const Pixel pixel{along(step.column, latitudes.GetXSize()), along(step.row, latitudes.GetYSize())};
    const Point degrees{value_at(longitudes, pixel), value_at(latitudes, pixel)};
    if (std::abs(degrees.x) <= 360 && std::abs(degrees.y) <= 90)
      points.push_back({.pixel = {pixel.column + 0.5, pixel.row + 0.5}, .degrees = degrees});
  }
  return points;
}

/// A tile can reach into the zones beside its own.
std::vector<Crs> likely_systems(Point degrees) {
  std::vector<Crs> systems{Crs::wgs84()};
  const auto own_zone = static_cast<int>(std::floor((degrees.x + 180) / 6));
  const int first_code = degrees.y >= 0 ? 32'601 : 32'701;
  for (const int beside : {0, -1, 1}) {
    OGRSpatialReference reference;
    reference.importFromEPSG(first_code + (own_zone + beside + utm_zones) % utm_zones);
    systems.emplace_back(reference);
  }
  return systems;
}

struct FittedGrid {
  Placement placement;
  double error_pixels = INFINITY;
};

/// The affine transform of least squares, and its largest error.
FittedGrid fit_in(const Crs& crs, const std::vector<ControlPoint>& points) {
  FittedGrid fitted{.placement = Placement{.crs = crs}};
  const Reprojection project(Crs::wgs84(), crs);
  std::vector<gdal::GCP> ties;
  for (const ControlPoint& point : points) {
    const std::optional<Point> world = project(point.degrees);
    if (!world) return fitted;
    ties.emplace_back("", "", point.pixel.x, point.pixel.y, world->x, world->y);
  }
  if (GDALGCPsToGeoTransform(static_cast<int>(ties.size()), gdal::GCP::c_ptr(ties), fitted.placement.transform.data(),
                             TRUE) == FALSE)
    return fitted;
  double largest = 0;
  for (const gdal::GCP& tie : ties) {
    const Point pixel = fitted.placement.to_pixel({tie.X(), tie.Y()});
    const double error = std::hypot(pixel.x - tie.Pixel(), pixel.y - tie.Line());
    if (!std::isfinite(error)) return fitted;
    largest = std::max(largest, error);
  }
  fitted.error_pixels = largest;
  return fitted;
}

/// In radians. Over a small scene every system fits, and the scene's own is the one in which its rows run east.
double rotation_of(const FittedGrid& grid) {
  const auto& t = grid.placement.transform;
  return std::atan2(std::abs(t[4]), std::abs(t[1]));
}

}  // namespace

Placement fit_placement(GDALRasterBand& longitudes, GDALRasterBand& latitudes) {
  const std::vector<ControlPoint> points = control_points(longitudes, latitudes);
  if (points.empty()) fail(Code::unknown_crs, "its latitudes and longitudes are empty. Process the scene again");
  std::vector<FittedGrid> grids;
  for (const Crs& crs : likely_systems(points[points.size() / 2].degrees)) grids.push_back(fit_in(crs, points));
  take_gdal_failure();
  std::erase_if(grids, [](const FittedGrid& grid) { return grid.error_pixels > most_error_pixels; });
  if (grids.empty())
    fail(Code::unknown_crs,
         "its latitudes and longitudes form no regular grid in degrees or in UTM, as those of a swath do not. "
         "Reproject it first, in SNAP or with gdalwarp -geoloc");
  return std::ranges::min(grids, {}, rotation_of).placement;
}

}  // namespace limno
