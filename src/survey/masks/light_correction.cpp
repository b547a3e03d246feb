#include "masks/light_correction.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "masks/morphology.hpp"
#include "masks/thresholds.hpp"

namespace limno {
namespace {

/// Smaller corrections are made, but not flagged.
constexpr float least_flagged_gain = 0.02F;
constexpr float least_flagged_glint = 0.001F;

/// The value between two that a pixel asks for. Most pixels are wholly on one side of an edge, whatever their noise.
float between(float asked, float low, float high) {
  constexpr float noise_share = 0.25F;
  const float position = ((asked - low) / (high - low) - noise_share) / (1 - 2 * noise_share);
  return std::lerp(low, high, std::clamp(position, 0.0F, 1.0F));
}

/// The two quadrats whose centres are on either side of a pixel, and the share of the second.
struct Straddle {
  Straddle(int pixel, int side_pixels, int count) {
    const float position = std::clamp((static_cast<float>(pixel) + 0.5F) / static_cast<float>(side_pixels) - 0.5F, 0.0F,
                                      static_cast<float>(count - 1));
    first = static_cast<int>(position);
    second = std::min(first + 1, count - 1);
    share = position - static_cast<float>(first);
  }

  int first = 0;
  int second = 0;
  float share = 0;
};

}  // namespace

LightCorrection::Field::Field(std::vector<float> own, Window window) : values(std::move(own)) {
  if (values.empty()) return;
  highs = dilation(values, window, 1);
  lows = erosion(values, window, 1);
}

void LightCorrection::Field::fill(const Quadrats& quadrats, Pixel first, std::span<float> line) const {
  if (values.empty()) return;
  const Window window = quadrats.window;
  const Straddle down(first.row, quadrats.side_pixels, window.height);
  const float* above = &values[window.index(0, down.first)];
  const float* below = &values[window.index(0, down.second)];
  for (int x = first.column; float& value : line) {
    const Straddle across(x++, quadrats.side_pixels, window.width);
    const float left = above[across.first] + down.share * (below[across.first] - above[across.first]);
    const float right = above[across.second] + down.share * (below[across.second] - above[across.second]);
    value = left + across.share * (right - left);
  }
}

void LightCorrection::set_gains(std::vector<float> gains, Quadrats& quadrats) {
  gain_ = Field(std::move(gains), quadrats.window);
  for (const std::size_t at : quadrats.where(&Quadrat::is_water)) {
    for (float& value : quadrats.all[at].colour) value *= gain_of(at);
  }
}

void LightCorrection::set_glint(BroadGlint glint, const KeyBands& key, Quadrats& quadrats) {
  if (glint.amounts.empty()) return;
  glint_ = Field(std::move(glint.amounts), quadrats.window);
  sky_ = Field(std::move(glint.from_sky), quadrats.window);
  spectrum_ = glint.spectrum;
  const Rows water = quadrats.where(&Quadrat::is_water);
  for (std::size_t band = 0; const BandInfo& info : key.of_cells()) {
    const GlintShares shares = spectrum_.at(info);
    for (const std::size_t at : water)
      quadrats.all[at].colour.at(band) -= shares.of(glint_.values[at], sky_.values[at]);
    ++band;
  }
}

/// A quadrat that an edge crosses holds pixels of both sides. Each takes the correction, among those nearby, that
/// brings it to the quadrat's own corrected colour.
void LightCorrection::sharpen(const Quadrats& quadrats, const Target& target, int y, std::span<float> gains,
                              std::span<float> glints, std::span<const float> skies) const {
  const Window window = target.window;
  const int side = quadrats.side_pixels;
  const GlintShares in_green = spectrum_.at(target.bands[target.green]);
  for (int column = window.x / side; column * side < window.x + window.width; ++column) {
    const std::size_t at = quadrats.window.index(column, y / side);
    const bool gain_steps = !gain_.values.empty() && gain_.highs[at] > threshold::abrupt_gain * gain_.lows[at];
    const bool glint_steps = !glint_.values.empty() && glint_.highs[at] > threshold::abrupt_glint + glint_.lows[at];
    if (!(gain_steps || glint_steps) || !quadrats.all[at].is_water()) continue;
    const KeyColour& wanted = quadrats.all[at].colour;
    const Window run = Window{column * side, y, side, 1}.within(window);
    for (int x = run.x; x < run.x + run.width; ++x) {
      const auto i = static_cast<std::size_t>(x - window.x);
      const float green = (*target.reflectance)[window.index(x, y), target.green];
      const float nir = (*target.reflectance)[window.index(x, y), target.nir];
      if (gain_steps)
        gains[i] = between((wanted[CellSpectra::green] + in_green.of(glints[i], skies[i])) / green, gain_.lows[at],
                           gain_.highs[at]);
      if (glint_steps)
        glints[i] = between(nir * gains[i] - wanted[CellSpectra::nir], glint_.lows[at], glint_.highs[at]);
    }
  }
}

void LightCorrection::apply(const Quadrats& quadrats, const Target& target) const {
  const Window window = target.window;
  const auto width = static_cast<std::size_t>(window.width);
  std::vector<GlintShares> shares;
  for (const BandInfo& band : target.bands) shares.push_back(spectrum_.at(band));
  std::vector<float> gains(width);
  std::vector<float> glints(width);
  std::vector<float> skies(width);
  for (int y = window.y; y < window.y + window.height; ++y) {
    const std::size_t first = window.index(window.x, y);
    const std::span<Flags> flags = target.flags.subspan(first, width);
    if (std::ranges::all_of(flags, [](Flags one) { return (one & flag::masked) != 0; })) continue;
    std::ranges::fill(gains, 1.0F);
    gain_.fill(quadrats, {window.x, y}, gains);
    glint_.fill(quadrats, {window.x, y}, glints);
    sky_.fill(quadrats, {window.x, y}, skies);
    sharpen(quadrats, target, y, gains, glints, skies);
    for (std::size_t x = 0; x < width; ++x) {
      if (flags[x] & flag::masked) {
        gains[x] = 1;
        glints[x] = skies[x] = 0;
      }
      if (std::abs(gains[x] - 1) > least_flagged_gain) flags[x] |= flag::relit;
      if (glints[x] > least_flagged_glint) flags[x] |= flag::deglinted;
    }
    for (std::size_t band = 0; band < shares.size(); ++band) {
      float* values = target.reflectance->column(band).data() + first;
      for (std::size_t x = 0; x < width; ++x) values[x] = values[x] * gains[x] - shares[band].of(glints[x], skies[x]);
    }
  }
}

}  // namespace limno
