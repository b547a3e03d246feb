#include <algorithm>
#include <cmath>

#include "calibrate/scan_formats.hpp"
#include "core/error.hpp"
#include "core/matrix.hpp"
#include "core/text.hpp"

// Spectral Evolution's .sed and SVC's .sig. Each pairs a target with the last reference, and its header gives a setting
// first for the reference and then for the target.

namespace limno {
namespace {

/// One of silicon, and two for the short-wave infrared.
constexpr std::size_t most_detectors = 3;

std::string of_target(const std::string& pair) {
  std::vector<std::string> parts = split(pair, ',');
  std::erase(parts, "");
  return join(std::span(parts).subspan(parts.size() / 2));
}

/// The date follows the settings of the computer that saved the file, so only its numbers can show their order.
void read_date(const std::string& date_and_time, Scan& scan) {
  const std::string written = date_and_time.substr(0, date_and_time.find(' '));
  std::string numbers = written;
  std::ranges::replace_if(numbers, [](char c) { return c == '.' || c == '-'; }, '/');
  const std::vector<std::string> parts = split(numbers, '/');
  if (parts.size() != 3) return;
  const auto in_order = [&](std::size_t year, std::size_t month, std::size_t day) {
    return find_date(fmt::format("{}-{:0>2}-{:0>2}", parts[year], parts[month], parts[day]));
  };
  const auto month_first = in_order(2, 0, 1);
  const auto day_first = in_order(2, 1, 0);
  if (!month_first || !day_first || month_first == day_first)
    scan.date = month_first.or_else([&] { return day_first; }).or_else([&] { return in_order(0, 1, 2); });
  if (!scan.date) scan.ambiguous_date = written;
}

Scan scan_in(const SpectrumText& text, std::size_t wavelength_column, std::size_t target_column) {
  const Rows channels = text.ascending_channels(wavelength_column, most_detectors);
  return {.source = text.source,
          .wavelengths_nm = take(text.columns[wavelength_column], channels),
          .values = take(text.columns[target_column], channels)};
}

/// Counts are comparable only if they were gathered for equally long.
std::string counts_at(const std::string& integration_times) {
  return fmt::format("counts at integration times of {} ms", of_target(integration_times));
}

/// They are separated by tabs, unless a spreadsheet has saved the file again.
std::vector<std::string> sed_headings(const SpectrumText& text) {
  if (text.header.empty()) return {};
  std::string line = text.header.back();
  std::ranges::replace_if(line, [](char c) { return c == ',' || c == ';'; }, '\t');
  return split(line, '\t');
}

}  // namespace

bool is_sed(const SpectrumText& text) {
  return std::ranges::any_of(sed_headings(text), [](const std::string& heading) {
    return heading == "wvl" || heading.ends_with("(target)") || heading.ends_with("(ref.)");
  });
}

Scan read_sed(const SpectrumText& text) {
  const std::vector<std::string> headings = sed_headings(text);
  const auto column_of = [&](std::string_view heading) -> std::optional<std::size_t> {
    const auto found = std::ranges::find(headings, heading);
    if (found == headings.end()) return std::nullopt;
    return found - headings.begin();
  };
  const auto wavelengths = column_of("wvl");
  if (!wavelengths || headings.size() != text.columns.size())
    fail_at(Code::bad_layout, text.source,
            "its {} columns should each have a heading, and one of them Wvl. Export the file again",
            text.columns.size());
  const auto channels = parse_double(text.field("channels:"));
  if (channels > static_cast<double>(text.lines.size()))
    fail_at(Code::damaged_file, text.source, "it is cut short, at {} of its {} channels. Copy it again",
            text.lines.size(), text.field("channels:"));

  const auto radiance = column_of("rad. (target)");
  const auto target = radiance.or_else([&] { return column_of("norm. dn (target)"); });
  if (!target && column_of("irrad. (target)")) refuse_irradiance(text.source);
  if (!target)
    fail_at(Code::bad_calibration, text.source,
            "it has no column Rad. (Target) or Norm. DN (Target), but only {}. Save the target's radiance too",
            join_some(headings));
  Scan scan = scan_in(text, *wavelengths, *target);
  scan.unit = "normalised counts";
  if (radiance) scan.unit = trim("radiance " + text.field("units:"));
  read_date(of_target(text.field("date:")), scan);
  return scan;
}

bool is_sig(const SpectrumText& text) {
  return !text.header.empty() && (text.header.front().contains("spectra vista") || text.header.back() == "data=");
}

Scan read_sig(const SpectrumText& text) {
  constexpr std::size_t columns = 4;
  constexpr std::size_t target_column = 2;
  if (text.columns.size() != columns)
    fail_at(Code::bad_layout, text.source,
            "it should have four columns: wavelength, reference, target and reflectance. Export the file again");
  // Matching stretches the visible by a factor from near 1000 nm, where water leaves almost no light to measure.
  const std::string factors = text.field("factors=");
  constexpr std::string_view matching = "matching type: ";
  if (const std::size_t at = factors.find(matching);
      at != std::string::npos && !factors.substr(at + matching.size()).starts_with("none"))
    fail_at(Code::bad_calibration, text.source,
            "its detectors were matched, which rescales each scan's visible light by its own factor. Give the file as "
            "it was before matching");
  Scan scan = scan_in(text, 0, target_column);
  scan.unit = of_target(text.field("units="));
  if (scan.unit == "irradiance") refuse_irradiance(text.source);
  if (scan.unit != "radiance") scan.unit = counts_at(text.field("integration="));
  read_date(of_target(text.field("time=")), scan);
  return scan;
}

}  // namespace limno
