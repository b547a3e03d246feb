#include "monitor/period_summary.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/text.hpp"
#include "monitor/coverage.hpp"

namespace limno {
namespace {

constexpr auto header = std::to_array<std::string_view>(
    {"station",       "period",    "parameter",   "unit",          "values",       "completeness", "minimum",
     "mean",          "maximum",   "lower_limit", "hours_below",   "upper_limit",  "hours_above",  "days_past_limit",
     "grade_of_mean", "qualifier", "worst_grade", "hours_suspect", "hours_failed", "standard",     "entries"});

using Row = std::map<std::string_view, std::string>;

struct TimedValue {
  Time time = 0;
  Value value;
  Time duration = 0;
};

std::string hours_text(Time duration) {
  return fmt::format("{:g}", std::round(100 * static_cast<double>(duration) / one_hour) / 100);
}

std::string grade_text(int grade) { return grade > 0 ? std::to_string(grade) : ""; }

/// By field.
using Traces = std::map<std::uint16_t, std::vector<TimedValue>>;

struct Period {
  Time from = 0;
  Time to = 0;
  TimeZone zone;

  /// The values that were taken in it, and with `carried`, the one before them, which may stand into it.
  [[nodiscard]] std::span<const TimedValue> of(std::span<const TimedValue> trace, bool carried) const {
    auto first = std::ranges::lower_bound(trace, from, {}, &TimedValue::time);
    if (carried && first != trace.begin()) --first;
    return {first, std::ranges::upper_bound(trace, to, {}, &TimedValue::time)};
  }
  [[nodiscard]] Time part_of(const TimedValue& one) const {
    return std::max<Time>(0, std::min(to + 1, one.time + one.duration) - std::max(from, one.time));
  }
};

Traces read_traces(Store& store, ReadingsCursor& cursor, const MonitoredStation& station) {
  Traces traces;
  cursor.advance(store, [&](const std::string& /*station*/, const StoredReading& reading) {
    for (const Value& value : reading.values) traces[value.field].push_back({reading.time, value});
    return true;
  });
  for (const Sensor& sensor : station.sensors) {
    std::vector<TimedValue>& trace = traces[sensor.latest.field];
    std::vector<Time> times;
    for (const TimedValue& one : trace) times.push_back(one.time);
    const std::vector<Time> durations = durations_of(times, sensor.pace);
    for (std::size_t i = 0; i < trace.size(); ++i) trace[i].duration = durations[i];
  }
  return traces;
}

/// The bounds of the standard's objective.
std::pair<double, double> limits_on(const std::string& field, const Standard& standard) {
  const std::size_t row = standard.objective - 1;
  for (const Limit& limit : standard.limits) {
    if (limit.quantity.name == field)
      return {row < limit.min.size() ? limit.min[row] : -HUGE_VAL, row < limit.max.size() ? limit.max[row] : HUGE_VAL};
  }
  return {-HUGE_VAL, HUGE_VAL};
}

void add_durations(const Period& period, std::span<const TimedValue> trace, std::pair<double, double> limits,
                   Row& row) {
  const auto [low, high] = limits;
  std::map<Quality, Time> by_flag;
  Time seen = 0;
  Time below = 0;
  Time above = 0;
  std::set<Time> days_past;
  for (const TimedValue& one : period.of(trace, true)) {
    const Value& value = one.value;
    const Time duration = period.part_of(one);
    by_flag[value.quality] += duration;
    if (value.quality == Quality::fail) continue;
    seen += duration;
    const bool is_below = value.number < low && (value.marks & mark::above) == 0;
    const bool is_above = value.number > high && (value.marks & mark::below) == 0;
    below += is_below ? duration : 0;
    above += is_above ? duration : 0;
    if ((is_below || is_above) && one.time >= period.from)
      days_past.insert(local_time_of(one.time, period.zone) / one_day);
  }
  const double share = static_cast<double>(seen) / static_cast<double>(period.to + 1 - period.from);
  row["completeness"] = fmt::format("{:.3f}", share);
  row["hours_suspect"] = hours_text(by_flag[Quality::suspect]);
  row["hours_failed"] = hours_text(by_flag[Quality::fail]);
  if (std::isfinite(low)) row["lower_limit"] = fmt::format("{}", low);
  if (std::isfinite(high)) row["upper_limit"] = fmt::format("{}", high);
  // With no sound value, "0 hours" would read as an all clear.
  if (seen == 0 && row["values"] == "0") return;
  if (std::isfinite(low)) row["hours_below"] = hours_text(below);
  if (std::isfinite(high)) row["hours_above"] = hours_text(above);
  if (std::isfinite(low) || std::isfinite(high)) row["days_past_limit"] = std::to_string(days_past.size());
}

/// Returns the mean, weighted by time, and the worst grade. Nothing if no value is sound.
std::optional<std::pair<Value, int>> add_levels(std::span<const TimedValue> values, const BoundStandard& standard,
                                                Row& row) {
  std::vector<Value> sound;
  Value mean{.quality = Quality::good};
  double total_weight = 0;
  for (const TimedValue& one : values) {
    if (one.value.quality == Quality::fail) continue;
    sound.push_back(one.value);
    const auto weight = static_cast<double>(std::max<Time>(1, one.duration));
    total_weight += weight;
    mean.number += (one.value.number - mean.number) * (weight / total_weight);
    mean.field = one.value.field;
    mean.marks |= one.value.marks & (mark::below | mark::above);
  }
  row["values"] = std::to_string(sound.size());
  if (sound.empty()) return std::nullopt;
  const auto grade_alone = [&](const Value& value) {
    StoredReading alone{.values = {value}};
    standard.grade(alone);
    return alone.grade;
  };
  const auto text = [](const Value& value) {
    Reading reading = value.reading();
    reading.value = parse_double(fmt::format("{:.6g}", reading.value)).value_or(reading.value);
    return to_text(reading);
  };
  const auto [lowest, highest] = std::ranges::minmax(sound, {}, &Value::number);
  row["minimum"] = text(lowest);
  row["mean"] = text(mean);
  row["maximum"] = text(highest);
  row["grade_of_mean"] = grade_text(grade_alone(mean));
  const int worst = std::max(grade_alone(lowest), grade_alone(highest));
  row["worst_grade"] = grade_text(worst);
  return std::pair(mean, worst);
}

/// The marks and corrections on a field in a period, or with no field, all of them.
std::string entries_text(const Amendments& amendments, const Period& period, const std::string& field) {
  std::vector<std::string> texts;
  for (const Entry& entry : amendments.entries()) {
    if (!entry.changes_values() || entry.to < period.from || entry.from > period.to) continue;
    if (!field.empty() && !entry.field.empty() && entry.field != field) continue;
    texts.push_back(
        fmt::format("{} {}{}", entry.kind_name(), entry.id, entry.note.empty() ? "" : " (" + entry.note + ")"));
  }
  return join(texts, "; ");
}

void append_row(Row row, std::string& csv) {
  std::vector<std::string> cells;
  for (const std::string_view name : header) cells.push_back(row[name]);
  append_csv(csv, cells);
}

/// A row for each of the station's sensors, and one for its grade. `common` has the station and the period.
void append_rows(const Period& period, const MonitoredStation& station, const Traces& traces, ReadingsCursor& cursor,
                 Row common, std::string& csv) {
  const BoundStandard& standard = cursor.standard_of(station);
  const Amendments& amendments = cursor.amendments().front();
  StoredReading mean;
  int worst_grade = 0;
  common["standard"] = standard.standard().name;
  for (const Sensor& sensor : station.sensors) {
    const std::string& field = cursor.fields().at(sensor.latest.field);
    const std::vector<TimedValue>& trace = traces.at(sensor.latest.field);
    Row row = common;
    row["parameter"] = field;
    if (const Parameter* known = find_parameter(field); known != nullptr && known->name == field)
      row["unit"] = known->unit;
    if (const auto levels = add_levels(period.of(trace, false), standard, row)) {
      mean.values.push_back(levels->first);
      worst_grade = std::max(worst_grade, levels->second);
    }
    add_durations(period, trace, limits_on(field, standard.standard()), row);
    row["entries"] = entries_text(amendments, period, field);
    append_row(std::move(row), csv);
  }
  standard.grade(mean);
  common["parameter"] = "(all)";
  common["grade_of_mean"] = grade_text(mean.grade);
  common["qualifier"] = qualifier_names.at(static_cast<std::size_t>(mean.qualifier));
  common["worst_grade"] = grade_text(worst_grade);
  common["entries"] = entries_text(amendments, period, "");
  append_row(std::move(common), csv);
}

}  // namespace

PeriodSummary::PeriodSummary(Store& store, ReadingsQuery query, TimeZone zone, PeriodLength length)
    : query_(std::move(query)), zone_(zone), length_(length) {
  if (query_.from > query_.to) fail_usage("the start of the period is after its end");
  query_.interval = 0;
  stations_ = store.select_stations(query_.station);
  // A station that has died gets its empty periods too.
  Time newest = 0;
  for (const MonitoredStation& station : stations_) newest = std::max(newest, station.latest_time);
  query_.to = query_.to == end_of_time ? newest : std::min(query_.to, std::max(newest, time_now()));
}

std::pair<Time, Time> PeriodSummary::period_at(Time time, PeriodLength length) const {
  using std::chrono::sys_days;
  sys_days first = std::chrono::floor<std::chrono::days>(
      std::chrono::sys_time<std::chrono::nanoseconds>(std::chrono::nanoseconds(local_time_of(time, zone_))));
  sys_days next = first + std::chrono::days(1);
  if (length == PeriodLength::month) {
    const std::chrono::year_month_day day(first);
    first = day.year() / day.month() / 1;
    next = std::chrono::year_month_day(first) + std::chrono::months(1);
  }
  const auto start = [&](sys_days day) { return instant_of(day.time_since_epoch().count() * one_day, zone_); };
  return {start(first), start(next) - 1};
}

std::string PeriodSummary::next(Store& store) {
  std::string csv;
  if (!std::exchange(has_header_, true)) {
    append_csv(csv, std::vector<std::string>(header.begin(), header.end()));
    // Units such as °C need the mark in a spreadsheet.
    return "\ufeff" + csv;
  }
  const MonitoredStation& station = stations_.at(next_station_++);
  store.transaction([&] {
    const std::optional<Time> first =
        Series(store, station.id).nearest(0, true).transform([](const Packed& one) { return one.time; });
    if (!first) return;
    const Time to = period_at(query_.to, length_).second;
    // Days are cut from their month too, so that they add up to it. The margin shows the steps beyond its ends.
    constexpr Time margin = 7 * one_day;
    for (Time from = period_at(query_.from > 0 ? query_.from : *first, length_).first; from <= to;) {
      check_interrupt();
      const auto [month_from, month_to] = period_at(from, PeriodLength::month);
      ReadingsCursor cursor(store, {.station = station.name,
                                    .from = std::max<Time>(0, month_from - margin),
                                    .to = month_to + margin,
                                    .with = query_.with});
      const Traces traces = read_traces(store, cursor, station);
      while (from <= std::min(to, month_to)) {
        const Period period{.from = from, .to = period_at(from, length_).second, .zone = zone_};
        const std::string day = iso({static_cast<int>(local_time_of(from, zone_) / one_day)});
        const std::string name = length_ == PeriodLength::day ? day : day.substr(0, day.rfind('-'));
        append_rows(period, station, traces, cursor, {{"station", station.name}, {"period", name}}, csv);
        from = period.to + 1;
      }
    }
  });
  return csv;
}

}  // namespace limno
