#include <cmath>

#include "commands/definitions.hpp"
#include "commands/model_summary.hpp"
#include "commands/steps.hpp"
#include "commands/text_layout.hpp"
#include "core/text.hpp"
#include "mapping/map_parts.hpp"
#include "model/explain.hpp"
#include "model/json.hpp"
#include "options/survey.hpp"
#include "raster/image_options.hpp"

namespace limno {
namespace {

constexpr Option model_input = input("model", "MODEL", "A model from limno fit");
constexpr Option image_input = input("image", "IMAGE", "A reflectance image, or a folder of bands or strips");

std::string basis_line(const MapResult& map) {
  if (map.is_other_water) return line("The model learned from other water, so its error here is unknown");
  const bool has_mre = std::isfinite(map.scores.mre);
  const std::string errors =
      fmt::format("{}, with {} of {}", verdict_name(map.verdict), has_mre ? "a mean relative error" : "an RMSE",
                  score_text(map.scores, has_mre ? &Scores::mre : &Scores::rmse));
  if (map.anchored) return line(fmt::format("Anchored to the samples of {}: {}", map.sampled_flight, errors));
  if (!map.sampled_flight.empty()) return line(fmt::format("On the sampled flight {}: {}", map.sampled_flight, errors));
  if (map.tested) return line("On a new flight: " + errors);
  return line("Untested on a new flight. Among its own samples the model was " + errors);
}

std::string calibration_line(const MapResult& map) {
  if (!map.factors.bands.empty())
    return line("Levelled to the model's flights on unchanged ground: " + map.factors.in_words());
  if (map.is_sampled) return "";
  if (map.factors.is_checked)
    return line("Its calibration agrees with that of the model's flights, on unchanged ground");
  return line("Its calibration is unchecked, since it was not compared with the model's flights on unchanged ground");
}

std::string scum_line(const MapResult& map) {
  if (map.count(flag::scum) == 0) return "";
  return line(fmt::format("Scum or floating plants cover {} ha, which has no value",
                          rounded(map.hectares(map.count(flag::scum)))));
}

std::string caveat_lines(const MapResult& map) {
  const auto area = [&](std::size_t pixels) { return rounded(map.hectares(pixels)) + " ha"; };
  std::string text;
  if (map.extrapolated > 0)
    text += line(fmt::format("Those errors do not apply to the {} that was extrapolated", area(map.extrapolated)));
  if (map.extrapolated == 0 && rounded(map.mean_with_beyond) != rounded(map.mean))
    text +=
        line(fmt::format("With the {} beyond the samples, at its best estimate, the mean is {}",
                         area(map.count(flag::beyond_samples) + map.count(flag::scum)), rounded(map.mean_with_beyond)));
  if (!map.limit) return text;
  text += line(fmt::format("Above {}: {} more likely than not, and {} with a chance of over 90%", *map.limit,
                           area(map.likely_above), area(map.very_likely_above)));
  if (map.withheld == 0) return text;
  std::string withheld = fmt::format("That leaves out {} with no value", area(map.withheld));
  const std::size_t higher = map.count(flag::looks_higher);
  if (map.extrapolated == 0 && higher > 0)
    withheld += fmt::format(", of which {} looks higher than any sample", area(higher));
  return text + line(withheld);
}

std::string summary_text(const MapResult& result) {
  Cells rows;
  for (std::size_t i = 0; i < flag_meanings.size(); ++i) {
    const std::size_t pixels = result.flagged.at(i);
    if (pixels > 0)
      rows.push_back({rounded(result.hectares(pixels)) + " ha", counted(pixels, "pixel"),
                      std::string(flag_meanings.at(i).meaning)});
  }
  std::vector<std::string> beside;
  for (const Path& file : result.files.all(result.limit.has_value())) {
    if (file != result.files.estimate) beside.push_back(file.filename().string());
  }
  return scum_line(result) +
         line(fmt::format("Mapped {} over {} ha: mean {}, from {} to {}", label(result.target),
                          rounded(result.hectares(result.mapped)), rounded(result.mean), rounded(result.lowest),
                          rounded(result.highest))) +
         basis_line(result) + calibration_line(result) + caveat_lines(result) + aligned(rows) +
         line(fmt::format("Wrote {}, and beside it {}", result.files.estimate.string(), join(beside)));
}

JsonOut summary_json(const MapResult& result) {
  JsonOut flags;
  for (std::size_t i = 0; i < flag_meanings.size(); ++i)
    flags[std::string(flag_meanings.at(i).name)] = result.flagged.at(i);
  return {
      {"target", result.target.name},
      {"unit", or_null(result.target.unit)},
      {"sampled_flight", result.sampled_flight.empty() ? JsonOut() : JsonOut(result.sampled_flight)},
      {"anchored", result.anchored},
      {"tested", result.tested},
      {"verdict", result.verdict_text()},
      {"validation", write_scores(result.scores)},
      {"mapped_pixels", result.mapped},
      {"mapped_ha", result.hectares(result.mapped)},
      {"withheld_ha", result.hectares(result.withheld)},
      {"extrapolated_ha", result.hectares(result.extrapolated)},
      {"mean", result.mean},
      {"mean_with_beyond_samples", result.mean_with_beyond},
      {"scum_ha", result.hectares(result.count(flag::scum))},
      {"calibration", calibration_entry(result.factors)},
      {"other_water", result.is_other_water},
      {"lowest", result.lowest},
      {"highest", result.highest},
      {"exceedance",
       exceedance_entry(result.limit, result.hectares(result.likely_above), result.hectares(result.very_likely_above))},
      {"flags", flags},
      {"files", list_of(result.files.all(result.limit.has_value()), [](const Path& file) { return file.string(); })}};
}

Summary summarise_map(const MapResult& result) { return summary_of(summary_text(result), summary_json(result)); }

Summary run(const Arguments& arguments, const Job& job) {
  return map_step(load_model(arguments.path(model_input)), arguments, job);
}

}  // namespace

Summary map_step(const Model& model, const Arguments& arguments, const Job& job) {
  const MapOptions options{.image = arguments.path(image_input),
                           .image_options = image_options_from(arguments),
                           .water = arguments.path(option::water),
                           .flight = arguments.text(option::flight),
                           .limit = arguments.number(option::limit),
                           .preprocessing = preprocessing_from(arguments),
                           .extrapolate = arguments.has(option::extrapolate),
                           .force = arguments.has(option::force)};
  const Path output = arguments.path(option::output);
  const std::vector<Path> model_file = arguments.paths(model_input);
  if (arguments.has(option::part))
    return summarise(map_part(model, options, arguments.text(option::part), output, job, model_file));
  if (arguments.has(option::join))
    return summarise_map(join_map(model, options, arguments.paths(option::join), output, job, model_file));
  return summarise_map(map_to_file(model, options, output, job, model_file));
}

Command map_command() {
  Command command{
      .name = "map",
      .purpose = "Apply a model to an image",
      .inputs = {model_input, image_input},
      .options = {output_option("OUT.tif", "The estimate; the interval, flags and QGIS style go beside it"),
                  option::flight
                      .described("NAME", "The flight's name; a sampled flight's map is anchored to its samples")
                      .by_default("told by its spectra"),
                  option::limit, option::extrapolate, option::force, option::radius.by_default("the model's")},
      .rules = {{option::join, OptionRule::Kind::excludes, option::part}},
      .run = run};
  return command.take(scene_options()).take(std::array{option::part, option::join.repeated()});
}

}  // namespace limno
