#include "workflow/whereabouts.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "table/dates.hpp"
#include "table/positions.hpp"
#include "validate/map_folds.hpp"

namespace limno {
namespace {

void add_dates(const Table& table, const Columns& columns, std::vector<Whereabouts>& rows) {
  const std::vector<std::optional<Date>> dates = sampling_dates(table, columns);
  for (std::size_t record = 0; record < rows.size(); ++record) rows[record].date = dates[record];
}

void add_positions(const Table& table, const Columns& columns, std::vector<Whereabouts>& rows) {
  const Positions positions = read_positions(table, columns);
  const Reprojection to_degrees(positions.crs, Crs::wgs84());
  for (std::size_t record = 0; record < rows.size(); ++record) {
    const auto degrees = positions.points[record] ? to_degrees(*positions.points[record]) : std::nullopt;
    // A receiver with no fix logs 0, 0.
    if (degrees && std::abs(degrees->x) <= 360 && std::abs(degrees->y) <= 90 && (degrees->x != 0 || degrees->y != 0))
      rows[record].degrees = degrees;
  }
}

}  // namespace

std::vector<Whereabouts> read_whereabouts(const Table& table, const Columns& columns, const Observer& observer) {
  std::vector<Whereabouts> rows(table.records.size());
  for (std::size_t record = 0; record < rows.size(); ++record) {
    if (const std::string name = columns.text(record, Role::flight); !is_blank(name)) rows[record].flight = name;
  }
  if (const auto read = attempt([&] { add_dates(table, columns, rows); }); !read)
    observer.warn(read.error() + ". Until then the dates are not used");
  const bool any_flight =
      std::ranges::any_of(rows, [](const Whereabouts& row) { return row.date || !row.flight.empty(); });
  if (!any_flight || !columns.find(Role::x) || !columns.find(Role::y)) return rows;
  if (const auto read = attempt([&] { add_positions(table, columns, rows); }); !read)
    observer.warn(read.error() + ". Until then the positions are not used");
  return rows;
}

bool fits_date(const SampledFlight& flight, Date date) {
  constexpr int week = 7;
  return flight.dates.empty() || (date.days_since_1970 >= flight.dates.front().days_since_1970 - week &&
                                  date.days_since_1970 <= flight.dates.back().days_since_1970 + week);
}

std::optional<std::size_t> find_flight(const std::vector<SampledFlight>& flights, const std::string& name,
                                       std::optional<Date> date) {
  const std::string wanted = fold(name);
  Rows of_that_date;
  for (std::size_t f = 0; f < flights.size(); ++f) {
    const SampledFlight& flight = flights[f];
    if (!wanted.empty() && fold(flight.label()) == wanted)
      return !date || fits_date(flight, *date) ? std::optional(f) : std::nullopt;
    if (date && (wanted.empty() || flight.name.empty()) && std::ranges::binary_search(flight.dates, *date))
      of_that_date.push_back(f);
  }
  return of_that_date.size() == 1 ? std::optional(of_that_date.front()) : std::nullopt;
}

Place place_on(const SampledFlight& flight, Point degrees) {
  const Point offset = offset_m({flight.samples.front().lon, flight.samples.front().lat}, degrees);
  return {static_cast<float>(offset.x), static_cast<float>(offset.y)};
}

std::vector<Place> sample_places(const SampledFlight& flight) {
  std::vector<Place> places;
  for (const SamplePlace& sample : flight.samples) places.push_back(place_on(flight, {sample.lon, sample.lat}));
  return places;
}

double reach_m(const SampledFlight& flight) {
  constexpr double least_m = 2000;
  double furthest = 0;
  for (const Place place : sample_places(flight)) furthest = std::max(furthest, distance_m(place, {}));
  return least_m + 3 * furthest;
}

}  // namespace limno
