#include "store/readings_query.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "readings/station_grader.hpp"

namespace limno {
namespace {

/// The values of one interval. Failed ones are left out, and a non-detect counts as its limit.
class Means {
 public:
  void add(const StoredReading& reading) {
    for (const Value& value : reading.values) {
      Sum& sum = sums_.try_emplace(value.field, Sum{.worst = value}).first->second;
      if (value.quality == Quality::fail) continue;
      if (sum.count == 0 || value.quality == Quality::suspect) sum.worst = value;
      sum.bounds |= value.marks & (mark::below | mark::above);
      sum.total += value.number;
      ++sum.count;
    }
  }

  StoredReading take(Time time) {
    StoredReading mean{.time = time};
    for (auto& [field, sum] : sums_) {
      if (sum.count > 0) sum.worst.number = sum.total / sum.count;
      sum.worst.marks |= sum.bounds;
      mean.values.push_back(sum.worst);
    }

    return mean;
  }

 private:
  struct Sum {
    Value worst;
    std::uint8_t bounds = 0;
    double total = 0;
    double count = 0;
  };
  std::map<std::uint16_t, Sum> sums_;
};

}  // namespace

Time parse_query_time(const std::string& text, bool is_end) {
  if (const auto date = text.size() == 10 && text.contains('-') ? find_date(text) : std::nullopt)
    return start_of(*date) + (is_end ? one_day - 1 : 0);
  if (const auto ago = parse_duration(text)) return time_now() - *ago;
  const auto instant = parse_instant(text);
  if (!instant)
    fail_usage("\"{}\" is not a time. Write 2024-05-31, 2024-05-31T14:10:00Z, or how long ago, such as 24h",
               text.substr(0, 60));
  return *instant;
}

Time parse_interval(const std::string& text) {
  const auto interval = text == "raw" ? 0 : parse_duration(text);
  if (!interval) fail_usage("the interval must be a length of time, such as 15m, or raw");
  return *interval;
}

ReadingsCursor::ReadingsCursor(Store& store, ReadingsQuery query) : query_(std::move(query)) {
  if (query_.from > query_.to) fail_usage("the start of the period is after its end");
  if (query_.interval > 0) query_.from -= query_.from % query_.interval;
  next_time_ = query_.from;
  store.transaction([&] {
    fields_ = store.fields();
    if (query_.station.empty()) {
      stations_ = store.stations();
      return;
    }
    std::optional<MonitoredStation> station = store.find_station(query_.station);
    if (!station) fail_usage("there is no station \"{}\"", query_.station);
    stations_.push_back(std::move(*station));
  });
  for (MonitoredStation& station : stations_) station.sensors = std::vector<Sensor>();
}

void ReadingsCursor::advance(Store& store, const Visit& visit) {
  store.transaction([&] {
    for (; !is_done(); ++next_station_, next_time_ = query_.from) {
      const MonitoredStation& station = stations_[next_station_];
      if (next_time_ > std::min(query_.to, station.latest_time)) continue;
      Series series(store, station.id);
      if (!(query_.interval == 0 ? scan_raw(series, station, visit) : scan_means(series, station, visit))) return;
    }
  });
}

bool ReadingsCursor::scan_raw(Series& series, const MonitoredStation& station, const Visit& visit) {
  bool goes_on = true;
  series.scan(next_time_, std::min(query_.to, station.latest_time), [&](const StoredReading& reading) {
    next_time_ = reading.time + 1;
    return goes_on = visit(station.name, reading);
  });
  return goes_on;
}

bool ReadingsCursor::scan_means(Series& series, const MonitoredStation& station, const Visit& visit) {
  if (!standards_.contains(station.standard))
    standards_.emplace(station.standard, load_standard(station.standard, query_.with));
  const BoundStandard standard(standards_.at(station.standard), fields_);
  const Time end = std::min(query_.to, station.latest_time);
  for (auto first = series.nearest(next_time_, true); first && first->time <= end;
       first = series.nearest(next_time_, true)) {
    const Time start = first->time - first->time % query_.interval;
    next_time_ = start + query_.interval;
    Means means;
    series.scan(start, std::min(end, next_time_ - 1), [&](const StoredReading& reading) {
      means.add(reading);
      return true;
    });
    StoredReading mean = means.take(start);
    standard.grade(mean);
    if (!visit(station.name, mean)) return false;
  }
  return true;
}

std::vector<std::string> column_names(std::span<const std::string> fields) {
  std::set<std::string> taken{"station",       "time",  "grade",    "qualifier", "limiting_parameter", "predicted",
                              "probabilities", "notes", "revision", "standard",  "unconfirmed"};
  std::vector<std::string> names;
  for (std::string name : fields) {
    if (name.ends_with("_flag") || name.ends_with("_bound")) name += "_input";
    // InfluxDB keeps names that start with an underscore for itself.
    while (name.starts_with('_') || taken.contains(name)) name.insert(0, "input_");
    taken.insert(names.emplace_back(name));
  }
  return names;
}

std::vector<std::string> value_headers(std::span<const std::string> fields) {
  std::vector<std::string> headers;
  for (const std::string& name : column_names(fields)) headers.insert(headers.end(), {name, name + "_flag"});
  return headers;
}

std::string CsvExport::header() const {
  std::vector<std::string> cells{"station", "time"};
  cells.append_range(value_headers(cursor_.fields()));
  cells.insert(cells.end(), {"grade", "qualifier", "limiting_parameter", "predicted", "probabilities"});
  std::string csv;
  append_csv(csv, cells);
  // The stations' names decide whether a spreadsheet needs the mark.
  std::string names = csv;
  for (const MonitoredStation& station : cursor_.stations()) names += station.name;
  if (marked_as_utf8(names).size() > names.size()) csv.insert(0, "\ufeff");
  return csv;
}

std::string CsvExport::next(Store& store) {
  std::string csv = std::exchange(has_header_, true) ? "" : header();
  std::vector<std::string> cells;
  cursor_.advance(store, [&](const std::string& station, const StoredReading& reading) {
    cells = {station, iso_time(reading.time)};
    for (std::size_t field = 0; field < cursor_.fields().size(); ++field) {
      const Value* value = reading.find(static_cast<std::uint16_t>(field));
      cells.insert(cells.end(), {value ? to_text(value->reading()) : "",
                                 std::to_string(static_cast<int>(value ? value->quality : Quality::missing))});
    }
    cells.insert(cells.end(), {reading.grade > 0 ? std::to_string(reading.grade) : "",
                               std::string(qualifier_names.at(static_cast<std::size_t>(reading.qualifier))),
                               reading.limiting, reading.predicted, reading.probabilities});
    append_csv(csv, cells);
    ++rows_;
    return csv.size() < piece_bytes;
  });
  return csv;
}

}  // namespace limno
