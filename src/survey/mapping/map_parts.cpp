#include "mapping/map_parts.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <ranges>
#include <utility>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/sha256.hpp"
#include "core/text.hpp"
#include "mapping/map_key.hpp"
#include "mapping/map_writer.hpp"
#include "model/model_file.hpp"
#include "options/survey.hpp"

namespace limno {
namespace {

constexpr std::uintmax_t max_part_mb = 2000;
constexpr double max_parts = 1e6;
/// The joining holds only this many tiles for each thread at a time.
constexpr int tiles_per_thread = 2;

struct PartNumber {
  /// From 1.
  std::size_t number = 0;
  std::size_t count = 0;
};

PartNumber parse_part(const std::string& text) {
  const std::vector<std::string> words = split(text, '/');
  const double number = parse_double(words.front()).value_or(0);
  const double count = parse_double(words.back()).value_or(0);
  const bool are_whole = number == std::floor(number) && count == std::floor(count);
  if (words.size() != 2 || !are_whole || number < 1 || number > count || count > max_parts)
    fail_usage("{} takes its number and how many there are, such as 3/16", option::part);
  return {static_cast<std::size_t>(number), static_cast<std::size_t>(count)};
}

/// What a part and the joining have in common.
struct SharedMap {
  SharedMap(const Model& model, const MapOptions& options, const Path& estimate, const Job& job)
      : task{.model = &model,
             .limit = options.limit,
             .samples = options.samples,
             .files = MapFiles(estimate),
             .warn = job.warn},
        input(model, options, task.warn),
        writer(task, options, input, or_fail(select_model_with_skill(task, options, input))),
        key(sha256(map_key(scene_key(input.scene.image(), options.image_options, input.scene.outline()), to_json(model),
                           input.scene.preprocessing(), options))) {}

  /// Each part hashes only the tiles that it maps, and the joining checks them all, so no machine reads much twice.
  [[nodiscard]] std::string digest_of(std::size_t tile) const {
    return pixel_digest(input.scene.image(), input.tiling.tiles[tile], input.reader.bands());
  }

  MapTask task;
  MapInput input;
  MapWriter writer;
  /// Equal where two machines are making the same map.
  std::string key;
};

[[noreturn]] void fail_other_map(const Path& part) {
  fail_at(Code::mismatched_inputs, part.string(),
          "it is not a part of this map. Give every part the same model, image, options and version of limno");
}

struct TileSizes {
  std::size_t index = 0;
  std::size_t pixels = 0;
  std::size_t columns = 0;
  std::size_t bands = 0;
  std::size_t probes = 0;
};

/// Visits a tile's arrays in the order in which a part's file holds them.
void for_each_array(MappedTile& tile, const auto& visit) {
  visit(std::span(static_cast<PixelTotals*>(&tile.statistics), 1));
  visit(std::span(tile.statistics.band_sums));
  visit(std::span(tile.statistics.probes));
  visit(std::span(tile.flags));
  if (tile.statistics.water == 0) return;
  for (std::size_t column = 0; column < tile.values.columns(); ++column) visit(tile.values.column(column));
}

struct StoredTile {
  std::size_t index = 0;
  std::string digest;
  MappedTile mapped;
};

StoredTile take_tile(std::string_view& bytes, const SharedMap& shared) {
  TileSizes sizes;
  take_bytes(std::span(&sizes, 1), bytes);
  const Tiling& tiling = shared.input.tiling;
  const std::size_t pixels = Window{0, 0, tiling.tile_width, tiling.tile_height}.size();
  std::size_t columns = exceedance_column;
  if (shared.task.limit) ++columns;
  const bool has_shape = sizes.pixels == pixels && sizes.columns == columns && sizes.bands == shared.input.bands.size();
  if (!has_shape || sizes.index >= tiling.tiles.size() || sizes.probes > sizes.pixels)
    fail(Code::damaged_file, "the part is damaged. Make it again");
  MappedTile tile{.values = Matrix(sizes.pixels, sizes.columns), .flags = std::vector<Flags>(sizes.pixels)};
  for (std::size_t column = 0; column < sizes.columns; ++column) std::ranges::fill(tile.values.column(column), NAN);
  tile.statistics.band_sums.resize(sizes.bands);
  tile.statistics.probes.resize(sizes.probes);
  for_each_array(tile, [&](auto items) { take_bytes(items, bytes); });
  std::string digest(sha256_length, 0);
  take_bytes(std::span(digest), bytes);
  return {sizes.index, std::move(digest), std::move(tile)};
}

}  // namespace

WrittenFile map_part(const Model& model, const MapOptions& options, const std::string& part, const Path& output,
                     const Job& job, std::vector<Path> other_inputs) {
  const PartNumber share = parse_part(part);
  other_inputs.insert(other_inputs.end(), {options.image, options.water, options.image_options.exclude});
  Staging staging(output.parent_path(), std::move(other_inputs));
  const Path staged = staging.add(output.filename());
  const SharedMap shared(model, options, staging.scratch("unused.tif"), job);
  const std::vector<Window>& tiles = shared.input.tiling.tiles;
  const std::size_t first = tiles.size() * (share.number - 1) / share.count;
  const std::size_t end = tiles.size() * share.number / share.count;
  Tiling own = shared.input.tiling;
  own.tiles.assign(tiles.begin() + static_cast<std::ptrdiff_t>(first),
                   tiles.begin() + static_cast<std::ptrdiff_t>(end));

  write_file(staged, shared.key);
  std::mutex mutex;
  const auto map_tile = [&](std::size_t index) {
    MappedTile tile = shared.writer.predict(shared.input.read(first + index));
    const TileSizes sizes{first + index, tile.values.rows(), tile.values.columns(), tile.statistics.band_sums.size(),
                          tile.statistics.probes.size()};
    std::string bytes;
    put_bytes(std::span(&sizes, 1), bytes);
    for_each_array(tile, [&](auto items) { put_bytes(items, bytes); });
    bytes += shared.digest_of(first + index);
    const std::scoped_lock lock(mutex);
    append_to_file(staged, bytes);
    if (std::filesystem::file_size(staged) > max_part_mb * 1'000'000)
      fail_usage("a part may be at most {} MB. Make more parts", max_part_mb);
  };
  for_each_tile(own, map_tile, job.begin("Mapping part " + part));
  staging.commit();
  return {output};
}

MapResult join_map(const Model& model, const MapOptions& options, const std::vector<Path>& parts, const Path& output,
                   const Job& job, std::vector<Path> other_inputs) {
  other_inputs.insert(other_inputs.end(), {options.image, options.water, options.image_options.exclude});
  Staging staging(output.parent_path(), std::move(other_inputs));
  const MapFiles files(output.filename());
  files.stage_in(staging, options.limit.has_value());
  SharedMap shared(model, options, staging.scratch(files.estimate), job);
  std::vector<bool> is_there(shared.input.tiling.tiles.size());
  for (const Path& path : parts) {
    const std::string bytes = read_file(path, max_part_mb);
    if (!bytes.starts_with(shared.key)) fail_other_map(path);
    std::string_view rest = std::string_view(bytes).substr(shared.key.size());
    while (!rest.empty()) {
      std::vector<StoredTile> tiles;
      while (!rest.empty() && std::cmp_less(tiles.size(), tiles_per_thread * thread_count())) {
        auto tile = with_context(path.string(), [&] { return take_tile(rest, shared); });
        const std::size_t index = tile.index;
        if (!is_there[index]) tiles.push_back(std::move(tile));
        is_there[index] = true;
      }
      parallel_for(tiles.size(), [&](std::size_t t) {
        if (tiles[t].digest != shared.digest_of(tiles[t].index)) fail_other_map(path);
        shared.writer.add(tiles[t].index, std::move(tiles[t].mapped));
      });
    }
  }
  if (const auto missing = std::ranges::count(is_there, false); missing > 0)
    fail(Code::mismatched_inputs, "{} of the map's {} tiles are in none of the parts. Give them all", missing,
         is_there.size());
  MapResult result = or_fail(shared.writer.finish());
  staging.commit();
  result.files = MapFiles(output);
  return result;
}

}  // namespace limno
