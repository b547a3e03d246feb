#include "calendar/spelling.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/text.hpp"
#include "vocabulary/words.hpp"
#include "vocabulary/zones.hpp"

namespace limno {
namespace {

using Number = Spelling::Number;

constexpr std::size_t longest_cell = 80;
/// A number of this many digits is a whole date.
constexpr std::size_t long_number_digits = 5;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80; }

/// Reads folded text from left to right.
class Speller {
 public:
  Speller(std::string_view text, bool wants_date) : rest_(text), wants_date_(wants_date) {}

  std::optional<Spelling> read() {
    while (!rest_.empty()) {
      if (!take_next()) return std::nullopt;
    }
    if (is_afternoon_ && !apply_half_of_day(*is_afternoon_)) return std::nullopt;
    const bool is_whole =
        wants_date_ ? spelling_.day.number_count > 0 : spelling_.clock && spelling_.day.name_count == 0;
    return is_whole ? std::optional(spelling_) : std::nullopt;
  }

 private:
  bool take_next() {
    const char c = rest_.front();
    if (is_digit(c)) return take_number_and_its_tail();
    if (is_letter(c)) return take_word();
    const bool may_have_offset = spelling_.clock || has_utc_ || is_long_number();
    if ((c == '+' || c == '-') && may_have_offset && has_date() && digit_at(1)) return take_offset();
    rest_.remove_prefix(1);
    last_mark_ = c;
    return std::string_view(" ,./-_:()'").contains(c);
  }

  [[nodiscard]] bool digit_at(std::size_t at) const { return at < rest_.size() && is_digit(rest_[at]); }

  bool take_any(std::initializer_list<std::string_view> marks) {
    const auto* mark = std::ranges::find_if(marks, [&](std::string_view one) { return rest_.starts_with(one); });
    if (mark != marks.end()) rest_.remove_prefix(mark->size());
    return mark != marks.end();
  }

  /// Takes one of these characters, if a digit follows it.
  bool take_before_digit(std::string_view marks) {
    const bool is_there = digit_at(1) && marks.contains(rest_.front());
    if (is_there) rest_.remove_prefix(1);
    return is_there;
  }

  /// One that is too large has the value -1.
  Number take_number() {
    Number number{.value = -1};
    number.digits =
        static_cast<std::size_t>(std::from_chars(rest_.begin(), rest_.end(), number.value).ptr - rest_.begin());
    rest_.remove_prefix(number.digits);
    return number;
  }

  double take_fraction() {
    double fraction = 0;
    for (double worth = 0.1; digit_at(0); worth /= 10) {
      fraction += worth * (rest_.front() - '0');
      rest_.remove_prefix(1);
    }
    return fraction;
  }

  [[nodiscard]] bool is_long_number() const { return spelling_.day.numbers[0].digits >= long_number_digits; }

  [[nodiscard]] bool has_date() const {
    const Spelling::Day& day = spelling_.day;
    if (!wants_date_ || day.number_count == 3 || is_long_number()) return true;
    // In "mar 4/6/2024", the name is a weekday.
    const bool numbers_go_on =
        last_mark_ == day.separator && std::string_view("/.-").contains(last_mark_) && day.names[0].position == 0;
    const auto is_month = [](const Spelling::Name& name) {
      return std::ranges::any_of(name.meanings, &CalendarWord::month);
    };
    return day.number_count == 2 && std::ranges::any_of(day.names, is_month) && !numbers_go_on;
  }

  bool take_number_and_its_tail() {
    const bool had_date = has_date();
    const char mark_before = std::exchange(last_mark_, 0);
    const Number number = take_number();
    if (number.value < 0) return false;
    Spelling::Day& day = spelling_.day;
    // Cameras write 2024:05:31.
    const bool is_in_date = !had_date && day.number_count > 0 && mark_before == ':';
    const bool starts_clock = number.digits <= 2 && !is_in_date && rest_.starts_with(':') && digit_at(1);
    if (had_date || starts_clock) return take_clock(number);
    if (number.digits >= long_number_digits && day.number_count > 0) return false;
    if (day.number_count == 1) day.separator = mark_before;
    day.numbers.at(day.number_count++) = number;
    if (is_long_number() && take_before_digit(".,")) day.fraction = take_fraction();
    take_any({"年", "月", "日", "년", "월", "일"});
    return true;
  }

  /// The minutes or the seconds, or 0 where the clock has ended.
  std::optional<Time> take_sixtieths(std::initializer_list<std::string_view> unit_marks, std::string_view marks,
                                     bool& goes_on) {
    const bool has_unit_mark = goes_on && take_any(unit_marks);
    if (has_unit_mark) take_before_digit(" ");
    goes_on = goes_on && (has_unit_mark ? digit_at(0) : take_before_digit(marks));
    if (!goes_on) return 0;
    const Number number = take_number();
    // 10.5 is not five past ten.
    const bool is_clear = number.digits == 2 || (number.digits == 1 && (has_unit_mark || marks.contains(':')));
    return is_clear ? std::optional(number.value) : std::nullopt;
  }

  bool take_clock(Number first) {
    if (spelling_.clock || first.digits > 6) return false;
    Time hours = first.value;
    std::optional<Time> minutes = 0;
    std::optional<Time> seconds = 0;
    bool has_seconds = first.digits > 4;
    if (first.digits > 2) {
      const Time hhmmss = has_seconds ? first.value : 100 * first.value;
      hours = hhmmss / 10'000;
      minutes = hhmmss / 100 % 100;
      seconds = hhmmss % 100;
    } else {
      const std::string_view marks = rest_.starts_with(':') ? ":" : "h._-";
      has_seconds = true;
      minutes = take_sixtieths({" h ", "时", "時", "点", "시"}, marks, has_seconds);
      seconds = take_sixtieths({" min ", "分", "분"}, marks == ":" ? ":" : "m._-", has_seconds);
      take_any({"秒", "초"});
    }
    if (!minutes || !seconds || *minutes > 59 || (first.digits > 2 && *seconds > 59)) return false;
    // A second that was rounded up is written as 60.
    spelling_.has_impossible_seconds = *seconds > 60;
    const double fraction = has_seconds && take_before_digit(".,") ? take_fraction() : 0;
    spelling_.clock =
        hours * one_hour + *minutes * one_minute + *seconds * one_second + std::llround(fraction * one_second);
    return *spelling_.clock <= one_day;
  }

  bool take_offset() {
    const std::size_t length = std::min(rest_.find_first_not_of("0123456789:", 1), rest_.size());
    if (spelling_.offset) return false;
    spelling_.offset = parse_offset(rest_.substr(0, length));
    rest_.remove_prefix(length);
    return spelling_.offset.has_value();
  }

  bool take_word() {
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_letter) - rest_.begin());
    const std::string_view word = rest_.substr(0, length);
    rest_.remove_prefix(length);
    last_mark_ = 0;
    if ((word == "a" || word == "p") && take_any({".m", ". m", " m"})) return set_half_of_day(word == "p");
    if ((word == "π" || word == "μ") && take_any({".μ"})) return set_half_of_day(word == "μ");
    if (is_joining_word(word)) return true;
    if (const auto offsets = offsets_named(word == "z" ? "utc" : word); !offsets.empty()) {
      has_utc_ = offsets.front() == 0;
      return std::exchange(spelling_.possible_offsets, offsets).empty();
    }
    if (const auto is_afternoon = means_afternoon(word)) return set_half_of_day(*is_afternoon);
    Spelling::Day& day = spelling_.day;
    if (meanings_of(word).empty() || day.name_count == day.names.size()) return false;
    day.names.at(day.name_count++) = {meanings_of(word), day.number_count};
    return true;
  }

  bool set_half_of_day(bool is_afternoon) { return !std::exchange(is_afternoon_, is_afternoon).has_value(); }

  bool apply_half_of_day(bool is_afternoon) {
    constexpr Time noon = 12 * one_hour;
    if (!spelling_.clock || *spelling_.clock >= noon + one_hour) return false;
    spelling_.clock = *spelling_.clock % noon + (is_afternoon ? noon : 0);
    spelling_.has_am_or_pm = true;
    return true;
  }

  std::string_view rest_;
  bool wants_date_;
  Spelling spelling_;
  std::optional<bool> is_afternoon_;
  bool has_utc_ = false;
  /// The punctuation just before `rest_`, or 0.
  char last_mark_ = 0;
};

std::optional<Spelling> spell(std::string_view cell, bool wants_date) {
  if (cell.size() > longest_cell || cell.starts_with('-')) return std::nullopt;
  if (!std::ranges::all_of(cell, [](unsigned char c) { return c < 0x80; }))
    return Speller(casefold(cell), wants_date).read();
  // ASCII folds without a copy on the heap.
  std::array<char, longest_cell> folded{};
  std::ranges::transform(cell, folded.begin(),
                         [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; });
  return Speller({folded.data(), cell.size()}, wants_date).read();
}

}  // namespace

std::optional<Spelling> spell_date(std::string_view cell) { return spell(cell, true); }

std::optional<Spelling> spell_clock(std::string_view cell) { return spell(cell, false); }

}  // namespace limno
