#pragma once

#include <filesystem>

namespace limno::platform {

/// The file of the loaded library that holds `address`. Empty where it cannot be told.
std::filesystem::path library_path(const void* address);

}  // namespace limno::platform
