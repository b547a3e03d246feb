#include "table/code_columns.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "options/table.hpp"
#include "table/heading.hpp"
#include "table/number.hpp"
#include "vocabulary/header.hpp"
#include "vocabulary/word_lists.hpp"

namespace limno {
namespace {

bool holds_signs(const Table& table, std::size_t column) {
  return std::ranges::any_of(table.records, [&](const Record& record) {
    const std::string& cell = record.cells[column];
    return !cell.empty() && cell.size() <= 3 && !is_digits(cell.substr(cell.size() - 1)) &&
           find_key("< > <= >= ≤ ≥", cell);
  });
}

bool says_anything(const Table& table, const CodeColumn& codes) {
  std::set<std::string_view> seen;
  return std::ranges::any_of(table.records, [&](const Record& record) {
    const std::string& cell = record.cells[codes.column];
    return seen.insert(cell).second && !is_blank(cell) && (!parse_double(cell) || read_code(table, record, codes));
  });
}

std::optional<CodeHeader> code_header_of(const std::string& text, const std::set<std::string>& header_keys) {
  for (const CodeHeader& header : read_code_header(text)) {
    if (header.subject.empty()) return header;
    if (!header.is_of_sample && (header_keys.contains(header.subject) || find_parameter(header.subject))) return header;
  }
  return std::nullopt;
}

/// The flags of limno's own tables are about the whole prediction or grade.
bool is_limnos_own(const Table& table, std::size_t column) {
  return table.header[column].ends_with("flags") && find_column(table, "predicted limitingparameter watertosamplem");
}

void skip(Table& table, const Record& record, const std::string& cell) {
  table.skipped.push_back(message_at(Code::skipped_row, table.place_of_line(record.line),
                                     "skipped as no measurement of the water (\"{}\")", cell));
}

/// A word such as "Field blank" is plain under any header.
void skip_marked_rows(Table& table, std::size_t column) {
  std::unordered_map<std::string, bool> marks;
  std::erase_if(table.records, [&](const Record& record) {
    const std::string& cell = record.cells[column];
    if (cell.empty() || static_cast<unsigned char>(cell.front()) < 'A') return false;
    const auto [mark, is_new] = marks.try_emplace(cell);
    if (is_new) mark->second = is_listed(WordList::not_a_sample, cell) && !table.codes.contains(casefold(cell));
    if (mark->second) skip(table, record, cell);
    return mark->second;
  });
}

std::set<std::string> keys_of_values(const Table& table) {
  std::set<std::string> keys;
  for (const std::string& text : table.header) {
    const Header header = read_header(text);
    if (!describes_sample(header.role) && header.purpose == Purpose::none) keys.insert(Pieces(text).key());
  }
  return keys;
}

}  // namespace

std::vector<CodeColumn> find_code_columns(const Table& table) {
  const std::set<std::string> header_keys = keys_of_values(table);
  std::vector<CodeColumn> found;
  for (std::size_t c = 0; c < table.header.size(); ++c) {
    if (read_header(table.header[c]).role != Role::other || is_limnos_own(table, c)) continue;
    std::optional<CodeHeader> header = code_header_of(table.header[c], header_keys);
    if (!header && holds_signs(table, c)) header = header_of_signs();
    if (header && says_anything(table, {*header, c})) found.push_back({*header, c});
  }
  return found;
}

std::optional<Standing> read_code(const Table& table, const Record& record, const CodeColumn& codes) {
  const std::string& cell = record.cells[codes.column];
  if (cell.empty()) return std::nullopt;
  if (const auto own = table.codes.empty() ? table.codes.end() : table.codes.find(casefold(cell));
      own != table.codes.end())
    return own->second;
  return read_code(*codes.scheme, cell);
}

Standing require_code(const Table& table, const Record& record, const CodeColumn& codes) {
  const std::optional<Standing> standing = read_code(table, record, codes);
  const std::string& cell = record.cells[codes.column];
  if (!standing && !codes.is_open && !is_blank(cell) && !parse_double(cell))
    fail_at(Code::bad_value, table.place_of_line(record.line),
            "limno does not know what \"{}\" under \"{}\" says of the result. Explain it as in {}, where the meaning "
            "is measured, below, above or rejected. Or drop the column with {}",
            cell, table.header[codes.column], option::code(cell + "=measured"),
            option::column(table.header[codes.column] + "=_"));
  return standing.value_or(Standing::measured);
}

void skip_rejected_samples(Table& table) {
  const bool is_long = is_long_form(table.header);
  if (!is_long && std::ranges::none_of(table.header, names_parameter)) return;
  const std::vector<CodeColumn> code_columns = find_code_columns(table);
  for (std::size_t c = 0; c < table.header.size(); ++c) {
    const auto codes = std::ranges::find(code_columns, c, &CodeColumn::column);
    const bool is_about_one_value = codes != code_columns.end() && !codes->is_of_sample;
    if (!is_about_one_value && !names_parameter(table.header[c]) && !is_limnos_own(table, c))
      skip_marked_rows(table, c);
  }
  for (CodeColumn codes : code_columns) {
    if (!codes.is_of_sample) continue;
    // In a wide table, "Medium" may be anything.
    codes.is_open = codes.is_open || !is_long;
    std::unordered_map<std::string, Standing> standings;
    std::erase_if(table.records, [&](const Record& record) {
      const std::string& cell = record.cells[codes.column];
      if (!standings.contains(cell)) standings[cell] = require_code(table, record, codes);
      if (standings[cell] == Standing::rejected) skip(table, record, cell);
      return standings[cell] == Standing::rejected;
    });
  }
}

std::map<std::string, Standing> codes_from(std::span<const std::string> declarations) {
  std::map<std::string, Standing> codes;
  for (const std::string& text : declarations) {
    const std::size_t equals = text.rfind('=');
    const auto standing = equals == std::string::npos
                              ? std::nullopt
                              : find_key("measured above below rejected", casefold(text.substr(equals + 1)));
    if (!standing)
      fail_usage("\"{}\" does not say what a code means. Write CODE=measured, CODE=below, CODE=above or CODE=rejected",
                 text);
    codes[casefold(text.substr(0, equals))] = static_cast<Standing>(*standing);
  }
  return codes;
}

}  // namespace limno
