#pragma once

#include "project/project.hpp"
#include "report/report.hpp"
#include "simulate/survey.hpp"

namespace limno {

/// What a front end can change in a project.
struct RunOptions {
  std::optional<std::uint32_t> seed;
  bool extrapolate = false;
  bool force = false;
  /// For a memory card or an image that is given in place of a project file.
  Arguments of_flight;
};

struct RunResult {
  Path report_path;
  /// Its overviews are in the folder's cache, and last until the next run.
  Report report;
};

/// Whether what `run` is given is a memory card or an image, and not a project file.
bool is_flight(const Path& path);

/// `limno run`: matches, fits and maps every flight and target into `folder`, and writes its report.
RunResult run_project(const Path& project_path, const RunOptions& options, const Path& folder, const Job& job = {});

/// `limno demo`: writes a simulated survey into `folder`/survey, and runs it into `folder`.
RunResult run_demo(const SurveyOptions& options, const Path& folder, const Job& job = {});

}  // namespace limno
