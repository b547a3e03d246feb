#include "matchup/matchup_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/text.hpp"
#include "options/table.hpp"
#include "samples/matchup_schema.hpp"
#include "spectra/bands.hpp"

namespace limno {
namespace {

/// A sheet's own header, unless a reader of the matchups would take it for one of limno's columns.
std::string carried_name(const ColumnMeaning& meaning) {
  const std::string folded = casefold(meaning.name);
  const bool clashes = meaning.role == Role::band || folded.starts_with("footprint_") || folded == "match_flags" ||
                       folded == water_distance_column;
  if (!clashes) return meaning.name;
  if (meaning.is_rrs) return "sheet_Rrs_" + meaning.name;
  return "sheet_" + meaning.name;
}

std::string carried_cell(const Table& sheet, const Columns& columns, std::size_t record, std::size_t column,
                         const Job& job) {
  const ColumnMeaning& meaning = columns[column];
  if (!meaning.conversion || meaning.name != meaning.parameter->name) return plain_cell(sheet, record, column);
  const Reading reading = columns.read(record, column);
  if (reading.kind == Reading::Kind::unreadable) {
    job.warn(message_at(Code::bad_value, sheet.place(record),
                        "\"{}\" under \"{}\" is not a number, and counts as missing",
                        sheet.records[record].cells[column], sheet.header[column]));
  }
  return to_text(reading);
}

}  // namespace

Table matchup_table(const Table& sheet, const Columns& columns, std::span<const Matchup> matchups,
                    std::span<const double> wavelengths_nm, const Preprocessing& preprocessing, const Job& job) {
  Table table{.source = sheet.source, .line_name = sheet.line_name};
  for (const Matchup& matchup : matchups) table.records.push_back({.line = sheet.records[matchup.record].line});
  const auto add = [&](const std::string& name, const std::function<std::string(const Matchup&)>& cell) {
    table.header.push_back(name);
    for (std::size_t i = 0; i < matchups.size(); ++i) table.records[i].cells.push_back(cell(matchups[i]));
  };

  add("id", [&](const Matchup& m) { return columns.id(m.record); });
  if (columns.find(Role::site)) add("site", [&](const Matchup& m) { return columns.text(m.record, Role::site); });
  add("flight", [](const Matchup& m) { return m.flight; });
  if (std::ranges::any_of(matchups, [](const Matchup& m) { return m.date.has_value(); })) {
    add("date", [](const Matchup& m) { return m.date.transform(iso).value_or(""); });
  }
  add("lon", [](const Matchup& m) { return fmt::format("{:.8f}", m.degrees.x); });
  add("lat", [](const Matchup& m) { return fmt::format("{:.8f}", m.degrees.y); });

  for (std::size_t column = 0; column < columns.size(); ++column) {
    const ColumnMeaning& meaning = columns[column];
    if (describes_sample(meaning.role) || meaning.name.empty()) continue;
    if (meaning.role == Role::parameter && !meaning.conversion) {
      job.warn(message_at(Code::unknown_unit, sheet.source,
                          "the unit of \"{}\" is unknown, so its values are kept as they are. Declare it with {}",
                          meaning.name, option::unit(fmt::format("{}=UNIT", meaning.name))));
    }
    add(carried_name(meaning), [&](const Matchup& m) { return carried_cell(sheet, columns, m.record, column, job); });
  }

  add(radius_column, [&](const Matchup&) { return fmt::format("{}", preprocessing.radius_m); });
  if (const auto lowest = preprocessing.ndwi_min)
    add(ndwi_column, [&](const Matchup&) { return fmt::format("{}", *lowest); });
  if (std::string steps = steps_text(preprocessing); !steps.empty())
    add(steps_column, [&](const Matchup&) { return steps; });
  if (std::ranges::any_of(matchups, [](const Matchup& m) { return m.factors.is_checked; }))
    add(factors_column, [](const Matchup& m) { return to_text(m.factors); });
  add("footprint_pixels", [](const Matchup& m) { return std::to_string(m.extracted.pixels); });
  add(water_distance_column,
      [](const Matchup& m) { return m.water_distance_m ? fmt::format("{:.1f}", *m.water_distance_m) : ""; });
  add("match_flags", [](const Matchup& m) { return flag_names(m.extracted.flags); });
  for (std::size_t band = 0; band < wavelengths_nm.size(); ++band) {
    add(band_name(wavelengths_nm[band]), [&](const Matchup& m) {
      return std::isnan(m.extracted.spectrum[band]) ? "" : fmt::format("{}", m.extracted.spectrum[band]);
    });
  }
  table.decimals.assign(table.header.size(), DecimalMark::point);
  return table;
}

}  // namespace limno
