#include "calibrate/radiance.hpp"

#include <algorithm>
#include <cmath>

#include "calibrate/curve.hpp"
#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/text.hpp"
#include "spectra/bands.hpp"

namespace limno {
namespace {

/// For each band, a value for each column of the image, or one for all.
using Levels = std::vector<std::vector<double>>;

Levels from_frame(const Path& path, const Image& image, const ImageOptions& options) {
  const Image frame(path, {.bands = options.bands, .scale = 1, .offset = 0, .camera = options.camera});
  const std::vector<BandInfo> bands = frame.labelled_bands();
  const std::vector<double> wanted = wavelengths_of(image.labelled_bands());
  if (!std::ranges::equal(wavelengths_of(bands), wanted, [](double a, double b) { return std::abs(a - b) < 0.5; }))
    fail_at(Code::mismatched_inputs, frame.name(),
            "it has {}, and the image has {}. Give a frame from the same camera and settings",
            list_bands(wavelengths_of(bands)), list_bands(wanted));

  const Window whole = frame.whole();
  const auto width = static_cast<std::size_t>(whole.width);
  const std::size_t columns = whole.width == image.whole().width && !image.is_georeferenced() ? width : 1;
  Levels sums(bands.size(), std::vector<double>(columns));
  Levels counts = sums;
  for (const Window line : cut_up(whole, whole.width, 1)) {
    check_interrupt();
    const Matrix values = frame.read(line, bands);
    for (std::size_t band = 0; band < bands.size(); ++band) {
      for (std::size_t x = 0; x < width; ++x) {
        // A dark pixel can be zero in every band, which is otherwise fill.
        sums[band][x % columns] += std::isnan(values[x, band]) ? 0 : values[x, band];
        ++counts[band][x % columns];
      }
    }
  }
  for (std::size_t band = 0; band < bands.size(); ++band)
    std::ranges::transform(sums[band], counts[band], sums[band].begin(), std::divides());
  return sums;
}

Levels from_list(const Path& path, const Image& image) {
  const Curve list = read_curve(path, "gain gains coefficient 增益");
  Levels gains;
  for (const double nm : wavelengths_of(image.labelled_bands())) {
    const auto listed = find_band(list.wavelengths_nm, nm);
    if (!listed)
      fail_at(Code::bad_calibration, list.source, "it has no gain within {} nm of the band at {} nm. Add one",
              band_tolerance_nm, band_name(nm));
    if (!(list.values[*listed] > 0))
      fail_at(Code::bad_calibration, list.source, "the gain at {} nm is not above zero. Correct it", band_name(nm));
    gains.push_back({list.values[*listed]});
  }
  return gains;
}

}  // namespace

RowChange radiance_from_counts(const Image& image, const ImageOptions& image_options, const RadianceOptions& options) {
  const bool is_list =
      std::ranges::contains(split(".csv .tsv .txt .xlsx .ods", ' '), casefold(options.gains.extension().string()));
  return [dark = from_frame(options.dark, image, image_options),
          gains = is_list ? from_list(options.gains, image) : from_frame(options.gains, image, image_options),
          exposure = options.exposure](std::size_t band, int column, std::span<float> values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t x = static_cast<std::size_t>(column) + i;
      const double radiance =
          (values[i] - dark[band][x % dark[band].size()]) * gains[band][x % gains[band].size()] / exposure;
      values[i] = std::isfinite(radiance) ? static_cast<float>(radiance) : NAN;
    }
  };
}

}  // namespace limno
