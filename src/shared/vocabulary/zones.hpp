#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/time.hpp"

namespace limno {

// The names of time zones, from data/zones.toml. Each function takes a name's key.

/// The offsets from UTC that a name may stand for, with North America's first. None for any other word.
std::span<const Time> offsets_named(std::string_view name);

inline bool is_zone_name(std::string_view name) { return !offsets_named(name).empty(); }

/// The zone, such as America/New_York, whose clock changes between these two names.
std::optional<std::string> clock_between(std::string_view one, std::string_view other);

}  // namespace limno
