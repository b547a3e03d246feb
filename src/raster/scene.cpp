#include "raster/scene.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "spectra/bands.hpp"

namespace limno {
namespace {

// Within an outline the user has vouched for the water, so NDWI removes only what is plainly land or leaves: very
// turbid water and scum reach about -0.2, and vegetation is below -0.4.
constexpr double ndwi_min_within_outline = -0.3;

constexpr float missing = std::numeric_limits<float>::quiet_NaN();

}  // namespace

Scene::Scene(const Image& image, std::vector<BandInfo> bands, std::size_t judged, const Path& outline,
             std::optional<double> ndwi_min)
    : image_(&image),
      grid_(image.grid()),
      bands_(std::move(bands)),
      judged_(all_rows(judged)),
      ndwi_min_(static_cast<float>(ndwi_min.value_or(outline.empty() ? 0 : ndwi_min_within_outline))) {
  if (!outline.empty()) outline_.emplace(outline, grid_);
  const std::vector<BandInfo> all = image.spectral_bands();
  const auto green = nearest_band(wavelengths_of(all), 560, {520, 600});
  const auto nir = nearest_band(wavelengths_of(all), 840, {760, 900});
  if (green && nir) green_and_nir_ = {judged_column(all[*green]), judged_column(all[*nir])};
}

std::size_t Scene::judged_column(const BandInfo& band) {
  const auto column =
      static_cast<std::size_t>(std::ranges::find(bands_, band.number, &BandInfo::number) - bands_.begin());
  if (column == bands_.size()) bands_.push_back(band);
  if (!std::ranges::contains(judged_, column)) judged_.push_back(column);
  return column;
}

/// Stitchers pad with one undeclared value in every band: 0, the top of the type, or something like -10000.
void Scene::flag_fill(Patch& patch) const {
  const std::size_t pixels = patch.flags.size();
  const float* first = patch.reflectance.column(judged_.front()).data();
  const float top = bands_[judged_.front()].saturation.value_or(1e9F);
  std::vector<Flags> fill(pixels);
  for (std::size_t i = 0; i < pixels; ++i)
    fill[i] = first[i] == 0 || first[i] >= top || first[i] <= -999 ? flag::no_data : 0;
  for (const std::size_t column : judged_) {
    const float* values = patch.reflectance.column(column).data();
    for (std::size_t i = 0; i < pixels; ++i) fill[i] = values[i] == first[i] ? fill[i] : 0;
  }
  for (std::size_t i = 0; i < pixels; ++i) patch.flags[i] |= fill[i];
}

void Scene::calibrate(Patch& patch) const {
  for (std::size_t column = 0; column < bands_.size(); ++column) {
    const BandInfo& band = bands_[column];
    const float nodata = band.nodata.value_or(missing);
    const float saturation = band.saturation.value_or(missing);
    const double scale = band.scale.value_or(1);
    const double offset = band.offset;
    const Flags counts = std::ranges::contains(judged_, column) ? flag::masked : 0;
    float* values = patch.reflectance.column(column).data();
    Flags* flags = patch.flags.data();
    for (std::size_t i = 0, pixels = patch.flags.size(); i < pixels; ++i) {
      const float raw = values[i];
      const auto reflectance = static_cast<float>(raw * scale + offset);
      const Flags unreal = raw == saturation || is_impossible(reflectance) ? flag::impossible : 0;
      const Flags fault = raw == nodata || !std::isfinite(raw) ? flag::no_data : unreal;
      flags[i] |= fault & counts;
      values[i] = fault ? missing : reflectance;
    }
  }
}

void Scene::flag_land(Patch& patch) const {
  if (!green_and_nir_) return;
  const float* green = patch.reflectance.column(green_and_nir_->first).data();
  const float* nir = patch.reflectance.column(green_and_nir_->second).data();
  const float lowest = ndwi_min_;
  Flags* flags = patch.flags.data();
  for (std::size_t i = 0, pixels = patch.flags.size(); i < pixels; ++i) {
    const float index = ndwi(green[i], nir[i]);
    const Flags doubtful = index <= 0 ? flag::turbid : 0;
    flags[i] |= index <= lowest ? flag::not_water : doubtful;
  }
}

Patch Scene::read(Window window) const {
  window = window.within(grid_.whole());
  RawPixels raw = image_->read(window, bands_);
  Patch patch{.window = window, .reflectance = std::move(raw.values), .flags = std::vector<Flags>(window.size())};
  for (std::size_t i = 0; i < raw.visible.size(); ++i) patch.flags[i] = raw.visible[i] > 0 ? 0 : flag::no_data;
  flag_fill(patch);
  calibrate(patch);
  flag_land(patch);
  if (outline_) {
    const std::vector<std::uint8_t> inside = outline_->rasterise(window);
    for (std::size_t i = 0; i < inside.size(); ++i) patch.flags[i] |= inside[i] ? 0 : flag::outside_outline;
  }
  // A masked pixel keeps one reason, its lowest bit, so that the reasons' areas add up.
  for (Flags& flags : patch.flags) flags = static_cast<Flags>(flags & flag::masked ? flags & -flags : flags);
  return patch;
}

}  // namespace limno
