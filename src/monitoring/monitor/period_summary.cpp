#include "monitor/period_summary.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/text.hpp"
#include "store/means.hpp"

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
};

std::string hours_text(Time duration) {
  return fmt::format("{:g}", std::round(100 * static_cast<double>(duration) / one_hour) / 100);
}

std::string grade_text(int grade) { return grade > 0 ? std::to_string(grade) : ""; }

/// For how long each value stands: until the next, or for one usual step where a gap follows. So a gap counts neither
/// as good water nor as bad.
std::vector<Time> durations_of(std::span<const TimedValue> values, Time pace, Time end) {
  std::vector<Time> steps;
  for (std::size_t i = 1; i < values.size(); ++i) steps.push_back(values[i].time - values[i - 1].time);
  Time usual = pace;
  constexpr std::size_t least_steps = 3;
  if (std::vector<Time> sorted = steps; sorted.size() >= least_steps) {
    const auto middle = sorted.begin() + std::ssize(sorted) / 2;
    std::ranges::nth_element(sorted, middle);
    usual = *middle;
  }
  if (!values.empty()) steps.push_back(end + 1 - values.back().time);
  for (Time& step : steps) step = 2 * step > 3 * usual ? usual : step;
  return steps;
}

/// One period of one station.
struct Period {
  Time from = 0;
  Time to = 0;
  TimeZone zone;
  Means means;
  std::map<std::uint16_t, std::vector<TimedValue>> values;
  int worst_grade = 0;

  void add(const StoredReading& reading) {
    means.add(reading);
    worst_grade = std::max(worst_grade, reading.grade);
    for (const Value& value : reading.values) values[value.field].push_back({reading.time, value});
  }
};

/// The bounds of the standard's objective.
std::pair<double, double> limits_on(const std::string& field, const Standard& standard) {
  const std::size_t row = standard.objective - 1;
  for (const Limit& limit : standard.limits) {
    if (limit.quantity.name == field)
      return {row < limit.min.size() ? limit.min[row] : -HUGE_VAL, row < limit.max.size() ? limit.max[row] : HUGE_VAL};
  }
  return {-HUGE_VAL, HUGE_VAL};
}

void add_durations(const Period& period, std::span<const TimedValue> values, Time pace,
                   std::pair<double, double> limits, Row& row) {
  const auto [low, high] = limits;
  std::map<Quality, Time> by_flag;
  Time seen = 0;
  Time below = 0;
  Time above = 0;
  std::set<Time> days_past;
  const std::vector<Time> durations = durations_of(values, pace, period.to);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Value& value = values[i].value;
    by_flag[value.quality] += durations[i];
    if (value.quality == Quality::fail) continue;
    seen += durations[i];
    const bool is_below = value.number < low && (value.marks & mark::above) == 0;
    const bool is_above = value.number > high && (value.marks & mark::below) == 0;
    below += is_below ? durations[i] : 0;
    above += is_above ? durations[i] : 0;
    if (is_below || is_above) days_past.insert(local_time_of(values[i].time, period.zone) / one_day);
  }
  const double share = static_cast<double>(seen) / static_cast<double>(period.to + 1 - period.from);
  row["completeness"] = fmt::format("{:.3f}", std::min(1.0, share));
  row["hours_suspect"] = hours_text(by_flag[Quality::suspect]);
  row["hours_failed"] = hours_text(by_flag[Quality::fail]);
  if (std::isfinite(low)) row["lower_limit"] = fmt::format("{}", low);
  if (std::isfinite(high)) row["upper_limit"] = fmt::format("{}", high);
  // With no sound value, "0 hours" would read as an all clear.
  if (row["values"] == "0") return;
  if (std::isfinite(low)) row["hours_below"] = hours_text(below);
  if (std::isfinite(high)) row["hours_above"] = hours_text(above);
  if (std::isfinite(low) || std::isfinite(high)) row["days_past_limit"] = std::to_string(days_past.size());
}

void add_levels(std::span<const TimedValue> values, const Value* mean, const BoundStandard& standard, Row& row) {
  std::vector<Value> sound;
  for (const TimedValue& one : values) {
    if (one.value.quality != Quality::fail) sound.push_back(one.value);
  }
  row["values"] = std::to_string(sound.size());
  if (sound.empty() || mean == nullptr) return;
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
  row["mean"] = text(*mean);
  row["maximum"] = text(highest);
  row["grade_of_mean"] = grade_text(grade_alone(*mean));
  row["worst_grade"] = grade_text(std::max(grade_alone(lowest), grade_alone(highest)));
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
void append_rows(Period& period, const MonitoredStation& station, ReadingsCursor& cursor, Row common,
                 std::string& csv) {
  const BoundStandard& standard = cursor.standard_of(station);
  const Amendments& amendments = cursor.amendments().front();
  StoredReading mean = period.means.take(period.from);
  common["standard"] = standard.standard().name;
  for (const Sensor& sensor : station.sensors) {
    const std::string& field = cursor.fields().at(sensor.latest.field);
    const std::vector<TimedValue>& values = period.values[sensor.latest.field];
    Row row = common;
    row["parameter"] = field;
    if (const Parameter* known = find_parameter(field); known != nullptr && known->name == field)
      row["unit"] = known->unit;
    add_levels(values, mean.find(sensor.latest.field), standard, row);
    add_durations(period, values, sensor.pace, limits_on(field, standard.standard()), row);
    row["entries"] = entries_text(amendments, period, field);
    append_row(std::move(row), csv);
  }
  standard.grade(mean);
  common["parameter"] = "(all)";
  common["grade_of_mean"] = grade_text(mean.grade);
  common["qualifier"] = qualifier_names.at(static_cast<std::size_t>(mean.qualifier));
  common["worst_grade"] = grade_text(period.worst_grade);
  common["entries"] = entries_text(amendments, period, "");
  append_row(std::move(common), csv);
}

}  // namespace

PeriodSummary::PeriodSummary(Store& store, ReadingsQuery query, TimeZone zone, PeriodLength length)
    : query_(std::move(query)), zone_(zone), length_(length) {
  if (query_.from > query_.to) fail_usage("the start of the period is after its end");
  query_.interval = 0;
  stations_ = query_.station.empty() ? store.stations() : std::vector{store.require_station(query_.station)};
}

std::pair<Time, Time> PeriodSummary::period_at(Time time) const {
  using std::chrono::sys_days;
  sys_days first = std::chrono::floor<std::chrono::days>(
      std::chrono::sys_time<std::chrono::nanoseconds>(std::chrono::nanoseconds(local_time_of(time, zone_))));
  sys_days next = first + std::chrono::days(1);
  if (length_ == PeriodLength::month) {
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
    const Time from = period_at(std::max(query_.from, *first)).first;
    const Time to = period_at(std::min(query_.to, station.latest_time)).second;
    if (from > to) return;
    ReadingsCursor cursor(store,
                          {.station = station.name, .from = std::max<Time>(0, from), .to = to, .with = query_.with});
    const auto begin = [&](Time time) {
      const auto [start, end] = period_at(time);
      return Period{.from = start, .to = end, .zone = zone_};
    };
    Period period = begin(from);
    const auto finish_before = [&](Time time) {
      for (; period.to < time; period = begin(period.to + 1)) {
        check_interrupt();
        const std::string day = iso({static_cast<int>(local_time_of(period.from, zone_) / one_day)});
        const std::string name = length_ == PeriodLength::day ? day : day.substr(0, day.rfind('-'));
        append_rows(period, station, cursor, {{"station", station.name}, {"period", name}}, csv);
      }
    };
    cursor.advance(store, [&](const std::string& /*station*/, const StoredReading& reading) {
      finish_before(reading.time);
      period.add(reading);
      return true;
    });
    finish_before(to + 1);
  });
  return csv;
}

}  // namespace limno
