#include "masks/quadrats.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "masks/morphology.hpp"
#include "masks/thresholds.hpp"
#include "spectra/reflectance.hpp"

namespace limno {
namespace {

using enum CellSpectra::Band;
using Cover = Quadrat::Cover;

/// A larger image has larger quadrats, which bounds the work on them.
constexpr double most_quadrats = 160'000;
constexpr std::size_t cover_count = 6;

Cover cover_of(const CellSpectra& cells, std::size_t cell, GlintCeilings glint, float shadow, float ndwi_min) {
  if (!cells.has_data(cell)) return Cover::none;
  const CellSpectra::Bands& floors = cells.floors;
  const bool is_thick = ndwi_min > -1 && is_thick_with_algae(floors[green][cell], floors[red][cell], floors[nir][cell]);
  if (is_thick) return Cover::plants;
  if (glint.is_covered() || ndwi(floors[green][cell], floors[nir][cell]) > ndwi_min) {
    if (cells.inside[cell] == 0) return Cover::bare;
    if (glint.is_covered()) return Cover::glinted;
    return floors[green][cell] < shadow ? Cover::shaded : Cover::water;
  }
  return is_plant(floors[green][cell], floors[red][cell], floors[nir][cell]) ? Cover::plants : Cover::bare;
}

/// A little land is enough, so that a quadrat of water has no shore in it.
Cover prevailing(const std::array<Rows, cover_count>& by_cover, std::size_t cell_count) {
  const auto share = [&](Cover cover) {
    return static_cast<double>(by_cover.at(std::to_underlying(cover)).size()) / static_cast<double>(cell_count);
  };
  if (share(Cover::bare) + share(Cover::plants) >= threshold::land_share)
    return share(Cover::plants) >= share(Cover::bare) ? Cover::plants : Cover::bare;
  if (share(Cover::water) >= threshold::water_share) return Cover::water;
  return std::ranges::max({Cover::none, Cover::glinted, Cover::shaded}, {}, share);
}

KeyColour median_floors(const CellSpectra& cells, const Rows& some, std::vector<float>& scratch) {
  KeyColour colour{};
  for (std::size_t band = 0; band < colour.size(); ++band) {
    scratch.clear();
    for (const std::size_t cell : some) scratch.push_back(cells.floors.at(band)[cell]);
    const auto middle = scratch.begin() + std::ssize(scratch) / 2;
    std::ranges::nth_element(scratch, middle);
    colour.at(band) = std::max(reflectance_floor, *middle);
  }
  return colour;
}

/// Whether a cell is bright land, and all its neighbours are much like it.
bool is_even_ground(const CellSpectra& cells, std::size_t cell) {
  if (cells.floors[nir][cell] < threshold::least_ground_nir) return false;
  bool is_even = true;
  for_neighbours(cell, cells.window, 1, [&](std::size_t other) {
    for (const std::size_t band : {red, nir}) {
      const float ratio = cells.means.at(band)[other] / cells.floors.at(band)[cell];
      is_even = is_even && ratio < threshold::even_ground && ratio > 1 / threshold::even_ground;
    }
  });
  return is_even;
}

/// Bare ground is preferred, since it changes less.
void find_ground(const CellSpectra& cells, const std::array<Rows, cover_count>& by_cover, int cell_step,
                 Quadrat& quadrat) {
  for (const Cover cover : {Cover::bare, Cover::plants}) {
    const Rows& candidates = by_cover.at(std::to_underlying(cover));
    const auto found = std::ranges::find_if(candidates, [&](std::size_t cell) { return is_even_ground(cells, cell); });
    if (found == candidates.end()) continue;
    const Pixel cell = cells.window.pixel_at(*found);
    quadrat.ground = Pixel{cell.column * cell_step + cell_step / 2, cell.row * cell_step + cell_step / 2};
    quadrat.ground_has_plants = cover == Cover::plants;
    return;
  }
}

}  // namespace

bool is_plant(float green, float red, float nir) {
  if (nir < threshold::least_plant_nir) return false;
  return nir > threshold::plant_nir_to_red * red || green > threshold::plant_green_to_red * red;
}

bool is_thick_with_algae(float green, float red, float nir) {
  return nir > std::max({threshold::thick_scum_nir, green, threshold::plant_nir_to_red * red});
}

Quadrats::Quadrats(Window cells, int cell_step, double cell_m)
    : side_cells(static_cast<int>(std::max(std::ceil(std::sqrt(static_cast<double>(cells.size()) / most_quadrats)),
                                           std::round(threshold::quadrat_m / cell_m)))),
      side_pixels(side_cells * cell_step),
      side_m(side_cells * cell_m),
      window(cells_under(cells, side_cells, side_cells)),
      all(window.size()) {}

void Quadrats::add(const CellSpectra& cells, std::span<const GlintCeilings> glint, Window wanted,
                   std::span<const float> shadows, float ndwi_min) {
  const Window block = cells_under(wanted, side_cells, side_cells);
  parallel_for(static_cast<std::size_t>(block.height), [&](std::size_t row) {
    std::array<Rows, cover_count> by_cover;
    std::vector<float> scratch;
    for (Pixel at{block.x, block.y + static_cast<int>(row)}; block.contains(at); ++at.column) {
      const Window square = Window{at.column * side_cells, at.row * side_cells, side_cells, side_cells}.within(wanted);
      for (Rows& some : by_cover) some.clear();
      std::size_t inside = 0;
      for (int y = square.y; y < square.y + square.height; ++y) {
        for (int x = square.x; x < square.x + square.width; ++x) {
          const std::size_t cell = cells.window.index(x, y);
          const Cover cover = cover_of(cells, cell, glint[cell], shadows[wanted.index(x, y)], ndwi_min);
          by_cover.at(std::to_underlying(cover)).push_back(cell);
          inside += cells.inside[cell];
        }
      }
      Quadrat& quadrat = all[window.index(at.column, at.row)];
      quadrat.cover = prevailing(by_cover, square.size());
      quadrat.is_inside = 2 * inside > square.size();
      if (quadrat.is_water() || quadrat.is_land())
        quadrat.colour = median_floors(cells, by_cover.at(std::to_underlying(quadrat.cover)), scratch);
      if (quadrat.is_land()) find_ground(cells, by_cover, side_pixels / side_cells, quadrat);
    }
  });
}

int Quadrats::across(double length_m) const { return std::max(1, static_cast<int>(std::lround(length_m / side_m))); }

bool Quadrats::is_on_edge(std::size_t position) const {
  return !window.grown(-1, -1).contains(window.pixel_at(position));
}

float Quadrats::quantile_of(const Rows& positions, std::size_t band, double share) const {
  std::vector<double> values;
  values.reserve(positions.size());
  for (const std::size_t position : positions) values.push_back(all[position].colour.at(band));
  return static_cast<float>(quantile(std::move(values), share));
}

KeyColour Quadrats::median_colour(const Rows& positions) const {
  KeyColour colour{};
  for (std::size_t band = 0; band < colour.size(); ++band) colour.at(band) = quantile_of(positions, band, 0.5);
  return colour;
}

}  // namespace limno
