#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "core/files.hpp"
#include "raster/grid.hpp"

namespace limno {

/// What a raw frame's TIFF, EXIF and XMP tags say, as text. XMP's names keep their prefix, as "DLS:Yaw", and the others
/// have none. A list's items are separated by commas.
class FrameTags {
 public:
  void set(const std::string& name, std::string value) { values_[name] = std::move(value); }

  [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }
  /// Empty where it is absent.
  [[nodiscard]] std::string text(const std::string& name) const;
  /// Each of these two fails unless the tag has that many numbers.
  [[nodiscard]] std::vector<double> numbers(const std::string& name, std::size_t fewest) const;
  [[nodiscard]] double number(const std::string& name) const { return numbers(name, 1).front(); }
  [[nodiscard]] std::optional<double> optional_number(const std::string& name) const;

 private:
  std::map<std::string, std::string> values_;
};

/// Fails on a file that is not a whole TIFF.
FrameTags read_frame_tags(const Path& path);

/// A sensor's raw numbers, row by row.
struct Counts {
  Window window;
  std::vector<std::uint16_t> values;
};

/// Fails unless the file holds one band of 8 or 16 bits.
Counts read_counts(const Path& path);

}  // namespace limno
