#include "workflow/assessment.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/statistics.hpp"
#include "geo/features.hpp"
#include "raster/outline.hpp"

namespace limno {
namespace {

constexpr std::size_t max_zones = 200;

std::size_t index_of(Point cell, const Grid& cells) {
  return cells.whole().index(static_cast<int>(cell.x), static_cast<int>(cell.y));
}

/// The cell itself, or where sparkle has left it without a value, the nearest beside it that has one.
std::size_t valued_near(Point cell, const Grid& cells, const MapSketch& sketch) {
  const std::size_t own = index_of(cell, cells);
  if ((sketch.flags[own] & (flag::glint | flag::impossible)) == 0) return own;
  for (const auto [x, y] : lattice_within(
           Window{static_cast<int>(cell.x), static_cast<int>(cell.y), 1, 1}.grown(1, 1).within(cells.whole()), 1)) {
    if (sketch.has_value(cells.whole().index(x, y))) return cells.whole().index(x, y);
  }
  return own;
}

}  // namespace

Assessment::Assessment(const Project& project)
    : project_(&project), findings_{.standard = load_standard(project.standard, project.with)} {
  if (!project.zones.empty()) zones_ = polygon_names(project.zones);
  if (zones_.size() > max_zones)
    fail("{}: it has over {} zones, which is the limit. Check that it is the right file", project.zones.string(),
         max_zones);
  for (const auto& [position, name] : zones_) zone_faults_[name] = "it has no water with a value";
}

Assessment::ZoneMasks Assessment::zones_on(const Grid& cells) {
  ZoneMasks masks{{"", {}}};
  for (const auto& [position, name] : zones_) {
    const auto inside = attempt([&] { return Outline(project_->zones, cells, position).rasterise(cells.whole()); });
    if (!inside && zone_faults_.contains(name)) zone_faults_[name] = inside.error();
    if (!inside) continue;
    std::vector<std::uint8_t>& mask = masks.try_emplace(name, inside->size()).first->second;
    std::ranges::transform(mask, *inside, mask.begin(), std::bit_or());
  }
  return masks;
}

void Assessment::add_levels(std::size_t target, const Target& described, const FlightMap& map, const ZoneMasks& zones,
                            const Report& report) {
  const std::size_t flight = seen_.size() - 1;
  const Grid& cells = seen_.back().cells;
  const bool is_tested = map.figures.tested && map.figures.verdict != Verdict::no_skill;
  const auto last = last_maps_.find(target);
  // Without dates, nothing says which came first.
  const bool follows = last != last_maps_.end() && !report.flights[flight].date.empty() &&
                       !report.flights[last->second.flight].date.empty();
  const std::vector<std::int32_t> positions =
      follows ? overlay(cells, seen_[last->second.flight].cells, all_rows(cells.whole().size()))
              : std::vector<std::int32_t>();
  for (const auto& [zone, inside] : zones) {
    const std::optional<Level> level = level_of(map.sketch, inside, cells);
    if (!level) continue;
    zone_faults_.erase(zone);
    PeriodLevel& entry = findings_.levels.emplace_back(PeriodLevel{.target = target,
                                                                   .zone = zone,
                                                                   .period = report.flights[flight].name,
                                                                   .flights = {flight},
                                                                   .sampled = map.figures.is_sampled ? 1U : 0U,
                                                                   .is_tested = is_tested,
                                                                   .level = *level});
    if (!follows) continue;
    entry.change = change_between(last->second.sketch, map.sketch, positions, inside, described,
                                  is_tested && last->second.is_tested);
    entry.since = report.flights[last->second.flight].name;
  }
  last_maps_[target] = {flight, is_tested, map.sketch};
}

void Assessment::add_observations(std::size_t source, const MappedFlight& flight,
                                  std::span<const ProjectModel> models) {
  const Locator locator(flight.cells);
  for (KnownSample& earlier : samples_) earlier.cell.reset();
  std::set<std::size_t> sampled_cells;
  for (std::size_t target = 0; target < models.size(); ++target) {
    for (const Observation& one : models[target].observations) {
      const std::optional<Point> cell = one.flight == source ? locator.pixel_of(one.degrees) : std::nullopt;
      if (!cell || !flight.maps[target]) continue;
      const auto colour = water_colour(flight.reflectance, seen_.back().flags, flight.cells.whole(),
                                       {static_cast<int>(cell->x), static_cast<int>(cell->y)});
      if (one.is_sample && colour && sampled_cells.insert(index_of(*cell, flight.cells)).second)
        samples_.push_back({*colour, cell});
      if (one.is_sample && !one.is_buoy) continue;
      const MapSketch& sketch = flight.maps[target]->sketch;
      const std::size_t at = valued_near(*cell, flight.cells, sketch);
      findings_.checks.push_back({.flight = seen_.size() - 1,
                                  .target = target,
                                  .name = one.name,
                                  .observed = one.value,
                                  .estimate = sketch.estimate[at],
                                  .lower = sketch.lower[at],
                                  .upper = sketch.upper[at],
                                  .is_sample = one.is_sample});
    }
  }
}

void Assessment::survey(const MappedFlight& flight) {
  for (std::size_t target = 0; target < flight.maps.size(); ++target) {
    if (flight.maps[target]) variations_[target].push_back(flight.maps[target]->figures.variation);
  }
}

void Assessment::add(std::size_t source, const MappedFlight& flight, std::span<const ProjectModel> models,
                     const Report& report) {
  findings_.conditions.resize(report.flights.size());
  seen_.resize(report.flights.size() - 1, {flight.cells});
  Seen& seen = seen_.emplace_back(flight.cells);
  const ZoneMasks zones = zones_on(flight.cells);
  std::vector<SketchedMap> skilful;
  for (std::size_t target = 0; target < models.size(); ++target) {
    const auto& map = flight.maps[target];
    if (!map) continue;
    add_levels(target, models[target].model.target, *map, zones, report);
    seen.flags.resize(map->sketch.flags.size());
    std::ranges::transform(seen.flags, map->sketch.flags, seen.flags.begin(), std::bit_or());
    if (map->figures.verdict != Verdict::no_skill)
      skilful.push_back({models[target].model.target, &map->sketch, quantile(variations_.at(target), 0.5)});
  }
  if (seen.flags.empty()) return;
  findings_.conditions.back() = condition_of(skilful, flight.cells, findings_.standard);
  const Locator locator(flight.cells);
  for (HotSpot& spot : find_hot_spots(skilful, flight.cells, flight.reflectance)) {
    RankedSpot ranked{.flight = seen_.size() - 1,
                      .degrees = locator.degrees_of(spot.peak_cell),
                      .outline = outline_wkt(spot.cells, flight.cells.width,
                                             [&](Point corner) { return locator.degrees_of(corner); })};
    ranked.spot = std::move(spot);
    (ranked.spot.is_lighting ? findings_.lighting_steps : findings_.hot_spots).push_back(std::move(ranked));
  }
  add_observations(source, flight, models);
  findings_.sites_flight = seen_.size() - 1;
  last_reflectance_ = flight.reflectance;
}

void Assessment::add_seasons(const Report& report) {
  std::vector<PeriodLevel> seasons;
  std::vector<std::vector<Level>> parts;
  for (const PeriodLevel& one : findings_.levels) {
    const std::string& season = report.flights[one.flights.front()].season;
    if (season.empty()) continue;
    const auto at = static_cast<std::size_t>(std::ranges::find_if(seasons,
                                                                  [&](const PeriodLevel& other) {
                                                                    return other.target == one.target &&
                                                                           other.zone == one.zone &&
                                                                           other.period == season;
                                                                  }) -
                                             seasons.begin());
    if (at == seasons.size())
      seasons.push_back(
          {.target = one.target, .zone = one.zone, .period = season, .is_season = true, .is_tested = true});
    parts.resize(seasons.size());
    parts[at].push_back(one.level);
    seasons[at].flights.push_back(one.flights.front());
    seasons[at].sampled += one.sampled;
    seasons[at].is_tested = seasons[at].is_tested && one.is_tested;
  }
  std::map<std::pair<std::size_t, std::string>, const PeriodLevel*> previous;
  for (std::size_t s = 0; s < seasons.size(); ++s) {
    PeriodLevel& season = seasons[s];
    season.level = pooled(parts[s]);
    const PeriodLevel* before = std::exchange(previous[{season.target, season.zone}], &season);
    if (!before) continue;
    season.since = before->period;
    // Seasons are not matched cell by cell, so they must at least cover about as much water.
    const bool are_alike = std::abs(std::log(season.level.hectares / before->level.hectares)) < std::log(1.5);
    season.change = are_alike ? change_between(before->level, season.level, report.targets[season.target].model.target,
                                               before->is_tested && season.is_tested)
                              : Change();
  }
  findings_.levels.append_range(seasons);
}

void Assessment::find_recurrences() {
  for (RankedSpot& own : findings_.hot_spots) {
    for (std::size_t other = 0; other < seen_.size(); ++other) {
      if (other == own.flight || seen_[other].flags.empty()) continue;
      const std::vector<std::int32_t> positions = overlay(seen_[own.flight].cells, seen_[other].cells, own.spot.cells);
      const auto hectares_where = [&](const auto& holds) {
        const auto count = std::ranges::count_if(
            positions, [&](std::int32_t cell) { return cell >= 0 && holds(static_cast<std::size_t>(cell)); });
        return own.spot.hectares * static_cast<double>(count) / static_cast<double>(positions.size());
      };
      const bool recurs = std::ranges::any_of(findings_.hot_spots, [&](const RankedSpot& there) {
        return there.flight == other && 4 * hectares_where([&](std::size_t cell) {
                                          return std::ranges::binary_search(there.spot.cells, cell);
                                        }) > std::min(own.spot.hectares, there.spot.hectares);
      });
      if (recurs) own.also_on.push_back(other);
      own.flights_seen += recurs || 2 * hectares_where([&](std::size_t cell) {
                                      return (seen_[other].flags[cell] & flag::masked) == 0;
                                    }) > own.spot.hectares
                              ? 1
                              : 0;
    }
  }
}

Findings Assessment::finish(const Report& report, const Observer& observer) {
  findings_.conditions.resize(report.flights.size());
  for (const auto& [name, fault] : zone_faults_)
    observer.warn(fmt::format("the zone {} is on no map: {}", name, fault));
  add_seasons(report);
  std::ranges::stable_sort(findings_.hot_spots, std::greater(),
                           [](const RankedSpot& one) { return one.spot.excesses.front().strength; });
  find_recurrences();
  if (last_reflectance_.rows() > 0) {
    const Seen& last = seen_[findings_.sites_flight];
    const Locator locator(last.cells);
    for (const NextSite& site :
         propose_sites(last.flags, last.cells, last_reflectance_, samples_, project_->next_samples))
      findings_.sites.push_back({site, locator.degrees_of(site.cell)});
  }
  return std::move(findings_);
}

}  // namespace limno
