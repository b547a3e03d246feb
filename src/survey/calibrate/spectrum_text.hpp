#pragma once

#include <optional>
#include <string>
#include <vector>

namespace limno {

/// The layout that spectrometers' text files share: any header, and then a line of numbers for each channel.
struct SpectrumText {
  std::string source;
  /// Its lines, in lower case and without the empty ones.
  std::vector<std::string> header;
  /// There are at least two, each of at least two channels.
  std::vector<std::vector<double>> columns;
  /// Each channel's line in the file.
  std::vector<std::size_t> lines;

  /// What follows `start` and any colon or equals sign, in each line of the header that begins with `start`.
  [[nodiscard]] std::vector<std::string> fields(std::string_view start) const;
  /// The first of those, or empty.
  [[nodiscard]] std::string field(std::string_view start) const;

  /// The channels to keep, given the column of wavelengths. Where two detectors overlap, each keeps its own half of the
  /// overlap. Fails if the wavelengths are otherwise out of order.
  [[nodiscard]] std::vector<std::size_t> ascending_channels(std::size_t column, std::size_t most_detectors) const;
  /// Fails unless the first column holds wavelengths in ascending order.
  void require_ascending() const { static_cast<void>(ascending_channels(0, 1)); }
};

SpectrumText parse_spectrum_text(std::string text, const std::string& source);

/// Trimmed, whichever system's line endings the text has.
std::vector<std::string> lines_of(std::string text);

}  // namespace limno
