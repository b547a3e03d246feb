#include "project/flight_mosaics.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "core/message_json.hpp"
#include "core/text.hpp"
#include "mosaic/mosaic.hpp"
#include "project/flight_names.hpp"

namespace limno {
namespace {

constexpr const char* warnings_name = "warnings";
constexpr std::uintmax_t max_warnings_mb = 1;

/// A card holds gigabytes that nobody edits, so its files go by their sizes and times.
std::string describe(const MosaicOptions& options, const std::string& name) {
  std::string text = fmt::format("mosaic {}\n{} {} {} {} {}\n", name, options.water_level_m.value_or(NAN),
                                 options.resolution_m.value_or(NAN), options.mount_degrees.value_or(NAN),
                                 options.flight.value_or(0), std::to_underlying(options.light_sensor));
  if (const auto& panel = options.panel) {
    text += fmt::format("{} {}", panel->capture, panel->reflectances);
    for (const Point corner : panel->corners) text += fmt::format(" {} {}", corner.x, corner.y);
  }
  for (const Path& file : frame_files(options.folders))
    text += fmt::format("\n{} {} {}", file.string(), std::filesystem::file_size(file),
                        std::filesystem::last_write_time(file).time_since_epoch().count());
  return text;
}

/// Returns where the mosaic is staged.
Path cached_mosaic(const MosaicOptions& options, const std::string& name, WorkCache& cache, const Job& job) {
  const std::string key = describe(options, name);
  const Path file = name + ".tif";
  std::optional<Path> piece = cache.find(key);
  if (!piece) {
    std::vector<Message> warnings;
    Job recording = job;
    recording.warn = [&](const Message& warning) { warnings.push_back(warning.within(name)); };
    write_mosaic(options, MosaicFiles(cache.start(key) / file), recording);
    write_file(cache.start(key) / warnings_name, messages_to_json(warnings));
    piece = cache.keep(key);
  }
  std::ranges::for_each(messages_from_json(read_file(*piece / warnings_name, max_warnings_mb)), job.warn);
  const MosaicFiles files(file);
  for (const Path& beside : {files.views, files.coverage}) cache.publish(*piece / beside, "mosaics" / beside);
  return cache.publish(*piece / file, "mosaics" / file);
}

}  // namespace

Project with_mosaics(Project project, WorkCache& cache, const Job& job) {
  const std::vector<std::string> names = flight_names(project);
  for (std::size_t f = 0; f < project.flight_notes.size(); ++f) {
    const std::optional<MosaicOptions>& options = project.flight_notes[f].frames;
    if (!options) continue;
    Flight& flight = project.match.flights[f];
    const std::string name = slug(names[f]);
    const auto mosaic = attempt([&] { return cached_mosaic(*options, name, cache, job); });
    flight.image = mosaic.value_or(options->folders.front());
    // A project's options for images are about its other flights' files.
    flight.image_options = {.exclude = flight.image_options.exclude};
    if (!mosaic) flight.failure = mosaic.error();
  }
  return project;
}

}  // namespace limno
