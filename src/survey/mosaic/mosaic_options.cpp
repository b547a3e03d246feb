#include "mosaic/mosaic_options.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace limno {
namespace {

/// Empty if any item is not a number.
std::vector<double> numbers_in(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string& item : split(text, ',')) {
    const auto number = parse_double(item);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

UserPanel parse_panel(const std::string& place, const std::string& reflectance) {
  constexpr std::size_t fewest_numbers = 6;
  const std::size_t colon = place.rfind(':');
  const std::vector<double> numbers = numbers_in(place.substr(colon + 1));
  if (colon == std::string::npos || colon == 0 || numbers.size() < fewest_numbers || numbers.size() % 2 != 0)
    fail_usage("give the panel's capture and its corners in pixels, as {}",
               option::panel("DJI_0011:700,600,800,600,800,700,700,700"));
  UserPanel panel{.capture = place.substr(0, colon), .reflectances = numbers_in(reflectance)};
  for (std::size_t i = 0; i < numbers.size(); i += 2) panel.corners.push_back({numbers[i], numbers[i + 1]});
  if (panel.reflectances.empty() ||
      std::ranges::any_of(panel.reflectances, [](double one) { return one <= 0 || one > 1; }))
    fail_usage("{} takes one reflectance from 0 to 1, or one for each band", option::panel_albedo);
  return panel;
}

}  // namespace

MosaicOptions mosaic_options_from(const Arguments& arguments) {
  MosaicOptions options{.water_level_m = arguments.number(option::water_level),
                        .mount_degrees = arguments.number(option::mount)};
  if (arguments.has(option::card_flight))
    options.flight = arguments.number_or_default<std::size_t>(option::card_flight);
  if (arguments.has(option::panel) || arguments.has(option::panel_albedo))
    options.panel = parse_panel(arguments.text(option::panel), arguments.text(option::panel_albedo));
  options.light_sensor =
      arguments.choice(option::light_sensor, {SensorUse::trust, SensorUse::ignore}).value_or(SensorUse::check);
  return options;
}

}  // namespace limno
