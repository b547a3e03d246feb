#include "raster/band_labels.hpp"

#include <gdal_priv.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "options/imagery.hpp"
#include "raster/band_order.hpp"
#include "raster/quantity.hpp"
#include "spectra/bands.hpp"
#include "spectra/cameras.hpp"

namespace limno {
namespace {

Text give_bands() {
  return phrase("in nm, in the file's order, such as {} (_ skips a band)", option::bands("450,560,650,730,840"));
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::vector<BandInfo*> data_bands(FileBands& file) {
  std::vector<BandInfo*> bands;
  for (BandInfo& band : file.bands) {
    if (!band.is_alpha && !band.quality) bands.push_back(&band);
  }
  return bands;
}

std::vector<std::string> labels_of(const std::vector<BandInfo*>& bands) {
  std::vector<std::string> labels;
  for (const BandInfo* band : bands) labels.push_back(band->description.empty() ? "(none)" : band->description);
  return labels;
}

std::string names_of(const std::vector<BandInfo*>& bands) { return join_some(labels_of(bands)); }

std::string as_band_list(std::span<const double> wavelengths_nm) {
  std::vector<std::string> names;
  for (const double nm : wavelengths_nm) names.push_back(band_name(nm));
  return join(names, ",");
}

/// Whether a band is named for a colour, and has no wavelength for it.
bool lacks_camera(const BandInfo* band) {
  return !band->wavelength_nm && is_band_label(band_key(band->description)) && !is_band_number(band->description);
}

void apply_order(FileBands& file, const Camera& camera, GDALDataset& dataset) {
  const std::vector<BandInfo*> bands = data_bands(file);
  std::vector<double> order;
  for (const CameraBand& band : camera.bands) order.push_back(band.centre_nm);
  if (bands.size() != order.size()) {
    file.unsettled =
        phrase("its {} have no names, and the {} has {}. Give their wavelengths {}", counted(bands.size(), "band"),
               camera.name(), order.empty() ? "no fixed list" : std::to_string(order.size()), give_bands());
    return;
  }
  if (is_tagged_rgb(dataset)) {
    file.unsettled = phrase(
        "its bands have no names, and the first three are tagged red, green and blue, which is not the {}'s order "
        "({}). Either could be right, so give their wavelengths {}",
        camera.name(), list_bands(order), give_bands());
    return;
  }
  std::string_view reason = "order of wavelength";
  if (!camera.makers_order_nm.empty()) {
    const std::vector<double> rising = std::exchange(order, order_shown_by_pixels(dataset, bands, camera));
    reason = "the order that its plants and water show";
    if (order.empty()) {
      file.unsettled = phrase(
          "its bands have no names, and its pixels do not show whether near-infrared comes after the red edge or "
          "before it. Give {} for the order of wavelength, or {} for the camera's own order",
          option::bands(as_band_list(rising)), option::bands(as_band_list(camera.makers_order_nm)));
      if (!bands.front()->scale)
        file.unsettled = phrase("{}. With {}, its reflectance may show the order", file.unsettled, option::scale);
      return;
    }
  }
  for (std::size_t b = 0; b < bands.size(); ++b) bands[b]->wavelength_nm = order[b];
  file.warnings.push_back(message(Code::unknown_bands,
                                  "its bands have no names, and are taken in {}: {}. If that is wrong, give {}", reason,
                                  list_bands(order), option::bands));
}

void apply_labels(FileBands& file, const Camera& camera) {
  const std::vector<BandInfo*> bands = data_bands(file);
  std::size_t found = 0;
  bool any_nameless = false;
  for (BandInfo* band : bands) {
    const std::string key = band_key(band->description);
    if (const CameraBand* known = camera.find_band(key); known && !band->wavelength_nm)
      band->wavelength_nm = band->labelled_nm = known->centre_nm;
    if (lacks_camera(band)) {
      fail(Code::unknown_bands, "it has a band named {}, and the {} has none. Check {}, or give the wavelengths {}",
           band->description, camera.name(), option::camera, give_bands());
    }
    found += band->wavelength_nm ? 1 : 0;
    any_nameless =
        any_nameless || (!band->wavelength_nm && (key.empty() || key.starts_with("band") || key.starts_with("gray")));
  }
  if (!any_nameless || found >= camera.bands.size()) return;
  file.unsettled =
      phrase("only some of its bands have names ({}), so the order of the rest is unknown. Give their wavelengths {}",
             names_of(bands), give_bands());
  for (BandInfo* band : bands) band->wavelength_nm.reset();
}

}  // namespace

std::optional<double> wavelength_in_label(const std::string& label) {
  if (const auto nm = parse_wavelength(label)) return nm;
  const std::string folded = casefold(label);
  const std::size_t unit = std::min({folded.rfind("nm"), folded.rfind("nanomet"), folded.rfind("micromet")});
  const std::string_view before = trim(std::string_view(folded).substr(0, unit));
  const std::size_t start = before.find_last_not_of("0123456789.") + 1;
  const std::string_view number = before.substr(start);
  if (folded.contains("micromet")) return parse_wavelength(band_name(parse_double(number).value_or(0) * 1000));
  const std::string word = letters_and_digits(before.substr(0, start));
  const bool follows_quantity = quantity_in(label) && band_key(label) == letters_and_digits(number);
  if (unit != std::string::npos || follows_quantity || (word.size() > 2 && is_band_label(word)))
    return parse_wavelength(number);
  return std::nullopt;
}

std::string label_in_name(const std::string& file_name) {
  std::string spaced = file_name;
  std::ranges::replace_if(spaced, [](char c) { return c == '_' || c == '-' || c == '.'; }, ' ');
  std::vector<std::string> words = split(spaced, ' ');
  std::erase(words, "");
  // Sentinel-2 ends with the resolution, or from the Copernicus Browser with "(Raw)".
  if (words.size() > 1 && std::ranges::contains(split("10m 20m 60m (Raw)", ' '), words.back())) words.pop_back();
  // The longest comes first, so that "red edge" is never "red".
  for (std::size_t length = std::min<std::size_t>(3, words.size()); length > 0; --length) {
    std::string label = join(std::span(words).last(length), " ");
    const std::string key = band_key(label);
    // Any words at all can stand before "560nm".
    const bool is_whole_label = length == 1 || !key.ends_with("nm") || quantity_in(label);
    const bool is_wavelength = !parse_double(label) && wavelength_in_label(label) && is_whole_label;
    if (is_band_label(key) || is_not_reflectance(label) || quality_layer_named(label) || is_wavelength) return label;
  }
  return "";
}

bool is_not_reflectance(const std::string& label) {
  return std::ranges::contains(split("lwir thermal thermalir tir stb6 stb10 pan panchro panchromatic", ' '),
                               letters_and_digits(label));
}

bool is_band_number(const std::string& label) {
  const std::string key = band_key(label);
  return key.size() > 1 && key[0] == 'b' && is_digit(key[1]);
}

std::string camera_from_labels(std::span<const std::string> labels) {
  std::vector<std::string> keys;
  for (const std::string& label : labels) keys.push_back(band_key(label));
  if (const Camera* camera = camera_with_labels(keys)) return camera->name();
  const auto has = [&](std::string_view key) { return std::ranges::contains(keys, key); };
  // Only Sentinel-2 has a band 8, and ends with band 12.
  if (has("b12") && (has("b08") || has("b8")) && !has("b13")) return "sentinel-2";
  return "";
}

bool is_tagged_rgb(GDALDataset& dataset) {
  return dataset.GetRasterCount() >= 3 && dataset.GetRasterBand(1)->GetColorInterpretation() == GCI_RedBand &&
         dataset.GetRasterBand(3)->GetColorInterpretation() == GCI_BlueBand;
}

void apply_camera(FileBands& file, const std::string& camera, GDALDataset& dataset) {
  const std::vector<BandInfo*> bands = data_bands(file);
  const auto has_wavelength = [](const BandInfo* band) { return band->wavelength_nm.has_value(); };
  const auto is_named = [](const BandInfo* band) {
    return is_band_label(band_key(band->description)) || is_not_reflectance(band->description);
  };
  const bool any_label = std::ranges::any_of(bands, has_wavelength) || std::ranges::any_of(bands, is_named);
  const std::string name = camera.empty() ? camera_from_labels(labels_of(bands)) : camera;
  if (!name.empty() && any_label) apply_labels(file, find_camera(name));
  if (!name.empty() && !any_label) apply_order(file, find_camera(name), dataset);
  // "Red" must not be lost because "Red-650" beside it needs no camera.
  if (std::ranges::any_of(bands, lacks_camera)) {
    for (BandInfo* band : bands) band->wavelength_nm.reset();
  }
  if (!file.unsettled.empty() || std::ranges::any_of(bands, has_wavelength)) return;
  if (!name.empty()) {
    file.unsettled = phrase("its bands' names ({}) are not the {}'s. Give their wavelengths {}", names_of(bands), name,
                            give_bands());
    return;
  }
  file.unsettled =
      any_label
          ? phrase(
                "its bands have names ({}) but not all have wavelengths. Name the camera with {} ({}), or give them {}",
                names_of(bands), option::camera, join(camera_names()), give_bands())
          : phrase("none of its {} has a wavelength. Give them {}", counted(bands.size(), "band"), give_bands());
}

}  // namespace limno
