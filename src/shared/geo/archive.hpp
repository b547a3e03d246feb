#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/files.hpp"

// Folders, and zip and tar files read as folders through GDAL's virtual file system.

namespace limno {

/// The folder by which GDAL knows the contents of `path`, if its first bytes are those of a zip or tar file.
std::optional<Path> archive_contents(const Path& path);

/// The archive that holds a file within such contents. Any other path stays as it is.
Path file_on_disk(const Path& path);

/// As `shown`, and for a file within an archive, "scene.zip/B02.jp2".
std::string shown_with_archive(const Path& path);

/// Whether GDAL finds something at `path`, which may be within an archive.
bool is_present(const Path& path);

/// The files of a folder and of the subfolders that `enters` accepts, in order of name. `enters` is given a path
/// relative to `folder`. Hidden files, and the copies that macOS adds to a zip, are passed over.
std::vector<Path> files_within(const Path& folder, const std::function<bool(const Path&)>& enters);

}  // namespace limno
