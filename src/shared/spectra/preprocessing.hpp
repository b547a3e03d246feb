#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "options/arguments.hpp"
#include "options/imagery.hpp"

namespace limno {

/// What is done about sun glint. `hedley` and `nir` correct it instead of masking it.
enum class Glint : std::uint8_t { mask, keep, hedley, nir };

enum class Masking : std::uint8_t { mask, keep };
enum class Correcting : std::uint8_t { correct, keep };

inline constexpr double median_quantile = 0.5;
/// Waves add reflected sky and faint glint to most pixels, and take light from none, so the darker ones are the truer.
inline constexpr double dark_quantile = 0.2;

/// How pixels become a spectrum. A model records it, so that a map is prepared as the samples were.
struct Preprocessing {
  /// A spectrum is a quantile of each band over the valid water pixels within this distance.
  double radius_m = 0;
  /// It holds where the pixels resolve waves and glint is masked; elsewhere it is the median.
  double quantile = median_quantile;
  /// Water has an NDWI above this. Unset, it suits the scene.
  std::optional<double> ndwi_min;
  /// Water within this distance of land is masked.
  double shore_m = option::shore.usual();
  Glint glint = Glint::mask;
  Masking shadow = Masking::mask;
  Masking shallow = Masking::mask;
  /// Within an image: steps, strips, broad glint and reflected sky.
  Correcting lighting = Correcting::correct;
  /// Between flights.
  Correcting calibration = Correcting::correct;
  /// A finer image is resampled to this; 0 for none.
  double resolution_m = 0;
  /// Narrow bands are convolved to this camera's; empty for none.
  std::string to_camera;
  /// Some of the spectra are reflectance times an unknown factor, as from a DJI camera without a panel.
  bool is_relative = false;

  [[nodiscard]] bool corrects_glint() const { return glint >= Glint::hedley; }
  bool operator==(const Preprocessing&) const = default;
};

/// What a user asks for, over the defaults or what a model records.
struct PreprocessingChanges {
  std::optional<double> radius_m;
  std::optional<double> ndwi_min;
  std::optional<double> shore_m;
  std::optional<Glint> glint;
  std::optional<Masking> shadow;
  std::optional<Masking> shallow;
  std::optional<Correcting> lighting;
  std::optional<Correcting> calibration;
  std::optional<double> resolution_m;
  std::string to_camera;

  [[nodiscard]] Preprocessing over(const Preprocessing& base) const;
};

/// The options that make those changes. The footprint's radius is apart, since its default differs between commands.
inline constexpr std::array preprocessing_options{option::ndwi,        option::shore,      option::glint,
                                                  option::shadow,      option::shallow,    option::lighting,
                                                  option::calibration, option::resolution, option::to_camera};

PreprocessingChanges preprocessing_from(const Arguments& arguments);

/// The step that stands for `is_relative`.
inline constexpr std::string_view relative_step = "reflectance=relative";

/// "glint=hedley;shore=2": whatever differs from the defaults, other than the radius and NDWI.
std::string steps_text(const Preprocessing& preprocessing);

/// `preprocessing` with those steps.
Preprocessing with_steps(Preprocessing preprocessing, std::string_view text);

}  // namespace limno
