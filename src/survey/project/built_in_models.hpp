#pragma once

#include "project/project_models.hpp"

// What a project maps with where its samples give it nothing to map with.

namespace limno {

/// Adds those that the project names. With neither samples nor models, it adds the world's for each target that has
/// one, or for all five if no target is named.
void add_built_in_models(const Project& project, std::span<const MatchedFlight> flights,
                         std::vector<ProjectModel>& models, const Job& job);

/// Adds an index of the water's colour, if some target will have no map on some flight.
void add_optical_pattern(const Project& project, std::span<const MatchedFlight> flights,
                         std::vector<ProjectModel>& models);

/// A built-in model is made again for another camera's bands. Any other stays as it is.
ProjectModel for_bands(ProjectModel model, std::span<const double> wavelengths_nm);

}  // namespace limno
