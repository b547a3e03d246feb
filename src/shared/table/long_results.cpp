#include "table/long_results.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "table/number.hpp"
#include "vocabulary/header.hpp"
#include "vocabulary/word_lists.hpp"

namespace limno {
namespace {

bool holds_units(const Table& table, std::size_t column) {
  const std::span rows = std::span(table.records).first(std::min(table.records.size(), 1000UZ));
  const auto is_ratio = [&](const Record& record) {
    return record.cells[column].contains('/') && is_unit(record.cells[column]);
  };
  return 2 * std::ranges::count_if(rows, is_ratio) > std::ssize(rows);
}

/// The first such column is the value's, unless another follows the value; one that follows the limit is the limit's.
void find_units(const Table& table, LongColumns& columns) {
  for (std::size_t c = 0; c < table.header.size(); ++c) {
    if (columns.has(c) || (read_header(table.header[c]).purpose != Purpose::unit && !holds_units(table, c))) continue;
    const bool is_limits = mentions(table.header[c], WordList::limits) || (columns.unit && columns.limit == c - 1);
    std::optional<std::size_t>& own = is_limits ? columns.limit_unit : columns.unit;
    if (!own || (!is_limits && c == columns.value + 1)) own = c;
  }
}

/// "N" is "as N".
std::string as_form(const std::string& speciation) {
  return casefold(speciation).starts_with("as ") ? speciation : "as " + speciation;
}

}  // namespace

bool LongColumns::has(std::size_t column) const {
  return column == name || column == value || column == unit || column == limit || column == limit_unit ||
         column == fraction || column == speciation || std::ranges::contains(codes, column, &CodeColumn::column);
}

std::optional<LongColumns> find_long_columns(const Table& table) {
  const auto name = find_purpose(table.header, Purpose::parameter);
  const auto value = name ? find_purpose(table.header, Purpose::result) : std::nullopt;
  if (!name || !value) return std::nullopt;
  LongColumns columns{.name = *name,
                      .value = *value,
                      .limit = find_purpose(table.header, Purpose::limit),
                      .limit_unit = find_purpose(table.header, Purpose::limit_unit),
                      .fraction = find_purpose(table.header, Purpose::fraction),
                      .speciation = find_purpose(table.header, Purpose::speciation)};
  find_units(table, columns);
  for (const CodeColumn& codes : find_code_columns(table)) {
    if (!codes.is_of_sample && codes.subject.empty() && !columns.has(codes.column)) columns.codes.push_back(codes);
  }
  return columns;
}

LongResult result_in(const Table& table, const Record& record, const LongColumns& columns, bool is_strict) {
  const auto cell = [&](std::optional<std::size_t> column) {
    return column && !is_blank(record.cells[*column]) ? record.cells[*column] : "";
  };
  LongResult result{.text = cell(columns.value), .unit = cell(columns.unit)};
  const bool says_not_detected = !parse_double(result.text) && is_listed(WordList::not_detected, result.text);
  Standing standing = says_not_detected ? Standing::below : Standing::measured;
  for (CodeColumn codes : columns.codes) {
    codes.is_open = codes.is_open || !is_strict || result.text.empty();
    standing = std::max(standing, require_code(table, record, codes));
  }
  result.is_rejected = standing == Standing::rejected;
  const bool is_limit = standing == Standing::below || standing == Standing::above;
  if (is_limit && (!spells_reading(result.text) || says_not_detected || parse_double(result.text) == 0)) {
    result.text = cell(columns.limit);
    if (!result.text.empty() && !cell(columns.limit_unit).empty()) result.unit = cell(columns.limit_unit);
  }
  if (is_limit && result.text.empty()) {
    result.text = standing == Standing::below ? "ND" : "above the limit of quantification";
  } else if (is_limit && !result.text.starts_with('<') && !result.text.starts_with('>')) {
    result.text.insert(0, standing == Standing::below ? "<" : ">");
  }
  if (!result.unit.empty() && !cell(columns.speciation).empty()) result.unit += " " + as_form(cell(columns.speciation));
  return result;
}

}  // namespace limno
