#include "raster/sentinel_safe.hpp"

#include <cpl_minixml.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "geo/archive.hpp"
#include "geo/gdal.hpp"
#include "spectra/cameras.hpp"

namespace limno {
namespace {

constexpr std::string_view level_1_metadata = "MTD_MSIL1C.xml";
constexpr std::string_view level_2_metadata = "MTD_MSIL2A.xml";
/// A band is at GRANULE/*/IMG_DATA/R10m within the product.
constexpr int folders_above_band = 5;
constexpr double first_baseline_with_offset = 4;

std::optional<Path> metadata_above(const Path& file) {
  Path folder = std::filesystem::absolute(file).lexically_normal();
  for (int level = 0; level < folders_above_band; ++level) {
    folder = folder.parent_path();
    for (const std::string_view name : {level_2_metadata, level_1_metadata}) {
      if (is_present(folder / name)) return folder / name;
    }
  }
  return std::nullopt;
}

/// At any depth. The earliest products have "L2A_" before a name, or "_2A" after it.
std::vector<const CPLXMLNode*> elements_named(const CPLXMLNode* root, std::string_view name) {
  std::vector<const CPLXMLNode*> found;
  std::vector<const CPLXMLNode*> pending{root};
  while (!pending.empty()) {
    const CPLXMLNode* node = pending.back();
    pending.pop_back();
    if (node == nullptr) continue;
    pending.insert(pending.end(), {node->psNext, node->psChild});
    std::string_view own = node->pszValue;
    if (own.starts_with("L2A_")) own.remove_prefix(4);
    if (own.ends_with("_2A")) own.remove_suffix(3);
    if (node->eType == CXT_Element && own == name) found.push_back(node);
  }
  return found;
}

std::string_view text_of(const CPLXMLNode* element) { return trim(CPLGetXMLValue(element, nullptr, "")); }

std::optional<double> number_named(const CPLXMLNode* root, std::string_view name) {
  const std::vector<const CPLXMLNode*> found = elements_named(root, name);
  if (found.empty()) return std::nullopt;
  return parse_double(text_of(found.front()));
}

/// In counts. The metadata numbers the bands from 0, in order of wavelength.
std::optional<double> offset_of(const CPLXMLNode* root, std::ptrdiff_t band) {
  const std::vector<const CPLXMLNode*> offsets = elements_named(root, "BOA_ADD_OFFSET");
  for (const CPLXMLNode* offset : offsets) {
    if (CPLGetXMLValue(offset, "band_id", "") == std::to_string(band)) return parse_double(text_of(offset));
  }
  const std::optional<double> baseline = number_named(root, "PROCESSING_BASELINE");
  if (offsets.empty() && baseline && *baseline < first_baseline_with_offset) return 0;
  return std::nullopt;
}

}  // namespace

bool is_safe_metadata(const Path& path) {
  return path.filename() == level_1_metadata || path.filename() == level_2_metadata;
}

void describe_from_safe(const Path& file, ImageProduct& product) {
  const Camera& camera = find_camera("sentinel-2");
  const CameraBand* band = camera.find_band(letters_and_digits(product.label));
  if (band == nullptr) return;
  const std::optional<Path> metadata = metadata_above(file);
  if (!metadata) return;
  const CPLXMLTreeCloser root(CPLParseXMLFile(metadata->c_str()));
  const std::string cause = take_gdal_failure();
  if (!root)
    fail(Code::damaged_file, "its product's {} is damaged ({}). Download the product again",
         metadata->filename().string(), cause);
  const auto is_this_file = [&](const CPLXMLNode* listed) { return Path(text_of(listed)).stem() == file.stem(); };
  if (std::ranges::none_of(elements_named(root.get(), "IMAGE_FILE"), is_this_file)) return;
  if (metadata->filename() == level_1_metadata)
    fail(Code::unknown_scale,
         "it is Sentinel-2's Level 1C, in which most of the light over water comes from the air. Give Level 2A, or "
         "the output of ACOLITE or Polymer");

  const std::optional<double> quantification = number_named(root.get(), "BOA_QUANTIFICATION_VALUE");
  const std::optional<double> offset = offset_of(root.get(), band - camera.bands.data());
  if (!quantification || *quantification <= 0 || !offset)
    fail(Code::damaged_file, "its product's {} does not give the scale and offset of {}. Download the product again",
         level_2_metadata, product.label);
  product.camera = camera.name();
  product.scale = 1 / *quantification;
  product.offset = *offset / *quantification;
  product.nodata = 0;
  product.quality = QualityLayer::sentinel_scl;
  product.metadata_file = file_on_disk(*metadata);
}

}  // namespace limno
