#include "table/companion_columns.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/matrix.hpp"

namespace limno {
namespace {

using Meanings = std::vector<ColumnMeaning>;

bool names_units(const std::string& word) { return read_header(word).purpose == Purpose::unit; }

bool holds_units(const Table& table, std::size_t column) {
  return std::ranges::any_of(words_of(table.header[column]), names_units) &&
         std::ranges::any_of(table.records, [&](const Record& record) { return is_unit(record.cells[column]); });
}

bool is_flag_header(const std::string& text) { return !read_code_header(text).empty() && !read_header(text).unit; }

bool holds_values(const Table& table, const Meanings& meanings, std::size_t column) {
  if (column >= meanings.size()) return false;
  const ColumnMeaning& meaning = meanings[column];
  if (meaning.role != Role::other || meaning.purpose != Purpose::none) return meaning.role == Role::parameter;
  return std::ranges::any_of(table.records, [&](const Record& record) { return spells_reading(record.cells[column]); });
}

Rows parameter_columns(const Meanings& meanings, const Parameter* only) {
  Rows found = all_rows(meanings.size());
  std::erase_if(found, [&](std::size_t c) {
    return meanings[c].role != Role::parameter || (only && meanings[c].parameter != only);
  });
  return found;
}

std::optional<std::size_t> only_one(const Table& table, std::size_t companion, const Rows& owners) {
  if (owners.size() > 1) {
    fail_at(Code::ambiguous_column, table.source,
            "\"{}\" could be about \"{}\" or \"{}\". Start its header with the parameter's name",
            table.header[companion], table.header[owners[0]], table.header[owners[1]]);
  }
  return owners.empty() ? std::nullopt : std::optional(owners.front());
}

/// The parameter that its header names, or the only one, or the one before it.
std::optional<std::size_t> owner_of_units(const Table& table, const Meanings& meanings, std::size_t units,
                                          bool follows_codes) {
  const Parameter* named = meanings[units].parameter;
  Rows owners = parameter_columns(meanings, named);
  if (!named && (owners.size() > 1 || meanings[units].purpose != Purpose::unit))
    std::erase_if(owners, [&](std::size_t c) { return c + (follows_codes ? 2 : 1) != units; });
  return only_one(table, units, owners);
}

/// The columns of values beside it. Where values and codes alternate, the ends of the run show which comes first.
Rows neighbours_of(const Table& table, const Meanings& meanings, std::size_t codes) {
  std::size_t first = codes;
  std::size_t last = codes;
  while (first >= 2 && table.header[first - 2] == table.header[codes]) first -= 2;
  while (last + 2 < meanings.size() && table.header[last + 2] == table.header[codes]) last += 2;
  Rows owners;
  if (first > 0 && holds_values(table, meanings, first - 1)) owners.push_back(codes - 1);
  if (holds_values(table, meanings, last + 1)) owners.push_back(codes + 1);
  return owners;
}

std::optional<std::size_t> owner_of_codes(const Table& table, const Meanings& meanings, const CodeColumn& codes) {
  if (!codes.subject.empty()) {
    for (std::size_t c = 0; c < meanings.size(); ++c) {
      if (Pieces(table.header[c]).key() == codes.subject) return c;
    }
    return only_one(table, codes.column, parameter_columns(meanings, find_parameter(codes.subject)));
  }
  std::optional<Standing> gravest;
  for (const Record& record : table.records) gravest = std::max(gravest, read_code(table, record, codes));
  if (gravest <= Standing::measured) return std::nullopt;
  const Rows all = parameter_columns(meanings, meanings[codes.column].parameter);
  const Rows beside = neighbours_of(table, meanings, codes.column);
  // One flag after many parameters may well reject them all.
  const bool may_be_of_row = gravest == Standing::rejected && all.size() > 1 &&
                             std::ranges::count(table.header, table.header[codes.column]) == 1;
  const bool names_parameter = meanings[codes.column].parameter != nullptr;
  return only_one(table, codes.column, beside.empty() || may_be_of_row || names_parameter ? all : beside);
}

}  // namespace

void attach_companion_columns(const Table& table, Meanings& meanings) {
  const std::vector<CodeColumn> code_columns = find_code_columns(table);
  for (std::size_t column = 0; column < meanings.size(); ++column) {
    if (meanings[column].role == Role::band || !holds_units(table, column)) continue;
    // "pH units" alone reads as the parameter itself.
    meanings[column].role = Role::other;
    meanings[column].conversion.reset();
    const auto owner =
        owner_of_units(table, meanings, column, std::ranges::contains(code_columns, column - 1, &CodeColumn::column));
    if (!owner || meanings[*owner].declared || meanings[*owner].parameter->unit.empty()) continue;
    ColumnMeaning& meaning = meanings[*owner];
    meaning.unit_column = column;
    meaning.conversion = Conversion();
    meaning.unit = meaning.parameter->unit;
  }
  // "NH3 flag" does not look like ammonia.
  for (std::size_t column = 0; column < meanings.size(); ++column) {
    if (meanings[column].role == Role::other && meanings[column].parameter && is_flag_header(table.header[column]))
      meanings[column].parameter = nullptr;
  }
  for (CodeColumn codes : code_columns) {
    const auto owner = codes.is_of_sample ? std::nullopt : owner_of_codes(table, meanings, codes);
    if (!owner) continue;
    // An unknown code need not stop the run for a column that limno only carries along.
    codes.is_open = codes.is_open || meanings[*owner].role != Role::parameter;
    meanings[*owner].code_columns.push_back(codes);
    meanings[codes.column].parameter = nullptr;
  }
}

}  // namespace limno
