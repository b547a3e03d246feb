#pragma once

#include <array>

#include "core/option.hpp"

// How an image is read, masked and calibrated.

namespace limno::option {

using Type = Option::Type;

inline constexpr double max_length_m = 10'000;
inline constexpr std::array<std::string_view, 4> glint_names{"mask", "keep", "hedley", "nir"};
inline constexpr std::array<std::string_view, 2> masking_names{"mask", "keep"};
inline constexpr std::array<std::string_view, 2> correcting_names{"correct", "keep"};

// Image
inline constexpr Option bands{.name = "bands",
                              .placeholder = "_,492,560",
                              .help = "Each band's wavelength in nm, in the file's order; _ skips one",
                              .joiner = ",",
                              .group = "Image"};
inline constexpr Option camera{.name = "camera",
                               .placeholder = "NAME",
                               .help = "The camera, for bands that have no wavelengths",
                               .group = "Image"};
inline constexpr Option scale{.name = "scale",
                              .type = Type::number,
                              .placeholder = "X",
                              .help = "reflectance = value × scale + offset",
                              .least = 1e-12,
                              .most = 1e6,
                              .group = "Image"};
inline constexpr Option offset{.name = "offset",
                               .type = Type::number,
                               .placeholder = "X",
                               .help = "Added to each value after its scale",
                               .least = -1e6,
                               .most = 1e6,
                               .group = "Image"};
inline constexpr Option rrs{.name = "rrs",
                            .type = Type::flag,
                            .help = "The bands hold Rrs, which is reflectance divided by π",
                            .group = "Image"};
inline constexpr Option resolution{.name = "resolution",
                                   .type = Type::number,
                                   .placeholder = "M",
                                   .help = "Resample a finer image to pixels of this many metres",
                                   .least = 0,
                                   .most = max_length_m,
                                   .group = "Image"};
inline constexpr Option to_camera{.name = "to_camera",
                                  .placeholder = "NAME",
                                  .help = "Convolve narrow bands to those of this camera",
                                  .group = "Image"};

// Masks
inline constexpr Option water{.name = "water",
                              .type = Type::path,
                              .placeholder = "OUTLINE",
                              .help = "A vector file with the water's outline",
                              .group = "Masks"};
inline constexpr Option exclude{.name = "exclude",
                                .type = Type::path,
                                .placeholder = "FILE",
                                .help = "Polygons to leave out, or a raster that is not 0 there",
                                .group = "Masks"};
inline constexpr Option ndwi{.name = "ndwi",
                             .type = Type::number,
                             .placeholder = "X",
                             .help = "Water has an NDWI above this; -1 keeps all",
                             .least = -1,
                             .most = 1,
                             .when_absent = "to suit the scene",
                             .group = "Masks"};
inline constexpr Option shore{.name = "shore",
                              .type = Type::number,
                              .placeholder = "M",
                              .help = "Mask the water within this many metres of land",
                              .least = 0,
                              .most = max_length_m,
                              .default_number = 0.5,
                              .group = "Masks"};
inline constexpr Option glint{.name = "glint",
                              .type = Type::choice,
                              .help = "Mask sparkle, keep it, or correct for it",
                              .choices = glint_names,
                              .default_text = "mask",
                              .group = "Masks"};
inline constexpr Option shadow{.name = "shadow",
                               .type = Type::choice,
                               .help = "Mask the shadows of banks and clouds, or keep them",
                               .choices = masking_names,
                               .default_text = "mask",
                               .group = "Masks"};
inline constexpr Option shallow{.name = "shallow",
                                .type = Type::choice,
                                .help = "Mask water in which the bottom shows, or keep it",
                                .choices = masking_names,
                                .default_text = "mask",
                                .group = "Masks"};
inline constexpr Option lighting{.name = "lighting",
                                 .type = Type::choice,
                                 .help = "Correct steps in lighting, uneven strips and broad glint, or keep them",
                                 .choices = correcting_names,
                                 .default_text = "correct",
                                 .group = "Masks"};
inline constexpr Option calibration{.name = "calibration",
                                    .type = Type::choice,
                                    .help = "Correct it by levelling flights on unchanged ground, or keep it",
                                    .choices = correcting_names,
                                    .default_text = "correct",
                                    .group = "Masks"};
inline constexpr Option radius{.name = "radius",
                               .type = Type::number,
                               .placeholder = "M",
                               .help = "The footprint's radius in metres",
                               .least = 0,
                               .most = max_length_m,
                               .default_number = 1,
                               .group = "Masks"};

// An image to reflectance
inline constexpr Option panels{.name = "panels",
                               .type = Type::path,
                               .placeholder = "FILE",
                               .help = "Polygons or points with a reflectance, or field spectra with positions",
                               .group = "An image to reflectance"};
inline constexpr Option panel_radius{.name = "radius",
                                     .type = Type::number,
                                     .placeholder = "M",
                                     .help = "Around a panel that is a point, in metres",
                                     .least = 0,
                                     .most = 100,
                                     .default_number = 0.1,
                                     .group = "An image to reflectance"};

// Counts to radiance
inline constexpr Option dark{.name = "dark",
                             .type = Type::path,
                             .placeholder = "IMAGE",
                             .help = "A frame taken with the lens covered",
                             .group = "Counts to radiance"};
inline constexpr Option gains{.name = "gains",
                              .type = Type::path,
                              .placeholder = "FILE",
                              .help = "A text file of wavelengths and gains, or an image of them",
                              .group = "Counts to radiance"};
inline constexpr Option exposure{.name = "exposure",
                                 .type = Type::number,
                                 .placeholder = "X",
                                 .help = "In the gains' unit of time",
                                 .least = 1e-12,
                                 .most = 1e12,
                                 .default_number = 1,
                                 .group = "Counts to radiance"};

// Field spectra to Rrs
inline constexpr Option panel_reflectance{
    .name = "panel_reflectance",
    .placeholder = "X|FILE",
    .help = "Of the reference panel: a number, or a file of wavelengths and values",
    .group = "Field spectra to Rrs"};
inline constexpr Option water_scans{.name = "water_scans",
                                    .type = Type::path,
                                    .placeholder = "FILE",
                                    .help = "Scans of the water, in place of a list",
                                    .group = "Field spectra to Rrs",
                                    .is_repeated = true,
                                    .takes_pattern = true};
inline constexpr Option sky_scans{.name = "sky_scans",
                                  .type = Type::path,
                                  .placeholder = "FILE",
                                  .help = "The same, of the sky",
                                  .group = "Field spectra to Rrs",
                                  .is_repeated = true,
                                  .takes_pattern = true};
inline constexpr Option panel_scans{.name = "panel_scans",
                                    .type = Type::path,
                                    .placeholder = "FILE",
                                    .help = "The same, of the panel",
                                    .group = "Field spectra to Rrs",
                                    .is_repeated = true,
                                    .takes_pattern = true};
inline constexpr Option id{.name = "id",
                           .placeholder = "NAME",
                           .help = "Those scans' station",
                           .when_absent = "the output's name",
                           .group = "Field spectra to Rrs"};
inline constexpr Option wind{.name = "wind",
                             .type = Type::number,
                             .placeholder = "X",
                             .help = "In m/s, which sets the sky factor",
                             .least = 0,
                             .most = 100,
                             .group = "Field spectra to Rrs"};
inline constexpr Option sky_factor{.name = "sky_factor",
                                   .type = Type::number,
                                   .placeholder = "X",
                                   .help = "The share of the sky that the surface reflects",
                                   .least = 0,
                                   .most = 0.2,
                                   .default_number = 0.028,
                                   .group = "Field spectra to Rrs"};

}  // namespace limno::option
