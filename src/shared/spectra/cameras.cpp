#include "spectra/cameras.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "core/text.hpp"

namespace limno {
namespace {

constexpr std::string_view blue = "blue b";
constexpr std::string_view green = "green g";
constexpr std::string_view red = "red r";
constexpr std::string_view edge = "rededge re";
constexpr std::string_view nir = "nir nearinfrared nearir";

// DJI gives its widths as ±16 and ±26 nm, which are taken here for half the full width.
constexpr auto p4m =
    std::to_array<CameraBand>({{blue, 450, 32}, {green, 560, 32}, {red, 650, 32}, {edge, 730, 32}, {nir, 840, 52}});
constexpr auto mavic = std::to_array<CameraBand>({{green, 560, 32}, {red, 650, 32}, {edge, 730, 32}, {nir, 860, 52}});
constexpr auto rededge_m =
    std::to_array<CameraBand>({{blue, 475, 20}, {green, 560, 20}, {red, 668, 10}, {edge, 717, 10}, {nir, 840, 40}});
constexpr auto rededge_mx =
    std::to_array<CameraBand>({{blue, 475, 32}, {green, 560, 27}, {red, 668, 14}, {edge, 717, 12}, {nir, 842, 57}});
constexpr auto rededge_dual = std::to_array<CameraBand>({{"coastalblue blue444", 444, 28},
                                                         {blue, 475, 32},
                                                         {"green531", 531, 14},
                                                         {green, 560, 27},
                                                         {"red650", 650, 16},
                                                         {red, 668, 14},
                                                         {"rededge705", 705, 10},
                                                         {edge, 717, 12},
                                                         {"rededge740", 740, 18},
                                                         {nir, 842, 57}});
constexpr auto rededge_m_order = std::to_array<double>({475, 560, 668, 840, 717});
constexpr auto rededge_mx_order = std::to_array<double>({475, 560, 668, 842, 717});
constexpr auto rededge_dual_order = std::to_array<double>({475, 560, 668, 842, 717, 444, 531, 650, 705, 740});
constexpr auto sequoia =
    std::to_array<CameraBand>({{"green g gre", 550, 40}, {red, 660, 40}, {"rededge re reg", 735, 10}, {nir, 790, 40}});
constexpr auto sentinel = std::to_array<CameraBand>({{"b1 b01 coastal", 443, 21},
                                                     {"b2 b02 blue", 492, 66},
                                                     {"b3 b03 green", 560, 36},
                                                     {"b4 b04 red", 665, 31},
                                                     {"b5 b05 rededge1", 704, 15},
                                                     {"b6 b06 rededge2", 740, 15},
                                                     {"b7 b07 rededge3", 783, 20},
                                                     {"b8 b08 nir", 833, 106},
                                                     {"b8a nir08", 865, 21},
                                                     {"b9 b09 nir09", 945, 20},
                                                     {"b10", 1374, 31},
                                                     {"b11 swir16", 1614, 91},
                                                     {"b12 swir22", 2202, 175}});
constexpr auto landsat = std::to_array<CameraBand>({{"b1 b01 srb1 coastal", 443, 20},
                                                    {"b2 b02 srb2 blue", 482, 60},
                                                    {"b3 b03 srb3 green", 562, 60},
                                                    {"b4 b04 srb4 red", 655, 30},
                                                    {"b5 b05 srb5 nir nir08", 865, 30},
                                                    {"b6 b06 srb6 swir16", 1610, 80},
                                                    {"b7 b07 srb7 swir22", 2200, 180}});

constexpr auto landsat_7 = std::to_array<CameraBand>({{"b1 b01 srb1 blue", 485, 70},
                                                      {"b2 b02 srb2 green", 560, 80},
                                                      {"b3 b03 srb3 red", 660, 60},
                                                      {"b4 b04 srb4 nir nir08", 835, 130},
                                                      {"b5 b05 srb5 swir16", 1650, 200},
                                                      {"b7 b07 srb7 swir22", 2220, 260}});

constexpr auto superdove = std::to_array<CameraBand>({{"coastalblue", 443, 20},
                                                      {blue, 490, 50},
                                                      {"greeni", 531, 36},
                                                      {"green g greenii", 565, 36},
                                                      {"yellow", 610, 20},
                                                      {red, 665, 31},
                                                      {edge, 705, 15},
                                                      {nir, 865, 40}});

// No camera has these: they are where the spectra of two spectrometers can meet.
constexpr auto every_10_nm = [] {
  std::array<CameraBand, 61> bands{};
  for (std::size_t i = 0; i < bands.size(); ++i) bands.at(i) = {"", 400 + 10.0 * static_cast<double>(i), 10};
  return bands;
}();

constexpr auto cameras =
    std::to_array<Camera>({{"p4m phantom4multispectral djip4m", p4m},
                           {"m3m mavic3m mavic3multispectral djim3m", mavic},
                           {"rededge-m", rededge_m, "", rededge_m_order},
                           {"rededge-mx micasense rededge", rededge_mx, "", rededge_mx_order},
                           {"rededge-p", rededge_mx, "", rededge_mx_order},
                           {"altum altumpt", rededge_mx, "", rededge_mx_order},
                           {"rededge-dual rededgemxdual rededgepdual", rededge_dual, "blue444", rededge_dual_order},
                           {"sequoia parrotsequoia", sequoia},
                           {"headwall headwallnano nano", {}},
                           {"sentinel-2 s2 sentinel2a sentinel2b", sentinel, "b8a"},
                           {"landsat landsat8 landsat9", landsat},
                           {"landsat-7 landsat5 landsat4", landsat_7},
                           {"superdove", superdove, "greeni"},
                           {"10nm", every_10_nm}});

bool lists(std::string_view words, std::string_view key) {
  return !key.empty() && std::ranges::contains(split(words, ' '), key, letters_and_digits);
}

}  // namespace

std::string letters_and_digits(std::string_view text) {
  std::string key = casefold(text);
  std::erase_if(key, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return key;
}

const CameraBand* Camera::find_band(std::string_view label) const {
  const auto found = std::ranges::find_if(bands, [&](const CameraBand& band) { return lists(band.labels, label); });
  return found == bands.end() ? nullptr : &*found;
}

std::vector<std::string> camera_names() {
  std::vector<std::string> names;
  for (const Camera& camera : cameras) names.push_back(camera.name());
  return names;
}

const Camera& find_camera(std::string_view name) {
  const auto* found =
      std::ranges::find_if(cameras, [&](const Camera& one) { return lists(one.names, letters_and_digits(name)); });
  if (found == cameras.end()) fail_usage("there is no camera \"{}\". The cameras are {}", name, join(camera_names()));
  return *found;
}

const Camera* camera_with_labels(std::span<const std::string> labels) {
  for (const Camera& camera : cameras) {
    if (std::ranges::any_of(labels, [&](const std::string& label) { return lists(camera.own_labels, label); }))
      return &camera;
  }
  return nullptr;
}

bool is_band_label(std::string_view label) {
  return std::ranges::any_of(cameras, [&](const Camera& camera) { return camera.find_band(label) != nullptr; });
}

std::optional<SpectralResponse> mix_for(const CameraBand& band, std::span<const double> wavelengths_nm) {
  const double half = band.width_nm / 2;
  const auto is_within = [&](double nm) { return std::abs(nm - band.centre_nm) <= half; };
  if (std::ranges::count_if(wavelengths_nm, is_within) < 3 || wavelengths_nm.front() > band.centre_nm - half ||
      wavelengths_nm.back() < band.centre_nm + half)
    return std::nullopt;
  SpectralResponse response{.centre_nm = band.centre_nm};
  for (std::size_t i = 0; i < wavelengths_nm.size(); ++i) {
    const double in_half_widths = (wavelengths_nm[i] - band.centre_nm) / half;
    if (std::abs(in_half_widths) > 3) continue;
    // Each source stands for the wavelengths nearest it, but not for a gap in the list.
    const double before = i > 0 ? wavelengths_nm[i] - wavelengths_nm[i - 1] : 0;
    const double after = i + 1 < wavelengths_nm.size() ? wavelengths_nm[i + 1] - wavelengths_nm[i] : 0;
    response.sources.push_back(i);
    response.weights.push_back((std::min(before, half) + std::min(after, half)) *
                               std::exp2(-in_half_widths * in_half_widths));
  }
  const double total = std::accumulate(response.weights.begin(), response.weights.end(), 0.0);
  for (double& weight : response.weights) weight /= total;
  return response;
}

std::vector<SpectralResponse> responses_for(const Camera& camera, std::span<const double> wavelengths_nm) {
  std::vector<SpectralResponse> responses;
  for (const CameraBand& band : camera.bands) {
    if (auto response = mix_for(band, wavelengths_nm)) responses.push_back(std::move(*response));
  }
  return responses;
}

std::optional<double> interpolate(std::span<const double> x, std::span<const double> y, double at) {
  if (x.empty() || at < x.front() || at > x.back()) return std::nullopt;
  const auto after = static_cast<std::size_t>(std::ranges::lower_bound(x, at) - x.begin());
  return x[after] == at ? y[after] : std::lerp(y[after - 1], y[after], (at - x[after - 1]) / (x[after] - x[after - 1]));
}

}  // namespace limno
