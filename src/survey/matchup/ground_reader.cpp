#include "matchup/ground_reader.hpp"

#include <algorithm>
#include <cmath>

#include "core/interrupt.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "masks/thresholds.hpp"
#include "raster/overview_grid.hpp"
#include "spectra/bands.hpp"

namespace limno {
namespace {

constexpr std::size_t most_bare_points = 120;
constexpr std::size_t most_plant_points = 40;
constexpr double point_radius_m = 0.5;
/// Ground that was chosen as bare still counts up to this ratio, which a faulty band may have raised.
constexpr float most_bare_nir_to_red = 3.2F;

/// To a centimetre, which keeps a model's file short.
double rounded_degrees(double degrees) { return std::round(degrees * 1e7) / 1e7; }

/// Each band's median around a pixel, or nothing where a value is missing or impossible.
std::vector<float> spectrum_at(const Scene& scene, std::span<const BandInfo> bands, Pixel pixel) {
  const Grid& grid = scene.grid();
  const auto reach = static_cast<int>(point_radius_m / std::max(grid.pixel.width_m, grid.pixel.height_m));
  const Window window = Window{pixel.column, pixel.row, 1, 1}.grown(reach, reach).within(grid.whole());
  if (scene.exclusion() != nullptr && std::ranges::contains(scene.exclusion()->rasterise(window), 1)) return {};
  if (std::ranges::any_of(scene.image().read_quality(window), hides_surface)) return {};
  const Matrix values = scene.image().read(window, bands);
  const float gain = scene.surface()->gain_at(pixel);
  std::vector<float> spectrum;
  for (std::size_t band = 0; band < bands.size(); ++band) {
    const std::span<const float> own = values.column(band);
    if (!std::ranges::all_of(own, [](float value) { return std::isfinite(value); })) return {};
    const double median = quantile({own.begin(), own.end()}, 0.5);
    if (median <= reflectance_floor) return {};
    spectrum.push_back(gain * static_cast<float>(median));
  }
  return spectrum;
}

}  // namespace

std::vector<double> ground_wavelengths(const Scene& scene) {
  std::vector<double> wavelengths = wavelengths_of(scene.image().spectral_bands());
  std::erase_if(wavelengths, [](double nm) { return !WavelengthWindow().contains(nm); });
  return wavelengths;
}

std::vector<GroundPoint> choose_ground(const Scene& scene) {
  std::vector<GroundPoint> points;
  if (scene.surface() == nullptr) return points;
  const Quadrats& quadrats = scene.surface()->quadrats();
  const Locator locator(scene.grid());
  for (const bool has_plants : {false, true}) {
    const Rows found =
        quadrats.where([&](const Quadrat& one) { return one.ground && one.ground_has_plants == has_plants; });
    const std::size_t count = std::min(found.size(), has_plants ? most_plant_points : most_bare_points);
    for (std::size_t i = 0; i < count; ++i) {
      const Pixel pixel = quadrats.all[found[i * found.size() / count]].ground.value_or(Pixel());
      const Point degrees = locator.degrees_of({pixel.column + 0.5, pixel.row + 0.5});
      points.push_back(
          {.lon = rounded_degrees(degrees.x), .lat = rounded_degrees(degrees.y), .has_plants = has_plants});
    }
  }
  return points;
}

GroundSpectra read_ground(const Scene& scene, const Ground& ground) {
  GroundSpectra spectra(ground.points.size());
  const std::vector<BandInfo> available = scene.image().spectral_bands();
  std::vector<BandInfo> bands;
  for (const double nm : ground.wavelengths_nm) {
    const auto band = find_band(wavelengths_of(available), nm);
    if (!band) return spectra;
    bands.push_back(available[*band]);
  }
  const KeyBands key(bands);
  if (!key.red || !key.nir || scene.surface() == nullptr) return spectra;
  const auto column_of = [&](const BandInfo& band) {
    return static_cast<std::size_t>(std::ranges::find(bands, band.number, &BandInfo::number) - bands.begin());
  };
  const std::size_t red = column_of(*key.red);
  const std::size_t nir = column_of(*key.nir);

  const Locator locator(scene.grid());
  std::vector<std::optional<Point>> pixels;
  for (const GroundPoint& point : ground.points) pixels.push_back(locator.pixel_of({point.lon, point.lat}));
  parallel_for(pixels.size(), [&](std::size_t i) {
    const std::optional<Point> pixel = pixels[i];
    if (!pixel) return;
    check_interrupt();
    std::vector<float> spectrum = spectrum_at(scene, bands, {static_cast<int>(pixel->x), static_cast<int>(pixel->y)});
    // Positions are a metre or two out, and the water rises and falls.
    if (spectrum.empty() || spectrum[nir] < threshold::least_ground_nir / 2) return;
    if (ground.points[i].has_plants || spectrum[nir] < most_bare_nir_to_red * spectrum[red])
      spectra[i] = std::move(spectrum);
  });
  return spectra;
}

}  // namespace limno
