#include "findings/first_sites.hpp"

#include "core/error.hpp"
#include "raster/tiling.hpp"

namespace limno {

std::vector<PlacedSite> plan_first_sites(const Scene& scene, std::size_t count, const Job& job) {
  const std::vector<BandInfo> bands = colour_bands(scene.image());
  const MaskedReader reader(scene, bands, bands.size());
  const auto refuse = [&](std::string_view cause) {
    fail_at(Code::no_water, scene.image().name(), "{}. Give an outline with {}, or {} if it is all water", cause,
            option::water, option::ndwi("-1"));
  };
  if (!reader.can_find_water()) refuse("without a green and a near-infrared band, water cannot be told from land");

  const OverviewGrid overview(scene.grid());
  const Grid& cells = overview.cells();
  Matrix reflectance(cells.whole().size(), bands.size());
  std::vector<Flags> flags(reflectance.rows(), flag::no_data);
  const Tiling tiling =
      plan_tiles(scene.grid().whole(), scene.image().storage(), reader.bands().size(), reader.margin());
  const auto read_tile = [&](std::size_t index) {
    const Patch patch = reader.read(tiling.tiles[index]);
    for (const auto& [cell, pixel] : overview.within(tiling.tiles[index])) {
      const std::size_t at = patch.window.index(pixel.column, pixel.row);
      flags[cell] = patch.flags[at];
      for (std::size_t band = 0; band < bands.size(); ++band) reflectance[cell, band] = patch.reflectance[at, band];
    }
  };
  for_each_tile(tiling, read_tile, job.begin("Reading the water's colours"));

  const Locator locator(cells);
  std::vector<PlacedSite> sites;
  for (const NextSite& site : propose_sites(flags, cells, reflectance, {}, count))
    sites.push_back({site, locator.degrees_of(site.cell)});
  if (sites.empty()) refuse("it shows no open water");
  return sites;
}

}  // namespace limno
