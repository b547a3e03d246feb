#pragma once

#include <optional>

#include "core/files.hpp"
#include "core/job.hpp"
#include "core/random.hpp"
#include "simulate/defects.hpp"

namespace limno {

struct SurveyOptions {
  Seed seed = 0;
  double pixel_m = 0.25;
  /// For every flight, in place of its own.
  std::optional<Defects> defects;
};

void write_simulated_image(const Path& path, std::size_t flight, const SurveyOptions& options);

std::string survey_project_file();

/// Writes a simulated survey of the reservoir into `folder` as a user would have it: an image for each flight, raw
/// frames of the first, a lab sheet, the shoreline and a project file. Returns where the project file is staged.
Path write_survey(Staging& staging, const Path& folder, const SurveyOptions& options,
                  const Progress& progress = ignore_progress);

}  // namespace limno
