#pragma once

#include "core/option.hpp"

// How a memory card's frames become a mosaic.

namespace limno::option {

inline constexpr Option frames{.name = "frames",
                               .type = Option::Type::path,
                               .placeholder = "FOLDER",
                               .help = "A memory card, or any folder of its raw frames"};
inline constexpr Option water_level{.name = "water_level",
                                    .type = Option::Type::number,
                                    .placeholder = "M",
                                    .help = "The water's altitude, on the frames' own GPS scale",
                                    .least = -1000,
                                    .most = 10'000,
                                    .when_absent = "that of the take-off",
                                    .group = "Frames"};
inline constexpr Option mount{.name = "mount",
                              .type = Option::Type::number,
                              .placeholder = "DEGREES",
                              .help = "Clockwise from a MicaSense light sensor's heading to the top of the picture",
                              .least = -360,
                              .most = 360,
                              .when_absent = "told by the glint",
                              .group = "Frames"};
inline constexpr Option card_flight{.name = "card_flight",
                                    .type = Option::Type::whole,
                                    .placeholder = "N",
                                    .help = "Which of the card's flights, in order of time",
                                    .least = 1,
                                    .most = 100'000,
                                    .when_absent = "the longest",
                                    .group = "Frames"};
inline constexpr std::array<std::string_view, 2> light_sensor_names{"trust", "ignore"};
inline constexpr Option light_sensor{
    .name = "light_sensor",
    .type = Option::Type::choice,
    .help = "Trust a light sensor that reads as dark as if it were covered, or ignore it",
    .choices = light_sensor_names,
    .group = "Frames"};
inline constexpr Option panel{.name = "panel",
                              .placeholder = "NAME:X,Y,...",
                              .help = "A capture that shows a panel, and the panel's corners in its pixels",
                              .when_absent = "found by its tags",
                              .group = "Frames"};
inline constexpr Option panel_albedo{
    .name = "panel_reflectance",
    .placeholder = "X,...",
    .help = "That panel's reflectance, for all bands or for each in order of wavelength",
    .joiner = ",",
    .group = "Frames"};

}  // namespace limno::option
