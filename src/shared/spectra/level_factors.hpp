#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace limno {

struct BandFactor {
  double wavelength_nm = 0;
  double factor = 1;
};

/// What levels one flight's calibration to that of the others.
struct LevelFactors {
  /// Whether the flight was compared with others on ground that had not changed.
  bool is_checked = false;
  /// Empty where it needs no levelling.
  std::vector<BandFactor> bands;

  /// 1 for a band that has none.
  [[nodiscard]] float at(double wavelength_nm) const;
  /// A value that was on the floor stays there.
  void apply(std::span<float> spectrum, std::span<const double> wavelengths_nm) const;
  /// "unchecked", "checked" or "levelled".
  [[nodiscard]] std::string_view state() const;
  /// "×1.25 at 650 nm and ×0.96 at 840 nm", for the bands that change most.
  [[nodiscard]] std::string in_words() const;
};

/// "450=1;560=1.25", or the state where there are no factors.
std::string to_text(const LevelFactors& factors);
/// The reverse. An empty text is unchecked.
LevelFactors parse_level_factors(std::string_view text);

}  // namespace limno
