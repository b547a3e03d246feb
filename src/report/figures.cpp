#include "report/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "model/explain.hpp"

namespace limno {
namespace {

/// The largest of 1, 2 and 5 times a power of ten that is at most `limit`.
double round_step(double limit) {
  const double power = std::pow(10, std::floor(std::log10(limit)));
  for (const double multiple : {5, 2}) {
    if (multiple * power <= limit) return multiple * power;
  }
  return power;
}

std::vector<double> linear_ticks(double low, double high) {
  if (!(high > low)) return {low};
  const double step = round_step((high - low) / 3);
  std::vector<double> ticks;
  for (int i = 0; (std::ceil(low / step) + i) * step <= high; ++i) ticks.push_back((std::ceil(low / step) + i) * step);
  return ticks;
}

std::vector<double> log_ticks(double low, double high) {
  if (!(low > 0) || high / low < 6) return linear_ticks(low, high);
  std::vector<double> ticks;
  for (auto exponent = static_cast<int>(std::floor(std::log10(low))); std::pow(10, exponent) <= high; ++exponent) {
    for (const double multiple : {1, 2, 5}) {
      const double tick = multiple * std::pow(10, exponent);
      if (tick >= low && tick <= high && (multiple == 1 || high / low < 500)) ticks.push_back(tick);
    }
  }
  return ticks;
}

std::string text_at(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor, escape_markup(text));
}

Picture paint(const MapPreview& preview, ColourScale scale) {
  Picture picture{.width = preview.width, .height = preview.height, .pixels = std::vector<Rgba>(preview.values.size())};
  for (std::size_t i = 0; i < preview.values.size(); ++i) {
    const Flags flags = preview.flags[i];
    if (flags & flag::no_data) continue;
    if (flags & (flag::outside_outline | flag::not_water)) {
      picture.pixels[i] = land_colour;
    } else {
      picture.pixels[i] = std::isnan(preview.values[i]) ? withheld_colour : scale.colour(preview.values[i]);
    }
  }
  return picture;
}

constexpr double map_width = 480;

std::string scale_bar_and_north(double top, double metres_per_unit, double north_degrees) {
  const double metres = round_step(map_width / 5 * metres_per_unit);
  const double left = map_width - 40 - metres / metres_per_unit;
  return fmt::format(R"(<path class="ink" d="M{:.1f} {:.1f}v5H{}v-5"/>)", left, top + 17, map_width - 40) +
         text_at((left + map_width - 40) / 2, top + 38, "middle",
                 metres >= 1000 ? fmt::format("{:g} km", metres / 1000) : fmt::format("{:g} m", metres)) +
         fmt::format(R"svg(<path transform="translate({} {:.1f}) rotate({:.1f})" d="M0 -9l5 17l-5 -4l-5 4z"/>)svg",
                     map_width - 14, top + 15, north_degrees) +
         text_at(map_width - 14, top + 38, "middle", "N");
}

std::string legend(double top, ColourScale scale, const Target& target) {
  constexpr double left = 14;
  constexpr double width = 280;
  constexpr int steps = 56;
  std::string svg = text_at(left, top + 8, "start", label(target));
  for (int step = 0; step < steps; ++step) {
    svg += fmt::format(R"(<rect x="{}" y="{:.1f}" width="{}" height="11" fill="{}" shape-rendering="crispEdges"/>)",
                       left + step * width / steps, top + 14, width / steps + 0.5,
                       hex(scale.colour(scale.value_at((step + 0.5) / steps))));
  }
  for (const double tick : log_ticks(scale.low, scale.high)) {
    const double x = left + width * scale.share(tick);
    svg += fmt::format(R"(<path class="ink" d="M{:.1f} {:.1f}v4"/>)", x, top + 25) +
           text_at(x, top + 41, "middle", fmt::format("{:g}", tick));
  }
  return svg;
}

}  // namespace

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : one_line(text))
    escaped += std::string_view("&<>\"'").contains(c) ? fmt::format("&#{};", int{c}) : std::string(1, c);
  return escaped;
}

std::string scatter_figure(const Model& model) {
  constexpr double left = 56;
  constexpr double top = 10;
  constexpr double side = 290;
  const std::vector<HeldOutSample>& samples = model.validation.samples;
  double low = samples.front().observed;
  double high = low;
  for (const HeldOutSample& sample : samples) {
    low = std::min({low, sample.observed, sample.predicted});
    high = std::max({high, sample.observed, sample.predicted});
  }
  const double margin = std::pow(high / low, 0.06);
  low /= margin;
  high *= margin;
  const auto along = [&](double value) { return side * std::log(value / low) / std::log(high / low); };

  std::string svg = fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="Predicted against observed">)",
                                left + side + 14, top + side + 44);
  const double band = std::min(side, along(low * model.validation.interval_factor));
  svg += fmt::format(R"(<path class="band" d="M{0} {1}v-{2:.1f}L{3:.1f} {4}h{2:.1f}v{2:.1f}L{5:.1f} {1}z"/>)", left,
                     top + side, band, left + side - band, top, left + band);
  for (const double tick : log_ticks(low, high)) {
    const double x = left + along(tick);
    const double y = top + side - along(tick);
    svg += fmt::format(R"(<path class="grid" d="M{0:.1f} {1}v{2}M{3} {4:.1f}h{2}"/>)", x, top, side, left, y);
    svg += text_at(x, top + side + 16, "middle", fmt::format("{:g}", tick)) +
           text_at(left - 6, y + 4, "end", fmt::format("{:g}", tick));
  }
  svg += fmt::format(R"(<path class="ink" d="M{0} {1}h{2}v{2}h-{2}zm0 {2}l{2} -{2}"/>)", left, top, side);
  for (const HeldOutSample& sample : samples) {
    svg += fmt::format(
        R"(<circle class="dot" cx="{:.1f}" cy="{:.1f}" r="3.2"><title>{}: observed {}, predicted {}</title></circle>)",
        left + along(sample.observed), top + side - along(sample.predicted), escape_markup(sample.id),
        rounded(sample.observed), rounded(sample.predicted));
  }
  svg += text_at(left + side / 2, top + side + 37, "middle", "Observed " + label(model.target));
  return svg + R"svg(<g transform="rotate(-90)">)svg" + text_at(-top - side / 2, 13, "middle", "Predicted, held out") +
         "</g></svg>";
}

std::string map_figure(const ReportMap& map, ColourScale scale, const Target& target) {
  const MapPreview& preview = map.preview;
  const double zoom = std::min(map_width / preview.width, 1.25 * map_width / preview.height);
  const double left = (map_width - zoom * preview.width) / 2;
  const double height = zoom * preview.height;
  std::string svg = fmt::format(R"(<svg viewBox="0 0 {} {:.1f}" role="img" aria-label="Map of {}">)", map_width,
                                height + 56, escape_markup(label(target)));
  svg += fmt::format(R"(<image x="{:.1f}" width="{:.1f}" height="{:.1f}" href="{}"/>)", left, zoom * preview.width,
                     height, png_data_url(paint(preview, scale)));
  for (const SampleMark& sample : map.samples) {
    svg += fmt::format(
        R"svg(<g transform="translate({:.1f} {:.1f})"><title>{}: {}</title><circle r="4.6"/><circle r="3.4" fill="{}" stroke="white"/></g>)svg",
        left + zoom * sample.position.x, zoom * sample.position.y, escape_markup(sample.id), rounded(sample.observed),
        hex(scale.colour(sample.observed)));
  }
  return svg + legend(height + 10, scale, target) +
         scale_bar_and_north(height + 12, preview.metres_per_pixel / zoom, preview.north_degrees) + "</svg>";
}

}  // namespace limno
