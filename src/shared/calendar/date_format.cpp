#include "calendar/date_format.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <set>
#include <utility>

namespace limno {
namespace {

using Layout = DateFormat::Layout;
using Number = Spelling::Number;

/// A month's name has no digits.
using Triple = std::array<Number, 3>;

std::optional<Date> date_from(const Triple& parts, Layout layout) {
  // Two digits under this are a year of this century.
  constexpr int first_year_of_last_century = 50;
  Triple ymd = parts;
  if (layout == Layout::dmy) ymd = {parts[2], parts[1], parts[0]};
  if (layout == Layout::mdy) ymd = {parts[2], parts[0], parts[1]};
  const auto [year, month, day] = ymd;
  if ((year.digits != 2 && year.digits != 4) || month.digits > 2 || day.digits == 0 || day.digits > 2)
    return std::nullopt;
  auto whole_year = static_cast<int>(year.value);
  if (year.digits == 2) whole_year += year.value < first_year_of_last_century ? 2000 : 1900;
  return make_date(whole_year, static_cast<int>(month.value), static_cast<int>(day.value));
}

/// 20240531, 310524 or 202405311410.
std::optional<Time> read_packed(Number number, Layout layout) {
  const bool is_year_first = layout == Layout::ymd || layout == Layout::short_ymd;
  const std::size_t year_digits = layout == Layout::short_ymd || (!is_year_first && number.digits == 6) ? 2 : 4;
  const std::size_t date_digits = year_digits + 4;
  if (number.digits < date_digits || number.digits % 2 != 0 || number.digits > date_digits + (is_year_first ? 6 : 0))
    return std::nullopt;
  const auto take = [&](std::size_t digits) {
    number.digits -= digits;
    const std::int64_t scale = std::llround(std::pow(10, number.digits));
    return Number{std::exchange(number.value, number.value % scale) / scale, digits};
  };
  const Triple parts{take(is_year_first ? year_digits : 2), take(2), take(is_year_first ? 2 : year_digits)};
  const std::optional<Date> date = date_from(parts, layout);
  if (!date) return std::nullopt;
  Time clock = 0;
  for (const Time unit : {one_hour, one_minute, one_second}) {
    const Time count = number.digits > 0 ? take(2).value : 0;
    if (count > 59) return std::nullopt;
    clock += count * unit;
  }
  return clock <= one_day ? std::optional(start_of(*date) + clock) : std::nullopt;
}

std::optional<Time> read_long_number(const Spelling::Day& day, Layout layout) {
  const Number number = day.numbers[0];
  if (day.name_count > 0) return std::nullopt;
  if (layout == Layout::serial) {
    // These are the years 1954 to 2119. The fraction is rounded to a second, as a spreadsheet shows it.
    constexpr int serial_of_1970 = 25'569;
    if (number.digits != 5 || number.value < 20'000 || number.value >= 80'000) return std::nullopt;
    return (number.value - serial_of_1970) * one_day + std::llround(day.fraction.value_or(0) * 86'400) * one_second;
  }
  if (layout != Layout::epoch) return day.fraction ? std::nullopt : read_packed(number, layout);
  // A count of 12 or 14 digits would be before 2001, and is far more often a date with a slip in it.
  const bool is_seconds = number.digits == 9 || number.digits == 10;
  const bool is_finer = number.digits == 13 || number.digits == 16 || number.digits == 19;
  if (!is_seconds && (!is_finer || day.fraction > 0)) return std::nullopt;
  return from_epoch(number.value).transform([&](Time time) {
    return time + std::llround(day.fraction.value_or(0) * 1e6) * 1000;
  });
}

bool falls_on(Date date, const Spelling::Name& name, int language) {
  const auto weekday = static_cast<int>(
      std::chrono::weekday(std::chrono::sys_days(std::chrono::days(date.days_since_1970))).c_encoding());
  return std::ranges::any_of(name.meanings, [&](const CalendarWord& word) {
    return word.language == language && word.weekday == weekday + 1;
  });
}

/// 0 unless the name is exactly one month. "jui" is two in French.
int month_named(const Spelling::Name& name, int language) {
  int month = 0;
  for (const CalendarWord& word : name.meanings) {
    if (word.language != language || word.month == 0) continue;
    if (month != 0 && month != word.month) return 0;
    month = word.month;
  }
  return month;
}

std::optional<Date> read_parts(const Spelling::Day& day, Layout layout, int language) {
  if (day.number_count == 3) {
    const std::optional<Date> date = date_from(day.numbers, layout);
    const bool agrees = day.name_count == 0 || (date && day.name_count == 1 && falls_on(*date, day.names[0], language));
    return agrees ? date : std::nullopt;
  }
  for (std::size_t n = day.name_count; day.number_count == 2 && n-- > 0;) {
    const Spelling::Name& name = day.names.at(n);
    Triple parts{day.numbers[0], day.numbers[1], Number{month_named(name, language), 0}};
    std::rotate(parts.begin() + static_cast<std::ptrdiff_t>(name.position), parts.end() - 1, parts.end());
    const std::optional<Date> date = date_from(parts, layout);
    if (date && (day.name_count == 1 || falls_on(*date, day.names.at(1 - n), language))) return date;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Time> DateFormat::read(const Spelling::Day& day) const {
  if (shape_of(day) != shape) return std::nullopt;
  if (day.number_count == 1) return read_long_number(day, layout);
  if (shape != 0) return layout <= Layout::mdy ? read_parts(day, layout, language).transform(start_of) : std::nullopt;
  for (const Layout only : {Layout::ymd, Layout::dmy, Layout::mdy}) {
    if (const auto date = read_parts(day, only, language)) return start_of(*date);
  }
  return std::nullopt;
}

DateOrder DateFormat::order() const {
  if (layout == Layout::dmy) return DateOrder::day_first;
  if (layout == Layout::mdy) return DateOrder::month_first;
  return layout == Layout::ymd || layout == Layout::short_ymd ? DateOrder::year_first : DateOrder::unknown;
}

int shape_of(const Spelling::Day& day) {
  const Triple& numbers = day.numbers;
  // Seconds since 1970 gained a digit in 2001.
  if (day.number_count == 1) return -static_cast<int>(numbers[0].digits == 9 ? 10 : numbers[0].digits);
  if (numbers[0].digits == 4 || (day.number_count == 2 && numbers[1].digits == 4)) return 0;
  return day.number_count == 2 ? 1 : 2 + static_cast<unsigned char>(day.separator);
}

std::vector<DateFormat> formats_of(const Spelling::Day& day) {
  const int shape = shape_of(day);
  std::set<int> languages;
  for (const CalendarWord& word : day.names[0].meanings) languages.insert(word.language);

  if (languages.empty()) languages.insert(0);
  std::vector<DateFormat> formats;
  for (const Layout layout :
       {Layout::ymd, Layout::dmy, Layout::mdy, Layout::short_ymd, Layout::serial, Layout::epoch}) {
    for (const int language : languages) {
      const DateFormat format{layout, language, shape};
      if ((shape != 0 || layout == Layout::ymd) && format.read(day)) formats.push_back(format);
    }
  }
  return formats;
}

bool is_far_in_future(Time time) { return time > time_now() + 366 * one_day; }

}  // namespace limno
