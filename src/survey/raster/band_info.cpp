#include "raster/band_info.hpp"

#include <gdal_priv.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "core/text.hpp"
#include "geo/gdal.hpp"
#include "options/imagery.hpp"
#include "raster/band_labels.hpp"
#include "raster/grid.hpp"
#include "raster/product.hpp"
#include "raster/quantity.hpp"
#include "spectra/bands.hpp"
#include "spectra/cameras.hpp"

namespace limno {
namespace {

/// No optical band is under 200 nm or over 200 µm, so the size of the number tells nanometres from micrometres.
std::optional<double> wavelength_item(GDALRasterBand& band, const char* key, const char* domain = nullptr) {
  const char* text = band.GetMetadataItem(key, domain);
  if (!text) return std::nullopt;
  if (const auto nm = parse_wavelength(text)) return nm;
  const auto micrometres = parse_double(trim(text));
  return micrometres ? parse_wavelength(band_name(*micrometres * 1000)) : std::nullopt;
}

std::optional<double> labelled_wavelength(GDALRasterBand& band, const std::string& label) {
  const char* unit = band.GetMetadataItem("wavelength_units");
  if (unit != nullptr && std::ranges::contains(split("wavenumber ghz mhz index", ' '), casefold(unit)))
    return std::nullopt;
  for (const char* key : {"wavelength", "central_wavelength", "CentralWavelength"}) {
    if (const auto nm = wavelength_item(band, key)) return nm;
  }
  if (const auto nm = wavelength_item(band, "CENTRAL_WAVELENGTH_UM", "IMAGERY")) return nm;
  return wavelength_in_label(label);
}

/// By its own label, or else by its file's.
std::optional<BandQuantity> quantity_of(const BandInfo& band, const ImageProduct& product) {
  return quantity_in(band.description).or_else([&] { return quantity_in(product.label); });
}

void describe_values(GDALRasterBand& band, const ImageProduct& product, const ImageOptions& options, BandInfo& info) {
  const GDALDataType type = band.GetRasterDataType();
  const bool whole_numbers = GDALDataTypeIsInteger(type) != 0;
  if (whole_numbers) info.saturation = std::exp2(GDALGetDataTypeSizeBits(type) - GDALDataTypeIsSigned(type)) - 1;
  info.scale = options.scale;
  if (!info.scale) info.scale = band.GetScale() != 1 ? band.GetScale() : product.scale;
  if (!info.scale && !whole_numbers) info.scale = 1;
  info.offset = options.offset.value_or(band.GetOffset() != 0 ? band.GetOffset() : product.offset);
  info.is_rrs = options.is_rrs;
  if (const std::optional<BandQuantity> quantity = quantity_of(info, product)) {
    info.is_rrs = quantity == BandQuantity::rrs || quantity == BandQuantity::subsurface_rrs;
    info.is_subsurface = quantity == BandQuantity::subsurface_rrs && product.is_acolite;
  }
  int has_nodata = 0;
  const double nodata = band.GetNoDataValue(&has_nodata);
  info.nodata = product.nodata;
  if (has_nodata) info.nodata = static_cast<float>(nodata);
}

BandInfo describe_band(GDALRasterBand& band, const ImageProduct& product, const ImageOptions& options) {
  BandInfo info{.number = band.GetBand(), .description = band.GetDescription()};
  const bool is_labelled = wavelength_in_label(info.description) || is_band_label(band_key(info.description));
  if (!product.label.empty() && info.number == 1 && !is_labelled) info.description = product.label;
  // Its values are codes, and are read as they are stored.
  info.quality = quality_layer_named(info.description);
  if (info.quality) return info;
  // A band's own file has nothing else to hold in a second band.
  info.is_alpha = band.GetColorInterpretation() == GCI_AlphaBand || casefold(info.description) == "alpha" ||
                  (!product.label.empty() && info.number == 2);
  // GeoTIFF writers can tag a fourth band as alpha unasked, so a label outranks the tag.
  info.wavelength_nm = info.labelled_nm = labelled_wavelength(band, info.description);
  if (info.wavelength_nm || is_labelled) info.is_alpha = false;
  describe_values(band, product, options, info);
  return info;
}

/// Of several quantities, only the best keeps its wavelengths.
void choose_quantity(FileBands& file, const ImageProduct& product, const ImageOptions& options) {
  std::optional<BandQuantity> best;
  std::string example;
  for (const BandInfo& band : file.bands) {
    const std::optional<BandQuantity> own = quantity_of(band, product);
    if (!own || (best && *best <= *own)) continue;
    best = own;
    example = band.description;
  }
  for (BandInfo& band : file.bands) {
    const std::optional<BandQuantity> own = quantity_of(band, product);
    if (own && (own != best || own == BandQuantity::uncorrected)) band.wavelength_nm.reset();
  }
  if (best == BandQuantity::uncorrected)
    file.unsettled = phrase(
        "its bands, such as {}, are not corrected for the air, from which most of the light over water comes. Give "
        "the corrected reflectance, such as ACOLITE's L2R or L2W file",
        example);
  if (best == BandQuantity::subsurface_rrs && !product.is_acolite && !options.is_rrs)
    fail(Code::unknown_scale,
         "a band named {} can be Rrs above the surface, or ACOLITE's rrs below it, which is 1.8 times as large. If it "
         "is above, give {}. If it is ACOLITE's, put L2W in the file's name",
         example, option::rrs);
  if (!best && product.mentions_rrs && !options.is_rrs)
    file.warnings.push_back(message(Code::unknown_scale,
                                    "its file's name mentions Rrs, but its bands are not named so, and are read as "
                                    "reflectance. If they hold Rrs, give {}",
                                    option::rrs));
  if (options.is_rrs && (best == BandQuantity::water_reflectance || best == BandQuantity::surface_reflectance))
    file.warnings.push_back(
        message(Code::unknown_scale, "its bands are named as reflectance, so {} is not applied to them", option::rrs));
}

/// One project's scenes can have different baselines, so an offset that was given for all may not fit this one.
void check_given_scaling(FileBands& file, const ImageProduct& product, const ImageOptions& options) {
  constexpr double rounding = 1e-9;
  if (product.metadata_file.empty() || !product.scale) return;
  if (std::abs(options.scale.value_or(*product.scale) - *product.scale) < rounding &&
      std::abs(options.offset.value_or(product.offset) - product.offset) < rounding)
    return;
  file.warnings.push_back(message(Code::unknown_scale,
                                  "its metadata gives a scale of {:g} and an offset of {:g}, and other values were "
                                  "given. Leave out {} and {} to use the metadata's",
                                  *product.scale, product.offset, option::offset, option::scale));
}

/// Whether a band holds nothing but 0 and 255, or 0 and 65535, wherever it is looked at.
bool looks_like_alpha(GDALRasterBand& band) {
  const Window whole{0, 0, band.GetXSize(), band.GetYSize()};
  bool any_opaque = false;
  for (const Pixel corner : scattered_pixels(whole, 12)) {
    const Window window = Window{corner.column, corner.row, 16, 1}.within(whole);
    std::vector<float> values(window.size());
    const bool was_read = band.RasterIO(GF_Read, window.x, window.y, window.width, 1, values.data(), window.width, 1,
                                        GDT_Float32, 0, 0, nullptr) == CE_None;
    take_gdal_failure();
    if (!was_read ||
        std::ranges::any_of(values, [](float value) { return value != 0 && value != 255 && value != 65'535; }))
      return false;
    any_opaque = any_opaque || std::ranges::max(values) > 0;
  }
  return any_opaque;
}

/// ENVI's bad band list has 0 for a band that is not to be used.
void drop_bad_bands(GDALDataset& dataset, std::vector<BandInfo>& bands) {
  const char* item = dataset.GetMetadataItem("bbl", "ENVI");
  std::string list = item ? item : "";
  std::erase_if(list, [](char c) { return c == '{' || c == '}'; });
  const std::vector<std::string> marks = split(list, ',');
  for (std::size_t b = 0; marks.size() == bands.size() && b < marks.size(); ++b) {
    if (parse_double(marks[b]) == 0) bands[b].wavelength_nm.reset();
  }
}

void apply_band_list(FileBands& file, const std::string& list) {
  std::vector<BandInfo>& bands = file.bands;
  file.unsettled = phrase("{} gives no band a wavelength. Give at least one", option::bands);
  file.warnings.clear();
  const std::vector<std::string> names = split(list, ',');
  const auto data_bands = static_cast<std::size_t>(std::ranges::count(bands, false, &BandInfo::is_alpha));
  if (names.size() != bands.size() && names.size() != data_bands) {
    fail(Code::unknown_bands,
         "{} has {} entries, and the image has {}{}. Give one for each band in order, with _ for a band to skip",
         option::bands, names.size(), counted(data_bands, "band"),
         data_bands < bands.size() ? " and an alpha band" : "");
  }
  auto name = names.begin();
  for (BandInfo& band : bands) {
    if (band.is_alpha && names.size() < bands.size()) continue;
    const std::string entry = casefold(*name++);
    band.wavelength_nm = parse_wavelength(entry);
    if (entry == "alpha") band.is_alpha = true;
    if (!band.wavelength_nm && entry != "_" && entry != "alpha") {
      fail_usage("{} has the entry \"{}\". Each must be a wavelength in nm, alpha, or _ for a band to skip",
                 option::bands, entry);
    }
    if (band.wavelength_nm && band.quality) {
      fail(Code::unknown_bands, "band {} is the quality layer {}, not the {} nm band that {} makes it. Give _ for it",
           band.number, band.description, entry, option::bands);
    }
    if (band.wavelength_nm && band.is_alpha) {
      fail(Code::unknown_bands,
           "band {} is an alpha band, not the {} nm band that {} makes it. If the tag is wrong, remove it in a copy of "
           "the image",
           band.number, entry, option::bands);
    }
    if (band.wavelength_nm && band.labelled_nm &&
        std::abs(*band.wavelength_nm - *band.labelled_nm) > band_tolerance_nm) {
      file.warnings.push_back(message(Code::unknown_bands,
                                      "band {} is labelled {} nm, and is read as the {} nm that {} gives", band.number,
                                      band_name(*band.labelled_nm), band_name(*band.wavelength_nm), option::bands));
    }
  }
}

}  // namespace

double BandInfo::gain() const { return scale.value_or(1) * (is_rrs ? std::numbers::pi : 1); }
double BandInfo::base() const { return offset * (is_rrs ? std::numbers::pi : 1); }

double BandInfo::to_reflectance(double stored) const {
  if (is_subsurface) return std::numbers::pi * rrs_above_surface(stored * scale.value_or(1) + offset);
  return stored * gain() + base();
}

double BandInfo::to_stored(double reflectance) const {
  if (is_subsurface) return (rrs_below_surface(reflectance / std::numbers::pi) - offset) / scale.value_or(1);
  return (reflectance - base()) / gain();
}

FileBands describe_bands(GDALDataset& dataset, const Path& path, const ImageOptions& options) {
  if (options.scale && !(*options.scale > 0 && std::isfinite(*options.scale)))
    fail_usage("the scale must be a number above zero, such as 1e-4");
  if (options.offset && !std::isfinite(*options.offset)) fail_usage("the offset must be a number, such as -0.1");
  const ImageProduct product = product_of(dataset, path);
  FileBands file{.expected_quality = product.quality, .metadata_file = product.metadata_file};
  std::vector<BandInfo>& bands = file.bands;
  for (GDALRasterBand* band : dataset.GetBands()) bands.push_back(describe_band(*band, product, options));
  if (BandInfo& last = bands.back(); bands.size() > 2 && !last.wavelength_nm && !last.is_alpha && !last.quality &&
                                     !is_band_label(band_key(last.description)))
    last.is_alpha = looks_like_alpha(*dataset.GetRasterBand(last.number));
  apply_camera(file, product.camera.empty() ? options.camera : product.camera, dataset);
  if (is_tagged_rgb(dataset) && bands.size() <= 4 && bands.front().saturation == 255)
    file.unsettled = phrase(
        "it is a colour picture, which is not reflectance. Give the multispectral orthomosaic, or calibrate this with "
        "limno calibrate, {} and, for example, {}",
        option::panels, option::bands("650,550,460"));
  drop_bad_bands(dataset, bands);
  choose_quantity(file, product, options);
  if (!options.bands.empty()) apply_band_list(file, options.bands);
  check_given_scaling(file, product, options);

  for (const BandInfo& band : bands) {
    const auto first = std::ranges::find(bands, band.wavelength_nm, &BandInfo::wavelength_nm);
    if (band.wavelength_nm && first->number != band.number) {
      fail(Code::unknown_bands, "bands {} and {} are both at {} nm. Give each band's wavelength with {}", first->number,
           band.number, band_name(*band.wavelength_nm), option::bands);
    }
  }
  return file;
}

}  // namespace limno
