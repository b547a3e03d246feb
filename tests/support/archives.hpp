#pragma once

#include <cpl_vsi.h>
#include <fmt/format.h>

#include <numeric>

#include "core/files.hpp"
#include "support/check.hpp"

namespace limno {

/// Packs the files under `folder`, by their paths within it.
inline Path write_zip(const Path& archive, const Path& folder) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    const std::string name =
        fmt::format("/vsizip/{{{}}}/{}", archive.string(), entry.path().lexically_relative(folder).string());
    REQUIRE(VSICopyFile(entry.path().c_str(), name.c_str(), nullptr, static_cast<vsi_l_offset>(-1), nullptr, nullptr,
                        nullptr) == 0);
  }
  return archive;
}

/// The same as POSIX's ustar, for a folder without subfolders.
inline Path write_tar(const Path& archive, const Path& folder) {
  constexpr std::size_t block = 512;
  std::string bytes;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    std::string header(block, '\0');
    const auto put = [&](std::size_t at, const std::string& text) { header.replace(at, text.size(), text); };
    put(0, entry.path().filename().string());
    for (const std::size_t mode_or_owner : {100UZ, 108UZ, 116UZ}) put(mode_or_owner, "0000644");
    put(124, fmt::format("{:011o}", entry.file_size()));
    put(136, "00000000000");
    put(148, "        0");
    put(257, "ustar");
    put(148, fmt::format("{:06o}{}", std::accumulate(header.begin(), header.end(), 0), '\0'));
    bytes += header + read_file(entry.path(), 1);
    bytes.resize((bytes.size() + block - 1) / block * block);
  }
  write_file(archive, bytes + std::string(2 * block, '\0'));
  return archive;
}

}  // namespace limno
