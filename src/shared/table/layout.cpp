#include <algorithm>
#include <unordered_map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "table/heading.hpp"
#include "table/number.hpp"
#include "table/sources.hpp"
#include "vocabulary/word_lists.hpp"

namespace limno {
namespace {

/// Limits are written as "6~9", "≥5" and "≤0.2". No sample has both a range and a bound.
bool holds_limits(const Record& record) {
  const auto is_bound = [](const std::string& cell) { return cell.starts_with("≤") || cell.starts_with("≥"); };
  const auto is_range = [](const std::string& cell) {
    std::string text = casefold(cell);
    std::ranges::replace(text, '~', '-');
    const std::vector<std::string> ends = split(text, '-');
    return ends.size() == 2 && parse_double(ends[0]) && parse_double(ends[1]);
  };
  return std::ranges::count_if(record.cells, is_bound) >= 2 && std::ranges::any_of(record.cells, is_range);
}

/// Remembers its answers, since most rows of a long table start with the name of a station.
class RowLabels {
 public:
  /// What the row is, if it is not a sample.
  std::string_view kind_of(const Record& record, const std::string& label) {
    if (label.front() >= '0' && label.front() <= '9' &&
        std::ranges::all_of(label, [](unsigned char c) { return c < 'a'; }))
      return "";
    const auto [known, is_new] = kinds_.try_emplace(label);
    if (is_new && is_listed(WordList::summary, label)) known->second = "a summary row";
    if (is_new && is_label_of_limits(label)) known->second = limits;
    return known->second.empty() && holds_limits(record) ? limits : known->second;
  }

 private:
  static constexpr std::string_view limits = "a row of limits";
  std::unordered_map<std::string, std::string_view> kinds_;
};

/// Whether most of a record's cells are the header's words. Bands' headers are numbers, and so prove nothing.
bool restates(const Record& record, const std::vector<std::string>& header) {
  std::size_t same = 0;
  for (std::size_t c = 0; c < std::min(header.size(), record.cells.size()); ++c) {
    if (!header[c].empty() && header[c] == record.cells[c] && !parse_double(header[c])) ++same;
  }
  return same >= 2 && 2 * same >= filled_cells(record);
}

/// An unquoted 8,5 is two cells, and pushes the rest of its row into the next columns.
bool has_split_number(std::span<const std::string> cells) {
  return std::ranges::adjacent_find(cells, [](const std::string& a, const std::string& b) {
           return is_digits(a) && is_digits(b);
         }) != cells.end();
}

void square_up(Table& table) {
  const std::size_t width = table.header.size();
  // Some programs end every row with a separator, and not the header.
  const bool all_are_wider =
      std::ranges::all_of(table.records, [&](const Record& record) { return record.cells.size() > width; });
  require_cells_within_limit(width * table.records.size(), table.source);
  for (std::size_t r = 0; r < table.records.size(); ++r) {
    std::vector<std::string>& cells = table.records[r].cells;
    const bool is_shifted = cells.size() > width && !all_are_wider && has_split_number(cells);
    while (cells.size() > width && cells.back().empty() && !is_shifted) cells.pop_back();
    if (cells.size() > width) {
      fail_at(Code::bad_layout, table.place(r),
              "there are {} cells under a header of {}. Put quotation marks around any cell that holds the separator, "
              "such as a decimal comma",
              cells.size(), width);
    }
    cells.resize(width);
  }
}

/// Notes under a table have one cell, where its samples have many.
void skip_footnotes(Table& table) {
  constexpr std::size_t shortest_note_bytes = 20;
  const auto is_note = [](const Record& record) {
    return filled_cells(record) == 1 && record.cells.front().size() >= shortest_note_bytes;
  };
  while (table.header.size() > 2 && table.records.size() > 1 && is_note(table.records.back()) &&
         !is_value(table.records.back().cells.front())) {
    table.skipped.push_back(message_at(Code::skipped_row, table.place(table.records.size() - 1),
                                       "skipped as a note (\"{}\")", table.records.back().cells.front()));
    table.records.pop_back();
  }
}

}  // namespace

std::vector<Record> find_layout(Table& table, std::size_t header_row) {
  if (std::ranges::all_of(table.records, is_decoration)) table.records.clear();
  if (table.records.empty()) return {};
  Heading heading = find_heading(table.records, header_row, table.source);
  table.header = std::move(heading.names);
  table.notes = notes_in(std::span(table.records).first(heading.first));
  const std::span rows = std::span(table.records).subspan(heading.first, heading.end - heading.first);
  std::vector<Record> typed(rows.begin(), rows.end());
  table.records.erase(table.records.begin(), table.records.begin() + static_cast<std::ptrdiff_t>(heading.end));
  continue_layout(table, typed);
  skip_footnotes(table);
  return typed;
}

void skip_summary_rows(Table& table) {
  RowLabels labels;
  bool follows_summary = false;
  std::erase_if(table.records, [&](const Record& record) {
    const auto label = std::ranges::find_if_not(record.cells, &std::string::empty);
    std::string_view kind = label == record.cells.end() ? "" : labels.kind_of(record, *label);
    // Elsewhere, N is the northern station.
    if (kind.empty() && follows_summary && label != record.cells.end() && find_key("n N SD sd SE CV", *label))
      kind = "a summary row";
    // A station may be called Max.

    if (!kind.empty() && std::ranges::any_of(record.cells, is_spelled_date)) kind = "";
    if (!kind.empty())
      table.skipped.push_back(
          message_at(Code::skipped_row, table.place_of_line(record.line), "skipped as {} (\"{}\")", kind, *label));
    follows_summary = kind == "a summary row" || (follows_summary && !kind.empty());
    return !kind.empty();
  });
}

void continue_layout(Table& table, std::span<const Record> heading) {
  std::erase_if(table.records, [&](const Record& record) {
    if (is_decoration(record) || std::ranges::contains(heading, record.cells, &Record::cells)) return true;
    if (std::ranges::any_of(heading, [&](const Record& row) { return restates(record, row.cells); })) {
      fail_at(Code::bad_layout, table.place_of_line(record.line),
              "the header is repeated with changes, so the rows below may be in other units. Put all the rows under "
              "one header");
    }
    return false;
  });
  skip_summary_rows(table);
  square_up(table);
}

}  // namespace limno
