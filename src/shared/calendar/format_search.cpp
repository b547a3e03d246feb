#include "calendar/format_search.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "options/table.hpp"

namespace limno {
namespace {

using Candidate = FormatSearch::Candidate;
using Candidates = std::vector<Candidate>;
using Layout = DateFormat::Layout;

/// With fewer changes of day than this, rows may be in order or evenly spaced by chance.
constexpr std::size_t fewest_telling_steps = 5;

/// Keeps those that pass, if any does.
void prefer(Candidates& candidates, const std::function<bool(const Candidate&)>& passes) {
  if (std::ranges::any_of(candidates, passes)) std::erase_if(candidates, std::not_fn(passes));
}

/// A logger's readings run on through midnight at their usual interval.
void prefer_steady_beat(Candidates& candidates) {
  const std::size_t most = std::ranges::max(candidates, {}, &Candidate::in_beat).in_beat;
  prefer(candidates, [&](const Candidate& one) { return 2 * one.in_beat >= most; });
}

std::size_t reversals(const Candidate& one) { return std::min(one.rises, one.falls); }

void prefer_sorted(Candidates& candidates) {
  const auto is_sorted = [](const Candidate& one) {
    return reversals(one) == 0 && one.rises + one.falls >= fewest_telling_steps;
  };
  // One reversal may be a slip of the pen.
  if (std::ranges::any_of(candidates, is_sorted))
    prefer(candidates, [](const Candidate& one) { return reversals(one) < 2; });
}

/// The first of each month for over a year, against twelve days in each January.
void prefer_even(Candidates& candidates) {
  const auto is_even = [](const Candidate& one) {
    return one.rises + one.falls >= fewest_telling_steps && one.longest / 2 < one.shortest;
  };
  if (std::ranges::any_of(candidates, is_even))
    prefer(candidates, [](const Candidate& one) { return one.longest / 10 < one.shortest; });
}

/// The days of one season, taken for years, scatter over decades. The reverse proves nothing, since yearly samples are
/// often taken on about the same day.
void rule_out_days_as_years(Candidates& candidates) {
  const auto span_of = [](const Candidate& one) {
    return date_of(one.latest).days_since_1970 - date_of(one.earliest).days_since_1970;
  };
  const int shortest = span_of(std::ranges::min(candidates, {}, span_of));
  prefer(candidates, [&](const Candidate& one) {
    return one.format.order() != DateOrder::year_first || span_of(one) < std::max(360, 4 * shortest);
  });
}

/// 31-May-24 ends with its year, and 20120531 starts with it.
void prefer_customary(Candidates& candidates, const Spelling::Day& day) {
  // "Mar" could be the start of Finnish for November.
  prefer(candidates, [](const Candidate& one) { return one.format.language == 0; });
  if (day.number_count == 2) prefer(candidates, [](const Candidate& one) { return one.format.layout != Layout::ymd; });
  const bool may_be_count =
      std::ranges::contains(candidates, Layout::epoch, [](const Candidate& one) { return one.format.layout; });
  if (day.number_count == 1 && !may_be_count)
    prefer(candidates, [](const Candidate& one) { return one.format.layout == Layout::ymd; });
}

std::size_t count_readings(const Candidates& candidates) {
  std::set<std::uint64_t> fingerprints;
  for (const Candidate& one : candidates) fingerprints.insert(one.fingerprint);
  return fingerprints.size();
}

std::string shown(Time time) { return time % one_day == 0 ? iso(date_of(time)) : iso_time(time); }

Text remedy_for(const Candidates& candidates) {
  Text remedy;
  std::set<DateOrder> orders;
  for (const Candidate& one : candidates) {
    const DateOrder order = one.format.order();
    if (order == DateOrder::unknown || !orders.insert(order).second) continue;
    const OptionUse use =
        option::date_order(std::string(option::date_order_names.at(static_cast<std::size_t>(order) - 1)));
    remedy = remedy.empty() ? phrase("Say which with {}", use) : phrase("{} or {}", remedy, use);
  }
  return orders.size() > 1 ? remedy : phrase("Write the dates as 2024-05-31");
}

}  // namespace

void FormatSearch::Candidate::step_to(Time next) {
  const bool is_first = earliest > latest;
  // In seconds, since three centuries of nanoseconds overflow.
  const Time step = std::abs(next / one_second - time / one_second);
  if (!is_first && date_of(next) != date_of(time)) {
    if (beat > 0 && 2 * step <= 3 * beat) ++in_beat;
    ++(next > time ? rises : falls);
    shortest = std::min(shortest, step);
    longest = std::max(longest, step);
  } else if (!is_first && step > 0) {
    beat = step;
  }
  time = next;
  earliest = std::min(earliest, next);
  latest = std::max(latest, next);
}

std::expected<void, Text> FormatSearch::narrow(const Example& cell) {
  if (candidates_.empty()) {
    first_ = cell;
    for (const DateFormat& format : formats_of(cell.day)) candidates_.push_back({.format = format});
    // The user's word binds dates that leave the order open. It may be meant for another table, whose dates do.
    const bool is_bound = declared_ != DateOrder::unknown && cell.day.number_count == 3 && shape_of(cell.day) != 0;
    if (is_bound &&
        std::erase_if(candidates_, [&](const Candidate& one) { return one.format.order() != declared_; }) > 0 &&
        candidates_.empty())
      return std::unexpected(phrase("is not a date in the order that {} gives", option::date_order));
  }
  std::erase_if(candidates_, [&](Candidate& one) {
    const std::optional<Time> date = one.format.read(cell.day);
    one.date = date.value_or(0);
    one.fingerprint = one.fingerprint * 1'000'003 + static_cast<std::uint64_t>(one.date);
    return !date || is_far_in_future(*date);
  });
  if (candidates_.empty()) return std::unexpected(misfit(cell.day, first_.cell));
  const std::size_t readings = candidates_.size() == 1 ? 1 : count_readings(candidates_);
  if (readings > std::exchange(readings_, readings)) examples_.push_back(cell);
  return {};
}

std::expected<void, Text> FormatSearch::add(const Spelling::Day& day, Time clock, std::string_view cell,
                                            std::size_t line) {
  if (candidates_.empty() || day != latest_) {
    if (auto narrowed = narrow({day, std::string(cell), line}); !narrowed) return narrowed;
    latest_ = day;
  }
  for (Candidate& one : candidates_) one.step_to(one.date + clock);
  return {};
}

std::expected<DateFormat, FormatSearch::Ambiguity> FormatSearch::choose() const {
  if (candidates_.empty()) return DateFormat();
  Candidates left = candidates_;
  if (declared_ != DateOrder::unknown)
    prefer(left, [&](const Candidate& one) { return one.format.order() == declared_; });
  prefer_steady_beat(left);
  if (stated_ != DateOrder::unknown) prefer(left, [&](const Candidate& one) { return one.format.order() == stated_; });
  prefer_customary(left, first_.day);
  prefer_sorted(left);
  prefer_even(left);
  rule_out_days_as_years(left);
  if (count_readings(left) == 1) return left.front().format;

  std::ranges::stable_sort(left, {}, [](const Candidate& one) { return one.format.order(); });
  for (const Example& example : examples_) {
    std::vector<std::string> readings;
    for (const Candidate& one : left) {
      const std::string reading = shown(one.format.read(example.day).value_or(0));
      if (!std::ranges::contains(readings, reading)) readings.push_back(reading);
    }
    if (readings.size() > 1)
      return std::unexpected(Ambiguity{example.line, phrase("the date \"{}\" could be {}. {}", example.cell,
                                                            join(readings, " or "), remedy_for(left))});
  }
  return std::unexpected(Ambiguity{first_.line, phrase("the dates can be read in several ways. {}", remedy_for(left))});
}

Text misfit(const Spelling::Day& day, std::string_view other) {
  const std::vector<DateFormat> formats = formats_of(day);
  if (formats.empty())
    return phrase("is not a date{}. Write it as 2024-05-31",
                  day.name_count > 0 ? ", or not on the weekday that it names" : "");
  const auto is_ahead = [&](const DateFormat& format) { return is_far_in_future(format.read(day).value_or(0)); };
  if (std::ranges::all_of(formats, is_ahead)) return phrase("is more than a year in the future. Correct it");
  const std::string example = other.empty() ? "" : fmt::format(", such as \"{}\"", other);
  return phrase("is not a date in the format of the others{}. Write them all alike, as 2024-05-31", example);
}

}  // namespace limno
