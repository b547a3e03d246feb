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
  // A lone letter may be a layer or a grade.
  const auto gives_unit = [&](const Record& record) {
    return record.cells[column].size() > 1 && !is_blank(record.cells[column]) && is_unit(record.cells[column]);
  };
  return 2 * std::ranges::count_if(rows, gives_unit) > std::ssize(rows);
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
         std::ranges::contains(fractions, column) || column == speciation ||
         std::ranges::contains(codes, column, &CodeColumn::column);
}

std::optional<LongColumns> find_long_columns(const Table& table) {
  const auto name = find_purpose(table.header, Purpose::parameter);
  const auto value = name ? find_purpose(table.header, Purpose::result) : std::nullopt;
  if (!name || !value) return std::nullopt;
  LongColumns columns{.name = *name,
                      .value = *value,
                      .limit = find_purpose(table.header, Purpose::limit),
                      .limit_unit = find_purpose(table.header, Purpose::limit_unit),

                      .speciation = find_purpose(table.header, Purpose::speciation)};
  for (std::size_t c = 0; c < table.header.size(); ++c) {
    if (read_header(table.header[c]).purpose == Purpose::fraction) columns.fractions.push_back(c);
    // A lab may give each result as text too, and only there with its sign.
    const auto gives_sign = [&](const Record& record) {
      const std::string_view cell = record.cells[c];
      return cell.size() > 1 && (cell.front() == '<' || cell.front() == '>') && parse_double(trim(cell.substr(1))) &&
             parse_double(trim(cell.substr(1))) == parse_double(record.cells[*value]);
    };
    if (!columns.has(c) && std::ranges::any_of(table.records, gives_sign))
      columns.codes.push_back({header_of_signs(), c});
  }
  find_units(table, columns);
  for (const CodeColumn& codes : find_code_columns(table)) {
    if (!codes.is_of_sample && codes.subject.empty() && !columns.has(codes.column)) columns.codes.push_back(codes);
  }
  return columns;
}

std::string fraction_in(const Table& table, const Record& record, const LongColumns& columns) {
  std::vector<std::string> words;
  for (const std::size_t column : columns.fractions) {
    const std::string& cell = record.cells[column];
    // Under "Filtered", a cell says yes or no.
    if (is_blank(cell) || find_key("n no false N No FALSE False NO", cell)) continue;
    words.push_back(find_key("y yes true Y Yes TRUE True YES", cell) ? table.header[column] : cell);
  }
  return join(words, " ");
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
