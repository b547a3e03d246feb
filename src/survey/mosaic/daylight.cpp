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
/// A larger change between the panel shot and the flight is warned of.
constexpr double doubtful_change = 0.25;
/// A fall of 2.5 times is as likely to be a covered sensor as a cloud, so it needs other evidence.
constexpr double as_if_covered = 0.9;
/// The same for a quarter of a clear sky's light, which leaves room for haze and an ordinary overcast.
constexpr double as_if_covered_under_clear_sky = 1.4;

/// In W/m²/nm, with the sun overhead.
constexpr double clear_sky_green_irradiance = 1.5;
/// A cloud that takes most of the light hides the sun, and leaves more than this share of it diffuse.
constexpr double least_overcast_diffuse_share = 0.5;
/// The flight's full light is this quantile of its readings. It is high, since a cover only darkens, but is not set by
/// the stray readings of a sensor that tilts in the turns.
constexpr double full_light_quantile = 0.9;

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
  /// By band, over the sound readings.
  std::vector<double> usual;
  /// The logarithm of each sound reading over that, and 0 for the other captures.
  Matrix changes;
  std::vector<CaptureLight> captures;
};

/// Nothing if any band has no reading.
std::optional<std::vector<double>> log_readings(const Capture& capture) {
  std::vector<double> logs;
  for (const RawFrame& frame : capture.frames) {
    if (!frame.irradiance) return std::nullopt;
    logs.push_back(std::log(*frame.irradiance / sun_factor(capture.first(), capture.first())));
  }
  return logs;
}

/// Fills in one band's usual reading and changes. `logs` is by capture and band.
void follow_band(const std::vector<std::vector<double>>& logs, std::span<const double> headings, std::size_t band,
                 SensorLight& sensor) {
  constexpr int quadrants = 4;
  std::vector<double> own_logs(logs.size());
  std::array<Rows, quadrants> by_heading;
  Rows known;
  for (std::size_t i = 0; i < logs.size(); ++i) {
    if (!sensor.captures[i].is_measured) continue;
    own_logs[i] = logs[i][band];
    const long turns = std::lround((headings[i] - headings[logs.size() / 2]) / (std::numbers::pi / 2));
    by_heading.at(static_cast<std::size_t>((turns % quadrants + quadrants) % quadrants)).push_back(i);
    known.push_back(i);
  }
  const double usual = quantile(take(own_logs, known), 0.5);
  sensor.usual.push_back(std::exp(usual));
  for (const Rows& same : by_heading) {
    if (same.empty()) continue;
    const double own = quantile(take(own_logs, same), 0.5);
    const double level = std::abs(own - usual) < most_by_heading ? own : usual;
    for (const std::size_t i : same) sensor.changes[i, band] = static_cast<float>(own_logs[i] - level);
  }
}

std::optional<SensorLight> read_sensor(const std::vector<Capture>& flight, std::span<const double> headings,
                                       SensorUse use) {
  std::vector<std::vector<double>> logs;
  std::vector<double> levels;
  for (const Capture& capture : flight) {
    logs.push_back(log_readings(capture).value_or(std::vector<double>()));
    if (!logs.back().empty()) levels.push_back(mean(logs.back()));
  }
  if (levels.empty() || use == SensorUse::ignore) return std::nullopt;
  std::ranges::sort(levels);
  const double full_light =
      levels[static_cast<std::size_t>(full_light_quantile * static_cast<double>(levels.size() - 1))];
  const std::size_t bands = flight.front().frames.size();
  SensorLight sensor{.changes = Matrix(flight.size(), bands)};
  for (const std::vector<double>& own : logs) {
    const bool is_believable =
        !own.empty() && (use == SensorUse::trust || std::abs(mean(own) - full_light) < as_if_covered);
    sensor.captures.push_back({.is_measured = is_believable});
  }
  for (std::size_t band = 0; band < bands; ++band) follow_band(logs, headings, band, sensor);
  for (std::size_t i = 0; i < flight.size(); ++i) {
    if (!logs[i].empty() && !sensor.captures[i].is_measured)
      sensor.captures[i].doubted_change = mean(logs[i]) - mean(logarithms(sensor.usual));
  }
  return sensor;
}

double mean_log_ratio(std::span<const double> one, std::span<const double> other) {
  return mean(logarithms(one)) - mean(logarithms(other));
}

/// Without the sun's factor.
std::vector<double> usual_by_panel(const PanelLight& panel, const RawFrame& in_flight) {
  std::vector<double> usual = panel.irradiance;
  for (double& value : usual) value /= sun_factor(panel.capture->first(), in_flight);
  return usual;
}

/// The usual irradiance in each band, without the sun's factor.
std::vector<double> combine(const PanelLight& panel, const std::optional<SensorLight>& sensor,
                            const RawFrame& in_flight, Daylight& light) {
  const double sun = sun_factor(panel.capture->first(), in_flight);
  std::vector<double> by_panel = usual_by_panel(panel, in_flight);
  light.source = "the panel";
  if (!sensor) return by_panel;

  std::vector<double> beside_panel;
  for (const RawFrame& frame : panel.capture->frames) beside_panel.push_back(frame.irradiance.value_or(NAN) / sun);
  const double since_panel = mean_log_ratio(sensor->usual, beside_panel);
  const double from_panel = mean_log_ratio(beside_panel, by_panel);
  const bool is_sound = in_flight.is_relative ? since_panel < as_if_covered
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

bool sensor_sees_sun(const std::vector<Capture>& flight) {
  const auto sees_sun = [](const Capture& one) {
    return one.first().diffuse_share.value_or(1) < least_overcast_diffuse_share;
  };
  return 2 * std::ranges::count_if(flight, sees_sun) > std::ssize(flight);
}

/// Whether the sensor was covered for the whole flight, so that the panel alone must give the light. `usual` is the
/// irradiance that would otherwise be used. Fails if it is that dark and nothing shows why, or if there is no panel.
bool was_covered(std::span<const double> usual, const std::optional<PanelLight>& panel,
                 const std::vector<Capture>& flight) {
  if (panel) {
    const double change = mean_log_ratio(usual, usual_by_panel(*panel, flight.front().first()));
    if (change > -as_if_covered) return false;
    if (sensor_sees_sun(flight)) return true;
    fail(Code::bad_calibration,
         "in flight the light sensor read {} times the light of the panel shot {}, so it was covered or heavy cloud "
         "came over. If the light stayed the same, give {}. If it was cloud, give {}",
         rounded(std::exp(change), 2), panel->capture->name, option::light_sensor("ignore"),
         option::light_sensor("trust"));
  }
  const std::size_t green = nearest_band(flight.front().wavelengths_nm(), 560, {}).value_or(0);
  const double share = usual[green] / clear_sky_green_irradiance;
  if (std::log(share) > -as_if_covered_under_clear_sky) return false;
  fail(Code::bad_calibration,
       "the light sensor read {} times the light of a clear sky, so it was covered or the cloud was heavy. Show where "
       "a panel is with {}, or if it was cloud, give {}",
       rounded(share, 2), option::panel, option::light_sensor("trust"));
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
  if (shares.front().empty()) {
    for (std::size_t i = 0; i < shots.flight.size(); ++i) {
      for (std::size_t band = 0; band < frames.size() && light.captures[i].is_measured; ++band) {
        if (const auto share = shots.flight[i].frames[band].diffuse_share) shares[band].push_back(*share);
      }
    }
    light.sky_source = shares.front().empty() ? "a clear sky's model" : "the light sensor";
  }
  for (std::size_t band = 0; band < frames.size(); ++band) {
    // An even sky's radiance is its irradiance over π. A clear one gives about an eighth of the green.
    const double modelled = 0.12 * std::pow(560 / frames[band].wavelength_nm, 2);
    light.sky.push_back(shares[band].empty() ? modelled : quantile(shares[band], 0.5));
  }
}

}  // namespace

Daylight measure_daylight(Shots& shots, std::span<const double> headings, SensorUse use) {
  const RawFrame& first = shots.flight.front().first();
  std::optional<SensorLight> sensor = read_sensor(shots.flight, headings, use);
  const std::optional<PanelLight> panel = choose_panel(shots);
  Daylight light{.is_relative = first.is_relative && !panel, .source = "the light sensor"};
  std::vector<double> usual;
  if (panel) {
    usual = combine(*panel, sensor, first, light);
  } else if (sensor) {
    usual = sensor->usual;
  } else {
    fail(Code::bad_calibration,
         "there are no light sensor's readings to use, and there is no sound panel shot. Show where a panel is with {}",
         option::panel);
  }
  const bool is_covered = use == SensorUse::check && !light.is_relative && was_covered(usual, panel, shots.flight);
  if (is_covered && panel) {
    light.warnings = {message(Code::bad_calibration,
                              "in flight the light sensor saw the sun but read far less than the panel, so it was "
                              "covered or is faulty. The irradiance is that of the panel alone")};
    usual = combine(*panel, std::nullopt, first, light);
  }
  light.captures.resize(shots.flight.size());
  if (sensor) light.captures = sensor->captures;
  // A sensor that still sees the sun is dimmed evenly, so its share of diffuse light holds.
  measure_sky(shots, usual, light);
  if (is_covered) {
    sensor.reset();
    std::ranges::fill(light.captures, CaptureLight());
  }
  if (light.is_relative)
    light.warnings.push_back(
        message(Code::unknown_scale,
                "without a panel, a DJI camera's values are only relative. The mosaic can be mapped with its own "
                "samples, but with no other model. Show where a panel is with {}",
                option::panel));

  light.irradiance = Matrix(shots.flight.size(), usual.size());
  for (std::size_t i = 0; i < shots.flight.size(); ++i) {
    const std::vector<float> changes = sensor ? sensor->changes.row(i) : std::vector<float>(usual.size());
    const bool is_cloud = std::abs(moments(changes).mean) > least_cloud;
    const double sun = sun_factor(shots.flight[i].first(), shots.flight[i].first());
    for (std::size_t band = 0; band < usual.size(); ++band)
      light.irradiance[i, band] = static_cast<float>(usual[band] * sun * (is_cloud ? std::exp(changes[band]) : 1));
  }
  return light;
}

}  // namespace limno
