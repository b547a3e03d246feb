#pragma once

#include <functional>

#include "geo/gdal.hpp"
#include "sheets/sheet.hpp"

class OGRFeature;
class OGRLayer;

namespace limno {

// What workbooks and vector files share: GDAL reads both as layers of features.

/// `options` are the driver's, as for `try_open`. `prefix`, such as "XLSX:", names a driver that would go by the name.
Dataset open_layers(const Path& path, const std::string& prefix = "", const char* const* options = nullptr);

/// Calls `add` with each feature and its cells, and fails if GDAL could not read them all.
void read_features(OGRLayer& layer, const std::string& source,
                   const std::function<void(const OGRFeature&, std::vector<std::string>)>& add);

}  // namespace limno
