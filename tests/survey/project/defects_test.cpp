
#include <cmath>

#include "core/statistics.hpp"
#include "core/text.hpp"
#include "project/run.hpp"
#include "simulate/reservoir.hpp"
#include "support/check.hpp"
#include "support/folder.hpp"

namespace limno {
namespace {

constexpr std::size_t august = 5;

const std::vector<std::pair<std::string, Defects>>& named_defects() {
  static const std::vector<std::pair<std::string, Defects>> all{{"none", Defects{}},
                                                                {"whitecaps", Defects{.whitecaps = true}},
                                                                {"boat", Defects{.boat = true}},
                                                                {"cloud shadow", Defects{.cloud_shadow = true}},
                                                                {"shallows", Defects{.shallows = true}},
                                                                {"scum", Defects{.scum = true}},
                                                                {"step", Defects{.step = 1.4}},
                                                                {"strips", Defects{.strips = 0.12}},
                                                                {"broad glint", Defects{.broad_glint = 0.015}},
                                                                {"sky", Defects{.sky = 3}},
                                                                {"one band", Defects{.gains = {1, 1, 1, 0.8, 1}}},

                                                                {"all", Defects{.whitecaps = true,
                                                                                .boat = true,
                                                                                .cloud_shadow = true,
                                                                                .shallows = true,
                                                                                .scum = true,
                                                                                .step = 1.4,
                                                                                .strips = 0.12,
                                                                                .broad_glint = 0.015,
                                                                                .sky = 3,
                                                                                .gains = {1, 1, 1, 0.8, 1}}}};
  return all;
}

std::string flights(std::size_t from, std::size_t to) {
  std::string toml;
  for (const SimulatedFlight& flight : std::span(simulated_flights).subspan(from, to - from))
    toml += fmt::format("[[flights]]\nname = '{0}'\ndate = {1}\nimage = '{0}.tif'\n", flight.name, flight.date);
  return toml;
}

double true_mean(const Reservoir& reservoir) {
  std::vector<double> values;
  for (const auto [x, y] : lattice_within({0, 0, 360, 240}, 2)) {
    const Point point{x + 0.5, y + 0.5};
    if (Reservoir::offshore_m(point) > 0) values.push_back(reservoir.truth(point).chla_ug_l);
  }
  return mean(values);
}

/// The last flight's mean holds, and its hot spots are where the water really is worse.
void check_last_flight(const Report& report, const Reservoir& reservoir, const std::string& label) {
  const std::size_t flight = report.survey.flights.size() - 1;
  const SurveyTarget& chla = report.survey.targets.front();
  const auto level = std::ranges::find_if(report.findings.levels, [&](const PeriodStatistics& one) {
    return !one.is_season && one.flights.front() == flight;
  });
  REQUIRE(level != report.findings.levels.end());
  const double truth = true_mean(reservoir);
  int false_spots = 0;
  bool has_bloom = false;
  for (const RankedSpot& one : report.findings.hot_spots) {
    const Point peak{one.spot.peak_cell.x / 2, one.spot.peak_cell.y / 2};
    const bool is_bloom = reservoir.bloom_ug_l(peak) > 10 || reservoir.defects().scum_cover(peak) > 0;
    has_bloom = has_bloom || (one.flight == flight && is_bloom);
    if (one.flight == flight && !is_bloom) ++false_spots;
  }
  const SurveyMap& map = *chla.map_of(flight);
  const std::string row = fmt::format(
      "{}: mean {:.1f} ({:.1f} to {:.1f}) against {:.1f}, {:.0f}% mapped, {} false hot spots", label, level->level.mean,
      level->level.lower, level->level.upper, truth,
      100.0 * static_cast<double>(map.mapped) / static_cast<double>(map.mapped + map.withheld), false_spots);
  UNSCOPED_INFO(row);
  CHECK((std::abs(level->level.mean / truth - 1) < 0.1 || (level->level.lower < truth && truth < level->level.upper)));
  INFO(row);
  CHECK(false_spots == 0);
  CHECK(has_bloom);
}

}  // namespace

TEST_CASE("no simulated defect spoils the mean, makes a hot spot or hides the bloom", "[project][slow]") {
  constexpr Seed seed = 0;
  Folder folder;
  SurveyOptions options{.seed = seed, .pixel_m = 0.5, .defects = Defects()};
  Staging staging(folder.path());
  write_survey(staging, "", options);
  staging.commit();
  const std::string common = "water = 'shoreline.geojson'\n";
  const std::string sampled = common + "samples = 'samples.csv'\ntargets = ['chla']\n";
  run_project(folder.write("earlier.toml", sampled + flights(0, august)), {}, folder / "earlier");
  const Path with_samples = folder.write("sampled.toml", sampled + flights(2, august + 1));
  const Path without = folder.write("new.toml", common + "models = 'earlier/models'\n" + flights(august, august + 1));

  for (const auto& [name, defects] : named_defects()) {
    options.defects = defects;
    std::filesystem::remove(folder / "august.tif");
    write_simulated_image(folder / "august.tif", august, options);
    const Reservoir reservoir(august, seed, defects);
    check_last_flight(run_project(with_samples, {}, folder / "sampled").report, reservoir, name + ", sampled");
    check_last_flight(run_project(without, {}, folder / "new").report, reservoir, name + ", new");
  }
}

}  // namespace limno
