#include "geo/archive.hpp"

#include <cpl_vsi.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "geo/gdal.hpp"

namespace limno {
namespace {

// The braces let an archive have any name.
constexpr std::string_view zip_prefix = "/vsizip/{";
constexpr std::string_view tar_prefix = "/vsitar/{";

/// The archive and the rest of a path within one.
std::optional<std::pair<std::string, std::string>> split_at_archive(const std::string& path) {
  if (!path.starts_with(zip_prefix) && !path.starts_with(tar_prefix)) return std::nullopt;
  const std::size_t start = path.find('{') + 1;
  int depth = 1;
  for (std::size_t at = start; at < path.size(); ++at) {
    if (path[at] == '{') ++depth;
    if (path[at] == '}' && --depth == 0) return std::pair(path.substr(start, at - start), path.substr(at + 1));
  }
  return std::nullopt;
}

}  // namespace

std::optional<Path> archive_contents(const Path& path) {
  constexpr std::string_view zip_mark = "PK\x03\x04";
  constexpr std::string_view tar_mark = "ustar";
  constexpr std::size_t tar_mark_at = 257;
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return std::nullopt;
  std::string head(tar_mark_at + tar_mark.size(), '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  const std::string whole = std::filesystem::canonical(path, error).string();
  if (head.starts_with(zip_mark)) return fmt::format("{}{}}}", zip_prefix, whole);
  if (head.ends_with(tar_mark)) return fmt::format("{}{}}}", tar_prefix, whole);
  return std::nullopt;
}

Path file_on_disk(const Path& path) {
  if (const auto parts = split_at_archive(path.string())) return parts->first;
  return path;
}

std::string shown_with_archive(const Path& path) {
  if (const auto parts = split_at_archive(path.string())) return Path(parts->first).filename().string() + parts->second;
  return shown(path);
}

bool is_present(const Path& path) {
  VSIStatBufL status{};
  return VSIStatExL(path.c_str(), &status, VSI_STAT_EXISTS_FLAG) == 0;
}

std::vector<Path> files_within(const Path& folder, const std::function<bool(const Path&)>& enters) {
  constexpr std::size_t most_entries = 100'000;
  start_gdal();
  std::vector<Path> files;
  std::vector<Path> pending{Path()};
  std::size_t entries = 0;
  while (!pending.empty()) {
    const Path within = std::move(pending.back());
    pending.pop_back();
    const std::unique_ptr<VSIDIR, decltype(&VSICloseDir)> listing(VSIOpenDir((folder / within).c_str(), 0, nullptr),
                                                                  VSICloseDir);
    take_gdal_failure();
    if (!listing && within.empty())
      fail_at(Code::unreadable_file, shown_with_archive(folder),
              "its files cannot be listed. Check that you may read it, and that it was copied or downloaded whole");
    if (!listing) continue;
    while (const VSIDIREntry* entry = VSIGetNextDirEntry(listing.get())) {
      check_interrupt();
      if (++entries > most_entries)
        fail_at(Code::over_limit, shown_with_archive(folder),
                "it holds over {} files, which is the limit. Give only those that are needed", most_entries);
      const std::string_view name = entry->pszName;
      if (name.starts_with('.') || name == "__MACOSX") continue;
      const Path relative = within / name;
      if (!VSI_ISDIR(entry->nMode)) {
        files.push_back(folder / relative);
      } else if (enters(relative)) {
        pending.push_back(relative);
      }
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace limno
