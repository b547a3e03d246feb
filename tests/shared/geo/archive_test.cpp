#include <gdal_priv.h>
#include <gdal_utils.h>

#include <algorithm>

#include "geo/features.hpp"
#include "raster/exclusion.hpp"
#include "raster/image.hpp"
#include "support/archives.hpp"
#include "support/folder.hpp"
#include "support/simulated.hpp"

namespace limno {
namespace {

/// A rectangle of 10 by 5 pixels.
void write_shapefile(Folder& folder, const std::string& name) {
  const Dataset source = try_open(folder.write("a.geojson", rectangle_outline(10, 10, 20, 15)), DatasetKind::vector);
  std::filesystem::create_directories((folder / name).parent_path());
  GDALDatasetH handle = source.get();
  REQUIRE(GDALClose(GDALVectorTranslate((folder / name).c_str(), nullptr, 1, &handle, nullptr, nullptr)) == CE_None);
}

}  // namespace

TEST_CASE("a zip stands for its shapefile, at any depth and under any name", "[geo]") {
  Folder folder;
  const Grid grid = Image(write_image(folder / "a.tif", {}), {}).grid();
  write_shapefile(folder, "flat/lake.shp");
  write_shapefile(folder, "deep/export/2024/lake.shp");
  std::filesystem::create_directories(folder / "deep/__MACOSX");
  folder.write("deep/__MACOSX/._lake.shp", "resource fork");
  std::filesystem::rename(write_zip(folder / "b.zip", folder / "deep"), folder / "download");
  for (const Path& zip : {write_zip(folder / "lake.zip", folder / "flat"), folder / "download"}) {
    INFO(zip);
    CHECK(std::ranges::count(Outline(zip, grid).rasterise(grid.whole()), 1) == 50);
    CHECK(std::ranges::count(Exclusion(zip, grid).rasterise(grid.whole()), 1) == 50);
    CHECK(polygon_names(zip).size() == 1);
    CHECK(vector_files(zip) == std::vector{std::filesystem::canonical(zip)});
  }
}

TEST_CASE("a zip of several shapefiles is refused with their names", "[geo]") {
  Folder folder;
  write_shapefile(folder, "both/lake.shp");
  write_shapefile(folder, "both/catchment.shp");
  CHECK_THROWS_WITH(polygon_names(write_zip(folder / "both.zip", folder / "both")),
                    ContainsSubstring("catchment.shp, lake.shp"));
}

}  // namespace limno
