#include "calibrate/spectrum_text.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace limno {
namespace {

/// From the ultraviolet to the thermal infrared. A number outside this is not a wavelength in nm.
constexpr double shortest_nm = 200;
constexpr double longest_nm = 20'000;
/// Neighbouring detectors share about 50 nm. A longer step back is the start of another spectrum.
constexpr double widest_overlap_nm = 100;

/// Empty unless the whole line is numbers. A comma is a decimal mark where something else separates them.
std::vector<double> numbers_in(std::string line) {
  const bool comma_separates = line.find_first_of("\t; ") == std::string::npos || line.contains('.');
  std::ranges::replace(line, ',', comma_separates ? ' ' : '.');
  std::ranges::replace_if(line, [](char c) { return c == '\t' || c == ';'; }, ' ');
  std::vector<double> numbers;
  for (const std::string& word : split(line, ' ')) {
    if (word.empty()) continue;
    const auto number = parse_double(word);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace

std::vector<std::string> lines_of(std::string text) {
  // An instrument's header is copied with its padding of NULs.
  std::erase(text, '\0');
  if (text.starts_with("\ufeff")) text.erase(0, 3);
  if (!text.contains('\n')) std::ranges::replace(text, '\r', '\n');
  return split(text, '\n');
}

SpectrumText parse_spectrum_text(std::string text, const std::string& source) {
  SpectrumText spectrum{.source = source};
  std::size_t line_number = 0;
  for (const std::string& line : lines_of(std::move(text))) {
    ++line_number;
    if (line.empty()) continue;
    const std::vector<double> numbers = numbers_in(line);
    if (spectrum.columns.empty() && numbers.size() < 2) {
      spectrum.header.push_back(casefold(line));
      continue;
    }
    if (spectrum.columns.empty()) spectrum.columns.resize(numbers.size());
    if (numbers.size() != spectrum.columns.size())
      fail_at(Code::bad_layout, fmt::format("{}, line {}", source, line_number),
              "this should be {} numbers, as in the lines above. Export the file again", spectrum.columns.size());
    for (std::size_t column = 0; column < numbers.size(); ++column) spectrum.columns[column].push_back(numbers[column]);
    spectrum.lines.push_back(line_number);
  }
  if (spectrum.lines.size() < 2)
    fail_at(Code::bad_layout, source,
            "there are no lines of wavelengths and values. Export it as text, with the wavelengths");
  return spectrum;
}

std::vector<std::string> SpectrumText::fields(std::string_view start) const {
  std::vector<std::string> values;
  for (const std::string_view line : header) {
    if (!line.starts_with(start)) continue;
    const std::size_t from = std::min(line.find_first_not_of(" :=", start.size()), line.size());
    values.emplace_back(line.substr(from));
  }
  return values;
}

std::string SpectrumText::field(std::string_view start) const {
  const std::vector<std::string> values = fields(start);
  if (values.empty()) return "";
  return values.front();
}

std::vector<std::size_t> SpectrumText::ascending_channels(std::size_t column, std::size_t most_detectors) const {
  const std::vector<double>& nm = columns[column];
  std::vector<std::size_t> kept;
  std::size_t detectors = 1;
  double splice_nm = 0;
  for (std::size_t channel = 0; channel < nm.size(); ++channel) {
    const bool steps_back = channel > 0 && nm[channel] <= nm[channel - 1];
    if (steps_back) ++detectors;
    const bool is_too_far_back = steps_back && nm[channel - 1] - nm[channel] > widest_overlap_nm;
    if (nm[channel] < shortest_nm || nm[channel] > longest_nm || detectors > most_detectors || is_too_far_back)
      fail_at(Code::bad_layout, fmt::format("{}, line {}", source, lines[channel]),
              "this should have a wavelength in nm, above the last. Export the file again");
    if (steps_back) {
      splice_nm = (nm[channel] + nm[channel - 1]) / 2;
      std::erase_if(kept, [&](std::size_t earlier) { return nm[earlier] > splice_nm; });
    }
    if (nm[channel] > splice_nm) kept.push_back(channel);
  }
  if (kept.size() < 2) fail_at(Code::bad_layout, source, "its wavelengths do not rise. Export the file again");
  return kept;
}

}  // namespace limno
