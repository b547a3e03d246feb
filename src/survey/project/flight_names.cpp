#include "project/flight_names.hpp"

#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "vocabulary/words.hpp"

namespace limno {
namespace {

/// A file's name has at most 255 bytes. The rest are for the target, and an ending such as "_exceedance.tif".
constexpr std::size_t longest_name_bytes = 200;

}  // namespace

std::string slug(const std::string& name) {
  std::string words = join(words_of(name), "-");
  std::erase(words, '%');
  return words.empty() ? "unnamed" : words;
}

std::vector<std::string> flight_names(const Project& project) {
  std::vector<std::string> names;
  for (std::size_t f = 0; f < project.match.flights.size(); ++f) {
    const Flight& flight = project.match.flights[f];
    Path source = flight.image;
    if (const auto& frames = project.flight_notes[f].frames) source = frames->folders.front();
    names.push_back(flight.name.empty() ? name_of(source) : flight.name);
  }
  return names;
}

void require_usable_names(std::span<const std::string> flight_names) {
  std::map<std::string, std::string> by_slug;
  for (const std::string& name : flight_names) {
    const std::string in_files = slug(name);
    if (in_files.size() > longest_name_bytes)
      fail(Code::bad_setting,
           "the flight \"{}\" has a name of {} bytes, and the limit for naming its maps is {}. Give it a shorter one "
           "with {}",
           name, in_files.size(), longest_name_bytes, option::flight);
    if (const auto [earlier, is_new] = by_slug.emplace(in_files, name); !is_new)
      fail(Code::bad_setting,
           "the flights \"{}\" and \"{}\" are both named {} in their maps' file names. Tell them apart by a letter or "
           "digit, with {}",
           earlier->second, name, in_files, option::flight);
  }
}

}  // namespace limno
