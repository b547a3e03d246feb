#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/files.hpp"

// The seam to GDAL. Headers name its types only through these declarations.
class GDALDataset;

namespace limno {

struct DatasetCloser {
  void operator()(GDALDataset* dataset) const;
};
using Dataset = std::unique_ptr<GDALDataset, DatasetCloser>;

/// Frees memory that GDAL allocated.
struct GdalFree {
  void operator()(void* memory) const;
};

/// The memory that GDAL may use for decoded blocks.
inline constexpr std::size_t gdal_cache_bytes = std::size_t{128} << 20U;

/// Registers the drivers, silences GDAL's own messages and keeps PROJ off the network. GDAL and PROJ use the data and
/// plugins that were installed with them, whatever the environment says. Safe to call again.
void start_gdal();

/// The first failure that GDAL reported on this thread since the last call, or nothing.
std::string take_gdal_failure();

enum class DatasetKind { raster, vector };

/// Null if GDAL cannot open `path` as that kind. `options` is a null-terminated list of the driver's open options.
/// As a vector file, a zip that holds a shapefile stands for it, and fails if it holds several.
Dataset try_open(const Path& path, DatasetKind kind, const char* const* options = nullptr);

/// The files that a dataset's values come from. An archive stands for the files within it.
std::vector<Path> files_of(GDALDataset& dataset);

/// Fails with GDAL's cause unless `succeeded` and GDAL has reported no failure.
void require_written(bool succeeded, const Path& path);

/// Closes a dataset that was written, since that is when most of it reaches the disk.
void close_written(Dataset dataset, const Path& path);

}  // namespace limno
