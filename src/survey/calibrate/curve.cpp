#include "calibrate/curve.hpp"

#include <algorithm>
#include <map>

#include "calibrate/scans.hpp"
#include "calibrate/spectrum_text.hpp"
#include "core/error.hpp"
#include "table/number.hpp"
#include "vocabulary/words.hpp"

namespace limno {

Curve read_curve(const Path& path, std::string_view keys) {
  require_size_under(path, max_scan_mb);
  const auto bare = attempt([&] {
    SpectrumText text = parse_spectrum_text(read_file(path, max_scan_mb), path.string());
    text.require_ascending();
    return text;
  });
  if (bare && bare->columns.size() == 2)
    return {.source = bare->source, .wavelengths_nm = bare->columns[0], .values = bare->columns[1]};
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
  Curve curve{.source = table.source};
  for (const auto& [at, value] : points) {
    curve.wavelengths_nm.push_back(at);
    curve.values.push_back(value);
  }
  return curve;
}

}  // namespace limno
