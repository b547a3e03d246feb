#pragma once

#include "core/job.hpp"
#include "findings/next_sites.hpp"
#include "masks/scene.hpp"

namespace limno {

/// `limno plan`: where to sample an image's water, when nothing is known of it but its colours.
std::vector<PlacedSite> plan_first_sites(const Scene& scene, std::size_t count, const Job& job);

}  // namespace limno
