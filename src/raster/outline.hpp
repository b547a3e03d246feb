#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/files.hpp"
#include "raster/grid.hpp"

class OGRGeometry;

namespace limno {

/// The polygons of a vector file, laid on an image's grid. Holes are islands.
class Outline {
 public:
  Outline(const Path& path, const Grid& grid);

  /// 1 for each pixel whose centre is inside a polygon.
  [[nodiscard]] std::vector<std::uint8_t> rasterise(Window window) const;

 private:
  /// In pixel coordinates.
  std::vector<std::shared_ptr<OGRGeometry>> polygons_;
};

}  // namespace limno
