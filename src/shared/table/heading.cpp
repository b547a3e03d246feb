#include "table/heading.hpp"

#include <algorithm>
#include <map>

#include "calendar/date_format.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "options/table.hpp"
#include "table/number.hpp"
#include "vocabulary/header.hpp"

namespace limno {
namespace {

/// A header is looked for among this many records.
constexpr std::size_t most_preamble_records = 2000;
/// Under the first full row, this many more are tried for a better header.
constexpr std::size_t most_rivals = 100;
/// Names and units, and then what else a logger says of its columns.
constexpr std::size_t most_rows_below = 4;

bool has_value(const Record& record) { return std::ranges::any_of(record.cells, is_value); }

bool is_known(const Header& header) { return header.role != Role::other || header.purpose != Purpose::none; }

/// "pH" is a name before it is a unit.
bool is_unit_alone(const std::string& cell) { return is_unit(cell) && key_of(cell) != "ph"; }

/// Numbers prove nothing, since a band's header is one.
std::size_t count_names(const Record& record) {
  return static_cast<std::size_t>(std::ranges::count_if(record.cells, [](const std::string& cell) {
    return !cell.empty() && !parse_double(cell) && !is_unit_alone(cell) && is_known(read_header(cell));
  }));
}

/// In long form, the first result has a parameter's name and a unit too, and may lack a number.
bool is_first_result(std::span<const std::string> header, const Record& row) {
  const auto name = find_purpose(header, Purpose::parameter);
  return name && *name < row.cells.size() && !row.cells[*name].empty() && find_purpose(header, Purpose::result);
}

/// USGS's files give each column's width and type, as "15s".
bool is_row_of_widths(const Record& row) {
  return std::ranges::all_of(row.cells, [](std::string_view cell) {
    return cell.size() > 1 && std::string_view("sdn").contains(cell.back()) &&
           is_digits(cell.substr(0, cell.size() - 1));
  });
}

bool continues_heading(const Record& header, const Record& row) {
  if (is_row_of_widths(row) || is_row_of_units(header.cells, row)) return true;
  return !has_value(row) && count_names(row) >= 2 && !is_first_result(header.cells, row) && row.cells != header.cells;
}

/// A title is one cell at the left, and a logger's settings are pairs of a name and a value.
bool is_row_of_groups(const Record& row, const Record& header) {
  const bool is_title = filled_cells(row) == 1 && !row.cells.front().empty();
  const bool has_settings = std::ranges::any_of(row.cells, [](const std::string& cell) { return cell.ends_with(':'); });
  return row.line + 1 == header.line && !is_decoration(row) && !is_title && !has_settings && !has_value(row);
}

/// The first record that is about as full as a typical one, since titles and export details are much emptier; or a
/// later one without values that has more names.
std::size_t find_header(std::span<const Record> records) {
  std::vector<std::size_t> counts;
  for (const Record& record : records) {
    if (!is_decoration(record)) counts.push_back(filled_cells(record));
  }
  if (counts.empty()) return records.size() - 1;
  std::ranges::sort(counts);
  const std::size_t typical = counts[counts.size() * 3 / 4];
  const auto is_full = [&](const Record& record) {
    // pandas and R leave the header of their index column blank.
    return !is_decoration(record) && 3 * (filled_cells(record) + (record.cells.front().empty() ? 1 : 0)) > 2 * typical;
  };
  const auto first = static_cast<std::size_t>(std::ranges::find_if(records, is_full) - records.begin());
  std::size_t best = first;
  std::size_t most_names = std::max(1UZ, count_names(records[first]));
  // A header that is known and has values under it starts the table, whatever follows.
  if (most_names > 1 && !has_value(records[first])) return first;
  for (std::size_t r = first + 1; r < std::min({records.size() - 1, first + most_rivals, most_preamble_records}); ++r) {
    if (!is_full(records[r]) || has_value(records[r]) || count_names(records[r]) <= most_names) continue;
    best = r;
    most_names = count_names(records[r]);
  }
  return best;
}

/// What a group says of one of its parameters is applied, or else leaves that column unread.
std::string name_in_group(const std::string& group, const std::string& name) {
  std::string joined = group + " " + name;
  const Header header = read_header(name);
  const Header together = read_header(joined);
  if (together.conversion) return together.conversion == header.conversion ? name : joined;
  if (is_about_elsewhere(Pieces(group))) return joined;
  if (header.parameter->unit.empty()) return name;
  const bool has_own_unit = header.conversion && casefold(name) != header.parameter->name;
  if (narrows_parameter(Pieces(group))) return joined;
  if (has_own_unit) return name;
  if (const auto unit = unit_within(group, *header.parameter)) return fmt::format("{} ({})", name, *unit);
  return is_unit(group) || read_header(group).unit ? joined : name;
}

struct Stacked {
  /// The cell above, or if that is empty, the last one to its left that is not.
  std::string upper;
  std::string lower;
  bool is_directly_above = false;
  /// Another column has the same lower cell.
  bool is_repeated = false;
};

std::string merged_name(const Stacked& cells, bool upper_is_main) {
  const auto& [upper, lower, is_directly_above, is_repeated] = cells;
  if (key_of(lower).empty() || upper == lower) return is_directly_above ? upper : lower;
  if (upper.empty()) return lower;
  std::string joined = upper + " " + lower;
  const Header top = read_header(upper);
  if (is_unit_alone(lower)) {
    const std::vector<std::string> phrases = Pieces(upper).phrases();
    const bool says_so_already = top.unit && std::ranges::contains(phrases, Pieces(lower).key());
    const bool is_wanted = !describes_sample(top.role) || read_header(joined).role == top.role;
    return says_so_already || !is_wanted ? upper : joined;
  }
  const Header bottom = read_header(lower);
  if (bottom.role == Role::parameter) return is_repeated ? joined : name_in_group(upper, lower);
  if (is_directly_above && is_known(read_header(joined))) return joined;
  if (is_known(bottom) && bottom.role != Role::parameter && top.role != Role::parameter) return lower;
  // Even a unit that limno does not know must stop a parameter from being taken in the default one.
  const bool is_about_parameter = top.parameter ? !top.parameter->unit.empty() || !is_directly_above
                                                : bottom.parameter != nullptr && is_about_elsewhere(Pieces(upper));
  if (is_about_parameter || (is_repeated && (!upper_is_main || bottom.parameter))) return joined;
  return upper_is_main && is_directly_above ? upper : lower;
}

std::vector<std::string> merge_rows(std::vector<std::string> upper, std::vector<std::string> lower,
                                    bool upper_is_main) {
  upper.resize(std::max(upper.size(), lower.size()));
  lower.resize(upper.size());
  std::map<std::string, std::size_t> counts;
  for (const std::string& cell : lower) ++counts[cell];
  std::string group;
  for (std::size_t c = 0; c < upper.size(); ++c) {
    const bool is_directly_above = !upper[c].empty();
    if (is_directly_above || lower[c].empty()) group = upper[c];
    upper[c] = merged_name({group, lower[c], is_directly_above, counts[lower[c]] > 1}, upper_is_main);
    // A cell that is merged downwards is no group.
    if (lower[c].empty() || lower[c] == group) group.clear();
  }
  return upper;
}

}  // namespace

std::optional<std::string> unit_within(const std::string& text, const Parameter& parameter) {
  // A shorter phrase may be a word, as "in" is.
  constexpr std::size_t shortest_unit = 3;
  const Pieces words(text);
  for (const std::string& phrase : words.phrases()) {
    if (phrase.size() < shortest_unit && !text.contains("(" + phrase + ")")) continue;
    if (!is_unit(phrase) || !find_conversion(parameter, phrase)) continue;
    return find_conversion(parameter, phrase) == Conversion() ? std::string(parameter.unit) : phrase;
  }
  return std::nullopt;
}

std::vector<std::string> notes_in(std::span<const Record> preamble) {
  constexpr std::size_t most_notes = 200;
  std::vector<std::string> notes;
  for (const Record& record : preamble) {
    for (const std::string& cell : record.cells) {
      if (!cell.empty() && notes.size() < most_notes) notes.push_back(cell);
    }
  }
  return notes;
}

std::size_t filled_cells(const Record& record) {
  return record.cells.size() - static_cast<std::size_t>(std::ranges::count_if(record.cells, &std::string::empty));
}

bool is_decoration(const Record& record) {
  const auto is_rule = [](const std::string& cell) { return cell.find_first_not_of("-=_ ") == std::string::npos; };
  if (std::ranges::all_of(record.cells, is_rule)) return true;
  const std::string& first = record.cells.front();
  return first.starts_with("```") || (first.starts_with('#') && filled_cells(record) == 1);
}

bool is_value(const std::string& cell) {
  if (cell.empty()) return false;
  if (parse_double(cell) || spells_reading(cell)) return true;
  const std::optional<Spelling> date =
      cell.find_first_of("0123456789") == std::string::npos ? std::nullopt : spell_date(cell);
  return date && !formats_of(date->day).empty();
}

bool is_spelled_date(const std::string& cell) { return is_value(cell) && !spells_reading(cell); }

bool is_long_form(std::span<const std::string> header) {
  return find_purpose(header, Purpose::parameter) && find_purpose(header, Purpose::result);
}

bool is_row_of_units(std::span<const std::string> header, const Record& row) {
  return std::ranges::any_of(row.cells, is_unit_alone) && !has_value(row) && !is_first_result(header, row);
}

std::vector<std::string> merge_heading(std::span<const Record> rows, std::size_t main) {
  std::vector<std::string> names = rows.front().cells;
  for (std::size_t r = 1; r < rows.size(); ++r) {
    if (!is_row_of_widths(rows[r]) && !is_decoration(rows[r]))
      names = merge_rows(std::move(names), rows[r].cells, r > main);
  }
  return names;
}

Heading heading_around(std::span<const Record> records, std::size_t header) {
  Heading heading{.first = header, .end = header + 1};
  if (header > 0 && is_row_of_groups(records[header - 1], records[header])) --heading.first;
  std::vector<Record> rows(records.begin() + static_cast<std::ptrdiff_t>(heading.first),
                           records.begin() + static_cast<std::ptrdiff_t>(heading.end));
  bool has_ended = false;
  for (std::size_t r = header + 1; r < std::min(records.size(), header + 1 + most_rows_below); ++r) {
    if (is_decoration(records[r])) continue;
    // A row that is labelled "Units" may come under others, such as the methods.
    const bool is_labelled = read_header(records[r].cells.front()).purpose == Purpose::unit &&
                             is_row_of_units(records[header].cells, records[r]);
    has_ended = has_ended || !continues_heading(records[header], records[r]);
    if (has_ended && !is_labelled) continue;
    rows.push_back(records[r]);
    if (is_labelled) rows.back().cells.front().clear();
    heading.end = r + 1;
  }
  heading.names = merge_heading(rows, header - heading.first);
  return heading;
}

Heading find_heading(std::span<const Record> records, std::size_t header_row, const std::string& source) {
  if (header_row == 0) return heading_around(records, find_header(records));
  const auto header = std::ranges::find(records, header_row, &Record::line);
  if (header == records.end() || filled_cells(*header) == 0)
    fail_at(Code::bad_layout, source, "row {} is empty, and so is not the header. Correct {}", header_row,
            option::header_row);
  // Nothing above the user's row belongs to the header.
  const auto above = static_cast<std::size_t>(header - records.begin());
  Heading heading = heading_around(records.subspan(above), 0);
  return {heading.first + above, heading.end + above, std::move(heading.names)};
}

}  // namespace limno
