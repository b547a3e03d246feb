#include "raster/image.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "options/imagery.hpp"
#include "spectra/bands.hpp"

namespace limno {
namespace {

constexpr double max_shrink = 200;
/// How many of the mosaic's values are held at once while resampling.
constexpr double resampling_values = 4e6;

/// The first of the finer pixels whose centre is in coarse pixel `index`.
int first_within(int index, double shrink) { return static_cast<int>(std::ceil(index * shrink - 0.5)); }

/// Unlike a mean, it keeps sparkle out of the water around it.
float median_within(std::span<const float> values, Window source, Window cell, std::vector<float>& scratch) {
  scratch.clear();
  for (int y = cell.y; y < cell.y + cell.height; ++y) {
    for (const float value : values.subspan(source.index(cell.x, y), static_cast<std::size_t>(cell.width))) {
      if (!std::isnan(value)) scratch.push_back(value);
    }
  }
  if (scratch.empty()) return NAN;
  const auto middle = scratch.begin() + std::ssize(scratch) / 2;
  std::ranges::nth_element(scratch, middle);
  return scratch.size() % 2 == 1 ? *middle : (*middle + *std::max_element(scratch.begin(), middle)) / 2;
}

}  // namespace

Image::Image(const Path& path, const ImageOptions& options, const Preprocessing& preprocessing)
    : raster_(path, options, preprocessing.lighting == Correcting::correct),
      bands_(raster_.described().bands),
      whole_(raster_.whole()) {
  if (preprocessing.resolution_m > 0) resample_to(preprocessing.resolution_m);
  if (!preprocessing.to_camera.empty()) convolve_to(find_camera(preprocessing.to_camera));
}

void Image::resample_to(double resolution_m) {
  const PixelSize pixel = grid().pixel;
  const auto shrink_of = [&](double pixel_m) {
    const double shrink = resolution_m / pixel_m;
    if (shrink > max_shrink)
      fail_at(Code::over_limit, name(),
              "a resolution of {} m is over {} of its pixels, which is the limit. Choose a finer one", resolution_m,
              max_shrink);
    // A projection stretches pixels slightly.
    return std::max(1.0, std::abs(shrink / std::round(shrink) - 1) < 0.003 ? std::round(shrink) : shrink);
  };
  shrink_ = {shrink_of(pixel.width_m), shrink_of(pixel.height_m)};
  whole_.width = static_cast<int>((whole_.width - 0.5) / shrink_.x) + 1;
  whole_.height = static_cast<int>((whole_.height - 0.5) / shrink_.y) + 1;
}

/// An image whose bands are already broad stays as it is.
void Image::convolve_to(const Camera& camera) {
  narrow_ = spectral_bands();
  responses_ = responses_for(camera, wavelengths_of(narrow_));
  if (responses_.empty()) return;
  bands_.clear();
  for (const SpectralResponse& response : responses_) {
    BandInfo band = narrow_[response.sources.front()];
    band.number = static_cast<int>(bands_.size()) + 1;
    band.description = fmt::format("{} from {}", camera.name(), counted(response.sources.size(), "band"));
    band.wavelength_nm = band.labelled_nm = response.centre_nm;
    bands_.push_back(std::move(band));
  }
}

Storage Image::storage() const {
  const Storage stored = raster_.storage();
  return {.block_width = stored.block_width >= raster_.whole().width
                             ? whole_.width
                             : std::max(1, static_cast<int>(stored.block_width / shrink_.x)),
          .block_height = std::max(1, static_cast<int>(stored.block_height / shrink_.y)),
          .pixel_bytes = static_cast<std::size_t>(static_cast<double>(stored.pixel_bytes) * shrink_.x * shrink_.y)};
}

std::vector<Message> Image::warnings() const {
  std::vector<Message> warnings;
  for (const Message& warning : raster_.described().warnings) warnings.push_back(warning.within(name()));
  return warnings;
}

double Image::position_error_m() const { return parse_double(raster_.metadata(position_error_item)).value_or(0); }

Grid Image::grid() const {
  const std::optional<Placement>& placement = raster_.placement();
  if (!placement)
    fail_at(Code::unknown_crs, name(),
            "the image has no coordinate system or no position. Export it as a georeferenced orthomosaic");
  Grid grid{.width = whole_.width, .height = whole_.height, .placement = *placement};
  for (const std::size_t row : {0UZ, 3UZ}) {
    grid.placement.transform.at(row + 1) *= shrink_.x;
    grid.placement.transform.at(row + 2) *= shrink_.y;
  }
  grid.pixel =
      with_context(name(), [&] { return grid.placement.pixel_size({whole_.width / 2.0, whole_.height / 2.0}); });
  return grid;
}

std::vector<BandInfo> Image::labelled_bands() const {
  std::vector<BandInfo> labelled = bands_;
  std::erase_if(labelled, [](const BandInfo& band) { return !band.wavelength_nm; });
  if (labelled.empty()) fail_at(Code::unknown_bands, name(), "{}", raster_.described().unsettled);
  std::ranges::sort(labelled, {}, &BandInfo::wavelength_nm);
  return labelled;
}

std::vector<BandInfo> Image::spectral_bands() const {
  std::vector<BandInfo> spectral = labelled_bands();
  if (raster_.metadata(quantity_item) == "radiance")
    fail_at(Code::unknown_scale, name(), "the image holds radiance. Make it reflectance with limno calibrate and {}",
            option::panels);
  if (std::ranges::any_of(spectral, [](const BandInfo& band) { return !band.scale; })) {
    fail_at(Code::unknown_scale, name(),
            "the image holds whole numbers and does not say how they become reflectance. Give {} (and {}): Metashape "
            "and MicaSense use 3.0517578e-5 (1/32768), Sentinel-2 1e-4. Raw counts need limno calibrate",
            option::scale, option::offset);
  }
  return spectral;
}

Window Image::finer(Window coarse) const {
  const int left = first_within(coarse.x, shrink_.x);
  const int top = first_within(coarse.y, shrink_.y);
  return Window{left, top, first_within(coarse.x + coarse.width, shrink_.x) - left,
                first_within(coarse.y + coarse.height, shrink_.y) - top}
      .within(raster_.whole());
}

std::vector<PixelQuality> Image::read_quality(Window window) const {
  if (!quality_layer() || (shrink_.x == 1 && shrink_.y == 1)) return raster_.read_quality(window);
  std::vector<PixelQuality> worst(window.size(), PixelQuality::clear);
  for (const Window row : cut_up(window, window.width, 1)) {
    const Window source = finer(row);
    const std::vector<PixelQuality> fine = raster_.read_quality(source);
    for (int x = row.x; x < row.x + row.width; ++x) {
      PixelQuality& own = worst[window.index(x, row.y)];
      for (const Pixel pixel : lattice_within(finer({x, row.y, 1, 1}), 1))
        own = std::max(own, fine[source.index(pixel.column, pixel.row)]);
    }
  }
  return worst;
}

Matrix Image::read_resampled(Window window, std::span<const BandInfo> bands) const {
  if (shrink_.x == 1 && shrink_.y == 1) return raster_.read(window, bands);
  const int most_pixels =
      std::max(1, static_cast<int>(resampling_values / (shrink_.x * shrink_.y * static_cast<double>(bands.size()))));
  const int across = std::min(window.width, most_pixels);
  const int down = most_pixels / across;
  Matrix values(window.size(), bands.size());
  std::vector<float> scratch;
  for (const Window piece : cut_up(window, across, down)) {
    const Window source = finer(piece);
    const Matrix fine = raster_.read(source, bands);
    for (std::size_t b = 0; b < bands.size(); ++b) {
      for (int y = piece.y; y < piece.y + piece.height; ++y) {
        for (int x = piece.x; x < piece.x + piece.width; ++x)
          values[window.index(x, y), b] = median_within(fine.column(b), source, finer({x, y, 1, 1}), scratch);
      }
    }
  }
  return values;
}

Matrix Image::read(Window window, std::span<const BandInfo> bands) const {
  if (responses_.empty()) return read_resampled(window, bands);
  const auto mix_of = [&](const BandInfo& band) -> const SpectralResponse& {
    return responses_[static_cast<std::size_t>(band.number - 1)];
  };
  std::map<std::size_t, std::size_t> column_of;
  std::vector<BandInfo> sources;
  for (const BandInfo& band : bands) {
    for (const std::size_t source : mix_of(band).sources) {
      if (column_of.emplace(source, sources.size()).second) sources.push_back(narrow_[source]);
    }
  }
  Matrix values(window.size(), bands.size());
  const int rows =
      std::max(1, static_cast<int>(resampling_values / static_cast<double>(sources.size()) / window.width));
  for (const Window piece : cut_up(window, window.width, rows)) {
    const Matrix narrow = read_resampled(piece, sources);
    for (std::size_t b = 0; b < bands.size(); ++b) {
      const SpectralResponse& response = mix_of(bands[b]);
      float* sums = values.column(b).data() + window.index(piece.x, piece.y);
      for (std::size_t s = 0; s < response.sources.size(); ++s) {
        const float* source = narrow.column(column_of.at(response.sources[s])).data();
        const auto weight = static_cast<float>(response.weights[s]);
        for (std::size_t i = 0; i < piece.size(); ++i) sums[i] += weight * source[i];
      }
    }
  }
  return values;
}

std::vector<double> wavelengths_of(std::span<const BandInfo> bands) {
  std::vector<double> wavelengths;
  for (const BandInfo& band : bands) wavelengths.push_back(band.wavelength_nm.value_or(0));
  return wavelengths;
}

}  // namespace limno
