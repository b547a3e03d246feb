#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace limno {

using Rgba = std::array<std::uint8_t, 4>;

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<Rgba> pixels;
};

std::string png_bytes(const Picture& picture);

/// The picture as a PNG in a data: URL, for a page that must stand alone.
std::string png_data_url(const Picture& picture);

}  // namespace limno
