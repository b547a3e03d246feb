#include "workflow/origins.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.hpp"
#include "recipe/folds.hpp"
#include "validate/map_folds.hpp"
#include "workflow/match.hpp"
#include "workflow/table_inputs.hpp"

namespace limno {
namespace {

void add_flights(Study& study, const std::vector<Whereabouts>& rows) {
  // A row with a date and no name is on the one named flight of that date, if there is one.
  std::map<Date, std::vector<std::string>> names_on;
  for (const Whereabouts& row : rows) {
    if (row.date && !row.flight.empty() && !std::ranges::contains(names_on[*row.date], fold(row.flight), fold))
      names_on[*row.date].push_back(row.flight);
  }
  std::map<std::string, std::size_t> numbers;
  for (const Whereabouts& row : rows) {
    Origin& origin = study.origins.emplace_back();
    std::string name = row.flight;
    if (name.empty() && (!row.date || names_on[*row.date].size() > 1)) continue;
    if (name.empty() && !names_on[*row.date].empty()) name = names_on[*row.date].front();
    const auto [entry, is_new] = numbers.emplace(name.empty() ? iso(*row.date) : fold(name), numbers.size());
    if (is_new) study.flights.push_back({.known = SampledFlight{.name = name}});
    origin.flight = entry->second;
    SampledFlight& flight = study.flights[entry->second].known;
    if (row.date && !std::ranges::binary_search(flight.dates, *row.date))
      flight.dates.insert(std::ranges::upper_bound(flight.dates, *row.date), *row.date);
    if (!row.degrees) continue;
    flight.samples.push_back({.lon = row.degrees->x, .lat = row.degrees->y});
    origin.place = place_on(flight, *row.degrees);
  }
}

Rows by_inputs(const Matrix& inputs) {
  std::vector<std::vector<float>> keys;
  for (std::size_t row = 0; row < inputs.rows(); ++row) keys.push_back(inputs.row(row));
  return number_groups(keys);
}

/// A row joins an earlier row that joined none, so that a boat's track does not chain into one sample.
Rows by_place(const std::vector<Origin>& origins, double radius_m) {
  using Cell = std::tuple<std::optional<std::size_t>, double, double>;
  std::map<Cell, std::vector<std::pair<std::size_t, Place>>> leaders;
  Rows groups = all_rows(origins.size());
  for (std::size_t row = 0; row < origins.size(); ++row) {
    const Origin& origin = origins[row];
    if (!origin.place) continue;
    const auto cell = [&, place = *origin.place](int east, int north) {
      return Cell(origin.flight, std::floor(place.east_m / radius_m) + east,
                  std::floor(place.north_m / radius_m) + north);
    };
    for (int around = 0; around < 9; ++around) {
      for (const auto& [leader, place] : leaders[cell(around % 3 - 1, around / 3 - 1)]) {
        if (distance_m(place, *origin.place) < radius_m) groups[row] = leader;
      }
    }
    if (groups[row] == row) leaders[cell(0, 0)].emplace_back(row, *origin.place);
  }
  return groups;
}

Rows by_id(const std::vector<Origin>& origins, const Columns& columns, const Rows& records) {
  std::vector<std::tuple<std::optional<std::size_t>, std::string, std::size_t>> keys;
  for (std::size_t row = 0; row < records.size(); ++row) {
    const std::string id = columns.text(records[row], Role::id);
    keys.emplace_back(origins[row].flight, fold(id), is_blank(id) ? row : 0);
  }
  return number_groups(keys);
}

}  // namespace

Rows add_origins(Study& study, const Table& table, const Columns& columns, const Rows& records,
                 const Observer& observer) {
  add_flights(study, take(read_whereabouts(table, columns, observer), records));
  Rows samples =
      join_groups(by_inputs(study.rows.inputs), by_place(study.origins, std::max(1.0, study.preparation.radius_m)));
  // Where only a few ids go round, they are not the names of samples.
  if (Rows joined = join_groups(samples, by_id(study.origins, columns, records)); count_groups(joined) >= min_samples)
    samples = std::move(joined);

  const auto distances = columns.find(water_distance_column);
  for (std::size_t row = 0; row < records.size(); ++row) {
    Origin& origin = study.origins[row];
    origin.sample = samples[row];
    const double distance = distances ? read_value(table, columns, records[row], *distances).value_or(0) : 0;
    if (origin.flight && distance > 0) study.flights[*origin.flight].water_distance_m = distance;
  }
  return samples;
}

}  // namespace limno
