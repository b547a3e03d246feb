#include "project/buoys.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/statistics.hpp"
#include "raster/overview_grid.hpp"
#include "readings/config.hpp"
#include "store/series.hpp"

namespace limno {
namespace {

/// How far from a flight's time readings count, and how far from solar noon where only its date is known.
constexpr Time reach_of_time = one_hour;
constexpr Time reach_of_noon = 3 * one_hour;

Time solar_noon(Date date, double longitude) {
  constexpr double degrees_per_hour = 15;
  return start_of(date) + static_cast<Time>((12 - longitude / degrees_per_hour) * one_hour);
}

std::map<std::string, double> medians_around(Store& store, std::int64_t station, Time time, Time reach) {
  const std::vector<std::string> fields = store.fields();
  std::map<std::string, std::vector<double>> values;
  const Amendments amendments = store.logbook().amendments(station, time - reach, fields);
  Series(store, station).scan(time - reach, time + reach, [&](StoredReading& reading) {
    amendments.amend(reading);
    for (const Value& value : reading.values) {
      const bool is_sound = value.quality == Quality::good && value.reading().kind == Reading::Kind::value;
      if (is_sound && find_parameter(fields.at(value.field)) != nullptr)
        values[fields.at(value.field)].push_back(value.number);
    }
    return true;
  });
  std::map<std::string, double> medians;
  for (const auto& [field, numbers] : values) medians[field] = quantile(numbers, 0.5);
  return medians;
}

}  // namespace

std::vector<BuoyReading> read_buoys(const Project& project, std::span<const MatchedFlight> flights, const Job& job) {
  std::vector<BuoyReading> buoys;
  if (project.buoys.empty()) return buoys;
  const MonitorConfig config = load_monitor_config(project.monitor);
  Store store(project.buoys, Store::Access::read);
  for (std::size_t f = 0; f < flights.size(); ++f) {
    const std::optional<Date> date = flights[f].date;
    const std::optional<Time> time = project.flight_notes[f].time;
    if (flights[f].failure) continue;
    const Locator locator(flights[f].grid);
    const std::size_t before = buoys.size();
    store.transaction([&] {
      for (const auto& [name, settings] : config.stations) {
        const std::optional<Point> position = settings.position;
        const auto station = store.find_station(name);
        if (!date || !position || !station || !locator.pixel_of(*position)) continue;
        const Time middle = time.value_or(solar_noon(*date, position->x));
        auto values = medians_around(store, station->id, middle, time ? reach_of_time : reach_of_noon);
        if (!values.empty()) buoys.push_back({f, name, *position, std::move(values)});
      }
    });
    if (buoys.size() == before)
      job.warn(message(Code::sample_left_out,
                       "no buoy checks {}: that takes a date, and a station with lon and lat on the image that has "
                       "good readings then",
                       flights[f].name));
  }
  return buoys;
}

Table buoy_sheet(std::span<const BuoyReading> buoys, std::span<const MatchedFlight> flights) {
  Table sheet{.source = "the buoys", .line_name = "buoy reading", .header = {"id", "flight", "lon", "lat"}};
  for (const Parameter& parameter : parameters()) sheet.header.emplace_back(parameter.name);
  std::erase_if(sheet.header, [&](const std::string& name) {
    return find_parameter(name) != nullptr &&
           std::ranges::none_of(buoys, [&](const BuoyReading& buoy) { return buoy.values.contains(name); });
  });
  for (const BuoyReading& buoy : buoys) {
    std::vector<std::string> cells{buoy.id(), flights[buoy.flight].name, fmt::format("{}", buoy.degrees.x),
                                   fmt::format("{}", buoy.degrees.y)};
    for (const std::string& name : std::span(sheet.header).subspan(cells.size()))
      cells.push_back(buoy.values.contains(name) ? fmt::format("{}", buoy.values.at(name)) : "");
    sheet.records.push_back({sheet.records.size() + 1, std::move(cells)});
  }
  sheet.decimals.assign(sheet.header.size(), DecimalMark::point);
  return sheet;
}

}  // namespace limno
