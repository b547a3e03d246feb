#pragma once

#include <map>
#include <string>
#include <vector>

#include "workflow/fit.hpp"
#include "workflow/match.hpp"

namespace limno {

inline constexpr int project_format_version = 1;

/// A project file, as docs/project-file.md specifies it.
struct Project {
  std::string title;
  bool simulated = false;
  MatchOptions match;
  std::vector<std::string> targets;
  /// By target, in limno's unit.
  std::map<std::string, double> limits;
  /// For every target.
  FitOptions fit;
  bool extrapolate = false;
  bool force = false;
};

/// Paths in the file are taken from its own folder.
Project load_project(const Path& path);

/// What to add to a message that advises command-line options, for a user who has a project file instead.
std::string project_key_hint(const std::string& message);

}  // namespace limno
