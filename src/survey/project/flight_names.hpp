#pragma once

#include <span>

#include "project/project.hpp"

namespace limno {

/// A user's name for something, as one safe part of a file name.
std::string slug(const std::string& name);

/// Each flight's name as the project gives it: its own, or else that of its image or its frames' folder.
std::vector<std::string> flight_names(const Project& project);

/// Fails unless each name gives its maps file names that are short enough, and are not those of another flight.
void require_usable_names(std::span<const std::string> flight_names);

}  // namespace limno
