#include "mosaic/daylight.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "frames/blocks.hpp"
#include "frames/sun.hpp"
#include "spectra/bands.hpp"

namespace limno {
namespace {

// These are logarithms of ratios.
/// A light sensor's tilt alone changes its reading by less than this. More is cloud.
constexpr double least_cloud = 0.08;
constexpr double most_by_heading = 0.15;
/// Where the sensor says that the light has followed the sun since the panel shot, the panel is the steadier.
constexpr double steady_since_panel = 0.12;
/// A sound sensor reads within these of the panel beside it. Shade only darkens, so beyond them the darker is at fault.
constexpr double most_below_panel = 0.18;
constexpr double most_above_panel = 0.3;
/// A larger change between the panel shot and the flight is warned of. DJI's sensor has no scale, so only a change that
/// is larger still shows that it was shaded or covered.
constexpr double doubtful_change = 0.25;
constexpr double impossible_change = 0.9;

constexpr double most_panel_variation = 0.08;

/// The sun's part in a clear sky's irradiance.
double sun_factor(const RawFrame& frame, const RawFrame& with_position) {
  constexpr double lowest = 0.1;
  const double sine = std::sin(sun_position(frame.time, with_position.degrees.value_or(Point())).elevation);
  return std::pow(std::max(lowest, sine), 1.15);
}

struct PanelLight {
  const Capture* capture;
  std::vector<double> irradiance;
};

/// The irradiance in each band, or why the shot is ruined.
std::expected<PanelLight, std::string> light_on(const Capture& capture) {
  PanelLight light{&capture, {}};
  for (const RawFrame& frame : capture.frames) {
    const std::string band = band_name(frame.wavelength_nm) + " nm";
    if (!frame.panel) return std::unexpected("the camera did not find the panel at " + band);
    const auto reading = attempt([&] { return read_panel(frame, read_counts(frame), frame.panel->corners); });
    if (!reading) return std::unexpected(reading.error().worded());
    if (reading->is_saturated) return std::unexpected("the panel is saturated at " + band);
    if (!(reading->radiance > 0 && reading->variation < most_panel_variation))
      return std::unexpected(
          fmt::format("the panel is uneven at {}, so it is partly shaded or its corners are wrong", band));
    light.irradiance.push_back(std::numbers::pi * reading->radiance / frame.panel->reflectance);
  }
  return light;
}

/// The sound one that is nearest in time.
std::optional<PanelLight> choose_panel(Shots& shots) {
  const Time middle = shots.flight[shots.flight.size() / 2].first().time;
  std::ranges::stable_sort(shots.panels, {}, [&](const Capture& one) { return std::abs(one.first().time - middle); });
  while (!shots.panels.empty()) {
    auto light = light_on(shots.panels.front());
    if (light) return *light;
    shots.left_out.push_back({shots.panels.front().name, light.error(), true});
    shots.panels.erase(shots.panels.begin());
  }
  return std::nullopt;
}

/// The light sensor over a flight, without the sun's own movement.
struct SensorLight {
  /// By band.
  std::vector<double> usual;
  /// The logarithm of each reading over that, which is 0 where there is none.
  Matrix changes;
};

std::optional<SensorLight> read_sensor(const std::vector<Capture>& flight, std::span<const double> headings) {
  constexpr int quadrants = 4;
  const std::size_t bands = flight.front().frames.size();
  SensorLight sensor{.changes = Matrix(flight.size(), bands)};
  for (std::size_t band = 0; band < bands; ++band) {
    std::vector<double> logs(flight.size(), NAN);
    std::array<Rows, quadrants> by_heading;
    Rows known;
    for (std::size_t i = 0; i < flight.size(); ++i) {
      const auto reading = flight[i].frames[band].irradiance;
      if (!reading) continue;
      logs[i] = std::log(*reading / sun_factor(flight[i].first(), flight[i].first()));
      const long turns = std::lround((headings[i] - headings[flight.size() / 2]) / (std::numbers::pi / 2));
      by_heading.at(static_cast<std::size_t>((turns % quadrants + quadrants) % quadrants)).push_back(i);
      known.push_back(i);
    }
    if (known.empty()) return std::nullopt;
    const double usual = quantile(take(logs, known), 0.5);
    sensor.usual.push_back(std::exp(usual));
    for (const Rows& same : by_heading) {
      if (same.empty()) continue;
      const double own = quantile(take(logs, same), 0.5);
      for (const std::size_t i : same)
        sensor.changes[i, band] = static_cast<float>(logs[i] - (std::abs(own - usual) < most_by_heading ? own : usual));
    }
  }
  return sensor;
}

double mean_log_ratio(std::span<const double> one, std::span<const double> other) {
  return mean(logarithms(one)) - mean(logarithms(other));
}

/// The usual irradiance in each band, without the sun's factor.
std::vector<double> combine(const PanelLight& panel, const std::optional<SensorLight>& sensor,
                            const RawFrame& in_flight, Daylight& light) {
  const double sun = sun_factor(panel.capture->first(), in_flight);
  std::vector<double> by_panel = panel.irradiance;
  for (double& value : by_panel) value /= sun;
  light.source = "the panel";
  if (!sensor) return by_panel;

  std::vector<double> beside_panel;
  for (const RawFrame& frame : panel.capture->frames) beside_panel.push_back(frame.irradiance.value_or(NAN) / sun);
  const double since_panel = mean_log_ratio(sensor->usual, beside_panel);
  const double from_panel = mean_log_ratio(beside_panel, by_panel);
  const bool is_sound = in_flight.is_relative ? std::abs(since_panel) < impossible_change
                                              : from_panel > -most_below_panel && from_panel < most_above_panel;
  if (is_sound) {
    if (std::abs(since_panel) < steady_since_panel) return by_panel;
    if (std::abs(since_panel) > doubtful_change)
      light.warnings.push_back(
          message(Code::bad_calibration,
                  "the light sensor read {} times as much in flight as in the panel shot {}. That is taken for a "
                  "change of the light. If the sensor was shaded either time, every value is wrong by that factor",
                  rounded(std::exp(since_panel), 2), panel.capture->name));
    light.source = "the light sensor, scaled to the panel";
    for (std::size_t band = 0; band < by_panel.size(); ++band)
      by_panel[band] *= sensor->usual[band] / beside_panel[band];
    return by_panel;
  }

  const double in_flight_to_panel = mean_log_ratio(sensor->usual, by_panel);
  // A sensor that read as low on the ground is faulty, and did not see a cloud.
  const bool is_darker_in_flight =
      in_flight_to_panel < -most_below_panel && !(std::abs(since_panel) < steady_since_panel);
  const bool uses_sensor = !in_flight.is_relative && (in_flight_to_panel > most_above_panel || is_darker_in_flight);
  if (uses_sensor) light.source = "the light sensor";
  std::string symptom = fmt::format("read {} times the panel's irradiance, so one of them was shaded or is faulty",
                                    rounded(std::exp(from_panel), 2));
  if (in_flight.is_relative)
    symptom = fmt::format("read {} times as much as in flight, so it was shaded or covered at one of those times",
                          rounded(std::exp(-since_panel), 2));
  if (std::isnan(from_panel)) symptom = "gave no reading";
  light.warnings.push_back(message(Code::bad_calibration,
                                   "in the panel shot {}, the light sensor {}. The irradiance is that of {} alone",
                                   panel.capture->name, symptom, light.source));
  return uses_sensor ? sensor->usual : by_panel;
}

void measure_sky(const Shots& shots, std::span<const double> usual, Daylight& light) {
  const std::vector<RawFrame>& frames = shots.flight[shots.flight.size() / 2].frames;
  std::vector<std::vector<double>> shares(frames.size());
  for (const Capture& capture : shots.skies) {
    const std::vector<double> radiances = sky_radiance(capture).value_or(std::vector<double>());
    for (std::size_t band = 0; band < radiances.size(); ++band)
      shares[band].push_back(std::numbers::pi * radiances[band] /
                             (usual[band] * sun_factor(capture.first(), frames.front())));
  }
  light.sky_source = "sky shots";
  if (shares.front().empty())
    light.sky_source = frames.front().diffuse_share ? "the light sensor" : "a clear sky's model";
  for (std::size_t band = 0; band < frames.size(); ++band) {
    // An even sky's radiance is its irradiance over π. A clear one gives about an eighth of the green.
    const double modelled = 0.12 * std::pow(560 / frames[band].wavelength_nm, 2);
    for (const Capture& capture : shots.flight) {
      if (shots.skies.empty()) shares[band].push_back(capture.frames[band].diffuse_share.value_or(modelled));
    }
    light.sky.push_back(shares[band].empty() ? modelled : quantile(shares[band], 0.5));
  }
}

}  // namespace

Daylight measure_daylight(Shots& shots, std::span<const double> headings) {
  const RawFrame& first = shots.flight.front().first();
  const std::optional<SensorLight> sensor = read_sensor(shots.flight, headings);
  const std::optional<PanelLight> panel = choose_panel(shots);
  Daylight light{.is_relative = first.is_relative && !panel, .source = "the light sensor"};
  std::vector<double> usual;
  if (panel) {
    usual = combine(*panel, sensor, first, light);
  } else if (sensor) {
    usual = sensor->usual;
  } else {
    fail(Code::bad_calibration,
         "the frames have no light sensor's readings, and there is no sound panel shot. Show where a panel is with {}",
         option::panel);
  }
  if (light.is_relative)
    light.warnings.push_back(
        message(Code::unknown_scale,
                "without a panel, a DJI camera's values are only relative. The mosaic can be mapped with its own "
                "samples, but with no other model. Show where a panel is with {}",
                option::panel));

  const auto unread = std::ranges::count_if(shots.flight, [](const Capture& one) { return !one.first().irradiance; });
  light.follows_cloud = unread == 0;
  if (sensor && unread > 0)
    light.warnings.push_back(
        message(Code::bad_calibration,
                "the light sensor gave no reading for {}, whose light is taken from the others that overlap them",
                counted(static_cast<std::size_t>(unread), "capture")));
  light.irradiance = Matrix(shots.flight.size(), usual.size());
  for (std::size_t i = 0; i < shots.flight.size(); ++i) {
    const std::vector<float> changes = sensor ? sensor->changes.row(i) : std::vector<float>(usual.size());
    const bool is_cloud = std::abs(moments(changes).mean) > least_cloud;
    const double sun = sun_factor(shots.flight[i].first(), shots.flight[i].first());
    for (std::size_t band = 0; band < usual.size(); ++band)
      light.irradiance[i, band] = static_cast<float>(usual[band] * sun * (is_cloud ? std::exp(changes[band]) : 1));
  }
  measure_sky(shots, usual, light);
  return light;
}

}  // namespace limno
