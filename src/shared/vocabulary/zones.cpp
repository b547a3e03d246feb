#include "vocabulary/zones.hpp"

#include <cmath>
#include <map>

#include "core/text.hpp"
#include "vocabulary/data.hpp"
#include "vocabulary/words.hpp"

namespace limno {

std::span<const Time> offsets_named(std::string_view name) {
  static const auto loaded = [] {
    std::map<std::string, std::vector<Time>, std::less<>> built;
    for (const auto& [zone, offsets] : *vocabulary_file("zones.toml")["offsets"].as_table()) {
      for (const DataView hours : tables_in(DataView(offsets)))
        built[key_of(zone.str())].push_back(std::llround(hours.value_or(0.0) * one_hour));
    }
    return built;
  }();
  const auto found = loaded.find(name);
  return found == loaded.end() ? std::span<const Time>() : found->second;
}

std::optional<std::string> clock_between(std::string_view one, std::string_view other) {
  for (const auto& [pair, zone] : *vocabulary_file("zones.toml")["clocks"].as_table()) {
    const std::string names = casefold(pair.str());
    if (names == fmt::format("{}/{}", one, other) || names == fmt::format("{}/{}", other, one))
      return zone.value<std::string>();
  }
  return std::nullopt;
}

}  // namespace limno
