#pragma once

#include "workflow/footing.hpp"
#include "workflow/map_layers.hpp"

namespace limno {

/// What the maps of one reading of an image share.
struct MapGround {
  MapGround(const Model& model, const MapOptions& options, const std::function<void(const std::string&)>& warn,
            bool in_part = false);
  [[nodiscard]] const std::string& name() const { return scenery.image().name(); }

  struct Tile {
    std::size_t index = 0;
    Patch patch;
    WindowSpectra spectra;
  };
  [[nodiscard]] Tile read(std::size_t index) const;

  Scenery scenery;
  std::vector<BandInfo> bands;
  Scene scene;
  Footprint footprint;
  Lattice lattice;
  Tiling tiling;
};

/// Which of a model's uses is right for the image, or why the model may not speak for it.
std::expected<Footing, std::string> choose_footing(const MapJob& job, const MapOptions& options,
                                                   const MapGround& ground);

/// One map while it is made. Its arguments must outlive it.
class MapMaker {
 public:
  MapMaker(const MapJob& job, const MapOptions& options, const MapGround& ground, Footing footing);

  /// These two may be called from any thread.
  [[nodiscard]] MappedTile predict(const MapGround::Tile& tile) const;
  void add(std::size_t index, MappedTile mapped);
  std::expected<MapResult, std::string> finish();

 private:
  [[nodiscard]] Window whole_tile(std::size_t index) const;

  const MapJob* job_;
  const MapOptions* options_;
  const MapGround* ground_;
  Footing footing_;
  Predictor predictor_;
  MapLayers layers_;
  std::optional<PixelPlaces> places_;
  std::vector<Tally> tallies_;
  MapSketch sketch_;
};

}  // namespace limno
