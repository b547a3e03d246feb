#pragma once

#include "core/message.hpp"
#include "mapping/map_layers.hpp"
#include "mapping/model_selection.hpp"
#include "raster/overview_grid.hpp"

namespace limno {

/// What the maps of one reading of an image share.
struct MapInput {
  MapInput(const Model& model, const MapOptions& options, const std::function<void(const Message&)>& warn);
  [[nodiscard]] const std::string& name() const { return scene.image().name(); }

  struct Tile {
    std::size_t index = 0;
    Patch patch;
    WindowSpectra spectra;
  };
  [[nodiscard]] Tile read(std::size_t index) const;
  /// A project's models share their ground, so the last answer is kept. Not for several threads.
  LevelFactors level_to(const Ground& ground) const;

  Scene scene;
  std::vector<BandInfo> bands;
  MaskedReader reader;
  Footprint footprint;
  OverviewGrid overview_grid;
  Tiling tiling;

 private:
  mutable std::pair<Ground, LevelFactors> last_levelled_;
};

/// The sub-model that is right for the image, or the refusal to map with one that has no skill.
std::expected<ModelSelection, Message> select_model_with_skill(const MapTask& task, const MapOptions& options,
                                                               const MapInput& input);

/// One map while it is made. Its arguments must outlive it.
class MapWriter {
 public:
  MapWriter(const MapTask& task, const MapOptions& options, const MapInput& input, ModelSelection selection);

  /// These two may be called from any thread.
  [[nodiscard]] MappedTile predict(const MapInput::Tile& tile) const;
  void add(std::size_t index, MappedTile mapped);
  std::expected<MapResult, Message> finish();

 private:
  [[nodiscard]] Window whole_tile(std::size_t index) const;

  const MapTask* task_;
  const MapOptions* options_;
  const MapInput* input_;
  ModelSelection selection_;
  /// For each of the model's inputs.
  std::vector<float> factors_;
  Predictor predictor_;
  MapLayers layers_;
  std::optional<PixelPlaces> places_;
  std::vector<PixelStatistics> tile_statistics_;
  MapOverview overview_;
};

}  // namespace limno
