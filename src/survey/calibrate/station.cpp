#include "calibrate/station.hpp"

#include <algorithm>

#include "calibrate/spectrum_text.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "options/imagery.hpp"

namespace limno {

Station read_station(const Path& list) {
  Station station{.id = list.stem().string()};
  std::size_t line_number = 0;
  for (std::string line : lines_of(read_file(list, 1))) {
    ++line_number;
    std::ranges::replace(line, '\t', ' ');
    std::ranges::replace(line, '\\', '/');
    const std::string_view rest =
        trim(std::string_view(line).substr(std::min(line.find_first_not_of("0123456789"), line.size())));
    if (rest.empty()) continue;
    const std::string role = casefold(rest.substr(0, rest.find(' ')));
    if (!rest.contains(' ') || !std::ranges::contains(split("water sky panel plate", ' '), role))
      fail_at(Code::bad_layout, fmt::format("{}, line {}", list.string(), line_number),
              "this should be water, sky or panel, and then a file. To name scans directly, give {}, {} and {}",
              option::water_scans, option::sky_scans, option::panel_scans);
    std::vector<Path>& reference = role == "sky" ? station.sky : station.panel;
    (role == "water" ? station.water : reference).push_back(list.parent_path() / trim(rest.substr(rest.find(' '))));
  }
  return station;
}

}  // namespace limno
