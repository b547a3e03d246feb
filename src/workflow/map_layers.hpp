#pragma once

#include "raster/cog_writer.hpp"
#include "raster/tiling.hpp"
#include "workflow/map.hpp"
#include "workflow/map_tile.hpp"

namespace limno {

/// The three rasters of a map: the estimate, the interval and the flags.
class MapLayers {
 public:
  MapLayers(const MapFiles& files, const Model& model, const Metadata& provenance, const Grid& grid,
            const Tiling& tiling);

  /// From any thread.
  void write(Window tile, MappedTile& mapped);
  void finish(const Progress& progress);

 private:
  CogWriter estimate_;
  CogWriter interval_;
  CogWriter flags_;
};

}  // namespace limno
