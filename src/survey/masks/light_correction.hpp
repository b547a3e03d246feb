#pragma once

#include "masks/broad_glint.hpp"
#include "spectra/flags.hpp"

namespace limno {

/// Takes steps in the lighting, and broad glint, out of the pixels of water: reflectance × gain − glint.
class LightCorrection {
 public:
  /// Each of these two corrects the water of `quadrats` as well. `gains` has one for each quadrat, or none.
  void set_gains(std::vector<float> gains, Quadrats& quadrats);
  void set_glint(BroadGlint glint, const KeyBands& key, Quadrats& quadrats);

  [[nodiscard]] bool is_active() const { return !gain_.values.empty() || !glint_.values.empty(); }
  [[nodiscard]] float gain_of(std::size_t quadrat) const { return gain_.values.empty() ? 1 : gain_.values[quadrat]; }
  [[nodiscard]] float glint_of(std::size_t quadrat) const { return glint_.values.empty() ? 0 : glint_.values[quadrat]; }

  /// The columns of `reflectance` are `bands`, among which are green and near-infrared. Masked pixels stay as they are.
  struct Target {
    Window window;
    Matrix* reflectance;
    std::span<const BandInfo> bands;
    std::size_t green;
    std::size_t nir;
    std::span<Flags> flags;
  };
  void apply(const Quadrats& quadrats, const Target& target) const;

 private:
  /// A value for each quadrat, and the extremes among the nine around it.
  struct Field {
    Field() = default;
    Field(std::vector<float> own, Window window);

    /// Interpolates it at a row of pixels.
    void fill(const Quadrats& quadrats, Pixel first, std::span<float> line) const;

    std::vector<float> values;
    std::vector<float> lows;
    std::vector<float> highs;
  };

  void sharpen(const Quadrats& quadrats, const Target& target, int y, std::span<float> gains, std::span<float> glints,
               std::span<const float> skies) const;

  Field gain_;
  Field glint_;
  Field sky_;
  GlintSpectrum spectrum_;
};

}  // namespace limno
