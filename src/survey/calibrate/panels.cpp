#include "calibrate/panels.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "calibrate/saturation.hpp"
#include "core/error.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "options/table.hpp"
#include "raster/outline.hpp"
#include "spectra/bands.hpp"
#include "table/positions.hpp"

namespace limno {
namespace {

constexpr std::size_t max_panel_values = 50'000'000;

/// The same in every band. Any value over 1.2, or a % sign, makes them all percent.
std::vector<double> grey_levels(const Table& table, std::size_t column) {
  std::vector<double> levels;
  bool is_percent = table.header[column].contains('%');
  for (std::size_t record = 0; record < table.records.size(); ++record) {
    std::string_view cell = table.records[record].cells[column];
    const bool has_sign = cell.ends_with('%');
    const Reading reading = read_cell(table, record, column, trim(cell.substr(0, cell.size() - (has_sign ? 1 : 0))));
    if (reading.kind != Reading::Kind::value || reading.value < 0 || reading.value > 100)
      fail_at(Code::bad_calibration, table.place(record), "\"{}\" is not a reflectance. Write it as 0.25 or 25%", cell);
    is_percent = is_percent || has_sign || reading.value > 1.2;
    levels.push_back(reading.value);
  }
  for (double& level : levels) level /= is_percent ? 100 : 1;
  return levels;
}

/// A field spectrum in the image's bands: averaged over each where it is fine enough, and else interpolated.
std::vector<double> spectrum_of(const Table& table, const Columns& columns, std::size_t record,
                                std::span<const double> wanted_nm) {
  std::vector<double> nm;
  std::vector<double> values;
  for (const std::size_t column : columns.bands()) {
    const Reading reading = columns.read(record, column);
    if (reading.kind != Reading::Kind::value) continue;
    nm.push_back(columns[column].wavelength_nm);
    values.push_back(reading.value * (columns[column].is_rrs ? std::numbers::pi : 1));
  }
  if (!values.empty() && quantile(values, 0.5) > 1.2)
    fail_at(Code::bad_calibration, table.place(record),
            "the spectrum is not reflectance from 0 to 1. Divide percent by 100");
  // Few bands are broad ones, and a typical multispectral width is far nearer the truth than a single wavelength.
  const double width_nm = wanted_nm.size() <= 16 ? 28 : 6;
  std::vector<double> spectrum;
  for (const double centre : wanted_nm) {
    double sum = 0;
    const auto response = mix_for({.centre_nm = centre, .width_nm = width_nm}, nm);
    for (std::size_t s = 0; response && s < response->sources.size(); ++s)
      sum += response->weights[s] * values[response->sources[s]];
    const auto listed = find_band(nm, centre);
    const auto between = interpolate(nm, values, centre).value_or(NAN);
    // Across a wide gap, only a flat spectrum is known.
    const auto after = static_cast<std::size_t>(std::ranges::lower_bound(nm, centre) - nm.begin());
    const bool is_known = !std::isnan(between) && after > 0 &&
                          (nm[after] - nm[after - 1] <= 25 || std::abs(values[after] / values[after - 1] - 1) < 0.1);
    const double sparse = listed && !is_known ? values[*listed] : NAN;
    if (!response) sum = is_known ? between : sparse;
    spectrum.push_back(sum);
  }
  return spectrum;
}

struct Area {
  Window window;
  std::vector<std::uint8_t> inside;
};

Area disc_around(Point world, const Grid& grid, double radius_m) {
  const Point at = grid.placement.to_pixel(world);
  if (!(at.x >= 0 && at.x < grid.width && at.y >= 0 && at.y < grid.height)) return {};
  const Pixel centre{static_cast<int>(at.x), static_cast<int>(at.y)};
  const auto reach = [&](double pixel_m) { return static_cast<int>(std::min(1000.0, radius_m / pixel_m)); };
  Area area{.window = Window{centre.column, centre.row, 1, 1}
                          .grown(reach(grid.pixel.width_m), reach(grid.pixel.height_m))
                          .within(grid.whole())};
  for (const Pixel pixel : lattice_within(area.window, 1)) {
    const double distance =
        std::hypot((pixel.column - centre.column) * grid.pixel.width_m, (pixel.row - centre.row) * grid.pixel.height_m);
    area.inside.push_back(distance <= radius_m ? 1 : 0);
  }
  return area;
}

std::vector<double> medians_in(const Image& image, const Area& area) {
  const std::vector<BandInfo> bands = image.labelled_bands();
  if (area.window.size() == 0)
    fail(Code::bad_position, "it is not on the image. Check its position and {}", option::crs);
  const Matrix values = image.read(area.window, bands);
  std::vector<double> medians;
  for (std::size_t band = 0; band < bands.size(); ++band) {
    std::vector<double> seen;
    for (std::size_t i = 0; i < area.inside.size(); ++i) {
      if (area.inside[i] != 0 && !std::isnan(values[i, band])) seen.push_back(values[i, band]);
    }
    const std::string nm = band_name(bands[band].wavelength_nm.value_or(0));
    if (seen.empty())
      fail(Code::bad_calibration, "the image has no data on it at {} nm. Check its position, or draw it larger", nm);
    if (is_saturated(image, bands[band], seen))
      fail(Code::bad_calibration,
           "it is saturated at {} nm, and would bend the line. Take it out, and calibrate on the darker panels", nm);
    medians.push_back(quantile(seen, 0.5));
  }
  return medians;
}

Area polygon_area(const Path& path, const Grid& grid, std::size_t feature, std::size_t bands) {
  const Outline polygon(path, grid, feature);
  const Window window = polygon.bounds(grid.whole());
  if (window.size() * bands > max_panel_values)
    fail(Code::over_limit, "it spans {} pixels, which is no panel. Draw it within the panel", window.size());
  return {.window = window, .inside = window.size() > 0 ? polygon.rasterise(window) : std::vector<std::uint8_t>()};
}

BandLine fit_line(std::span<const double> seen, std::span<const double> reflectance) {
  BandLine line{.panels = seen.size(), .r2 = NAN, .rmse = NAN};
  if (std::ranges::min(reflectance) == std::ranges::max(reflectance)) {
    line.slope = mean(reflectance) / mean(seen);
    return line;
  }
  const std::vector<double> x = centred(seen);
  const std::vector<double> y = centred(reflectance);
  line.slope = dot(x, y) / dot(x, x);
  line.intercept = mean(reflectance) - line.slope * mean(seen);
  if (seen.size() < 3) return line;
  const double unexplained = std::max(0.0, dot(y, y) - line.slope * dot(x, y));
  line.r2 = 1 - unexplained / dot(y, y);
  line.rmse = std::sqrt(unexplained / static_cast<double>(seen.size() - 2));
  return line;
}

}  // namespace

std::vector<Panel> read_panels(const Image& image, const Path& path, const TableOptions& options, double radius_m) {
  const Table table = read_table(path, options);
  if (table.records.size() > max_panels)
    fail_at(Code::over_limit, table.source,
            "it has over {} panels, which is the limit. Check that it is the right file", max_panels);
  const Columns columns(table);
  const auto grey = find_column(table, "reflectance reflectance% reflectanc refl reflectancia 反射率");
  if (!grey && columns.bands().empty())
    fail_at(Code::missing_column, table.source,
            "nothing gives the panels' reflectance. Add a column named reflectance, or one for each wavelength, such "
            "as 560; {} renames one",
            option::column("Green=560"));
  const std::vector<double> levels =
      grey && columns.bands().empty() ? grey_levels(table, *grey) : std::vector<double>();

  const Grid grid = image.grid();
  const std::vector<double> wavelengths = wavelengths_of(image.labelled_bands());
  const Positions positions = read_positions(table, columns);
  const Reprojection to_image(positions.crs, grid.placement.crs);
  std::vector<Panel> panels;
  for (std::size_t record = 0; record < table.records.size(); ++record) {
    Panel panel{.id = columns.id(record)};
    panel.reflectance = levels.empty() ? spectrum_of(table, columns, record, wavelengths)
                                       : std::vector(wavelengths.size(), levels[record]);
    panel.seen = with_context(table.place(record), [&] {
      const auto& point = positions.points[record];
      if (!point && table.line_name != "feature") fail(Code::bad_position, "{}. Give it one", point.error());
      if (!point) return medians_in(image, polygon_area(path, grid, table.records[record].line, wavelengths.size()));
      return medians_in(
          image,
          to_image(*point).transform([&](Point world) { return disc_around(world, grid, radius_m); }).value_or(Area()));
    });
    panels.push_back(std::move(panel));
  }
  return panels;
}

std::vector<BandLine> fit_lines(const std::vector<Panel>& panels, std::span<const double> wavelengths_nm,
                                const Job& job) {
  std::vector<BandLine> lines;
  std::vector<double> loose;
  std::vector<double> falling;
  std::vector<double> unknown;
  std::vector<double> far_off;
  for (std::size_t band = 0; band < wavelengths_nm.size(); ++band) {
    std::vector<double> seen;
    std::vector<double> reflectance;
    for (const Panel& panel : panels) {
      if (std::isnan(panel.reflectance[band])) continue;
      seen.push_back(panel.seen[band]);
      reflectance.push_back(panel.reflectance[band]);
    }
    if (seen.empty()) unknown.push_back(wavelengths_nm[band]);
    if (seen.empty()) continue;
    BandLine line = fit_line(seen, reflectance);
    line.wavelength_nm = wavelengths_nm[band];
    if (!(line.slope > 0 && std::isfinite(line.slope))) {
      falling.push_back(line.wavelength_nm);
      continue;
    }
    if (line.intercept < -0.15 || line.intercept > 0.05) far_off.push_back(line.wavelength_nm);
    if (line.r2 < 0.9) loose.push_back(line.wavelength_nm);
    lines.push_back(line);
  }
  if (unknown.size() == wavelengths_nm.size())
    fail(Code::bad_calibration, "no panel has a reflectance at any of {}. Add them", list_bands(unknown));
  if (!unknown.empty())
    job.warn(message(Code::bad_calibration, "no panel has a reflectance at {}, which the result therefore lacks",
                     list_bands(unknown)));
  if (!far_off.empty())
    job.warn(message(Code::bad_calibration,
                     "the line passes far from zero at {}, as when a panel is misplaced. Check their positions",
                     list_bands(far_off)));
  if (lines.size() <= falling.size())
    fail(Code::bad_calibration,
         "the image is not brighter where the reflectance is higher, at {}. Check which panel has which reflectance, "
         "and their positions",
         list_bands(falling));
  if (!falling.empty())
    job.warn(message(Code::bad_calibration, "the image does not rise with the reflectance at {}, which are left out",
                     list_bands(falling)));
  if (!loose.empty())
    job.warn(message(Code::bad_calibration,
                     "the line fits poorly (R² under 0.9) at {}. Check the panels' positions, shadow and glint",
                     list_bands(loose)));
  if (lines.front().intercept == 0 && std::isnan(lines.front().r2))
    job.warn(message(
        Code::bad_calibration,
        "with one reflectance the line is drawn through zero, and any haze or dark signal stays in the water. Add a "
        "dark panel"));
  return lines;
}

}  // namespace limno
