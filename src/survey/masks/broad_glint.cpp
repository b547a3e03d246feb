#include "masks/broad_glint.hpp"

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"
#include "masks/morphology.hpp"
#include "masks/thresholds.hpp"

namespace limno {
namespace {

using enum CellSpectra::Band;

/// Turbid water's reflectance over that at 780 nm, every 10 nm from 700 to 900 (Ruddick et al. 2006).
double similarity_spectrum(double nm) {
  constexpr std::array values{3.757, 3.118, 2.350, 1.551, 1.123, 1.013, 1.029, 0.971, 1.000, 1.067, 1.145,
                              1.175, 1.098, 0.846, 0.678, 0.616, 0.564, 0.523, 0.476, 0.431, 0.409};
  const double position = std::clamp((nm - 700) / 10, 0.0, values.size() - 1.0);
  const auto below = std::min(static_cast<std::size_t>(position), values.size() - 2);
  return std::lerp(values.at(below), values.at(below + 1), position - static_cast<double>(below));
}

/// Splits what a quadrat has over the clearest water into the surface's light and the water's.
struct Separation {
  KeyColour clearest;
  /// The red edge over near-infrared, in each of the two.
  double water_ratio = 0;
  double surface_ratio = 1;

  [[nodiscard]] double rise(const KeyColour& colour, std::size_t band) const {
    return colour.at(band) - clearest.at(band);
  }

  /// It is below zero where there is less than on the clearest water.
  [[nodiscard]] double by_ratios(const KeyColour& colour) const {
    return (water_ratio * rise(colour, nir) - rise(colour, red_edge)) / (water_ratio - surface_ratio);
  }

  [[nodiscard]] double surface_part(const KeyColour& colour) const {
    const double in_blue = rise(colour, blue) + threshold::blue_variation;
    const double part = std::min(by_ratios(colour), in_blue);
    // In very turbid water the similarity spectrum flattens.
    const double trust = std::clamp(2 - (colour[nir] - part) / threshold::most_turbid_nir, 0.0, 1.0);
    return trust * std::max(0.0, part);
  }
};

/// Nothing on water adds less to the red edge than to near-infrared. Where much light does, that band reads low.
double red_edge_gain(const Quadrats& quadrats, const Rows& water, const Separation& separation) {
  constexpr double flattest_share = 0.1;
  std::vector<double> ratios;
  for (const std::size_t at : water) {
    const KeyColour& colour = quadrats.all[at].colour;
    const double in_nir = separation.rise(colour, nir);
    if (in_nir > threshold::strong_glint && separation.rise(colour, blue) > in_nir / 2)
      ratios.push_back(separation.rise(colour, red_edge) / in_nir);
  }
  if (static_cast<double>(ratios.size()) < threshold::least_broad_glint_share * static_cast<double>(water.size()))
    return 1;
  return std::clamp(quantile(std::move(ratios), flattest_share), threshold::lowest_red_edge_gain, 1.0);
}

/// Real plumes are often flatter than the similarity spectrum, and must not pass for glint. So the image's own plume
/// gives the ratio, where it has one and that is lower.
void fit_water_ratio(const Quadrats& quadrats, const Rows& water, Separation& separation) {
  std::vector<double> strengths;
  std::vector<double> ratios;
  for (const std::size_t at : water) {
    const double in_edge = separation.rise(quadrats.all[at].colour, red_edge) / separation.surface_ratio;
    const double in_nir = separation.rise(quadrats.all[at].colour, nir);
    const bool is_like_sky =
        separation.rise(quadrats.all[at].colour, blue) > separation.rise(quadrats.all[at].colour, red);
    if (is_like_sky || in_edge - in_nir < threshold::least_plume || in_nir <= 0 ||
        in_edge < threshold::flattest_plume * in_nir)
      continue;
    strengths.push_back(in_edge - in_nir);
    ratios.push_back(in_edge / in_nir);
  }
  if (static_cast<double>(ratios.size()) < threshold::least_broad_glint_share * static_cast<double>(water.size()))
    return;
  const double strong = quantile(strengths, 0.5);
  Rows strongest = all_rows(ratios.size());
  std::erase_if(strongest, [&](std::size_t i) { return strengths[i] < strong; });
  separation.water_ratio =
      std::min(separation.water_ratio, separation.surface_ratio * quantile(take(ratios, strongest), 0.5));
}

/// The darkest water may have some glint itself, which the water that has the least then shows.
float glint_on_clearest(const Quadrats& quadrats, const Rows& water, const Separation& separation) {
  const float usual_nir = quadrats.quantile_of(water, nir, 0.5);
  std::vector<double> parts;
  for (const std::size_t at : water) {
    if (quadrats.all[at].colour[nir] <= usual_nir) parts.push_back(separation.by_ratios(quadrats.all[at].colour));
  }
  return static_cast<float>(std::max(0.0, -quantile(std::move(parts), threshold::darkest_water_share)));
}

/// The slopes of blue on the surface's light and on the water's own, both in near-infrared, by least squares.
struct BlueSlopes {
  double surface = 1;
  double own = 0;
};

BlueSlopes blue_slopes(const Quadrats& quadrats, const Rows& water, const auto& surface_part) {
  std::vector<double> surface;
  std::vector<double> own;
  std::vector<double> blues;
  for (const std::size_t at : water) {
    const KeyColour& colour = quadrats.all[at].colour;
    surface.push_back(surface_part(colour));
    own.push_back(colour[nir] - surface.back());
    blues.push_back(colour[blue]);
  }
  surface = centred(surface);
  own = centred(own);
  const double overlap = dot(own, own) > 0 ? dot(surface, own) / dot(own, own) : 0;
  for (std::size_t i = 0; i < surface.size(); ++i) surface[i] -= overlap * own[i];
  BlueSlopes slopes;
  if (dot(surface, surface) > 0) slopes.surface = dot(surface, blues) / dot(surface, surface);
  if (dot(own, own) > 0) slopes.own = dot(own, blues) / dot(own, own) - overlap * slopes.surface;
  return slopes;
}

/// The sun's glint lies on one side of an image, and the brightest sky may lie on another. So the sky's share is fitted
/// around each quadrat, and is the image's `usual_share` where there is too little light to tell.
std::vector<float> sky_parts(const Quadrats& quadrats, std::span<const float> amounts, const Separation& separation,
                             double blue_per_own, double sky_in_blue, double usual_share) {
  std::vector<float> products(amounts.size());
  std::vector<float> squares(amounts.size());
  for (const std::size_t at : quadrats.where(&Quadrat::is_water)) {
    const KeyColour& colour = quadrats.all[at].colour;
    const double over_white =
        separation.rise(colour, blue) - amounts[at] - blue_per_own * (separation.rise(colour, nir) - amounts[at]);
    products[at] = static_cast<float>(amounts[at] * over_white / sky_in_blue);
    squares[at] = amounts[at] * amounts[at];
  }
  const int reach = quadrats.across(threshold::sky_reach_m);
  products = box_mean(std::move(products), quadrats.window, reach);
  squares = box_mean(std::move(squares), quadrats.window, reach);
  constexpr double prior = threshold::least_broad_glint * threshold::least_broad_glint;
  std::vector<float> parts(amounts.size());
  for (std::size_t at = 0; at < parts.size(); ++at)
    parts[at] = amounts[at] *
                static_cast<float>(std::clamp((products[at] + prior * usual_share) / (squares[at] + prior), 0.0, 1.0));
  return parts;
}

/// Each quadrat of water takes the median of the water around it, which keeps an edge. Others take that of the nearest.
std::vector<float> smoothed(const std::vector<float>& amounts, const Rows& water, Window window) {
  constexpr int furthest_filled = 8;
  std::vector<float> known = amounts;
  std::vector<double> nearby;
  std::vector<Rows> rings = rings_around(water, window, furthest_filled);
  rings.insert(rings.begin(), water);
  for (const Rows& ring : rings) {
    const std::vector<float> before = known;
    for (const std::size_t at : ring) {
      nearby.clear();
      for_neighbours(at, window, 2, [&](std::size_t other) {
        if (!std::isnan(before[other])) nearby.push_back(before[other]);
      });
      known[at] = static_cast<float>(quantile(nearby, 0.5));
    }
  }
  std::ranges::replace_if(known, [](float amount) { return std::isnan(amount); }, 0.0F);
  return known;
}

/// Whether enough of the water has it over some width, and in blue too.
bool shows_glint(const Quadrats& quadrats, const Rows& water, const Separation& separation) {
  const auto by_ratios = [&](const KeyColour& colour) { return std::max(0.0, separation.by_ratios(colour)); };
  if (blue_slopes(quadrats, water, by_ratios).surface < threshold::least_blue_slope) return false;
  std::vector<float> sure(quadrats.all.size(), NAN);
  for (const std::size_t at : water) {
    const KeyColour& colour = quadrats.all[at].colour;
    sure[at] = static_cast<float>(
        std::min(separation.surface_part(colour), separation.rise(colour, blue) / threshold::least_blue_share));
  }
  sure = take(smoothed(sure, water, quadrats.window), water);
  return quantile({sure.begin(), sure.end()}, 1 - threshold::least_broad_glint_share) >= threshold::least_broad_glint;
}

}  // namespace

GlintShares GlintSpectrum::at(const BandInfo& band) const {
  const double nm = band.wavelength_nm.value_or(nir_nm);
  const double gain = nm == red_edge_nm ? red_edge_gain : 1;
  return {static_cast<float>(gain), static_cast<float>(gain * (std::pow(nir_nm / nm, threshold::sky_exponent) - 1))};
}

BroadGlint find_broad_glint(const Quadrats& quadrats, const KeyBands& key) {
  const Rows water = quadrats.where(&Quadrat::is_water);
  const auto nm_of = [](const std::optional<BandInfo>& band) {
    return band.and_then([](const BandInfo& one) { return one.wavelength_nm; }).value_or(0);
  };
  if (!key.red_edge || water.empty()) return {};
  GlintSpectrum spectrum{.nir_nm = nm_of(key.nir), .red_edge_nm = nm_of(key.red_edge)};
  const float dark_nir = quadrats.quantile_of(water, nir, threshold::darkest_water_share);
  Separation separation{.clearest = quadrats.median_colour(quadrats.where(
                            [&](const Quadrat& one) { return one.is_water() && one.colour[nir] <= dark_nir; })),
                        .water_ratio = similarity_spectrum(nm_of(key.red_edge)) / similarity_spectrum(spectrum.nir_nm)};
  if (separation.water_ratio < threshold::least_red_edge_to_nir) return {};
  spectrum.red_edge_gain = red_edge_gain(quadrats, water, separation);
  separation.water_ratio *= spectrum.red_edge_gain;
  separation.surface_ratio = spectrum.red_edge_gain;
  const Separation nominal = separation;
  fit_water_ratio(quadrats, water, separation);

  if (!shows_glint(quadrats, water, separation)) return {};
  const float on_clearest = glint_on_clearest(quadrats, water, nominal);
  for (float& value : separation.clearest) value -= on_clearest;

  const std::array bands = key.of_cells();
  const double sky_in_blue = spectrum.at(bands[blue]).sky;
  const auto surface_part = [&](const KeyColour& colour) { return separation.surface_part(colour); };
  const BlueSlopes slopes = blue_slopes(quadrats, water, surface_part);
  const double sky_share = key.blue ? std::clamp((slopes.surface - 1) / sky_in_blue, 0.0, 1.0) : 0;
  // The two ratios must stay apart.
  separation.surface_ratio = std::min<double>(spectrum.at(bands[red_edge]).of(1, static_cast<float>(sky_share)),
                                              std::lerp(separation.surface_ratio, separation.water_ratio, 0.25));

  std::vector<float> amounts(quadrats.all.size(), NAN);
  for (const std::size_t at : water) amounts[at] = static_cast<float>(surface_part(quadrats.all[at].colour));
  BroadGlint glint{smoothed(amounts, water, quadrats.window), std::vector<float>(amounts.size()), spectrum};
  if (key.blue) glint.from_sky = sky_parts(quadrats, glint.amounts, separation, slopes.own, sky_in_blue, sky_share);
  return glint;
}

}  // namespace limno
