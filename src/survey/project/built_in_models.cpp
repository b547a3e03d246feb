#include "project/built_in_models.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "model/model_file.hpp"
#include "standards/standard.hpp"
#include "world/built_in.hpp"
#include "world/prior.hpp"

namespace limno {
namespace {

/// Those of the first flight that can be read.
std::span<const double> bands_of(std::span<const MatchedFlight> flights) {
  const auto sound = std::ranges::find_if(flights, [](const MatchedFlight& flight) { return !flight.failure; });
  if (sound == flights.end()) fail(flights.front().failure.value_or(Message()));
  return sound->wavelengths_nm;
}

ProjectModel made(const std::string& name, std::span<const double> wavelengths_nm) {
  Model model = built_in_model(name, wavelengths_nm);
  std::string json = to_json(model);
  return {.model = std::move(model), .json = std::move(json)};
}

bool will_be_refused(const ProjectModel& one, const MatchedFlight& flight, bool force) {
  const Model& model = one.model;
  if (flight.failure) return false;
  if (flight.is_relative && flight.samples == 0) return true;
  const SubModel& used = flight.samples > 0 ? model.model_for_sampled_flights() : model.new_flight;
  return used.validation.verdict == Verdict::no_skill && !force;
}

}  // namespace

void add_built_in_models(const Project& project, std::span<const MatchedFlight> flights,
                         std::vector<ProjectModel>& models, const Job& job) {
  const auto add = [&](const std::string& name) {
    ProjectModel one = made(name, bands_of(flights));
    const auto has_target = [&](const ProjectModel& other) { return other.model.target.name == one.model.target.name; };
    if (std::ranges::any_of(models, has_target))
      fail(Code::bad_setting, "{} is a second model of {}. List in models the one to use", name, one.model.target.name);
    models.push_back(std::move(one));
  };
  for (const Path& name : project.models) {
    if (is_built_in(name.string())) add(name.string());
  }
  if (project.has_samples() || !project.models.empty()) return;
  for (const std::string& target : project.targets.empty() ? world_prior().targets : project.targets) {
    const std::string parameter = quantity_named(target).name;
    if (world_prior().find_target(parameter) && WorldChannels::of(bands_of(flights))) {
      add("world:" + parameter);
    } else {
      job.warn(message(Code::too_few_samples, "there is no map of {}, which needs samples{}", target,
                       world_prior().find_target(parameter) ? " with these bands" : ""));
    }
  }
}

void add_optical_pattern(const Project& project, std::span<const MatchedFlight> flights,
                         std::vector<ProjectModel>& models) {
  if (std::ranges::any_of(models, [](const ProjectModel& one) { return is_index(one.model); })) return;
  const auto lacks_a_map = [&](const MatchedFlight& flight) {
    return std::ranges::any_of(models,
                               [&](const ProjectModel& one) { return will_be_refused(one, flight, project.force); });
  };
  const bool lacks_a_model = models.size() < std::max(project.targets.size(), 1UZ);
  if (!lacks_a_model && std::ranges::none_of(flights, lacks_a_map)) return;
  const std::string name = optical_pattern_for(bands_of(flights));
  if (name.empty()) return;
  ProjectModel pattern = made(name, bands_of(flights));
  // It should show the water that the other maps would have shown.
  if (!models.empty()) pattern.model.preprocessing = models.front().model.preprocessing;
  pattern.model.preprocessing.is_relative = false;
  pattern.json = to_json(pattern.model);
  models.push_back(std::move(pattern));
}

ProjectModel for_bands(ProjectModel model, std::span<const double> wavelengths_nm) {
  if (!is_built_in(model.model.recipe)) return model;
  const Preprocessing preprocessing = model.model.preprocessing;
  model.model = built_in_model(model.model.recipe, wavelengths_nm);
  model.model.preprocessing = preprocessing;
  model.json = to_json(model.model);
  return model;
}

}  // namespace limno
