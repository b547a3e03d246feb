#pragma once

#include <string>
#include <vector>

#include "core/files.hpp"

namespace limno {

/// The files of one station's scans.
struct Station {
  std::string id;
  std::vector<Path> water;
  std::vector<Path> sky;
  std::vector<Path> panel;
};

/// Reads a line for each file: any leading number, then `water`, `sky`, or `panel` or `plate`, then its path from the
/// list's folder.
Station read_station(const Path& list);

}  // namespace limno
