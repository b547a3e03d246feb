#include "table/scans.hpp"

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "options/imagery.hpp"
#include "table/number.hpp"
#include "vocabulary/parameters.hpp"

namespace limno {
namespace {

std::vector<std::string> lines_of(std::string text) {
  // The instrument's header is copied with its padding of NULs.
  std::erase(text, '\0');
  if (text.starts_with("\ufeff")) text.erase(0, 3);
  if (!text.contains('\n')) std::ranges::replace(text, '\r', '\n');
  return split(text, '\n');
}

/// Nothing unless the whole line is numbers. A comma is a decimal mark where something else separates them.
std::optional<std::vector<double>> numbers_in(std::string line) {
  const bool comma_separates = line.find_first_of("\t; ") == std::string::npos || line.contains('.');
  std::ranges::replace(line, ',', comma_separates ? ' ' : '.');
  std::ranges::replace_if(line, [](char c) { return c == '\t' || c == ';'; }, ' ');
  std::vector<double> numbers;
  for (const std::string& word : split(line, ' ')) {
    const auto number = parse_double(word);
    if (!number && !word.empty()) return std::nullopt;
    if (number) numbers.push_back(*number);
  }
  return numbers;
}

void read_header_line(const std::string& line, Scan& scan) {
  const std::string text = casefold(line);
  const std::string_view after_colon = trim(std::string_view(text).substr(text.find(':') + 1));
  if (text.starts_with("integration time") || text.starts_with("vnir integration time"))
    scan.integration_ms = parse_double(after_colon);
  if (text.starts_with("spectrum file is reflectance") || text.starts_with("data is compared to a white reference"))
    scan.is_ratio = true;
  // The software writes month first in any locale.
  if (const auto parts = split(after_colon.substr(0, 10), '/'); text.starts_with("spectrum saved") && parts.size() == 3)
    scan.date = find_date(fmt::format("{}-{}-{}", parts[2], parts[0], parts[1]));
}

}  // namespace

std::vector<Scan> parse_scans(std::string text, const std::string& source) {
  Scan common{.source = source};
  bool is_raw = false;
  std::vector<std::vector<double>> columns;
  std::size_t line_number = 0;
  for (const std::string& line : lines_of(std::move(text))) {
    ++line_number;
    if (line.empty()) continue;
    const std::vector<double> numbers = numbers_in(line).value_or(std::vector<double>());
    if (columns.empty() && numbers.size() < 2) {
      read_header_line(line, common);
      is_raw = is_raw || casefold(line).starts_with("spectrum file is raw");
      continue;
    }
    if (columns.empty()) columns.resize(numbers.size());
    if (numbers.size() != columns.size() || numbers[0] < 200 || numbers[0] > 20'000 ||
        (!columns[0].empty() && numbers[0] <= columns[0].back())) {
      fail_at(Code::bad_layout, fmt::format("{}, line {}", source, line_number),
              "this should be a wavelength in nm, above the last, and {}. Export the file again",
              counted(columns.size() - 1, "value"));
    }
    for (std::size_t c = 0; c < numbers.size(); ++c) columns[c].push_back(numbers[c]);
  }
  if (columns.empty() || columns.front().size() < 2)
    fail_at(Code::bad_layout, source,
            "there are no lines of wavelengths and values. Export it as text, with the wavelengths");
  if (!is_raw || common.integration_ms <= 0) common.integration_ms.reset();
  common.wavelengths_nm = columns.front();
  std::vector<Scan> scans(columns.size() - 1, common);
  for (std::size_t s = 0; s < scans.size(); ++s) scans[s].values = std::move(columns[s + 1]);
  return scans;
}

std::vector<Scan> read_scans(const Path& path) { return parse_scans(read_file(path, max_scan_mb), path.string()); }

Scan read_curve(const Path& path, std::string_view keys) {
  require_size_under(path, max_scan_mb);
  auto bare = attempt([&] { return read_scans(path); });
  if (bare && bare->size() == 1) return std::move(bare->front());
  const Table table = read_table(path, {.keeps_long_form = true});
  const auto nm = find_column(table, "wavelength wavelengthnm wavelengthum nm um lambda centre center 波长");
  const auto values = std::ranges::find_if(table.header, [&](const std::string& header) {
    return !words_of(header).empty() && find_key(keys, words_of(header).front());
  });
  if (!nm || values == table.header.end())
    fail_at(Code::bad_layout, table.source,
            "it should have two columns of numbers, with wavelengths in nm ascending in the first, or else columns "
            "headed wavelength and {}",
            keys.substr(0, keys.find(' ')));
  std::map<double, double> points;
  for (std::size_t record = 0; record < table.records.size(); ++record) {
    const Reading at = read_cell(table, record, *nm);
    const Reading value = read_cell(table, record, static_cast<std::size_t>(values - table.header.begin()));
    if (!at.has_number() && !value.has_number()) continue;
    // No optical band is under 200 nm, so a small number is in micrometres.
    if (!at.has_number() || !value.has_number() ||
        !points.emplace(at.value < 20 ? 1000 * at.value : at.value, value.value).second)
      fail_at(Code::bad_layout, table.place(record), "this should be a new wavelength and its value. Correct the row");
  }
  if (points.empty())
    fail_at(Code::wrong_file, table.source, "it has no numbers under \"{}\". Check that it is the right file", *values);
  Scan curve{.source = table.source};
  for (const auto& [at, value] : points) {
    curve.wavelengths_nm.push_back(at);
    curve.values.push_back(value);
  }
  return curve;
}

Station read_station(const Path& list) {
  Station station{.id = list.stem().string()};
  std::size_t line_number = 0;
  for (std::string line : lines_of(read_file(list, 1))) {
    ++line_number;
    std::ranges::replace(line, '\t', ' ');
    std::ranges::replace(line, '\\', '/');
    const std::string_view rest =
        trim(std::string_view(line).substr(std::min(line.find_first_not_of("0123456789"), line.size())));
    if (rest.empty()) continue;
    const std::string role = casefold(rest.substr(0, rest.find(' ')));
    if (!rest.contains(' ') || !std::ranges::contains(split("water sky panel plate", ' '), role))
      fail_at(Code::bad_layout, fmt::format("{}, line {}", list.string(), line_number),
              "this should be water, sky or panel, and then a file. To name scans directly, give {}, {} and {}",
              option::water_scans, option::sky_scans, option::panel_scans);
    std::vector<Path>& reference = role == "sky" ? station.sky : station.panel;
    (role == "water" ? station.water : reference).push_back(list.parent_path() / trim(rest.substr(rest.find(' '))));
  }
  return station;
}

}  // namespace limno
