#include "readings/repeated_hours.hpp"

#include <algorithm>
#include <ranges>

#include "core/error.hpp"
#include "core/matrix.hpp"
#include "options/monitoring.hpp"

namespace limno {
namespace {

/// For one station's times in one repeated hour, oldest first: how many come before the clocks go back. Nothing unless
/// they go through that hour twice.
std::optional<std::size_t> rows_before_clocks_go_back(std::span<const Time> times) {
  const auto step = std::ranges::adjacent_find(times, std::greater_equal());
  if (step == times.end() || std::adjacent_find(step + 1, times.end(), std::greater_equal()) != times.end())
    return std::nullopt;
  return static_cast<std::size_t>(step + 1 - times.begin());
}

}  // namespace

void RepeatedHours::add(const LogRows::Row& row, std::span<const Value> values, Time repeats_after) {
  ends_.try_emplace(row.station, row.time, row.time).first->second.second = row.time;
  if (repeats_after == 0) return;
  held_.add(row, values);
  repeats_after_.push_back(repeats_after);
}

void RepeatedHours::add(const RepeatedHours& later) {
  for (const auto& [station, ends] : later.ends_) ends_.try_emplace(station, ends).first->second.second = ends.second;
  for (const LogRows::Row& row : later.held_.rows) held_.add(row, later.held_.values_of(row));
  repeats_after_.append_range(later.repeats_after_);
}

LogRows RepeatedHours::placed(const Table& table) const {
  LogRows rows = held_;
  std::map<std::uint32_t, Rows> by_station;
  for (std::size_t r = 0; r < rows.rows.size(); ++r) by_station[rows.rows[r].station].push_back(r);
  const auto share_night = [&](std::size_t a, std::size_t b) {
    return std::abs(held_.rows[a].time - held_.rows[b].time) < one_day;
  };
  for (auto& [station, own] : by_station) {
    if (const auto [first, last] = ends_.at(station); first > last + one_hour) std::ranges::reverse(own);
    for (const auto night : std::views::chunk_by(own, share_night)) {
      std::vector<Time> times;
      for (const std::size_t r : night) times.push_back(held_.rows[r].time);
      const std::optional<std::size_t> before = rows_before_clocks_go_back(times);
      if (!before)
        fail_at(Code::unknown_timezone, table.place_of_line(held_.rows[night.front()].line),
                "the clocks repeated this time, and the rows do not show which is meant, so it is ambiguous. Most "
                "loggers keep one offset all year: give that, such as {}",
                option::timezone("UTC+1"));
      for (const std::size_t r : night | std::views::drop(*before)) rows.rows[r].time += repeats_after_[r];
    }
  }
  return rows;
}

}  // namespace limno
