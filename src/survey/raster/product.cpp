#include "raster/product.hpp"

#include <gdal_priv.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "raster/band_labels.hpp"
#include "raster/sentinel_safe.hpp"

namespace limno {
namespace {

constexpr double landsat_scale = 2.75e-5;
constexpr double landsat_offset = -0.2;

/// The missions number their bands differently. `name` is in lower case.
std::string landsat_camera(const std::string& name) {
  const std::string mission = name.substr(0, 5);
  if (mission == "lc08_" || mission == "lc09_") return "landsat";
  if (mission == "le07_" || mission == "lt05_" || mission == "lt04_") return "landsat-7";
  return "";
}

/// Every scene of Collection 2 has the same scale.
void describe_landsat(const std::string& name, ImageProduct& product) {
  if (name.substr(4).starts_with("_l1"))
    fail(Code::unknown_scale,
         "it is Landsat's Level 1, whose counts depend on the sun's height and the air. Give Level 2's surface "
         "reflectance");
  if (!name.contains("_02_") || !name.contains("_sr_b")) return;
  product.scale = landsat_scale;
  product.offset = landsat_offset;
  product.quality = QualityLayer::landsat_qa_pixel;
}

/// A GeoTIFF that was exported from ACOLITE's NetCDF may keep only the name.
bool is_from_acolite(GDALDataset& dataset, const std::string& name) {
  const char* maker = dataset.GetMetadataItem("NC_GLOBAL#generated_by");
  return (maker != nullptr && casefold(maker).contains("acolite")) || name.contains("l2w") || name.contains("acolite");
}

bool mentions_rrs(std::string name) {
  std::ranges::replace_if(name, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  return std::ranges::contains(split(name, ' '), "rrs");
}

}  // namespace

ImageProduct product_of(GDALDataset& dataset, const Path& path) {
  const std::string name = casefold(path.stem().string());
  ImageProduct product{
      .camera = landsat_camera(name), .is_acolite = is_from_acolite(dataset, name), .mentions_rrs = mentions_rrs(name)};
  if (dataset.GetRasterCount() <= 2) product.label = label_in_name(path.stem().string());
  const char* factor = dataset.GetMetadataItem("reflectance_scale_factor", "ENVI");
  if (const auto divisor = factor ? parse_double(trim(factor)) : std::nullopt; divisor && *divisor > 0)
    product.scale = 1 / *divisor;
  // Whoever made a product's bands floating-point has scaled them already.
  if (GDALDataTypeIsInteger(dataset.GetRasterBand(1)->GetRasterDataType()) == 0) return product;
  if (!product.camera.empty()) describe_landsat(name, product);
  describe_from_safe(path, product);
  return product;
}

}  // namespace limno
