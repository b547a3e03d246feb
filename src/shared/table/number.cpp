#include "table/number.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/error.hpp"
#include "core/text.hpp"
#include "options/table.hpp"
#include "vocabulary/word_lists.hpp"

namespace limno {
namespace {

bool all_digits(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

/// "12,345,678" without its separators, or nothing unless they come between groups of three.
std::optional<std::string> ungroup(std::string_view whole, char separator) {
  const std::vector<std::string> groups = split(whole, separator);
  const std::string_view first = std::string_view(groups.front()).substr(whole.starts_with('-') ? 1 : 0);
  if (first.empty() || first.size() > 3 || first.front() == '0' || !all_digits(first)) return std::nullopt;
  const bool in_threes = std::all_of(groups.begin() + 1, groups.end(),
                                     [](const std::string& group) { return group.size() == 3 && all_digits(group); });
  return in_threes ? std::optional(join(groups, "")) : std::nullopt;
}

/// Folded, 2.5×10⁻² is "2.5×10-2". This makes it "2.5e-2".
std::string with_exponent(std::string text) {
  for (const std::string_view times_ten : {"×10", "x10", "*10", "·10", " × 10", " x 10"}) {
    const std::size_t at = text.find(times_ten);
    if (at == std::string::npos) continue;
    const std::size_t end = at + times_ten.size();
    // 2x100 is no power.
    if (text.substr(end).starts_with('^')) return text.replace(at, times_ten.size() + 1, "e");
    if (text.substr(end).starts_with('-')) return text.replace(at, times_ten.size(), "e");
  }
  return text;
}

/// Folding would make a raised digit, whether a power or a footnote, part of the number.
std::string with_carets(std::string_view text) {
  constexpr auto raised = std::to_array<std::string_view>({"⁻", "⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"});
  std::size_t first = std::string_view::npos;
  for (const std::string_view digit : raised) first = std::min(first, text.find(digit));
  return first == std::string_view::npos ? std::string(text) : std::string(text).insert(first, "^");
}

/// Folding makes full-width digits, the minus sign and no-break spaces plain; most cells have no need of it.
std::string plain(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= '+' && c <= '9'; })) return std::string(text);
  return with_exponent(casefold(with_carets(text)));
}

std::optional<double> parse_plain(std::string_view text, DecimalMark mark) {
  const char decimal = mark == DecimalMark::comma ? ',' : '.';
  const std::size_t at = std::min(text.find(decimal), text.size());
  std::optional<std::string> whole(text.substr(0, at));
  for (const char separator : {decimal == '.' ? ',' : '.', ' ', '\''}) {
    if (whole && whole->contains(separator)) whole = ungroup(*whole, separator);
  }
  if (!whole) return std::nullopt;
  return parse_double(at == text.size() ? *whole : *whole + "." + std::string(text.substr(at + 1)));
}

/// Takes the sign of a limit off the text.
Reading::Kind take_qualifier(std::string& text) {
  // Labs write a non-detect as its limit and a U, or in China an L, and an estimate with a J.
  if (text.size() > 3 && text.ends_with(')') && text[text.size() - 3] == '(')
    text = text.substr(0, text.size() - 3) + text[text.size() - 2];
  if (text.starts_with("nd(") && text.ends_with(')'))
    text = (text[3] == '<' ? "" : "<") + text.substr(3, text.size() - 4);
  if (text.size() > 1 && std::string_view("luj").contains(text.back())) {
    const std::string_view number = trim(std::string_view(text).substr(0, text.size() - 1));
    const Reading::Kind kind = text.back() == 'j' ? Reading::Kind::value : Reading::Kind::below;
    if (all_digits(number.substr(number.empty() ? 0 : number.size() - 1)) && !number.starts_with('<') &&
        !number.starts_with('>')) {
      text.resize(number.size());
      return kind;
    }
  }
  for (const std::string_view sign : {"<=", "<", "≤", ">=", ">", "≥"}) {
    if (!text.starts_with(sign)) continue;
    text = std::string(trim(std::string_view(text).substr(sign.size())));
    return sign.starts_with('<') || sign == "≤" ? Reading::Kind::below : Reading::Kind::above;
  }
  return Reading::Kind::value;
}

struct Evidence {
  bool point = false;
  bool comma = false;
  /// Beside a plain 860, 2.350 may well be 2350, whatever mark the other columns use.
  bool hundreds = false;

  void add(const std::string& cell) {
    hundreds = hundreds || (cell.size() == 3 && all_digits(cell));
    if (cell.find_first_of(".,") == std::string::npos || (point && !cell.contains(','))) return;
    std::string text = plain(cell);
    take_qualifier(text);
    const bool as_point = parse_plain(text, DecimalMark::point).has_value();
    const bool as_comma = parse_plain(text, DecimalMark::comma).has_value();
    point = point || (as_point && !as_comma);
    comma = comma || (as_comma && !as_point);
  }

  [[nodiscard]] DecimalMark mark() const {
    if (point == comma) return DecimalMark::unknown;
    return point ? DecimalMark::point : DecimalMark::comma;
  }
};

}  // namespace

std::optional<double> parse_number(std::string_view text, DecimalMark mark) { return parse_plain(plain(text), mark); }

bool is_blank(std::string_view cell) {
  // No word for a blank is longer, or starts with a digit.
  constexpr std::size_t longest_blank = 12;
  if (cell.empty()) return true;
  return cell.size() <= longest_blank && !all_digits(cell.substr(0, 1)) && is_listed(WordList::blank, cell);
}

bool spells_reading(std::string_view cell) {
  std::string text = plain(cell);
  take_qualifier(text);
  return parse_plain(text, DecimalMark::point) || parse_plain(text, DecimalMark::comma) ||
         is_listed(WordList::not_detected, cell);
}

std::vector<DecimalMark> find_decimal_marks(const Table& table) {
  std::vector<Evidence> columns(table.header.size());
  for (const Record& record : table.records) {
    for (std::size_t c = 0; c < columns.size(); ++c) columns[c].add(record.cells[c]);
  }
  // With no sign of a decimal comma anywhere, the mark is the point.
  const bool any_comma = std::ranges::any_of(columns, &Evidence::comma);
  const Evidence whole{.point = !any_comma || std::ranges::any_of(columns, &Evidence::point), .comma = any_comma};
  std::vector<DecimalMark> marks;
  marks.reserve(columns.size());
  for (const Evidence& column : columns)
    marks.push_back(column.point || column.comma || column.hundreds ? column.mark() : whole.mark());
  return marks;
}

Reading read_cell(const Table& table, std::size_t record, std::size_t column) {
  return read_cell(table, record, column, table.records[record].cells[column]);
}

Reading read_cell(const Table& table, std::size_t record, std::size_t column, std::string_view typed) {
  // Most cells are plain numbers.
  if (const auto usual = parse_double(typed); usual && *usual > -999 && table.decimals[column] == DecimalMark::point)
    return {.kind = Reading::Kind::value, .value = *usual};
  std::string text = plain(typed);
  if (is_blank(text)) return {};
  const Reading::Kind kind = take_qualifier(text);
  const auto as_point = parse_plain(text, DecimalMark::point);
  const auto as_comma = parse_plain(text, DecimalMark::comma);
  std::optional<double> value = as_point ? as_point : as_comma;
  if (as_point && as_comma && *as_point != *as_comma) {
    // Only the user's word makes a lone mark thousands: a lab that types 12.5 can also type 1,250 for 1.25.
    const DecimalMark mark = table.decimals[column];
    if (!table.decimal_declared && mark != (text.contains('.') ? DecimalMark::point : DecimalMark::comma)) {
      fail_at(Code::ambiguous_number, table.place(record),
              "\"{}\" under \"{}\" could be {} or {}. Say which mark is decimal with {} or {}", text,
              table.header[column], *as_point, *as_comma, option::decimal("point"), option::decimal("comma"));
    }
    value = mark == DecimalMark::point ? as_point : as_comma;
  }
  if (!value) return is_listed(WordList::not_detected, typed) ? non_detect : Reading{.kind = Reading::Kind::unreadable};
  if (is_missing_code(*value)) return {};
  return {.kind = kind, .value = *value};
}

void append_text(std::string& text, Reading reading) {
  // Fifteen digits hide the rounding that a change of unit or a workbook leaves.
  constexpr int most_digits = 15;
  if (!reading.has_number()) return;
  if (reading == non_detect) {
    text += "ND";
    return;
  }
  if (reading.kind == Reading::Kind::below) text += '<';
  if (reading.kind == Reading::Kind::above) text += '>';
  // The shortest form is much quicker, and the same where it is short and plain.
  std::array<char, most_digits> digits{};
  const double size = std::abs(reading.value);
  const auto [end, error] = std::to_chars(digits.begin(), digits.end(), reading.value, std::chars_format::fixed);
  if (error == std::errc() && (size >= 1e-4 || size == 0)) {
    text.append(digits.begin(), end);
  } else {
    fmt::format_to(std::back_inserter(text), "{:.{}g}", reading.value, most_digits);
  }
}

std::string to_text(Reading reading) {
  std::string text;
  append_text(text, reading);
  return text;
}

std::string plain_cell(const Table& table, std::size_t record, std::size_t column) {
  const std::string& cell = table.records[record].cells[column];
  if (!cell.contains(',') && (!cell.contains('.') || table.decimals[column] == DecimalMark::point)) return cell;
  const Reading reading = read_cell(table, record, column);
  return reading.has_number() ? to_text(reading) : cell;
}

}  // namespace limno
