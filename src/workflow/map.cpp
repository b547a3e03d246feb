#include "workflow/map.hpp"

#include <algorithm>
#include <deque>

#include "core/error.hpp"
#include "model/model_file.hpp"
#include "workflow/map_maker.hpp"

namespace limno {
namespace {

Path beside(const Path& path, const std::string& suffix) {
  return path.parent_path() / (path.stem().string() + suffix);
}

}  // namespace

MapFiles::MapFiles(const Path& estimate_path)
    : estimate(estimate_path),
      interval(beside(estimate_path, "_interval.tif")),
      flags(beside(estimate_path, "_flags.tif")),
      style(beside(estimate_path, ".qml")),
      exceedance(beside(estimate_path, "_exceedance.tif")) {}

std::vector<Path> MapFiles::all(bool with_exceedance) const {
  std::vector<Path> files{estimate, interval, flags, style};
  if (with_exceedance) files.push_back(exceedance);
  return files;
}

void MapFiles::retire_from(Staging& staging) const {
  for (const Path& file : all(true)) {
    for (const char* ending : {"", ".aux.xml", ".ovr"}) staging.retire(file.string() + ending);
  }
}

void MapFiles::stage_in(Staging& staging, bool with_exceedance) const {
  for (const Path& file : all(with_exceedance)) staging.add(file);
  retire_from(staging);
}

bool can_map_together(const Model& one, const Model& other) {
  return one.preparation == other.preparation &&
         std::ranges::equal(one.inputs, other.inputs, {}, &Input::wavelength_nm, &Input::wavelength_nm);
}

std::vector<std::expected<MapResult, std::string>> map_together(std::span<const MapJob> jobs, const MapOptions& options,
                                                                const Progress& progress) {
  const MapGround ground(*jobs.front().model, options, jobs.front().warn);
  std::vector<std::expected<MapResult, std::string>> results;
  std::deque<MapMaker> makers;
  Rows job_of;
  for (const MapJob& job : jobs) {
    auto footing = choose_footing(job, options, ground);
    results.emplace_back(std::unexpect, footing.error_or(""));
    if (!footing) continue;
    makers.emplace_back(job, options, ground, std::move(*footing));
    job_of.push_back(results.size() - 1);
  }
  if (makers.empty()) return results;
  const auto map_tile = [&](std::size_t index) {
    const MapGround::Tile tile = ground.read(index);
    for (MapMaker& maker : makers) maker.add(index, maker.predict(tile));
  };
  for_each_tile(ground.tiling, map_tile, progress);
  for (std::size_t m = 0; m < makers.size(); ++m) results[job_of[m]] = makers[m].finish();
  return results;
}

std::expected<MapResult, std::string> map_image(const Model& model, const MapOptions& options, Staging& staging,
                                                const Path& name, const Observer& observer) {
  const MapFiles files(name);
  files.stage_in(staging, options.limit.has_value());
  const MapJob job{
      .model = &model, .limit = options.limit, .files = MapFiles(staging.scratch(name)), .warn = observer.warn};
  auto result = std::move(map_together({&job, 1}, options, observer.begin("Mapping " + model.target.name)).front());
  if (result) result->files = files;
  for (const Path& file : result ? std::vector<Path>() : files.all(true)) staging.withdraw(file);
  return result;
}

MapResult map_to_file(const Path& model_path, const MapOptions& options, const Path& output, const Observer& observer) {
  Staging staging(output.parent_path(), {model_path, options.image, options.water});
  const Model model = load_model(model_path);

  auto result = map_image(model, options, staging, output.filename(), observer);
  if (!result) fail("{}", result.error());
  staging.commit();
  result->files = MapFiles(output);
  return std::move(*result);
}

}  // namespace limno
