// Simulated buoys down a river. A spill from the mill passes each in turn, one sensor sticks, and one buoy drops out.

#include <cmath>
#include <numbers>

#include "core/random.hpp"
#include "serve/pause.hpp"
#include "serve/workers.hpp"

namespace limno {
namespace {

struct Buoy {
  std::string_view name;
  Point position;
  /// How polluted it usually is, from 0 to 1, and how much of the spill reaches it.
  double load;
  double exposure;
};

constexpr auto buoys = std::to_array<Buoy>({{"Headwater", {113.300, 23.262}, 0.0, 0},
                                            {"Weir", {113.312, 23.250}, 0.25, 0},
                                            {"Mill outfall", {113.327, 23.246}, 0.4, 1},
                                            {"Town bridge", {113.339, 23.234}, 0.6, 0.55},
                                            {"North creek", {113.352, 23.254}, 0.2, 0},
                                            {"Intake", {113.357, 23.226}, 0.35, 0.2},
                                            {"Marina", {113.376, 23.231}, 0.5, 0}});

constexpr Time spill_period = 6 * one_minute;

/// `spill` is how far one has got, from 0 to 1.
Batch readings_at(Time time, double spill, Time started) {
  Batch batch;
  const double day = std::sin(2 * std::numbers::pi * static_cast<double>(time % one_day) / one_day);
  for (std::size_t b = 0; b < buoys.size(); ++b) {
    const Buoy& buoy = buoys.at(b);
    if (buoy.name == "Marina" && time > started + 10 * one_second) continue;
    Random random(derive_seed(static_cast<Seed>(time), b));
    const double plume = buoy.exposure * std::exp(-std::pow((spill - 0.22 - 0.45 * (1 - buoy.exposure)) / 0.13, 2));
    Incoming& reading = batch.readings.emplace_back(Incoming{.station = std::string(buoy.name), .time = time});
    const auto add = [&](const char* field, double value, double noise) {
      reading.values.push_back(
          {field, {Reading::Kind::value, std::round(1000 * (value + noise * random.normal())) / 1000}});
    };
    const bool is_stuck = buoy.name == "North creek" && time > started - 14 * one_hour;
    add("ph", 7.6 + 0.15 * day - 0.5 * plume, 0.01);
    add("do", is_stuck ? 8.2 : 8.8 - 2.5 * buoy.load + 0.6 * day - 5 * plume, is_stuck ? 0 : 0.04);
    add("codmn", 1.6 + 4.5 * buoy.load + 7 * plume, 0.04);
    add("nh3n", 0.08 + 0.5 * buoy.load + 2.2 * plume, 0.004);
    add("tp", 0.014 + 0.12 * buoy.load + 0.15 * plume, 0.001);
    add("temp", 22 + 1.5 * day, 0.03);
  }
  return batch;
}

}  // namespace

void configure_demo(MonitorConfig& config) {
  config.title = "Demo river (simulated data)";
  for (const Buoy& buoy : buoys)
    config.stations[std::string(buoy.name)] = {.position = buoy.position, .silence = 30 * one_second};
}

void feed_demo_history(Intake& intake) {
  const Time now = time_now() / one_second * one_second;
  Batch history;
  for (Time ago = 3 * one_day; ago > 0; ago -= 5 * one_minute)
    history.readings.append_range(
        readings_at(now - ago, static_cast<double>(40 * one_hour - ago) / (16 * one_hour), now).readings);
  intake.receive(std::array{Delivery{.batch = std::move(history), .arrival = time_now()}});
}

void run_demo_buoys(Intake& intake, const std::stop_token& stop) {
  const Time started = time_now();
  for (bool goes_on = true; goes_on; goes_on = pause_for(std::chrono::seconds(2), stop)) {
    const Time now = time_now() / one_second * one_second;
    const double spill = static_cast<double>((now - started) % spill_period) / spill_period;
    intake.receive(std::array{Delivery{.batch = readings_at(now, spill, started), .arrival = time_now()}});
  }
}

}  // namespace limno
