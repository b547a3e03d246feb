#include <ogrsf_frmts.h>

#include <array>

#include "core/matrix.hpp"
#include "core/text.hpp"
#include "sheets/layer_features.hpp"
#include "sheets/readers.hpp"
#include "vocabulary/header.hpp"

namespace limno {
namespace {

std::vector<std::string> coordinates_of(const OGRFeature& feature) {
  const OGRGeometry* geometry = feature.GetGeometryRef();
  if (geometry && wkbFlatten(geometry->getGeometryType()) == wkbMultiPoint &&
      geometry->toMultiPoint()->getNumGeometries() == 1) {
    geometry = geometry->toMultiPoint()->getGeometryRef(0);
  }
  if (!geometry || geometry->IsEmpty() || wkbFlatten(geometry->getGeometryType()) != wkbPoint) return {"", ""};
  return {fmt::format("{}", geometry->toPoint()->getX()), fmt::format("{}", geometry->toPoint()->getY())};
}

bool may_hold_points(OGRLayer& layer) {
  const OGRwkbGeometryType type = wkbFlatten(layer.GetGeomType());
  return (type == wkbPoint || type == wkbMultiPoint || type == wkbUnknown) && layer.GetFeatureCount() > 0;
}

void read_layer(OGRLayer& layer, const std::string& source, Sheet& sheet) {
  const bool has_geometry = layer.GetGeomType() != wkbNone;
  const OGRSpatialReference* reference = layer.GetSpatialRef();
  if (reference) sheet.crs = reference->exportToWkt(std::array<const char*, 2>{"FORMAT=WKT2", nullptr}.data());

  // The geometry is the position, so attributes that repeat it are left behind.
  std::vector<std::size_t> fields;
  for (int field = 0; field < layer.GetLayerDefn()->GetFieldCount(); ++field) {
    const std::string name(trim(layer.GetLayerDefn()->GetFieldDefn(field)->GetNameRef()));
    const Role role = read_header(name).role;
    if (has_geometry && (role == Role::x || role == Role::y)) continue;
    fields.push_back(static_cast<std::size_t>(field));
    sheet.header.push_back(name);
  }
  if (has_geometry)
    sheet.header.append_range(reference && reference->IsGeographic() ? std::array{"lon", "lat"} : std::array{"x", "y"});

  read_features(layer, source, [&](const OGRFeature& feature, const std::vector<std::string>& cells) {
    sheet.records.push_back({.line = sheet.records.size() + 1, .cells = take(cells, fields)});
    if (has_geometry) sheet.records.back().cells.append_range(coordinates_of(feature));
  });
}

}  // namespace

std::vector<Sheet> read_layers(const Path& path, const std::string& name) {
  const Dataset dataset = open_layers(path);
  std::vector<Sheet> sheets;
  for (OGRLayer* layer : dataset->GetLayers()) {
    Sheet& sheet =
        sheets.emplace_back(Sheet{.name = layer->GetName(),
                                  .format = fmt::format("{}, layer \"{}\"", dataset->GetDriverName(), layer->GetName()),
                                  .line_name = "feature"});
    const bool may_be_meant = dataset->GetLayerCount() == 1 || may_hold_points(*layer);
    if (name.empty() ? may_be_meant : casefold(name) == casefold(sheet.name)) read_layer(*layer, path.string(), sheet);
  }
  return sheets;
}

}  // namespace limno
