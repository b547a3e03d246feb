#include "raster/band_info.hpp"

#include <gdal_priv.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "spectra/bands.hpp"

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

std::optional<double> labelled_wavelength(GDALRasterBand& band) {
  for (const char* key : {"wavelength", "central_wavelength", "CentralWavelength"}) {
    if (const auto nm = wavelength_item(band, key)) return nm;
  }
  if (const auto nm = wavelength_item(band, "CENTRAL_WAVELENGTH_UM", "IMAGERY")) return nm;
  const std::string description = fold(band.GetDescription());
  if (const auto nm = parse_wavelength(description)) return nm;
  // "Red edge (730 nm)"
  const std::size_t unit = description.rfind("nm");
  if (unit == std::string::npos) return std::nullopt;
  const std::string_view before = trim(std::string_view(description).substr(0, unit));
  return parse_wavelength(before.substr(before.find_last_not_of("0123456789.") + 1));
}

BandInfo describe_band(GDALRasterBand& band, const ImageOptions& options) {
  BandInfo info{.number = band.GetBand(), .description = band.GetDescription()};
  info.is_alpha = band.GetColorInterpretation() == GCI_AlphaBand || fold(info.description) == "alpha";
  // GeoTIFF writers can tag a fourth band as alpha unasked, so a wavelength outranks the tag.
  info.wavelength_nm = info.labelled_nm = labelled_wavelength(band);
  if (info.wavelength_nm) info.is_alpha = false;

  const GDALDataType type = band.GetRasterDataType();
  const bool whole_numbers = GDALDataTypeIsInteger(type) != 0;
  if (whole_numbers) info.saturation = std::exp2(GDALGetDataTypeSizeBits(type) - GDALDataTypeIsSigned(type)) - 1;
  info.scale = options.scale;
  if (!info.scale && (band.GetScale() != 1 || !whole_numbers)) info.scale = band.GetScale();
  info.offset = options.offset.value_or(band.GetOffset());
  int has_nodata = 0;
  const double nodata = band.GetNoDataValue(&has_nodata);
  if (has_nodata) info.nodata = static_cast<float>(nodata);
  return info;
}

void apply_band_list(std::vector<BandInfo>& bands, const std::string& list) {
  const std::vector<std::string> names = split(list, ',');
  const auto data_bands = static_cast<std::size_t>(std::ranges::count(bands, false, &BandInfo::is_alpha));
  if (names.size() != bands.size() && names.size() != data_bands) {
    fail("--bands has {} entries, and the image has {}{}. Give one for each band in order, with _ for a band to skip",
         names.size(), counted(data_bands, "band"), data_bands < bands.size() ? " and an alpha band" : "");
  }
  auto name = names.begin();
  for (BandInfo& band : bands) {
    if (band.is_alpha && names.size() < bands.size()) continue;
    const std::string entry = fold(*name++);
    band.wavelength_nm = parse_wavelength(entry);
    if (entry == "alpha") band.is_alpha = true;
    if (!band.wavelength_nm && entry != "_" && entry != "alpha") {
      fail_usage("--bands has the entry \"{}\". Each must be a wavelength in nm, alpha, or _ for a band to skip",
                 entry);
    }
    if (band.wavelength_nm && band.is_alpha) {
      fail(
          "band {} is an alpha band, not the {} nm band that --bands makes it. If the tag is wrong, remove it in a "
          "copy of the image",
          band.number, entry);
    }
  }
}

}  // namespace

std::vector<BandInfo> describe_bands(GDALDataset& dataset, const ImageOptions& options) {
  if (options.scale && !(*options.scale > 0 && std::isfinite(*options.scale)))
    fail_usage("the scale must be a number above zero, such as 1e-4");
  if (options.offset && !std::isfinite(*options.offset)) fail_usage("the offset must be a number, such as -0.1");
  std::vector<BandInfo> bands;
  for (GDALRasterBand* band : dataset.GetBands()) bands.push_back(describe_band(*band, options));
  if (!options.bands.empty()) apply_band_list(bands, options.bands);

  for (const BandInfo& band : bands) {
    const auto first = std::ranges::find(bands, band.wavelength_nm, &BandInfo::wavelength_nm);
    if (band.wavelength_nm && first->number != band.number) {
      fail("bands {} and {} are both at {} nm. Give each band's wavelength with --bands", first->number, band.number,
           band_name(*band.wavelength_nm));
    }
  }
  return bands;
}

}  // namespace limno
