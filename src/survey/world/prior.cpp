#include "world/prior.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <world_weights.hpp>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/sha256.hpp"

namespace limno {
namespace {

std::vector<WorldErrors> read_errors(const JsonIn& list) {
  std::vector<WorldErrors> errors;
  for (const JsonIn& one : list) {
    errors.push_back({.waters = one.at("waters"),
                      .log_error = one.at("log_error"),
                      .half_width = one.at("half_width"),
                      .sizes = one.at("sizes")});
  }
  return errors;
}

/// Each unit is its weights, and then its bias.
Network read_network(const JsonIn& layers) {
  Network network;
  for (const JsonIn& layer : layers) {
    std::vector<Linear>& units = network.layers.emplace_back();
    for (const JsonIn& numbers : layer) {
      Linear& unit = units.emplace_back(Linear{.weights = numbers, .bias = numbers.back()});
      unit.weights.pop_back();
    }
  }
  return network;
}

BandSet read_set(const JsonIn& json) {
  BandSet set{.name = json.at("name"),
              .errors = read_errors(json.at("errors")),
              .prototypes = json.at("prototypes"),
              .furthest = json.at("furthest"),
              .brightest = json.at("brightest")};
  for (const JsonIn& window : json.at("windows_nm")) set.windows.push_back({window.at(0), window.at(1)});
  for (const JsonIn& network : json.at("networks")) set.networks.push_back(read_network(network));
  return set;
}

ProcessConstants read_process(const JsonIn& json) {
  return {.follow = json.at("follow"),
          .tilt = json.at("tilt"),
          .trend = json.at("trend"),
          .signal = json.at("signal"),
          .noise = json.at("noise"),
          .length = json.at("length"),
          .stretch = json.at("stretch"),
          .scales = json.at("scales"),
          .errors = read_errors(json.at("errors"))};
}

WorldPrior read_prior(std::string_view text) {
  const JsonIn json = JsonIn::parse(text);
  WorldPrior prior{.targets = json.at("targets"),
                   .softening = json.at("softening"),
                   .slope_spread = json.at("slope_spread"),
                   .level_spread = json.at("level_spread"),
                   .degrees_of_freedom = json.at("degrees_of_freedom"),
                   .with_prior = read_process(json.at("with_prior")),
                   .without_prior = read_process(json.at("without_prior")),
                   .digest = sha256(text)};
  for (const JsonIn& range : json.at("ranges")) prior.ranges.push_back({range.at(0), range.at(1)});
  for (const JsonIn& point : json.at("learning_curve"))
    prior.learning_curve.emplace_back(point.at("samples"), point.at("log_error"));
  for (const JsonIn& set : json.at("sets")) prior.sets.push_back(read_set(set));
  return prior;
}

WorldPrior load_prior() {
  constexpr std::uintmax_t max_weights_mb = 10;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets the environment.
  const char* other = std::getenv("LIMNO_WORLD_PRIOR");
  if (other == nullptr || *other == 0) return read_prior(world_weights);
  try {
    return read_prior(read_file(other, max_weights_mb));
  } catch (const JsonIn::exception&) {
    fail_at(Code::wrong_file, other, "LIMNO_WORLD_PRIOR must name weights that scripts/world/build.py wrote");
  }
}

Linear mean_of(std::size_t count, double factor = 1) {
  return {.weights = std::vector(count, static_cast<float>(factor / static_cast<double>(count)))};
}

}  // namespace

std::optional<std::size_t> WorldPrior::find_target(std::string_view name) const {
  const auto found = std::ranges::find(targets, name);
  if (found == targets.end()) return std::nullopt;
  return static_cast<std::size_t>(found - targets.begin());
}

const WorldPrior& world_prior() {
  static const WorldPrior prior = load_prior();
  return prior;
}

std::optional<WorldChannels> WorldChannels::of(std::span<const double> wavelengths_nm) {
  for (const BandSet& set : world_prior().sets) {
    WorldChannels channels;
    channels.set_ = &set;
    for (const WavelengthWindow window : set.windows) {
      Rows& within = channels.bands_.emplace_back(all_rows(wavelengths_nm.size()));
      std::erase_if(within, [&](std::size_t band) { return !window.contains(wavelengths_nm[band]); });
    }
    if (std::ranges::none_of(channels.bands_, &Rows::empty)) return channels;
  }
  return std::nullopt;
}

std::vector<Column> WorldChannels::add_channels(Graph& graph) const {
  std::vector<Column> channels;
  for (const Rows& within : bands_) {
    const auto first = static_cast<Column>(within.front());
    const Column mean = within.size() == 1 ? first : graph.add({within.begin(), within.end()}, mean_of(within.size()));
    channels.push_back(graph.add_formula(apply(Op::log, input_formula(mean) + world_prior().softening)));
  }
  return channels;
}

std::vector<Column> WorldChannels::add_shape(Graph& graph) const {
  const std::vector<Column> channels = add_channels(graph);
  const double share = 1 / std::sqrt(channels.size());
  const auto weight = static_cast<float>(share / world_prior().slope_spread);
  std::vector<Column> shape;
  for (std::size_t c = 1; c < channels.size(); ++c)
    shape.push_back(graph.add({channels[c], channels[c - 1]}, Linear{.weights = {weight, -weight}}));
  shape.push_back(graph.add(channels, mean_of(channels.size(), share / world_prior().level_spread)));
  return shape;
}

Column WorldChannels::add_estimate(Graph& graph, std::size_t target, std::size_t most_networks) const {
  const std::vector<Column> channels = add_channels(graph);
  std::vector<Column> estimates;
  for (std::size_t n = 0; n < std::min(most_networks, set_->networks.size()); ++n) {
    Network network = set_->networks[n];
    network.layers.back() = {network.layers.back().at(target)};
    estimates.push_back(graph.add(channels, std::move(network)));
  }
  // A network runs on in a straight line, and a spectrum that is nothing like water's must still have a finite value.
  constexpr double furthest_factor = 10;
  const InputRange seen = world_prior().ranges.at(target);
  return graph.add_formula(clamp(input_formula(graph.add(estimates, mean_of(estimates.size()))),
                                 std::log(seen.from / furthest_factor), std::log(seen.to * furthest_factor)));
}

Column WorldChannels::add_dissimilarity(Graph& graph, std::span<const float> known) const {
  Nearest nearest{.points = set_->prototypes};
  nearest.points.append_range(known);
  return graph.add_formula(input_formula(graph.add(add_shape(graph), std::move(nearest))) * (1 / set_->furthest));
}

void WorldChannels::widen_ranges(std::vector<Input>& inputs) const {
  for (std::size_t c = 0; c < bands_.size(); ++c) {
    for (const std::size_t band : bands_[c]) inputs[band].highest = std::max(inputs[band].highest, set_->brightest[c]);
  }
  for (Input& input : inputs) {
    if (!input.wavelength_nm) continue;
    input.lowest = reflectance_floor;
    const auto has_it = [&](WavelengthWindow window) { return window.contains(*input.wavelength_nm); };
    if (std::ranges::none_of(set_->windows, has_it))
      input.highest = std::max(input.highest, std::ranges::max(set_->brightest));
  }
}

Validation from_other_waters(const WorldErrors& errors, double scale, InputRange range) {
  Validation validation = unvalidated(Evidence::other_lakes, scale * errors.log_error, range);
  validation.groups = errors.waters;
  validation.interval_factor = std::exp(scale * errors.half_width);
  validation.error_sizes = errors.sizes;
  return validation;
}

}  // namespace limno
