#pragma once

#include <memory>

#include "raster/raster_file.hpp"

namespace limno {

inline constexpr std::size_t max_folder_images = 500;

/// One flight's files, each list in order of name.
struct FolderFiles {
  /// Those whose names end with a band, or if there are none, every georeferenced stack. Each has a wavelength.
  std::vector<std::shared_ptr<const RasterFile>> reflectance;
  /// Those that hold only a quality layer.
  std::vector<std::shared_ptr<const RasterFile>> quality;
  /// Of files that may be bands, and are not used.
  std::vector<Message> warnings;
};

/// The folder that `path` stands for: itself, the contents of an archive, or the product whose metadata it is.
std::optional<Path> as_folder(const Path& path);

/// Whether `path` stands for a folder with an image in it.
bool holds_images(const Path& path);

/// Pictures, indices, elevation models and thermal bands are passed over. Any other band that cannot be used fails.
FolderFiles open_folder(const Path& folder, const ImageOptions& options);

}  // namespace limno
