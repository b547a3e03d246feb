#pragma once

#include "core/random.hpp"
#include "masks/scene.hpp"
#include "support/folder.hpp"
#include "support/simulated.hpp"

namespace limno {

inline constexpr std::array<double, 6> fine_grid{380'000, 0.25, 0, 2'132'000, 0, -0.25};
inline constexpr std::array leaves{0.03, 0.07, 0.04, 0.26, 0.4};

inline double leaf(int band) { return leaves.at(static_cast<std::size_t>(band)); }

inline double chance(int x, int y) { return Random(derive_seed(static_cast<Seed>(x), static_cast<Seed>(y))).uniform(); }

/// An image through its masks.
struct Masked {
  explicit Masked(const TestImage& image, const Preprocessing& preprocessing = {}, const std::string& outline = "")
      : scene(write_image(folder / "a.tif", image), {}, outline.empty() ? Path() : folder.write("a.geojson", outline),
              preprocessing),
        reader(scene, scene.image().spectral_bands(), 5),
        patch(reader.read(reader.grid().whole())) {}

  [[nodiscard]] Flags flags(int x, int y) const { return patch.flags[patch.window.index(x, y)]; }
  [[nodiscard]] float value(int x, int y, std::size_t band) const {
    return patch.reflectance[patch.window.index(x, y), band];
  }

  Folder folder;
  Scene scene;
  MaskedReader reader;
  Patch patch;
};

}  // namespace limno
