#include "table/table.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/matrix.hpp"
#include "core/text.hpp"
#include "options/table.hpp"
#include "spectra/bands.hpp"
#include "table/code_columns.hpp"
#include "table/heading.hpp"
#include "table/long_results.hpp"
#include "table/misreadings.hpp"
#include "table/number.hpp"
#include "table/sources.hpp"
#include "vocabulary/header.hpp"

namespace limno {
namespace {

Table table_of(Sheet sheet, const Path& path) {
  return {.source = path.string(),
          .format = std::move(sheet.format),
          .line_name = std::move(sheet.line_name),
          .header = std::move(sheet.header),
          .records = std::move(sheet.records),
          .crs = std::move(sheet.crs)};
}

bool holds_samples(const Sheet& sheet, std::size_t header_row) {
  if (!sheet.header.empty() || sheet.records.size() < 2) return !sheet.header.empty() && !sheet.records.empty();
  const auto heading = attempt([&] { return find_heading(sheet.records, header_row, ""); });
  if (!heading || heading->end == sheet.records.size()) return false;
  return is_long_form(heading->names) || std::ranges::any_of(heading->names, [](const std::string& text) {
           const Role role = read_header(text).role;
           return role == Role::parameter || role == Role::band || role == Role::x;
         });
}

void drop_empty_columns(Table& table) {
  Rows kept = all_rows(table.header.size());
  std::erase_if(kept, [&](std::size_t c) {
    return table.header[c].empty() &&
           std::ranges::all_of(table.records, [&](const Record& record) { return record.cells[c].empty(); });
  });
  if (kept.size() == table.header.size()) return;
  table.header = take(table.header, kept);
  for (Record& record : table.records) record.cells = take(record.cells, kept);
}

Table read_source(const Path& path, const TableOptions& options) {
  Table table = read_records(path, options);
  if (!table.header.empty()) return table;
  find_layout(table, options.header_row);
  drop_empty_columns(table);
  return table;
}

struct Renaming {
  std::string header;
  std::string name;
  bool is_used = false;
};

std::vector<Renaming> renamings_in(const TableOptions& options) {
  std::vector<Renaming> renamings;
  for (const std::string& text : options.names) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos || trim(text.substr(equals + 1)).empty())
      fail_usage("\"{}\" does not name a column. Write HEADER=NAME, such as \"Clorofila (a)=chla ug/L\"", text);
    renamings.push_back({.header = text.substr(0, equals), .name = std::string(trim(text.substr(equals + 1)))});
  }
  return renamings;
}

void rename_columns(Table& table, std::vector<Renaming>& renamings) {
  for (std::size_t c = table.header.size(); c-- > 0;) {
    const auto renaming = std::ranges::find(renamings, casefold(table.header[c]),
                                            [](const Renaming& one) { return casefold(one.header); });
    if (renaming == renamings.end()) continue;
    renaming->is_used = true;
    table.header[c] = renaming->name;
    if (renaming->name != "_") continue;
    table.header.erase(table.header.begin() + static_cast<std::ptrdiff_t>(c));
    for (Record& record : table.records) record.cells.erase(record.cells.begin() + static_cast<std::ptrdiff_t>(c));
  }
}

/// In long form, the parameters' names are cells.
void rename_results(Table& table, std::size_t name_column, std::vector<Renaming>& renamings) {
  if (renamings.empty()) return;
  std::map<std::string, Renaming*> by_name;
  for (Renaming& renaming : renamings) by_name.emplace(casefold(renaming.header), &renaming);
  for (Record& record : table.records) {
    const auto found = by_name.find(casefold(record.cells[name_column]));
    if (found == by_name.end()) continue;
    found->second->is_used = true;
    record.cells[name_column] = found->second->name;
  }
  std::erase_if(table.records, [&](const Record& record) { return record.cells[name_column] == "_"; });
}

/// A no-break or invisible space must not make a second station.
void tidy_names(Table& table) {
  constexpr auto spaces = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"\u00a0", " "}, {"\u202f", " "}, {"\u3000", " "}, {"\u200b", ""}});
  for (std::size_t c = 0; c < table.header.size(); ++c) {
    if (read_header(table.header[c]).role > Role::flight) continue;
    for (Record& record : table.records) {
      std::string& name = record.cells[c];
      if (std::ranges::all_of(name, [](unsigned char byte) { return byte < 0x80; })) continue;
      for (const auto& [space, plain] : spaces) {
        for (std::size_t at = name.find(space); at != std::string::npos; at = name.find(space, at))
          name.replace(at, space.size(), plain);
      }
    }
  }
}

/// The steps that come before widening.
void prepare(Table& table, const TableOptions& options, std::vector<Renaming>& renamings) {
  rename_columns(table, renamings);
  tidy_names(table);
  table.codes = codes_from(options.codes);
  if (!options.keeps_long_form) skip_rejected_samples(table);
}

void apply_options(Table& table, const TableOptions& options) {
  if (options.encoding.empty()) refuse_garbled_headers(table);
  for (std::string& header : table.header) {
    if (options.is_rrs && parse_wavelength(header)) header.insert(0, "Rrs_");
  }
  if (!options.crs.empty() && table.crs.empty()) table.crs = options.crs;
  table.date_order = options.date_order;
  table.decimal_declared = options.decimal != DecimalMark::unknown;
  table.decimals =
      table.decimal_declared ? std::vector(table.header.size(), options.decimal) : find_decimal_marks(table);
}

void finish(Table& table, const TableOptions& options, std::vector<Renaming>& renamings) {
  prepare(table, options, renamings);
  if (const auto columns = options.keeps_long_form ? std::nullopt : find_long_columns(table)) {
    rename_results(table, columns->name, renamings);
    widen(table, *columns);
    // The user may also name a column as it stands after widening.
    rename_columns(table, renamings);
  }
  apply_options(table, options);
}

/// A program's table has its header already, and its blank rows stay, so that results line up with it.
Table from_cells(Table table) {
  require_columns_within_limit(table.header.size(), table.source);
  if (!table.records.empty() && is_row_of_units(table.header, table.records.front())) {
    table.header = merge_heading(std::array{Record{.cells = table.header}, table.records.front()}, 0);
    table.records.erase(table.records.begin());
  }
  skip_summary_rows(table);
  return table;
}

Table read_one(const TableSource& source, const TableOptions& options, std::vector<Renaming>& renamings) {
  const Path* path = std::get_if<Path>(&source);
  Table table = path ? read_source(*path, options) : from_cells(std::get<Table>(source));
  if (table.records.empty())
    fail_at(Code::wrong_file, table.source,
            "there are no rows of data under the header. Check that it is the right file");
  finish(table, options, renamings);
  return table;
}

}  // namespace

Table read_records(const Path& path, const TableOptions& options) {
  std::vector<Sheet> sheets = read_sheets(path, options.sheet, options.encoding);
  if (sheets.size() == 1) return table_of(std::move(sheets.front()), path);
  std::vector<std::string> names;
  for (const Sheet& sheet : sheets) names.push_back(sheet.name);
  std::erase_if(sheets, [&](const Sheet& sheet) { return !holds_samples(sheet, options.header_row); });
  if (sheets.size() != 1)
    fail_at(Code::bad_layout, path.string(),
            "it is not clear which sheet or layer holds the samples. Choose one of {} with {}", join_some(names),
            option::sheet);
  return table_of(std::move(sheets.front()), path);
}

void finish_table(Table& table, const TableOptions& options) {
  std::vector<Renaming> renamings = renamings_in(options);
  finish(table, options, renamings);
}

bool finish_part(Table& part, const TableOptions& options) {
  std::vector<Renaming> renamings = renamings_in(options);
  prepare(part, options, renamings);
  apply_options(part, options);
  return std::ranges::all_of(renamings, &Renaming::is_used);
}

void reconcile_decimals(Table& part, std::span<const DecimalMark> of_first_part) {
  for (std::size_t c = 0; c < of_first_part.size(); ++c) {
    if (part.decimals[c] != of_first_part[c]) part.decimals[c] = DecimalMark::unknown;
  }
}

std::string Table::place_of_line(std::size_t line) const { return fmt::format("{}, {} {}", source, line_name, line); }

std::optional<std::size_t> find_column(const Table& table, std::string_view keys) {
  const auto found = std::ranges::find_if(
      table.header, [&](const std::string& text) { return find_key(keys, key_of(text)).has_value(); });
  return found == table.header.end() ? std::nullopt
                                     : std::optional(static_cast<std::size_t>(found - table.header.begin()));
}

Table read_table(const TableSource& source, const TableOptions& options) {
  std::vector<Renaming> renamings = renamings_in(options);
  Table table = read_one(source, options, renamings);
  if (!options.spectra.empty()) {
    TableOptions its_own = options;
    its_own.sheet.clear();
    its_own.header_row = 0;
    join_spectra(table, read_one(options.spectra, its_own, renamings));
  }
  for (const Renaming& renaming : renamings) {
    if (!renaming.is_used && !options.names_are_optional)
      fail_at(Code::missing_column, table.source, "there is no column \"{}\" to name. Choose from {}", renaming.header,
              join_some(table.header, 40));
  }
  return table;
}

}  // namespace limno
