#include "samples/sample_location.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "table/dates.hpp"
#include "table/positions.hpp"

namespace limno {
namespace {

bool is_flight_date(const std::string& header) {
  return find_key("flightdate dateofflight imagedate acquisitiondate", key_of(header)).has_value();
}

void add_dates(const Table& table, const Columns& columns, std::vector<SampleLocation>& rows) {
  std::vector<std::optional<Date>> dates = sampling_dates(table, columns);
  // The day of the flight is not the day of sampling, but it says as well which flight a row is from.
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const bool has_dates = std::ranges::any_of(dates, [](std::optional<Date> date) { return date.has_value(); });
    if (is_flight_date(table.header[column]) && !has_dates) dates = read_dates(table, column);
  }
  for (std::size_t record = 0; record < rows.size(); ++record) rows[record].date = dates[record];
}

void add_positions(const Table& table, const Columns& columns, std::vector<SampleLocation>& rows) {
  const Positions positions = read_positions(table, columns);
  const Reprojection to_degrees(positions.crs, Crs::wgs84());
  for (std::size_t record = 0; record < rows.size(); ++record) {
    const auto& point = positions.points[record];
    if (!point) continue;
    const auto degrees = to_degrees(*point);
    if (degrees && is_real_position(*degrees)) rows[record].degrees = degrees;
  }
}

}  // namespace

std::vector<SampleLocation> read_sample_locations(const Table& table, const Columns& columns, Names names,
                                                  const Job& job) {
  std::vector<SampleLocation> rows(table.records.size());
  for (std::size_t record = 0; record < rows.size(); ++record) {
    if (const std::string name = columns.text(record, Role::flight); !is_blank(name)) rows[record].flight = name;
  }
  if (const auto read = attempt([&] { add_dates(table, columns, rows); }); !read) {
    const bool gives_up = names == Names::need_dates;
    job.warn(read.error().followed_by(
        phrase(". Until then {}", gives_up ? "no row is taken to be on a sampled flight" : "the dates are not used")));
    if (gives_up) return std::vector<SampleLocation>(rows.size());
  }
  if (!columns.find(Role::x) || !columns.find(Role::y)) return rows;
  if (const auto read = attempt([&] { add_positions(table, columns, rows); }); !read)
    job.warn(read.error().followed_by(phrase(". Until then the positions are not used")));
  return rows;
}

Rows flight_and_date_columns(const Table& table, const Columns& columns) {
  Rows found = all_rows(columns.size());
  std::erase_if(found, [&](std::size_t column) {
    const Role role = columns[column].role;
    if (role != Role::other) return role != Role::flight && role != Role::date;
    const std::string& header = table.header[column];
    const bool is_part_of_date =
        columns[column].purpose >= Purpose::year && columns[column].purpose <= Purpose::day_of_year;
    return !is_part_of_date && !is_flight_date(header) && !may_be_sampling_date(table, column);
  });
  return found;
}

bool fits_date(const SampledFlight& flight, Date date) {
  constexpr int longest_gap_days = 7;
  const auto is_near = [&](Date sampled) {
    return std::abs(sampled.days_since_1970 - date.days_since_1970) <= longest_gap_days;
  };
  return flight.dates.empty() || std::ranges::any_of(flight.dates, is_near);
}

FlightFinder::FlightFinder(const std::vector<SampledFlight>& flights) : flights_(&flights) {
  for (std::size_t f = 0; f < flights.size(); ++f) {
    by_name_[casefold(flights[f].label())].push_back(f);
    for (const Date date : flights[f].dates) by_date_[date].push_back(f);
  }
}

std::optional<std::size_t> FlightFinder::find(const std::string& name, std::optional<Date> date) const {
  Rows found;
  if (const auto named = by_name_.find(casefold(name)); named != by_name_.end()) {
    found = named->second;
    std::erase_if(found, [&](std::size_t f) { return date && !fits_date((*flights_)[f], *date); });
  } else if (date && by_date_.contains(*date)) {
    found = by_date_.at(*date);
    std::erase_if(found, [&](std::size_t f) { return !name.empty() && !(*flights_)[f].name.empty(); });
  }
  if (found.size() != 1) return std::nullopt;
  return found.front();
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
  constexpr double margin_m = 2000;
  constexpr double reach_per_furthest_sample = 3;
  double furthest = 0;
  for (const Place place : sample_places(flight)) furthest = std::max(furthest, distance_m(place, {}));
  return margin_m + reach_per_furthest_sample * furthest;
}

}  // namespace limno
