#include "table/times.hpp"

#include <algorithm>
#include <functional>

#include "core/error.hpp"
#include "core/text.hpp"
#include "options/monitoring.hpp"
#include "vocabulary/zones.hpp"

namespace limno {
namespace {

std::string offset_text(Time offset) {
  return fmt::format("{}{:02}:{:02}", offset < 0 ? '-' : '+', std::abs(offset) / one_hour,
                     std::abs(offset) / one_minute % 60);
}

/// "Time (America/Denver)".
std::optional<TimeZone> place_named_in(std::string header) {
  std::ranges::replace_if(header, [](char c) { return std::string_view("()[],").contains(c); }, ' ');
  for (const std::string& word : split(header, ' ')) {
    if (!word.contains('/')) continue;
    try {
      return TimeZone{.rules = std::chrono::locate_zone(word)};
    } catch (const std::runtime_error&) {
      continue;
    }
  }
  return std::nullopt;
}

/// "Date Time, GMT-04:00", "time (EDT)", "Date-Time (EST/EDT)".
TimeZone zone_in(const std::string& header, const std::string& source) {
  std::vector<std::string> names = Pieces(header).phrases();
  std::erase_if(names, std::not_fn(is_zone_name));
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  if (header.contains("(Z)")) return {.offset = 0};
  if (const auto named = place_named_in(header)) return *named;
  if (const auto clock = names.size() == 2 ? clock_between(names[0], names[1]) : std::nullopt)
    return zone_named(*clock);
  std::string text = casefold(header);
  std::erase(text, ' ');
  for (std::size_t sign = text.find_first_of("+-"); sign != std::string::npos;
       sign = text.find_first_of("+-", sign + 1)) {
    const std::string_view before = trim(std::string_view(text).substr(0, sign));
    const std::string_view number =
        trim(std::string_view(text).substr(sign, text.find_first_not_of(":.0123456789", sign + 1) - sign));
    if (number.size() == 1 || !(before.ends_with("utc") || before.ends_with("gmt") || number.size() >= 5)) continue;
    if (const auto offset = parse_offset(number)) return {.offset = offset};
    names = {"", ""};
  }
  if (names.size() > 1)
    fail_at(Code::unknown_timezone, source,
            "the zone in \"{}\" is not understood. Write it as UTC+08:00, or take it out and give {}", header,
            option::timezone);
  return names.empty() ? TimeZone() : TimeZone{.possible_offsets = offsets_named(names.front())};
}

TimeZone zone_in(const Table& table, std::size_t record, std::size_t column, bool is_american) {
  const std::string& cell = table.records[record].cells[column];
  if (const auto offsets = offsets_named(key_of(cell)); !offsets.empty() && !parse_offset(cell))
    return {.possible_offsets = is_american ? offsets.first(1) : offsets};
  if (cell == "0") return {.offset = 0};
  try {
    return zone_named(is_blank(cell) ? "" : cell);
  } catch (const Error&) {
    fail_at(Code::unknown_timezone, table.place(record),
            "\"{}\" under \"{}\" is not a zone that limno knows. Write it as an offset, such as +08:00", cell,
            table.header[column]);
  }
}

bool is_given(const TimeZone& zone) { return zone.offset || zone.rules != nullptr || !zone.possible_offsets.empty(); }

/// Places local times in zones. It remembers the latest rule, since looking one up is slow.
class Placer {
 public:
  Placer(const Table& table, const TimeZones& zones) : table_(&table), zones_(&zones) {}

  RowTime place(std::size_t record, Time local, const TimeZone& zone) {
    if (zone.offset) return {local - *zone.offset};
    if (zone.possible_offsets.size() == 1) return {local - zone.possible_offsets.front()};
    if (!zone.possible_offsets.empty()) return {local - chosen_by_user(record, local, zone.possible_offsets)};
    if (!zone.rules)
      fail_at(Code::unknown_timezone, table_->place(record),
              "the time has no zone. Give the one that the logger was set to, such as {} or {}",
              option::timezone("Europe/Paris"), option::timezone("UTC-7"));
    // No zone has changed its offset by more than a day.
    constexpr std::chrono::days margin(2);
    const std::chrono::seconds seconds(local / one_second);
    const std::chrono::sys_seconds rough(seconds);
    if (zone.rules != rules_ || rough - margin < info_.first.begin || rough + margin > info_.first.end)
      info_ = zone.rules->get_info(std::chrono::local_seconds(seconds));
    rules_ = zone.rules;
    if (info_.result == std::chrono::local_info::nonexistent)
      fail_at(Code::unknown_timezone, table_->place(record),
              "the clocks skipped this time in {}. Most loggers keep one offset all year: give that, such as {}",
              zone.rules->name(), option::timezone(offset_text(info_.first.offset.count() * one_second)));
    const bool is_repeated = info_.result == std::chrono::local_info::ambiguous;
    return {local - info_.first.offset.count() * one_second,
            is_repeated ? (info_.first.offset - info_.second.offset).count() * one_second : 0};
  }

 private:
  /// The offset that the user's zone has, at that time or in its winter.
  [[nodiscard]] Time chosen_by_user(std::size_t record, Time local, std::span<const Time> possible) const {
    std::optional<Time> offset = zones_->users.offset;
    if (const std::chrono::time_zone* rules = zones_->users.rules) {
      const std::chrono::sys_info info =
          rules->get_info(std::chrono::sys_seconds(std::chrono::seconds(local / one_second)));
      offset = (info.offset - info.save).count() * one_second;
      if (!std::ranges::contains(possible, offset)) offset = info.offset.count() * one_second;
    }
    if (offset && std::ranges::contains(possible, *offset)) return *offset;
    std::vector<std::string> choices;
    for (const Time one : possible) choices.push_back(offset_text(one));
    fail_at(Code::unknown_timezone, table_->place(record), "the zone's name may stand for {}. Say which, such as {}",
            join(choices, " or "), option::timezone(choices.front()));
  }

  const Table* table_;
  const TimeZones* zones_;
  const std::chrono::time_zone* rules_ = nullptr;
  std::chrono::local_info info_{};
};

/// Spreadsheets and R leave midnight out, but a date alone between two times of its own day has lost its time.
void require_clock(const Table& table, std::size_t record, const TimeColumns& columns, const Spelling& spelling) {
  if (spelling.clock || record == 0 || record + 1 == table.records.size() || !columns.has_am_or_pm) return;
  const Spelling before = spell_time(table, record - 1, columns);
  const Spelling after = spell_time(table, record + 1, columns);
  if (before.day == spelling.day && after.day == spelling.day && before.clock > 0 && after.clock >= before.clock)
    fail_at(Code::bad_time, table.place(record), "\"{}\" has no time of day, and the rows around it do. Add it",
            table.records[record].cells[columns.date.first]);
}

/// A clock that goes from 12:45 to 1:00, and never shows an hour past 12, has lost its AM and PM.
void require_halves_of_day(const Table& table, const TimeColumns& columns) {
  std::optional<std::size_t> back_to_one;
  Spelling before;
  for (std::size_t r = 0; r < table.records.size() && columns.has_am_or_pm == false; ++r) {
    const Spelling spelling = spell_time(table, r, columns);
    if (spelling.clock < one_hour || spelling.clock >= 13 * one_hour) return;
    if (!back_to_one && spelling.day == before.day && before.clock >= 12 * one_hour && spelling.clock < 2 * one_hour)
      back_to_one = r;
    before = spelling;
  }
  if (back_to_one)
    fail_at(Code::bad_time, table.place(*back_to_one),
            "the clock goes from 12 to 1 with no AM or PM. Export the times with 24 hours");
}

}  // namespace

TimeZone zone_named(const std::string& name) {
  if (name.empty()) return {};
  if (const auto offset = parse_offset(name)) return {.offset = offset};
  try {
    return {.rules = std::chrono::locate_zone(name)};
  } catch (const std::runtime_error&) {
    fail_usage("\"{}\" is not a time zone. Give a name such as Europe/Paris, or an offset such as +08:00 or UTC-7",
               name);
  }
}

Time instant_of(Time local, const TimeZone& zone) {
  if (!zone.rules) return local - zone.offset.value_or(0);
  const std::chrono::local_time<std::chrono::nanoseconds> clock{std::chrono::nanoseconds(local)};
  return zone.rules->to_sys(clock, std::chrono::choose::earliest).time_since_epoch().count();
}

Time local_time_of(Time instant, const TimeZone& zone) {
  if (!zone.rules) return instant + zone.offset.value_or(0);
  const std::chrono::sys_time<std::chrono::nanoseconds> time{std::chrono::nanoseconds(instant)};
  return zone.rules->to_local(time).time_since_epoch().count();
}

TimeZones find_zones(const Table& table, const TimeColumns& columns, const std::string& users,
                     std::vector<Message>& warnings) {
  TimeZones zones{.users = zone_named(users),
                  .usual = zone_in(table.header[columns.clock.value_or(columns.date.first)], table.source)};
  if (!is_given(zones.usual)) zones.usual = zone_in(table.header[columns.date.first], table.source);
  const TimeZone& stated = zones.usual;
  if (!is_given(stated)) zones.usual = zones.users;
  // Mexico City's clock is CST/CDT too, and does not change on Chicago's days.
  const auto winter_of = [](const std::chrono::time_zone* rules) {
    const std::chrono::sys_info info = rules->get_info(std::chrono::system_clock::now());
    return info.offset - info.save;
  };
  if (stated.rules != nullptr && zones.users.rules != nullptr &&
      winter_of(stated.rules) == winter_of(zones.users.rules))
    zones.usual = zones.users;
  const bool agrees = stated.possible_offsets.empty()
                          ? stated.offset == zones.users.offset && stated.rules == zones.users.rules
                          : stated.possible_offsets.size() > 1 || stated.possible_offsets.front() == zones.users.offset;
  if (!users.empty() && !agrees)
    warnings.push_back(message_at(Code::unknown_timezone, table.source,
                                  "its header gives the time zone, which is used in place of {}", users));
  return zones;
}

std::vector<RowTime> read_times(const Table& table, const TimeColumns& columns, const DateFormat& format,
                                const TimeZones& zones) {
  const bool is_american = columns.zone && read_header(table.header[*columns.zone]).purpose == Purpose::american_zone;
  // Beside a time in UTC, a column of offsets is about the local time.
  const bool is_in_utc = std::ranges::contains(
      zone_in(table.header[columns.clock.value_or(columns.date.first)], table.source).possible_offsets, 0);
  require_halves_of_day(table, columns);
  Placer placer(table, zones);
  std::vector<RowTime> times;
  times.reserve(table.records.size());
  Spelling::Day latest;
  Time day = 0;
  for (std::size_t r = 0; r < table.records.size(); ++r) {
    const Spelling spelling = spell_time(table, r, columns);
    if (r == 0 || spelling.day != latest) day = read_day(table, r, columns.date, spelling, format);
    latest = spelling.day;
    require_clock(table, r, columns, spelling);
    TimeZone zone{.offset = spelling.offset, .possible_offsets = spelling.possible_offsets};
    if (format.layout == DateFormat::Layout::epoch) zone.offset = 0;
    if (!is_given(zone) && columns.zone && !is_in_utc) zone = zone_in(table, r, *columns.zone, is_american);
    times.push_back(placer.place(r, day + spelling.clock.value_or(0), is_given(zone) ? zone : zones.usual));
  }
  return times;
}

}  // namespace limno
