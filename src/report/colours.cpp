#include "report/colours.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"

namespace limno {
namespace {

// Nine even steps of viridis (Smith and van der Walt, CC0).
constexpr auto viridis = std::to_array<Rgba>({{68, 1, 84, 255},
                                              {71, 45, 123, 255},
                                              {59, 82, 139, 255},
                                              {44, 114, 142, 255},
                                              {33, 145, 140, 255},
                                              {40, 174, 128, 255},
                                              {94, 201, 98, 255},
                                              {173, 220, 48, 255},
                                              {253, 231, 37, 255}});
// Few enough shades that a picture compresses well, and too many to see the steps.
constexpr double shades = 64;

}  // namespace

double ColourScale::share(double value) const {
  return high > low && low > 0 ? std::log(std::clamp(value, low, high) / low) / std::log(high / low) : 0.5;
}

double ColourScale::value_at(double share) const { return low > 0 ? low * std::pow(high / low, share) : high; }

Rgba ColourScale::colour(double value) const {
  const double position = std::round(share(value) * shades) / shades * (viridis.size() - 1);
  const std::size_t step = std::min(static_cast<std::size_t>(position), viridis.size() - 2);
  Rgba mixed{};
  for (std::size_t channel = 0; channel < mixed.size(); ++channel) {
    mixed.at(channel) = static_cast<std::uint8_t>(std::lround(std::lerp(
        viridis.at(step).at(channel), viridis.at(step + 1).at(channel), position - static_cast<double>(step))));
  }
  return mixed;
}

std::string hex(Rgba colour) { return fmt::format("#{:02x}{:02x}{:02x}", colour[0], colour[1], colour[2]); }

std::string qgis_style(ColourScale scale) {
  std::string items;
  for (std::size_t step = 0; step < viridis.size(); ++step) {
    const double value = scale.value_at(static_cast<double>(step) / (viridis.size() - 1));
    items += fmt::format("          <item value=\"{:.7g}\" label=\"{}\" color=\"{}\" alpha=\"255\"/>\n", value,
                         rounded(value), hex(viridis.at(step)));
  }
  return fmt::format(R"(<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<qgis version="3.28" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="1" alphaBand="-1" classificationMin="{0:.7g}" classificationMax="{1:.7g}">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="{0:.7g}" maximumValue="{1:.7g}">
{2}        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
)",
                     scale.low, scale.high, items);
}

}  // namespace limno
