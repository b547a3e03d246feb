#include "training/replicates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <tuple>

#include "core/error.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "recipe/folds.hpp"
#include "samples/matchup_schema.hpp"
#include "samples/table_inputs.hpp"
#include "table/dates.hpp"

namespace limno {
namespace {

/// A row with a date and no name is on the one named flight of that date, if there is one. With several, its flight is
/// unknown.
void settle_names(std::vector<SampleLocation>& rows) {
  std::map<Date, std::map<std::string, std::string>> names_on;
  for (const SampleLocation& row : rows) {
    if (row.date && !row.flight.empty()) names_on[*row.date].emplace(casefold(row.flight), row.flight);
  }
  for (SampleLocation& row : rows) {
    if (!row.date || !row.flight.empty()) continue;
    const auto names = names_on.find(*row.date);
    if (names == names_on.end()) continue;
    if (names->second.size() == 1) {
      row.flight = names->second.begin()->second;
    } else {
      row.date.reset();
    }
  }
}

/// The rows of each flight. A name that comes again after a gap of weeks is another flight's, as "june" is each year.
std::vector<Rows> rows_by_flight(const std::vector<SampleLocation>& rows) {
  constexpr int longest_gap_days = 14;
  std::map<std::string, Rows> by_name;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const SampleLocation& location = rows[row];
    std::string key = casefold(location.flight);
    if (location.flight.empty()) key = location.date.transform(iso).value_or("");
    if (!key.empty()) by_name[key].push_back(row);
  }
  // Positions with no flight at all still say how to hold samples out.
  if (by_name.empty() && std::ranges::any_of(rows, [](const SampleLocation& row) { return row.degrees.has_value(); }))
    return {all_rows(rows.size())};
  std::vector<Rows> flights;
  for (auto& [name, named] : by_name) {
    std::ranges::stable_sort(named, {}, [&](std::size_t row) { return rows[row].date; });
    flights.emplace_back();
    std::optional<Date> last;
    for (const std::size_t row : named) {
      const std::optional<Date> date = rows[row].date;
      if (last && date && date->days_since_1970 - last->days_since_1970 > longest_gap_days) flights.emplace_back();
      flights.back().push_back(row);
      last = date;
    }
  }
  for (Rows& flight : flights) std::ranges::sort(flight);
  std::ranges::sort(flights);
  return flights;
}

/// Forgets the positions that are far outside the rest of a flight's, and returns their rows.
Rows drop_stray_positions(std::vector<SampleLocation>& rows, Rows flight) {
  constexpr double least_stray_m = 2000;
  constexpr double stray_median_distances = 10;
  std::erase_if(flight, [&](std::size_t row) { return !rows[row].degrees; });
  if (flight.empty()) return {};
  const auto degrees = [&](std::size_t row) { return rows[row].degrees.value_or(Point()); };
  const auto median = [&](const std::function<double(std::size_t)>& of) {
    std::vector<double> values(flight.size());
    std::ranges::transform(flight, values.begin(), of);
    return quantile(values, 0.5);
  };
  const Point centre{median([&](std::size_t row) { return degrees(row).x; }),
                     median([&](std::size_t row) { return degrees(row).y; })};
  const auto distance = [&](std::size_t row) {
    const Point offset = offset_m(centre, degrees(row));
    return std::hypot(offset.x, offset.y);
  };
  const double limit = least_stray_m + stray_median_distances * median(distance);
  std::erase_if(flight, [&](std::size_t row) { return distance(row) <= limit; });
  for (const std::size_t row : flight) rows[row].degrees.reset();
  return flight;
}

/// Fills in the flights and sources of `data`, and returns the rows whose positions were dropped as strays.
Rows add_flights(TrainingData& data, std::vector<SampleLocation> rows) {
  settle_names(rows);
  data.sources.resize(rows.size());
  Rows strays;
  for (const Rows& own : rows_by_flight(rows)) {
    strays.append_range(drop_stray_positions(rows, own));
    SampledFlight flight{.name = rows[own.front()].flight};
    std::set<Date> dates;
    for (const std::size_t row : own) {
      const SampleLocation& location = rows[row];
      data.sources[row].flight = data.flights.size();
      if (location.date) dates.insert(*location.date);
      if (!location.degrees) continue;
      flight.samples.push_back({.lon = location.degrees->x, .lat = location.degrees->y});
      data.sources[row].place = place_on(flight, *location.degrees);
    }
    flight.dates.assign(dates.begin(), dates.end());
    data.flights.push_back({.known = std::move(flight)});
  }
  return strays;
}

/// One lab sample can be matched to several flights. It then has one position or id, and one date or else one value.
Rows across_flights(const TrainingData& data, const std::vector<SampleLocation>& rows,
                    const std::vector<std::string>& ids) {
  std::vector<std::tuple<std::optional<Date>, double, std::string>> keys;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const SampleLocation& location = rows[row];
    std::string identity = ids[row];
    if (location.degrees) identity = fmt::format("{} {}", location.degrees->x, location.degrees->y);
    // A row with neither a position nor an id gets a key of its own.
    if (identity.empty()) identity = fmt::format("\n{}", row);
    double value = 0;
    if (!location.date) value = data.rows.target[row];
    keys.emplace_back(location.date, value, std::move(identity));
  }
  Rows groups = number_groups(keys);
  const bool has_dates = std::ranges::any_of(rows, [](const SampleLocation& row) { return row.date.has_value(); });
  if (has_dates) return groups;
  // Without dates, a few equal values at one station are chance, so repeats must make up this share of the rows.
  constexpr double least_repeated_share = 0.25;
  const std::size_t repeats = groups.size() - count_groups(groups);
  if (static_cast<double>(repeats) >= least_repeated_share * static_cast<double>(groups.size())) return groups;
  return all_rows(groups.size());
}

/// Groups the rows of a flight that lie within `radius_m`. A row joins only an earlier row that joined none, so that a
/// boat's track does not chain into one sample.
Rows by_place(const std::vector<SampleSource>& sources, double radius_m) {
  using Cell = std::tuple<std::optional<std::size_t>, double, double>;
  std::map<Cell, std::vector<std::pair<std::size_t, Place>>> leaders;
  Rows groups = all_rows(sources.size());
  for (std::size_t row = 0; row < sources.size(); ++row) {
    const SampleSource& source = sources[row];
    if (!source.place) continue;
    const auto cell = [&, place = *source.place](int east, int north) {
      return Cell(source.flight, std::floor(place.east_m / radius_m) + east,
                  std::floor(place.north_m / radius_m) + north);
    };
    for (const int north : {-1, 0, 1}) {
      for (const int east : {-1, 0, 1}) {
        for (const auto& [leader, place] : leaders[cell(east, north)]) {
          if (distance_m(place, *source.place) < radius_m) groups[row] = leader;
        }
      }
    }
    if (groups[row] == row) leaders[cell(0, 0)].emplace_back(row, *source.place);
  }
  return groups;
}

Rows by_id(const std::vector<SampleSource>& sources, const std::vector<std::string>& ids) {
  std::vector<std::tuple<std::optional<std::size_t>, std::string, std::size_t>> keys;
  for (std::size_t row = 0; row < ids.size(); ++row) {
    // Rows without an id must not share a key.
    std::size_t tie_break = 0;
    if (ids[row].empty()) tie_break = row;
    keys.emplace_back(sources[row].flight, ids[row], tie_break);
  }
  return number_groups(keys);
}

/// Each row's id or site, or nothing where many rows of a flight share it, as they do a lake's name.
std::vector<std::string> sample_names(const std::vector<SampleSource>& sources, const Columns& columns,
                                      const Rows& records, Role role) {
  constexpr std::size_t most_replicates = 6;
  std::vector<std::string> names;
  for (const std::size_t record : records) {
    std::string name = columns.text(record, role);
    if (is_blank(name)) name.clear();
    names.push_back(casefold(name));
  }
  const Rows groups = by_id(sources, names);
  Rows sizes(groups.size());
  for (const std::size_t group : groups) ++sizes[group];
  // A few sites may be a few bays, but a few ids are a few bottles.
  const bool are_few = role == Role::site && count_groups(groups) < min_samples;
  for (std::size_t row = 0; row < names.size(); ++row) {
    if (are_few || sizes[groups[row]] > most_replicates) names[row].clear();
  }
  return names;
}

std::vector<std::string> column_keys(const Table& table, const Columns& columns, std::size_t column,
                                     const Rows& records) {
  std::vector<std::optional<Date>> dates(table.records.size());
  if (columns[column].role == Role::date) dates = read_dates(table, column);
  std::vector<std::string> keys;
  for (const std::size_t record : records) {
    const std::string& cell = table.records[record].cells[column];
    if (cell.empty())
      fail_at(Code::bad_value, table.place(record), "the sample has no \"{}\", so its group is unknown. Fill it in",
              table.header[column]);
    keys.push_back(dates[record].transform(iso).value_or(casefold(cell)));
  }
  return keys;
}

/// Gives each flight the distance from its water to the nearest sample, where `match` recorded it.
void add_water_distances(TrainingData& data, const Table& table, const Columns& columns, const Rows& records) {
  const auto column = columns.find(water_distance_column);
  if (!column) return;
  for (std::size_t row = 0; row < records.size(); ++row) {
    const double distance = read_value(table, columns, records[row], *column).value_or(0);
    const auto flight = data.sources[row].flight;
    if (flight && distance > 0) data.flights[*flight].water_distance_m = distance;
  }
}

}  // namespace

Rows equal_inputs_on_a_flight(const TrainingData& data) {
  std::vector<std::pair<std::optional<std::size_t>, std::vector<float>>> keys;
  for (std::size_t row = 0; row < data.sources.size(); ++row)
    keys.emplace_back(data.sources[row].flight, data.rows.inputs.row(row));
  return number_groups(keys);
}

Rows groups_by_column(const Table& table, const Columns& columns, const std::string& name, const Rows& records) {
  return number_groups(column_keys(table, columns, columns.require(name, "group by"), records));
}

Rows find_replicates(TrainingData& data, const Table& table, const Columns& columns, const Rows& records,
                     const Job& job) {
  const std::vector<SampleLocation> locations =
      take(read_sample_locations(table, columns, Names::suffice, job), records);
  if (const Rows strays = add_flights(data, locations); !strays.empty()) {
    job.warn(message_at(Code::bad_position, table.source,
                        "the position of {} is far from the rest of its flight's, and is not used. Check it for a "
                        "typing error, or give each lake a flight of its own",
                        join_some(take(data.ids, strays), 5)));
  }

  const std::vector<std::string> ids = sample_names(data.sources, columns, records, Role::id);
  constexpr double least_radius_m = 1;
  Rows samples = all_rows(records.size());
  for (const Rows& groups :
       {by_place(data.sources, std::max(least_radius_m, data.preprocessing.radius_m)), by_id(data.sources, ids),
        by_id(data.sources, sample_names(data.sources, columns, records, Role::site)),
        across_flights(data, locations, ids)})
    samples = join_groups(samples, groups);

  add_water_distances(data, table, columns, records);
  return samples;
}

}  // namespace limno
