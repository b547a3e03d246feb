#pragma once

#include "core/files.hpp"
#include "core/toml.hpp"

namespace limno {

/// Parses TOML. Fails, with the line of `source`, on text that is invalid or nested more deeply than any setting is.
toml::table parse_toml(std::string_view text, const std::string& source);

/// Reads a file of settings, of at most 1 MB.
toml::table read_toml(const Path& path);

}  // namespace limno
