#include "matchup/levelling.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/statistics.hpp"

namespace limno {
namespace {

constexpr std::size_t fewest_points = 12;
/// Flights elsewhere add points of their own, up to this many in all.
constexpr std::size_t most_points = 2000;

// All of these are logarithms of ratios.
/// Less than these is left alone. The sun's height alone changes the brightness of real ground by 12% over a year. A
/// satellite is well calibrated, but haze changes the colour that it sees by 8%.
constexpr double least_brightness = 0.14;
constexpr double least_colour = 0.035;
constexpr double least_colour_from_space = 0.1;
constexpr double standard_errors = 3;
/// Ground whose points disagree by more on its colour, or whose brightness is less sure, has changed.
constexpr double most_colour_scatter = 0.08;
constexpr double most_brightness_error = 0.05;
/// More is a slip of units or of bands, which must be mended and not hidden.
constexpr double largest_change = 0.7;

struct Median {
  explicit Median(std::vector<double> values) : value(quantile(values, 0.5)) {
    constexpr double median_to_deviation = 1.4826;
    constexpr double median_over_mean_error = 1.25;
    for (double& one : values) one = std::abs(one - value);
    scatter = median_to_deviation * quantile(values, 0.5);
    error = median_over_mean_error * scatter / std::sqrt(static_cast<double>(values.size()));
  }

  [[nodiscard]] bool exceeds(double least) const { return std::abs(value) > std::max(least, standard_errors * error); }

  double value;
  double scatter = 0;
  double error = 0;
};

/// From a flight to the reference, on one kind of ground. Shadow, texture and an error of position change a point's
/// brightness far more than its colour, so the two are measured apart.
struct GroundChange {
  Median brightness;
  /// By band.
  std::vector<Median> colour;
  LevelTolerance tolerance;

  [[nodiscard]] bool is_sure() const {
    std::vector<double> scatters;
    for (const Median& band : colour) scatters.push_back(band.scatter);
    return brightness.error <= most_brightness_error && quantile(scatters, 0.75) <= most_colour_scatter;
  }
  [[nodiscard]] bool changes_colour() const {
    return std::ranges::any_of(colour, [&](const Median& band) { return band.exceeds(tolerance.colour); });
  }
  [[nodiscard]] bool is_none() const { return !changes_brightness() && !changes_colour(); }
  [[nodiscard]] bool changes_brightness() const { return brightness.exceeds(tolerance.brightness); }
};

std::optional<GroundChange> change_of(const Ground& reference, const GroundSpectra& seen, bool of_plants,
                                      LevelTolerance tolerance) {
  std::vector<double> brightness;
  std::vector<std::vector<double>> colours(reference.wavelengths_nm.size());
  for (const auto& [point, spectrum] : std::views::zip(reference.points, seen)) {
    if (point.has_plants != of_plants || spectrum.empty() || point.reflectance.empty()) continue;
    std::vector<double> ratios;
    for (const auto [right, own] : std::views::zip(point.reflectance, spectrum))
      ratios.push_back(std::log(right / own));
    brightness.push_back(quantile(ratios, 0.5));
    for (std::size_t band = 0; band < ratios.size(); ++band) colours[band].push_back(ratios[band] - brightness.back());
  }
  if (brightness.size() < fewest_points) return std::nullopt;
  return GroundChange{Median(brightness), {colours.begin(), colours.end()}, tolerance};
}

/// Each point's median over the flights, or nothing for one that fewer than `fewest_flights` show.
Ground median_ground(Ground ground, std::span<const GroundSpectra> seen, std::size_t fewest_flights) {
  constexpr double steps_in_one = 1e5;
  for (std::size_t p = 0; p < ground.points.size(); ++p) {
    for (std::size_t band = 0; band < ground.wavelengths_nm.size(); ++band) {
      std::vector<double> values;
      for (const GroundSpectra& flight : seen) {
        if (p < flight.size() && !flight[p].empty()) values.push_back(std::log(flight[p][band]));
      }
      if (values.size() < fewest_flights) break;
      // Midway between two calibrations, neither would seem far off.
      if (values.size() % 2 == 0) values.pop_back();
      ground.points[p].reflectance.push_back(
          static_cast<float>(std::round(std::exp(quantile(values, 0.5)) * steps_in_one) / steps_in_one));
    }
  }
  return ground;
}

}  // namespace

LevelTolerance level_tolerance(const Scene& scene) {
  const bool is_from_drone = scene.surface() != nullptr && scene.surface()->is_fine();
  return {least_brightness, is_from_drone ? least_colour : least_colour_from_space};
}

LevelFactors level_to(const Ground& reference, const GroundSpectra& seen, LevelTolerance tolerance) {
  const auto bare = change_of(reference, seen, false, tolerance);
  if (!bare || !bare->is_sure()) return {};
  const auto plants = change_of(reference, seen, true, tolerance);
  // A camera's fault changes the plants too. They have changes of their own, so half as much is enough.
  const bool has_witness = plants && plants->is_sure();
  const bool changes_brightness =
      bare->changes_brightness() && (!has_witness || plants->brightness.value / bare->brightness.value > 0.5);
  const bool changes_colour = bare->changes_colour() && (!has_witness || plants->changes_colour());
  // Where both kinds of ground have changed, each in its own way, nothing is known.
  if (!changes_brightness && !changes_colour) return {.is_checked = bare->is_none() || (plants && plants->is_none())};

  // Three decimals, so that the factors that are reported are the very ones that are used.
  constexpr double steps_in_one = 1000;
  LevelFactors factors{.is_checked = true};
  const double brightness = changes_brightness ? bare->brightness.value : 0;
  for (const auto [nm, colour] : std::views::zip(reference.wavelengths_nm, bare->colour)) {
    const double change = brightness + (changes_colour ? colour.value : 0);
    if (std::abs(change) > largest_change) return {};
    factors.bands.push_back({nm, std::round(std::exp(change) * steps_in_one) / steps_in_one});
  }
  return factors;
}

void FlightLeveller::add(std::size_t flight, const Scene& scene) {
  if (ground_.wavelengths_nm.empty()) ground_.wavelengths_nm = ground_wavelengths(scene);
  tolerance_ = level_tolerance(scene);
  GroundSpectra& seen = seen_[flight] = read_ground(scene, ground_);
  std::size_t bare = 0;
  for (const auto& [point, spectrum] : std::views::zip(ground_.points, seen)) {
    if (!point.has_plants && !spectrum.empty()) ++bare;
  }
  if (bare >= 4 * fewest_points || ground_.points.size() > most_points) return;
  const Ground own{ground_.wavelengths_nm, choose_ground(scene)};
  ground_.points.append_range(own.points);
  seen.append_range(read_ground(scene, own));
}

FlightLeveller::Result FlightLeveller::finish() const {
  const Ground shared = median_ground(ground_, seen_, 2);
  Result result;
  std::vector<GroundSpectra> levelled = seen_;
  for (GroundSpectra& flight : levelled) {
    const LevelFactors& factors = result.factors.emplace_back(level_to(shared, flight, tolerance_));
    for (std::vector<float>& spectrum : flight) factors.apply(spectrum, ground_.wavelengths_nm);
  }
  result.ground = median_ground(ground_, levelled, 1);
  std::erase_if(result.ground.points, [](const GroundPoint& point) { return point.reflectance.empty(); });
  return result;
}

}  // namespace limno
