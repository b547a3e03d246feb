#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/files.hpp"

namespace limno {

/// One way in which bytes from outside reach limno. It may refuse them with an Error. Any other exception is a fault,
/// as is anything that a sanitizer finds.
struct FuzzTarget {
  /// Its seeds are in the folder of this name under `corpus`.
  std::string_view name;
  /// `scratch` is a folder for the files that it needs.
  void (*read)(const std::string& bytes, const Path& scratch);
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace limno
