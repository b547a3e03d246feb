#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "core/toml.hpp"

namespace limno {

// The files under data/, which are compiled in. Only this module reads them.

using DataView = toml::node_view<const toml::node>;
using Keys = std::unordered_set<std::string>;

/// By its name, as "units.toml". It lives as long as the program.
const toml::table& vocabulary_file(std::string_view name);

/// The texts of an array, as they are written. An absent array has none.
std::vector<std::string> texts_in(DataView array);
/// The keys of those texts, in order.
std::vector<std::string> keys_in(DataView array);
Keys key_set_of(DataView array);
/// The tables of an array of tables.
std::vector<DataView> tables_in(DataView array);

}  // namespace limno
