#include "monitor/log_checker.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace limno {

LogChecker::LogChecker(std::span<const std::string> fields, std::size_t stations, const MonitorConfig& config)
    : series_(stations) {
  for (const std::string& field : fields) rules_.push_back(config.rule_for(field));
}

bool LogChecker::check(Series& series, Timed here, Held& held) const {
  const CheckRule& rule = rules_[here.value->field];
  if (series.latest_time == here.time) {
    check_series(rule, {&here, 1}, 0, 1);
    if (here.value->quality != Quality::fail) here.value->quality = Quality::suspect;
    return false;
  }
  if (Value* jumped = std::exchange(series.jumped, nullptr)) {
    check_series(rule, std::array{Timed{series.before_time, &series.before}, Timed{series.latest_time, jumped}, here},
                 1, 2);
    series.latest = *jumped;
  }
  const bool is_first = series.latest_time == INT64_MIN;
  const std::array pair{Timed{series.latest_time, &series.latest}, here};
  const std::span<const Timed> known = std::span(pair).last(is_first ? 1 : 2);
  check_series(rule, known, known.size() - 1, known.size());
  if (!is_first && !here.is_of_dead_sonde && is_jump(rule, series.latest.number, here.value->number)) {
    series.jumped = here.value;
    held.jumps.push_back(&series);
  }
  series.before = std::exchange(series.latest, *here.value);
  series.before_time = std::exchange(series.latest_time, here.time);
  return true;
}

std::vector<CheckedRows> LogChecker::add(LogRows rows) {
  const Time now = rows.rows.empty() ? end_of_time : rows.rows.back().time;
  if (!rows.rows.empty()) {
    Held& held = held_.emplace_back(Held{.rows = CheckedRows{std::move(rows)}});
    for (const LogRows::Row& row : held.rows.rows) {
      std::vector<Series>& own = series_[row.station];
      own.resize(rules_.size());
      bool is_duplicate = false;
      const bool is_dead = is_dead_sonde(held.rows.values_of(row), rules_);
      for (Value& value : std::span(held.rows.values).subspan(row.first, row.end - row.first))
        is_duplicate = !check(own[value.field], {row.time, &value, is_dead}, held) || is_duplicate;
      held.rows.is_duplicate.push_back(is_duplicate);
    }
  }
  std::vector<CheckedRows> done;
  while (!held_.empty()) {
    Held& oldest = held_.front();
    for (Series* series : oldest.jumps) {
      if (series->latest_time < now - longest_gap) series->jumped = nullptr;
    }
    const auto waits = [&](const Series* series) {
      return series->jumped && series->latest_time <= oldest.rows.rows.back().time;
    };
    if (std::ranges::any_of(oldest.jumps, waits)) break;
    done.push_back(std::move(oldest.rows));
    held_.pop_front();
  }
  return done;
}

}  // namespace limno
