#include "raster/band_order.hpp"

#include <gdal_priv.h>

#include <algorithm>

#include "geo/gdal.hpp"
#include "raster/grid.hpp"
#include "spectra/bands.hpp"

// Leaves and scum are brighter in near-infrared than at the red edge. Water is darker there, since it absorbs about
// four times as much. Each kind is recognised by the other bands, so a pixel seldom fits the wrong order.

namespace limno {
namespace {

using PixelSpectrum = std::vector<double>;

constexpr std::size_t window_count = 100;
constexpr int window_side = 4;
/// A plant's near-infrared is this many times its red, and its green.
constexpr double plant_nir_to_red = 3;
constexpr double plant_nir_to_green = 2;
/// The red edge and near-infrared must differ by more than an error of calibration: by this factor and this
/// reflectance.
constexpr double least_ratio = 1.25;
constexpr double least_difference = 0.003;
/// An order needs this share of the pixels, and this many times as many as fit the other.
constexpr double least_fitting_share = 0.05;
constexpr double least_majority = 10;

/// Only those whose every band is a possible reflectance above zero.
std::vector<PixelSpectrum> sample_spectra(GDALDataset& dataset, std::span<BandInfo* const> bands) {
  const Window whole{0, 0, dataset.GetRasterXSize(), dataset.GetRasterYSize()};
  std::vector<int> numbers;
  for (const BandInfo* band : bands) numbers.push_back(band->number);
  std::vector<PixelSpectrum> spectra;
  for (const Pixel corner : scattered_pixels(whole, window_count)) {
    const Window window = Window{corner.column, corner.row, window_side, window_side}.within(whole);
    std::vector<float> stored(window.size() * bands.size());
    const CPLErr outcome = dataset.RasterIO(GF_Read, window.x, window.y, window.width, window.height, stored.data(),
                                            window.width, window.height, GDT_Float32, static_cast<int>(numbers.size()),
                                            numbers.data(), 0, 0, 0, nullptr);
    take_gdal_failure();
    if (outcome != CE_None) continue;
    for (std::size_t pixel = 0; pixel < window.size(); ++pixel) {
      PixelSpectrum spectrum;
      for (std::size_t b = 0; b < bands.size(); ++b)
        spectrum.push_back(bands[b]->to_reflectance(stored[b * window.size() + pixel]));
      if (std::ranges::all_of(spectrum, [](double value) { return value > 0 && value < 1; }))
        spectra.push_back(std::move(spectrum));
    }
  }
  return spectra;
}

bool is_clearly_above(double high, double low) { return high > least_ratio * low && high - low > least_difference; }

double count_fitting(const std::vector<PixelSpectrum>& spectra, std::span<const double> order_nm) {
  const auto position_of = [&](double nm) { return nearest_band(order_nm, nm, {}).value_or(0); };
  const std::array positions{position_of(560), position_of(668), position_of(717), position_of(842)};
  return static_cast<double>(std::ranges::count_if(spectra, [&](const PixelSpectrum& spectrum) {
    const double green = spectrum[positions[0]];
    const double red = spectrum[positions[1]];
    const double edge = spectrum[positions[2]];
    const double nir = spectrum[positions[3]];
    const bool is_plant = nir > plant_nir_to_red * red && nir > plant_nir_to_green * green &&
                          is_clearly_above(nir, edge) && is_clearly_above(edge, red);
    const bool is_water = green > edge && red > nir && is_clearly_above(edge, nir);
    return is_plant || is_water;
  }));
}

}  // namespace

std::vector<double> order_shown_by_pixels(GDALDataset& dataset, std::span<BandInfo* const> bands,
                                          const Camera& camera) {
  const std::vector<PixelSpectrum> spectra = sample_spectra(dataset, bands);
  const std::vector<double> makers(camera.makers_order_nm.begin(), camera.makers_order_nm.end());
  std::vector<double> rising = makers;
  std::ranges::sort(rising);
  const double for_rising = count_fitting(spectra, rising);
  const double for_makers = count_fitting(spectra, makers);
  const auto [fewer, more] = std::minmax(for_rising, for_makers);
  if (more <= least_fitting_share * static_cast<double>(spectra.size()) || more < least_majority * fewer) return {};
  return for_rising > for_makers ? rising : makers;
}

}  // namespace limno
