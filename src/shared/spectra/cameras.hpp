#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace limno {

struct CameraBand {
  /// What files call it, in lower case without punctuation, separated by spaces.
  std::string_view labels;
  double centre_nm = 0;
  /// The full width at half maximum.
  double width_nm = 0;
};

struct Camera {
  /// Separated by spaces; the first is the one that is shown.
  std::string_view names;
  /// In order of wavelength. None for an imaging spectrometer, whose files list their own.
  std::span<const CameraBand> bands;
  /// Labels that no other camera's bands have, separated by spaces.
  std::string_view own_labels;
  /// The centres in the order in which the maker numbers the bands, where that is not the order of wavelength.
  std::span<const double> makers_order_nm;

  [[nodiscard]] std::string name() const { return std::string(names.substr(0, names.find(' '))); }
  /// `label` is a key, as `letters_and_digits` gives.
  [[nodiscard]] const CameraBand* find_band(std::string_view label) const;
};

std::vector<std::string> camera_names();

/// In any letter case and punctuation. Fails if there is none of that name.
const Camera& find_camera(std::string_view name);

/// The camera that has one of these keys among its own labels, or null.
const Camera* camera_with_labels(std::span<const std::string> labels);

/// "Red edge-705" has "rededge705".
std::string letters_and_digits(std::string_view text);

/// Whether any camera has a band of this label.
bool is_band_label(std::string_view label);

/// One of a camera's bands as a weighted mean of narrower ones.
struct SpectralResponse {
  double centre_nm = 0;
  std::vector<std::size_t> sources;
  std::vector<double> weights;
};

/// A Gaussian response over ascending wavelengths, if they span the band's width with at least three bands.
std::optional<SpectralResponse> mix_for(const CameraBand& band, std::span<const double> wavelengths_nm);

/// For each of the camera's bands that the wavelengths can make.
std::vector<SpectralResponse> responses_for(const Camera& camera, std::span<const double> wavelengths_nm);

/// Linear interpolation in a curve whose `x` ascends. Nothing outside it.
std::optional<double> interpolate(std::span<const double> x, std::span<const double> y, double at);

}  // namespace limno
