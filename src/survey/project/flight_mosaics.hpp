#pragma once

#include "project/project.hpp"
#include "project/work_cache.hpp"

namespace limno {

/// Makes, or takes from the cache, the mosaic of each flight that gives frames, publishes it under `mosaics`, and
/// returns the project with those as its images. A flight whose mosaic cannot be made gets its failure.
Project with_mosaics(Project project, WorkCache& cache, const Job& job);

}  // namespace limno
