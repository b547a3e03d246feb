#include "masks/shadows.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/parallel.hpp"
#include "masks/thresholds.hpp"
#include "spectra/reflectance.hpp"

namespace limno {
namespace {

constexpr float no_limit = -std::numeric_limits<float>::infinity();
/// In cells past a strip's end.
constexpr int furthest_beyond = 5;
/// A shadow's edge runs through this many cells beside it.
constexpr int edge = 2;

enum class Cover : std::uint8_t { unknown, land, water };

struct Cell {
  Cover cover = Cover::unknown;
  float green = 0;
  float blue = 0;
  float red = 0;
  float nir = 0;
};

class CoarseGrid {
 public:
  CoarseGrid(const CellSpectra& spectra, std::span<const GlintCeilings> glint, float ndwi_min)
      : window_(spectra.window), cells_(window_.size()) {
    using enum CellSpectra::Band;
    const CellSpectra::Bands& floors = spectra.floors;
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      if (!spectra.has_data(cell) || glint[cell].is_covered()) continue;
      const bool is_water = spectra.inside[cell] != 0 && floors[green][cell] > 0 &&
                            ndwi(floors[green][cell], floors[nir][cell]) > ndwi_min;
      cells_[cell] =
          is_water ? Cell{Cover::water, floors[green][cell], floors[blue][cell], floors[red][cell], floors[nir][cell]}
                   : Cell{Cover::land};
    }
  }

  [[nodiscard]] bool has_land() const { return std::ranges::contains(cells_, Cover::land, &Cell::cover); }

  [[nodiscard]] Cell at(Pixel from, Pixel heading = {}, int steps = 0) const {
    const Pixel to{from.column + steps * heading.column, from.row + steps * heading.row};
    return window_.contains(to) ? cells_[window_.index(to.column, to.row)] : Cell();
  }

  /// How many steps lead out of a cell's own shade, or 0 if `reach` do not.
  [[nodiscard]] int steps_out(Pixel from, Pixel heading, int reach) const {
    const float own = at(from).green;
    for (int steps = 1; steps <= reach; ++steps) {
      const Cell next = at(from, heading, steps);
      if (next.cover != Cover::water || next.green > threshold::same_shade * own) return steps;
    }
    return 0;
  }

  /// The green between a cell's and that of the sunlit water ahead, if it has land behind.
  [[nodiscard]] float limit_along(Pixel from, Pixel heading, int reach) const {
    const Pixel back{-heading.column, -heading.row};
    const int to_land = steps_out(from, back, reach);
    // The water's edge is a mixed cell or two.
    const auto is_land = [&](int beyond) { return at(from, back, to_land + beyond).cover == Cover::land; };
    if (to_land == 0 || !(is_land(0) || is_land(1) || is_land(2))) return no_limit;
    const int to_light = steps_out(from, heading, reach - to_land);
    const Cell own = at(from);
    for (int beyond = 2; beyond <= furthest_beyond; ++beyond) {
      const Cell lit = at(from, heading, to_light + beyond);
      if (to_light == 0 || lit.cover != Cover::water || lit.green < threshold::sunlit * own.green) return no_limit;
    }
    const Cell lit = at(from, heading, to_light + 2);
    if (!is_skylit(own.green / lit.green, own.blue / lit.blue, own.red / lit.red,
                   std::max(own.nir, threshold::least_margin) / std::max(lit.nir, threshold::least_margin)))
      return no_limit;
    return std::sqrt(own.green * lit.green);
  }

  /// Whether each cell is water within `reach` cells of land.
  [[nodiscard]] std::vector<bool> near_land(int reach) const {
    const auto width = static_cast<std::size_t>(window_.width);
    std::vector<int> distances(cells_.size(), reach + 1);
    const auto sweep = [&](const auto& index_of) {
      for (std::size_t i = 0; i < cells_.size(); ++i) {
        int& distance = distances[index_of(i)];
        if (cells_[index_of(i)].cover == Cover::land) distance = 0;
        for (const std::size_t back : {1UZ, width - 1, width, width + 1}) {
          if (i >= back) distance = std::min(distance, distances[index_of(i - back)] + 1);
        }
      }
    };
    sweep([](std::size_t i) { return i; });
    sweep([&](std::size_t i) { return cells_.size() - 1 - i; });
    std::vector<bool> near(cells_.size());
    for (std::size_t i = 0; i < near.size(); ++i) near[i] = cells_[i].cover == Cover::water && distances[i] <= reach;
    return near;
  }

 private:
  Window window_;
  std::vector<Cell> cells_;
};

constexpr std::array<Pixel, 8> headings{{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

int reach_of(double cell_m) { return static_cast<int>(threshold::widest_shadow_m / cell_m); }

}  // namespace

bool is_skylit(float green_kept, float blue_kept, float red_kept, float nir_kept) {
  return blue_kept >= threshold::least_blue_kept * green_kept && red_kept >= threshold::least_red_kept * green_kept &&
         nir_kept >= threshold::least_nir_kept * green_kept;
}

int shadow_sight(double cell_m) { return reach_of(cell_m) + furthest_beyond + edge; }

std::vector<float> find_shadows(const CellSpectra& cells, std::span<const GlintCeilings> glint, Window wanted,
                                double cell_m, float ndwi_min) {
  std::vector<float> limits(wanted.size(), no_limit);
  const CoarseGrid coarse(cells, glint, ndwi_min);
  if (!coarse.has_land()) return limits;
  const Window seen = cells.window;
  const Window judged = wanted.grown(edge, edge).within(seen);
  const int reach = reach_of(cell_m);
  const std::vector<bool> near = coarse.near_land(reach + furthest_beyond);

  std::vector<float> own(judged.size(), no_limit);
  parallel_for(static_cast<std::size_t>(judged.height), [&](std::size_t row) {
    for (Pixel cell{judged.x, judged.y + static_cast<int>(row)}; judged.contains(cell); ++cell.column) {
      float& limit = own[judged.index(cell.column, cell.row)];
      for (std::size_t h = 0; near[seen.index(cell.column, cell.row)] && h < headings.size() && limit == no_limit; ++h)
        limit = coarse.limit_along(cell, headings.at(h), reach);
    }
  });
  for (const Pixel cell : lattice_within(judged, 1)) {
    const float limit = own[judged.index(cell.column, cell.row)];
    if (limit == no_limit) continue;
    for (const Pixel other : lattice_within(Window{cell.column, cell.row, 1, 1}.grown(edge, edge).within(wanted), 1)) {
      float& spread = limits[wanted.index(other.column, other.row)];
      spread = std::max(spread, limit);
    }
  }
  return limits;
}

}  // namespace limno
