#include "raster/folder.hpp"

#include <algorithm>
#include <functional>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/text.hpp"
#include "geo/archive.hpp"
#include "options/imagery.hpp"
#include "raster/band_labels.hpp"
#include "raster/quantity.hpp"
#include "raster/sentinel_safe.hpp"
#include "spectra/cameras.hpp"

namespace limno {
namespace {

std::string stem_of(const Path& file) { return casefold(file.stem().string()); }
std::string label_of(const Path& file) { return label_in_name(file.stem().string()); }

bool is_image_file(const Path& path) {
  const std::string extension = casefold(path.extension().string());
  if (std::ranges::contains(split(".tif .tiff .jp2", ' '), extension)) return true;
  const bool is_sidecar = std::ranges::contains(split(".hdr .xml .ovr .sta .png .txt .enp", ' '), extension);
  return !is_sidecar && (is_present(Path(path).replace_extension(".hdr")) || is_present(path.string() + ".hdr"));
}

/// Sentinel-2 has two levels that hold nothing themselves, and under QI_DATA has masks that are named like bands.
bool is_searched(const Path& subfolder) {
  constexpr int deepest = 3;
  const auto levels =
      std::ranges::count_if(subfolder, [](const Path& part) { return part != "GRANULE" && part != "IMG_DATA"; });
  return levels <= deepest && subfolder.filename() != "QI_DATA";
}

std::vector<Path> list_images(const Path& folder) {
  std::vector<Path> files = files_within(folder, is_searched);
  std::erase_if(files, std::not_fn(is_image_file));
  return files;
}

/// Pix4D writes each band three times: as reflectance, as an index, and as a picture, which it calls a mosaic. ACOLITE
/// writes it once for each quantity.
std::vector<Path> band_files(std::vector<Path> files) {
  std::erase_if(files, [](const Path& file) { return label_of(file).empty() || quality_layer_named(label_of(file)); });
  const auto is_reflectance = [](const Path& file) { return stem_of(file).contains("_reflectance_"); };
  if (std::ranges::any_of(files, is_reflectance)) std::erase_if(files, std::not_fn(is_reflectance));
  if (std::ranges::any_of(files, [](const Path& file) { return stem_of(file).contains("_transparent_mosaic_"); }))
    fail(Code::wrong_file, "these are Pix4D's picture mosaics, which are not reflectance. Give its reflectance folder");
  BandQuantity best = BandQuantity::uncorrected;
  for (const Path& file : files) best = std::min(best, quantity_in(label_of(file)).value_or(best));
  std::erase_if(files, [&](const Path& file) { return quantity_in(label_of(file)).value_or(best) != best; });
  return files;
}

/// A file of one band cannot tell its camera by itself.
std::string camera_of(const std::vector<Path>& files) {
  const auto is_of_tile = [](const Path& file) {
    return stem_of(file).starts_with('t') && stem_of(file).contains("_b08");
  };
  if (std::ranges::any_of(files, is_of_tile)) return "sentinel-2";
  std::vector<std::string> labels(files.size());
  std::ranges::transform(files, labels.begin(), label_of);
  return camera_from_labels(labels);
}

/// Whether a file is beside a band's, and is named the same up to the band, but not as an index or another layer is.
bool may_be_another_band(const Path& file, const Path& band_file) {
  if (file.parent_path() != band_file.parent_path() || !label_of(file).empty()) return false;
  const std::string known = letters_and_digits(band_file.stem().string());
  const std::string shared = known.substr(0, known.rfind(letters_and_digits(label_of(band_file))));
  const std::string own = letters_and_digits(file.stem().string());
  if (!own.starts_with(shared) || own == shared) return false;
  const auto is_its_kind = [&](const std::string& kind) { return own.substr(shared.size()).starts_with(kind); };
  return std::ranges::none_of(split("nd gndvi lci osavi dsm dtm dem rgb tci aot wvp qa sr st", ' '), is_its_kind);
}

std::vector<Message> unknown_bands(const std::vector<Path>& all, const std::vector<Path>& by_band) {
  std::vector<std::string> names;
  for (const Path& file : all) {
    if (may_be_another_band(file, by_band.front())) names.push_back(file.filename().string());
  }
  if (names.empty()) return {};
  return {message(Code::unknown_bands,
                  "the names of these files give no band, so they are not used: {}. If one is a band, end its name "
                  "with its wavelength, as in lake_560nm.tif",
                  join_some(names))};
}

bool has_wavelength(const RasterFile& file) {
  return std::ranges::any_of(file.described().bands,
                             [](const BandInfo& band) { return band.wavelength_nm.has_value(); });
}

/// For its size, type and position alone.
RasterFile look_at(const Path& path) { return {path, {.is_rrs = true}}; }

void open_band_files(const std::vector<Path>& paths, const ImageOptions& options, FolderFiles& found) {
  std::vector<Path> unplaced;
  std::vector<Path> folders_in_use;
  for (const Path& path : paths) {
    check_interrupt();
    if (is_not_reflectance(label_of(path))) continue;
    if (!look_at(path).placement()) {
      unplaced.push_back(path);
      continue;
    }
    auto file = std::make_shared<const RasterFile>(path, options);
    if (has_wavelength(*file)) {
      found.reflectance.push_back(std::move(file));
      folders_in_use.push_back(path.parent_path());
      continue;
    }
    // A satellite's thermal and panchromatic bands have only numbers.
    if (options.camera.empty() || !is_band_number(label_of(path)) || quantity_in(label_of(path)))
      fail_at(Code::unknown_bands, file->name(), "{}", file->described().unsettled);
    found.warnings.push_back(message(Code::unknown_bands, "{} is not used, since the {} has no reflective band {}",
                                     path.filename().string(), options.camera, label_of(path)));
  }
  // Those in other folders are the camera's own frames.
  for (const Path& path : unplaced) {
    if (std::ranges::contains(folders_in_use, path.parent_path()))
      fail_at(Code::unknown_crs, shown_with_archive(path),
              "this band has no position, though the others have. Export it again, or take it out of the folder");
  }
}

void open_stacks(const std::vector<Path>& paths, const ImageOptions& options, FolderFiles& found) {
  for (const Path& path : paths) {
    check_interrupt();
    const RasterFile plain = look_at(path);
    const bool is_picture = plain.format().ends_with("Byte") || plain.format().ends_with("UInt8");
    if (!plain.placement() || plain.described().bands.size() <= 2 || is_picture) continue;
    const RasterFile& file = *found.reflectance.emplace_back(std::make_shared<const RasterFile>(path, options));
    if (!has_wavelength(file)) fail_at(Code::unknown_bands, file.name(), "{}", file.described().unsettled);
  }
}

}  // namespace

std::optional<Path> as_folder(const Path& path) {
  if (std::filesystem::is_directory(path)) return path;
  if (is_safe_metadata(path) && is_present(path)) return std::filesystem::absolute(path).parent_path();
  return archive_contents(path);
}

bool holds_images(const Path& path) {
  const std::optional<Path> folder = as_folder(path);
  return folder && attempt([&] { return !list_images(*folder).empty(); }).value_or(false);
}

FolderFiles open_folder(const Path& folder, const ImageOptions& options) {
  const std::string name = shown_with_archive(folder);
  const std::vector<Path> all = list_images(folder);
  const std::vector<Path> by_band = with_context(name, [&] { return band_files(all); });
  // One such name among stacks is chance, as "strip_b" is.
  const bool has_band_files = by_band.size() > 1 && look_at(by_band.front()).described().bands.size() <= 2;
  if (const std::size_t count = (has_band_files ? by_band : all).size(); count > max_folder_images) {
    fail_at(Code::over_limit, name,
            "the folder holds {} images, and the limit is {}. If they are the camera's own frames, stitch them first",
            count, max_folder_images);
  }
  if (has_band_files && !options.bands.empty())
    fail_at(Code::unknown_bands, name,
            "files in a folder have no order for {} to follow. Give {}, or end each name with its wavelength, as in "
            "lake_560nm.tif",
            option::bands, option::camera);

  FolderFiles found;
  if (has_band_files) {
    ImageOptions own = options;
    if (own.camera.empty()) own.camera = camera_of(by_band);
    found.warnings = unknown_bands(all, by_band);
    open_band_files(by_band, own, found);
  } else {
    open_stacks(all, options, found);
  }
  if (found.reflectance.empty()) {
    fail_at(Code::wrong_file, name,
            "the folder holds no georeferenced reflectance: neither files named for their bands, such as "
            "result_Red.tif, nor stacks. Give the stitcher's output, or a NetCDF file itself");
  }
  for (const Path& path : all) {
    if (!quality_layer_named(label_of(path))) continue;
    auto file = std::make_shared<const RasterFile>(path, ImageOptions());
    if (file->described().bands.front().quality) found.quality.push_back(std::move(file));
  }
  return found;
}

}  // namespace limno
