#pragma once

#include <span>

#include "raster/band_info.hpp"

// From what a file calls its bands to their wavelengths.

namespace limno {

/// The band or quality layer that ends a file's name ("lake_reflectance_red edge", "T21JUK_B8A_20m"), or nothing.
std::string label_in_name(const std::string& file_name);

/// "730 nm", "Red edge (730 nm)", "Red edge-705", "Rrs_560", "Band 2 (559.8 Nanometers)".
std::optional<double> wavelength_in_label(const std::string& label);

/// Whether it is the label of a thermal or a panchromatic band.
bool is_not_reflectance(const std::string& label);

/// Whether a label, such as "B8", only numbers a band.
bool is_band_number(const std::string& label);

/// The camera that bands with these labels must be from, or nothing.
std::string camera_from_labels(std::span<const std::string> labels);

/// Whether the first three bands are tagged red, green and blue.
bool is_tagged_rgb(GDALDataset& dataset);

/// Gives wavelengths to the bands that have none: by their own labels, or if none has one, by the camera's order. Where
/// neither settles every band, none gets one, and `unsettled` says why.
void apply_camera(FileBands& file, const std::string& camera, GDALDataset& dataset);

}  // namespace limno
