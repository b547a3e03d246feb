#include "geo/crs.hpp"

#include <ogr_spatialref.h>

#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "core/text.hpp"
#include "geo/gdal.hpp"

namespace limno {

Crs::Crs(const OGRSpatialReference& reference) : reference_(std::make_shared<OGRSpatialReference>(reference)) {
  reference_->SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
}

Crs Crs::named(const std::string& definition) {
  start_gdal();
  OGRSpatialReference reference;
  if (reference.SetFromUserInput(definition.c_str(), OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get()) !=
      OGRERR_NONE) {
    take_gdal_failure();
    fail(Code::unknown_crs, "\"{}\" is not a coordinate system that PROJ knows. Give a code such as EPSG:32649",
         definition);
  }
  return Crs(reference);
}

Crs Crs::of_datum(const std::string& name) {
  const auto letters_of = [](std::string text) {
    std::erase_if(text, [](unsigned char c) { return std::isalnum(c) == 0; });
    return casefold(text);
  };
  const bool is_code = casefold(name).starts_with("epsg:") || parse_double(name);
  Crs crs = named(parse_double(name) ? "EPSG:" + name : name);
  // PROJ also takes a name that is only part of another.
  const char* found = crs.reference().GetName();
  if (!crs.geographic() || (!is_code && letters_of(found ? found : "") != letters_of(name)))
    fail(Code::unknown_crs, "\"{}\" is not a datum that PROJ knows", name);
  return crs;
}

Crs Crs::wgs84() { return named("EPSG:4326"); }

std::string Crs::name() const {
  std::string name = reference_->GetName() ? reference_->GetName() : "unnamed";
  const char* authority = reference_->GetAuthorityName(nullptr);
  const char* code = reference_->GetAuthorityCode(nullptr);
  return authority && code ? fmt::format("{} ({}:{})", name, authority, code) : name;
}

bool Crs::is_same(const Crs& other) const { return reference_->IsSame(other.reference_.get()) != 0; }

Crs Crs::none() { return Crs(OGRSpatialReference()); }

bool Crs::geographic() const { return reference_->IsGeographic() != 0; }

Reprojection::Reprojection(const Crs& from, const Crs& to) {
  OGRCoordinateTransformationOptions options;
  // A datum that is only an ellipsoid has no shift to look up; on WGS 84's or GRS 80's, it needs none.
  const auto modern = [](const Crs& crs) { return std::abs(crs.reference().GetSemiMajor() - 6378137.0) < 1e-3; };
  options.SetBallparkAllowed(modern(from) && modern(to));
  transformation_.reset(OGRCreateCoordinateTransformation(&from.reference(), &to.reference(), options));
  take_gdal_failure();
  if (!transformation_) {
    fail(Code::unknown_crs, "PROJ knows no transformation from {} to {}. Reproject the data to WGS 84 or UTM first",
         from.name(), to.name());
  }
}

std::optional<Point> Reprojection::operator()(Point point) const {
  const bool moved = transformation_->Transform(1, &point.x, &point.y) != 0;
  take_gdal_failure();
  if (!moved || !std::isfinite(point.x) || !std::isfinite(point.y)) return std::nullopt;
  return point;
}

void Reprojection::move(std::span<Point> points) const {
  std::vector<double> x;
  std::vector<double> y;
  for (const Point point : points) {
    x.push_back(point.x);
    y.push_back(point.y);
  }
  std::vector<int> moved(points.size());
  transformation_->Transform(points.size(), x.data(), y.data(), nullptr, moved.data());
  take_gdal_failure();
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = moved[i] ? Point{x[i], y[i]} : Point{NAN, NAN};
}

Point offset_m(Point from, Point to) {
  constexpr double radians = std::numbers::pi / 180;
  constexpr double semi_major_m = 6378137;
  constexpr double eccentricity_squared = 0.00669437999014;
  const double latitude = (from.y + to.y) / 2 * radians;
  const double w = 1 - eccentricity_squared * std::sin(latitude) * std::sin(latitude);
  const double prime_vertical_m = semi_major_m / std::sqrt(w);
  const double meridian_m = prime_vertical_m * (1 - eccentricity_squared) / w;
  return {.x = std::remainder(to.x - from.x, 360) * radians * prime_vertical_m * std::cos(latitude),
          .y = (to.y - from.y) * radians * meridian_m};
}

}  // namespace limno
