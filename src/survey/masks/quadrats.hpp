#pragma once

#include <array>
#include <functional>
#include <optional>

#include "masks/glint.hpp"

namespace limno {

/// Reflectance in the key bands, in the order of `CellSpectra::Band`.
using KeyColour = std::array<float, CellSpectra::band_count>;

/// Whether a colour that is not water's is that of something green and living.
bool is_plant(float green, float red, float nir);

/// Whether a colour is too thick with algae to be mapped as water, though it may pass the water index of an outline.
bool is_thick_with_algae(float green, float red, float nir);

/// A square of a few cells.
struct Quadrat {
  /// `glinted` and `shaded` are water that cannot be seen. `bare` is land without plants, and water outside the
  /// outline.
  enum class Cover : std::uint8_t { none, water, glinted, shaded, bare, plants };

  Cover cover = Cover::none;
  /// Within the outline, if there is one.
  bool is_inside = true;
  /// The median floor of the cells that have its cover.
  KeyColour colour{};
  /// A pixel in the middle of even ground, if it has any.
  std::optional<Pixel> ground;
  bool ground_has_plants = false;

  [[nodiscard]] bool is_water() const { return cover == Cover::water; }
  [[nodiscard]] bool is_land() const { return cover >= Cover::bare; }
};

/// A whole image in squares of about 2 m, free of glint. It shows what is too wide for a pixel's neighbours to tell.
struct Quadrats {
  /// For an image's `cells`, each of which is `cell_step` pixels and `cell_m` wide.
  Quadrats(Window cells, int cell_step, double cell_m);

  /// Fills in the quadrats of `wanted`, a block of cells that starts on a quadrat's corner. `glint` is for all of
  /// `cells`, and `shadows` for `wanted`.
  void add(const CellSpectra& cells, std::span<const GlintCeilings> glint, Window wanted,
           std::span<const float> shadows, float ndwi_min);

  /// How many make a length, and at least one.
  [[nodiscard]] int across(double length_m) const;
  [[nodiscard]] bool is_on_edge(std::size_t position) const;
  /// The positions of those that satisfy a test.
  [[nodiscard]] Rows where(const auto& is_wanted) const {
    Rows positions = all_rows(all.size());
    std::erase_if(positions, [&](std::size_t position) { return !std::invoke(is_wanted, all[position]); });
    return positions;
  }
  /// Of one band at some positions, of which there is at least one.
  [[nodiscard]] float quantile_of(const Rows& positions, std::size_t band, double share) const;
  [[nodiscard]] KeyColour median_colour(const Rows& positions) const;

  /// A side, in cells, in pixels and in metres.
  int side_cells = 1;
  int side_pixels = 1;
  double side_m = 0;
  Window window;
  /// Row by row.
  std::vector<Quadrat> all;
};

}  // namespace limno
