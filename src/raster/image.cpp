#include "raster/image.hpp"

#include <gdal_priv.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "spectra/bands.hpp"

namespace limno {
namespace {

bool read_band(GDALRasterBand& band, Window window, std::span<float> values, int width, int height) {
  return band.RasterIO(GF_Read, window.x, window.y, window.width, window.height, values.data(), width, height,
                       GDT_Float32, 0, 0, nullptr) == CE_None;
}

}  // namespace

Image::Image(const Path& path, const ImageOptions& options)
    : path_(path), name_(shown(path)), dataset_(try_open(path, DatasetKind::raster)) {
  if (!dataset_) {
    const std::string cause = take_gdal_failure();
    require_exists(path);
    if (std::filesystem::is_directory(path))
      fail("{} is a folder. Give one image that holds all the bands (gdalbuildvrt -separate makes one)", name_);
    fail("{}: this is not an image that GDAL can open ({}). Check that it is the right file", name_, cause);
  }
  if (dataset_->GetRasterCount() == 0)
    fail("{}: the file has no bands of its own. Give one of the subdatasets that gdalinfo lists", name_);
  bands_ = with_place(name_, [&] { return describe_bands(*dataset_, options); });
}

Window Image::whole() const { return {0, 0, dataset_->GetRasterXSize(), dataset_->GetRasterYSize()}; }

Storage Image::storage() const {
  Storage storage;
  dataset_->GetRasterBand(1)->GetBlockSize(&storage.block_width, &storage.block_height);
  for (GDALRasterBand* band : dataset_->GetBands())
    storage.pixel_bytes += static_cast<std::size_t>(GDALGetDataTypeSizeBytes(band->GetRasterDataType()));
  return storage;
}

std::string Image::format() const {
  return fmt::format("{}, {}", dataset_->GetDriverName(),
                     GDALGetDataTypeName(dataset_->GetRasterBand(1)->GetRasterDataType()));
}

std::optional<Date> Image::date() const {
  // TIFF's own date tag is not used: it says when the mosaic was made, not when it was flown.
  const char* acquired = dataset_->GetMetadataItem("ACQUISITIONDATETIME", "IMAGERY");
  return find_date(acquired ? acquired : path_.filename().string());
}

std::vector<std::string> Image::warnings() const {
  std::vector<std::string> warnings;
  for (const BandInfo& band : bands_) {
    if (!band.wavelength_nm || !band.labelled_nm ||
        std::abs(*band.wavelength_nm - *band.labelled_nm) <= band_tolerance_nm)
      continue;
    warnings.push_back(fmt::format("{}: band {} is labelled {} nm, and is read as the {} nm that --bands gives", name_,
                                   band.number, band_name(*band.labelled_nm), band_name(*band.wavelength_nm)));
  }
  return warnings;
}

Grid Image::grid() const {
  std::array<double, 6> transform{};
  const OGRSpatialReference* reference = dataset_->GetSpatialRef();
  if (!reference || reference->IsEmpty() || GDALGetGeoTransform(dataset_.get(), transform.data()) != CE_None) {
    fail("{}: the image has no coordinate system or no position. Export it as a georeferenced orthomosaic", name_);
  }
  const Window all = whole();
  Grid grid{
      .width = all.width, .height = all.height, .placement = Placement{.crs = Crs(*reference), .transform = transform}};
  grid.pixel = with_place(name_, [&] { return grid.placement.pixel_size({all.width / 2.0, all.height / 2.0}); });
  return grid;
}

std::vector<BandInfo> Image::spectral_bands() const {
  std::vector<BandInfo> spectral = bands_;
  std::erase_if(spectral, [](const BandInfo& band) { return !band.wavelength_nm; });
  if (spectral.empty()) {
    std::vector<std::string> descriptions;
    for (const BandInfo& band : bands_) {
      if (!band.description.empty()) descriptions.push_back(band.description);
    }
    fail(
        "{}: none of its {} has a wavelength{}. Give them in nm, in the file's order, such as --bands "
        "450,560,650,730,840 (_ skips a band)",
        name_, counted(bands_.size(), "band"),
        descriptions.empty() ? "" : " (they are named " + join_some(descriptions) + ")");
  }
  if (std::ranges::any_of(spectral, [](const BandInfo& band) { return !band.scale; })) {
    fail(
        "{}: the image holds whole numbers and does not say how they become reflectance. Give --scale (and --offset): "
        "Metashape and MicaSense use 3.0517578e-5 (1/32768), Sentinel-2 1e-4",
        name_);
  }
  std::ranges::sort(spectral, {}, &BandInfo::wavelength_nm);
  return spectral;
}

void Image::require_read(bool succeeded) const {
  const std::string cause = take_gdal_failure();
  if (!succeeded) fail("{}: the image is damaged or cut short ({}). Copy or export it again", name_, cause);
}

RawPixels Image::read(Window window, std::span<const BandInfo> bands) const {
  RawPixels raw{.values = Matrix(window.size(), bands.size())};
  std::vector<int> numbers;
  for (const BandInfo& band : bands) numbers.push_back(band.number);

  const std::scoped_lock lock(mutex_);
  require_read(dataset_->RasterIO(GF_Read, window.x, window.y, window.width, window.height, raw.values.column(0).data(),
                                  window.width, window.height, GDT_Float32, static_cast<int>(numbers.size()),
                                  numbers.data(), 0, 0, 0, nullptr) == CE_None);
  // GDAL's own mask knows alpha only in images of two or four bands.
  const auto alpha = std::ranges::find(bands_, true, &BandInfo::is_alpha);
  GDALRasterBand* first = dataset_->GetRasterBand(numbers.front());
  GDALRasterBand* mask = alpha == bands_.end() ? nullptr : dataset_->GetRasterBand(alpha->number);
  if (!mask && first->GetMaskFlags() == GMF_PER_DATASET) mask = first->GetMaskBand();
  if (mask) {
    raw.visible.resize(window.size());
    require_read(read_band(*mask, window, raw.visible, window.width, window.height));
  }
  return raw;
}

std::vector<float> Image::read_preview(int band, int width, int height) const {
  std::vector<float> values(Window{0, 0, width, height}.size());
  const std::scoped_lock lock(mutex_);
  require_read(read_band(*dataset_->GetRasterBand(band), whole(), values, width, height));
  return values;
}

std::vector<double> wavelengths_of(std::span<const BandInfo> bands) {
  std::vector<double> wavelengths;
  for (const BandInfo& band : bands) wavelengths.push_back(band.wavelength_nm.value_or(0));
  return wavelengths;
}

}  // namespace limno
