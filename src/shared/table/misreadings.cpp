#include "table/misreadings.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "core/error.hpp"
#include "options/table.hpp"
#include "table/heading.hpp"
#include "table/number.hpp"
#include "vocabulary/header.hpp"

namespace limno {
namespace {

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

/// In UTF-8, the upper half of Latin-1 starts with one of two bytes.
bool starts_latin1(char c) { return c == '\xc2' || c == '\xc3'; }

bool is_garbled(const std::string& header) {
  // Two Chinese characters become this many of Latin-1, which no language puts in a row.
  constexpr std::ptrdiff_t garbled_word = 4;
  // A degree or micro sign becomes one or two other characters, of two bytes each.
  constexpr std::size_t garbled_sign_bytes = 4;
  for (const auto run : std::views::chunk_by(header, [](char a, char b) { return is_ascii(a) == is_ascii(b); })) {
    if (std::ranges::count_if(run, starts_latin1) >= garbled_word) return true;
    if (is_ascii(run.front()) || run.size() > garbled_sign_bytes || static_cast<unsigned char>(run.front()) >= 0xe3)
      continue;
    for (const std::string_view sign : {"°", "µ"}) {
      const auto at = static_cast<std::size_t>(run.begin() - header.begin());
      if (read_header(std::string(header).replace(at, run.size(), sign)).conversion) return true;
    }
  }
  return false;
}

}  // namespace

void refuse_parameters_in_rows(const Table& table) {
  constexpr std::size_t most_rows_tried = 200;
  constexpr std::size_t fewest_parameters = 2;
  const auto is_measured = [](const std::string& text) {
    return names_parameter(text) || read_header(text).role == Role::band;
  };
  if (std::ranges::any_of(table.header, is_measured)) return;
  const auto unit_column = find_purpose(table.header, Purpose::unit);
  const std::span rows = std::span(table.records).first(std::min(table.records.size(), most_rows_tried));
  for (std::size_t c = 0; c < table.header.size(); ++c) {
    std::set<const Parameter*> named;
    for (const Record& record : rows) {
      if (!spells_reading(record.cells[c]) && !is_unit(record.cells[c]))
        named.insert(read_header(record.cells[c]).parameter);
    }
    named.erase(nullptr);
    if (named.size() < (unit_column ? 1 : fewest_parameters)) continue;
    fail_at(Code::bad_layout, table.source,
            "its parameters are in the rows, under \"{}\". If each row is one result, name that column and the values' "
            "with {} and {}. If each column is a sample, transpose the table",
            table.header[c], option::column(table.header[c] + "=parameter"), option::column("HEADER=value"));
  }
}

void refuse_units_above_header(const Table& table, std::span<const ColumnMeaning> meanings) {
  for (std::size_t c = 0; c < meanings.size(); ++c) {
    const Parameter* parameter = meanings[c].parameter;
    if (meanings[c].role != Role::parameter || meanings[c].declared || meanings[c].unit_column ||
        key_of(table.header[c]) != parameter->name)
      continue;
    for (const std::string& note : table.notes) {
      const std::optional<std::string> unit = unit_within(note, *parameter);
      if (unit && *unit != parameter->unit)
        fail_at(Code::unknown_unit, table.source,
                "\"{}\" has no unit, and \"{}\" above it mentions one. Declare the unit with {}", table.header[c], note,
                option::unit(table.header[c] + "=UNIT"));
    }
  }
}

void refuse_garbled_headers(const Table& table) {
  for (const std::string& header : table.header) {
    if (std::ranges::all_of(header, is_ascii) || read_header(header).role != Role::other || !is_garbled(header))
      continue;
    fail_at(Code::unknown_encoding, table.source,
            "the header \"{}\" is garbled. Name the file's encoding with {} (such as GB18030, CP437 or MACINTOSH), or "
            "retype the header",
            header, option::encoding);
  }
}

}  // namespace limno
