#include "raster/cog_writer.hpp"

#include <gdal_priv.h>

#include <algorithm>
#include <limits>

#include "core/interrupt.hpp"
#include "core/parallel.hpp"

namespace limno {
namespace {

GDALDriver& driver(const char* name) {
  start_gdal();
  return *GetGDALDriverManager()->GetDriverByName(name);
}

void set_metadata(GDALMajorObject& object, const Metadata& metadata) {
  for (const auto& [key, value] : metadata) object.SetMetadataItem(key.c_str(), value.c_str());
}

int CPL_STDCALL relay_progress(double done, const char* /*message*/, void* progress) {
  (*static_cast<const Progress*>(progress))(done);
  return interrupted() ? FALSE : TRUE;
}

}  // namespace

CogWriter::CogWriter(Layer layer, const Grid& grid, int tile_width, int tile_height)
    : layer_(std::move(layer)),
      working_path_(layer_.path.string() + ".tiles"),
      tile_width_(tile_width),
      tile_height_(tile_height) {
  CPLStringList options{"INTERLEAVE=BAND", "SPARSE_OK=TRUE", "BIGTIFF=YES"};
  options.SetNameValue("BLOCKYSIZE", std::to_string(tile_height).c_str());
  if (tile_width != grid.width || (tile_width % 16 == 0 && tile_height % 16 == 0)) {
    options.SetNameValue("TILED", "YES").SetNameValue("BLOCKXSIZE", std::to_string(tile_width).c_str());
  }
  working_.reset(driver("GTiff").Create(working_path_.c_str(), grid.width, grid.height,
                                        static_cast<int>(layer_.bands.size()),
                                        layer_.nodata_code ? GDT_UInt16 : GDT_Float32, options.List()));
  require_written(working_ != nullptr, layer_.path);

  std::array<double, 6> transform = grid.placement.transform;
  if (!grid.placement.crs.reference().IsEmpty()) {
    GDALSetGeoTransform(working_.get(), transform.data());
    working_->SetSpatialRef(&grid.placement.crs.reference());
  }
  set_metadata(*working_, layer_.metadata);
  for (GDALRasterBand* band : working_->GetBands()) {
    const LayerBand& described = layer_.bands[static_cast<std::size_t>(band->GetBand() - 1)];
    band->SetDescription(described.name.c_str());
    band->SetUnitType(described.unit.c_str());
    band->SetNoDataValue(layer_.nodata_code ? *layer_.nodata_code : std::numeric_limits<double>::quiet_NaN());
    set_metadata(*band, described.metadata);
  }
  require_written(true, layer_.path);
}

void CogWriter::write_block(Window tile, std::size_t band, void* data) {
  // Whole blocks bypass GDAL's cache, where another thread's read could otherwise flush them in mid-write.
  const std::scoped_lock lock(mutex_);
  const CPLErr result = working_->GetRasterBand(static_cast<int>(band) + 1)
                            ->WriteBlock(tile.x / tile_width_, tile.y / tile_height_, data);
  require_written(result == CE_None, layer_.path);
}

void CogWriter::finish(const Progress& progress) {
  require_written(working_->FlushCache() == CE_None, layer_.path);
  if (!layer_.is_for_viewing) {
    close_written(std::move(working_), layer_.path);
    std::filesystem::rename(working_path_, layer_.path);
    return;
  }
  release_cache();
  // DEFLATE is the compression that every GIS reads.
  CPLStringList options{"COMPRESS=DEFLATE", "LEVEL=1", "BIGTIFF=IF_SAFER"};
  options.SetNameValue("PREDICTOR", layer_.nodata_code ? "NO" : "YES");
  options.SetNameValue("OVERVIEW_RESAMPLING", layer_.nodata_code ? "NEAREST" : "AVERAGE");
  // Each of GDAL's threads holds chunks of an overview, so more would buy little speed with much memory.
  options.SetNameValue("NUM_THREADS", std::to_string(std::min(thread_count(), 6)).c_str());
  Dataset finished(driver("COG").CreateCopy(layer_.path.c_str(), working_.get(), FALSE, options.List(), relay_progress,
                                            const_cast<Progress*>(&progress)));
  require_written(finished != nullptr, layer_.path);
  close_written(std::move(finished), layer_.path);
  working_.reset();
  std::filesystem::remove(working_path_);
}

}  // namespace limno
