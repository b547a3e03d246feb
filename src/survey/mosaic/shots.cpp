#include "mosaic/shots.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>

#include "core/error.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "frames/blocks.hpp"
#include "frames/sun.hpp"

namespace limno {
namespace {

/// A capture that is lower than this above the water was taken by hand, or on the way up or down.
constexpr double least_height_m = 5;
constexpr double least_share_of_height = 0.6;
constexpr double most_times_height = 1.8;
constexpr double steepest_degrees = 35;
/// Captures further apart are of two flights. A change of batteries takes less.
constexpr Time longest_pause = 45 * one_minute;
constexpr double longest_jump_m = 2000;
/// A panel or sky shot further from the flight says nothing of its light.
constexpr Time furthest_shot = 4 * one_hour;
constexpr double furthest_shot_m = 5000;
/// A camera that is left running on the ground takes hundreds of pictures, and each costs a reading.
constexpr std::size_t most_tried_as_sky = 60;

void attach_panel(const UserPanel& panel, std::vector<Capture>& captures) {
  const auto is_named = [&](const Capture& capture) {
    return std::ranges::any_of(capture.frames,
                               [&](const RawFrame& frame) { return frame.path.string().contains(panel.capture); });
  };
  const auto count = std::ranges::count_if(captures, is_named);
  if (count != 1)
    fail(Code::bad_calibration, "{} have \"{}\" in their names, and {} must name one",
         counted(static_cast<std::size_t>(count), "capture"), panel.capture, option::panel);
  std::vector<RawFrame>& frames = std::ranges::find_if(captures, is_named)->frames;
  if (panel.reflectances.size() != 1 && panel.reflectances.size() != frames.size())
    fail(Code::bad_calibration, "{} needs one value, or {}", option::panel_albedo, frames.size());
  for (std::size_t band = 0; band < frames.size(); ++band)
    frames[band].panel = FramePanel{panel.corners, panel.reflectances[band % panel.reflectances.size()]};
}

bool shows_panel(const Capture& capture) {
  return std::ranges::any_of(capture.frames, [](const RawFrame& frame) { return frame.panel.has_value(); });
}

/// From straight down, or 0 without a gimbal, where it is not known.
double tilt_degrees(const RawFrame& frame) {
  if (!frame.has_gimbal || !frame.attitude) return 0;
  return std::acos(std::clamp((frame.attitude->to_world() * Vector3{1, 0, 0})[2], -1.0, 1.0)) / radians_in_degree;
}

/// Takes the captures for which `reason_of` gives a reason out of `captures`.
void leave_out(std::vector<Capture>& captures, std::vector<LeftOutFrames>& left_out, bool is_fault,
               const auto& reason_of) {
  std::erase_if(captures, [&](const Capture& capture) {
    const std::string reason = reason_of(capture);
    if (!reason.empty()) left_out.push_back({capture.name, reason, is_fault});
    return !reason.empty();
  });
}

double metres_between(const Capture& one, const Capture& other) {
  const Point apart = offset_m(one.first().degrees.value_or(Point()), other.first().degrees.value_or(Point()));
  return std::hypot(apart.x, apart.y);
}

/// A position that leaps away from both of its neighbours is the receiver's error.
void forget_leaps(std::vector<Capture>& captures) {
  for (std::size_t i = 1; i + 1 < captures.size(); ++i) {
    if (metres_between(captures[i - 1], captures[i]) > longest_jump_m &&
        metres_between(captures[i - 1], captures[i + 1]) < longest_jump_m)
      captures[i].frames.front().degrees.reset();
  }
}

/// The height at which the most captures were taken on the move, or 0 if none is above the water.
double cruising_height(const std::vector<Capture>& flight, double water_level_m) {
  constexpr double least_move_m = 2;
  constexpr double band = 1.2;
  std::vector<double> moving;
  std::vector<double> all;
  for (std::size_t i = 0; i < flight.size(); ++i) {
    const double height_m = flight[i].first().altitude_m - water_level_m;
    if (height_m < least_height_m) continue;
    all.push_back(height_m);
    if (i > 0 && metres_between(flight[i - 1], flight[i]) > least_move_m) moving.push_back(height_m);
  }
  if (moving.empty()) return all.empty() ? 0 : std::ranges::max(all);
  std::ranges::sort(moving);
  const auto near_count = [&](double height_m) {
    return std::ranges::upper_bound(moving, band * height_m) - std::ranges::lower_bound(moving, height_m / band);
  };
  return std::ranges::max(moving | std::views::reverse, {}, near_count);
}

/// Why a panel or sky shot says nothing of a flight's light, or nothing.
std::string remoteness_of(const Capture& shot, const std::vector<Capture>& flight) {
  const RawFrame& own = shot.first();
  // A P4's time is local, and has no zone without a position.
  const Time slack = furthest_shot + (own.is_relative && !own.degrees ? 12 * one_hour : 0);
  if (own.time < flight.front().first().time - slack || own.time > flight.back().first().time + slack)
    return "it was taken over four hours from the flight";
  const auto is_near = [&](const Capture& flown) { return metres_between(shot, flown) < furthest_shot_m; };
  return own.degrees && std::ranges::none_of(flight, is_near) ? "it was taken over 5 km from the flight" : "";
}

std::vector<std::vector<Capture>> split_outings(std::vector<Capture> captures) {
  std::vector<std::vector<Capture>> outings;
  for (Capture& capture : captures) {
    const Capture* last = outings.empty() ? nullptr : &outings.back().back();
    const bool is_new = last == nullptr || capture.first().time - last->first().time > longest_pause ||
                        metres_between(*last, capture) > longest_jump_m;
    if (is_new) outings.emplace_back();
    outings.back().push_back(std::move(capture));
  }
  return outings;
}

std::vector<double> altitudes_of(const std::vector<Capture>& captures) {
  std::vector<double> altitudes;
  for (const Capture& capture : captures) altitudes.push_back(capture.first().altitude_m);
  return altitudes;
}

double take_off_altitude(const std::vector<Capture>& outing, const std::vector<Capture>& panels) {
  if (const auto tagged = outing.front().first().take_off_altitude_m) return *tagged;
  const std::vector<double> altitudes = altitudes_of(outing);
  std::vector<double> on_ground;
  for (const Capture& panel : panels) {
    if (panel.first().degrees) on_ground.push_back(panel.first().altitude_m);
  }
  if (!on_ground.empty()) return quantile(on_ground, 0.5);
  // Without a panel, only a camera that ran on the ground shows it: it stays there for several captures.
  constexpr double still_m = 2;
  constexpr double least_climb_m = 20;
  const auto [lowest, highest] = std::ranges::minmax(altitudes);
  if (highest - lowest > least_climb_m &&
      std::ranges::count_if(altitudes, [&](double one) { return one < lowest + still_m; }) >= 3)
    return lowest;
  fail(Code::bad_value,
       "no frame was taken on the ground, so the height above the water is unknown. The frames' altitude is {:.1f} m; "
       "give the water's with {}",
       quantile(altitudes, 0.5), option::water_level);
}

std::vector<Capture> choose_outing(std::vector<std::vector<Capture>> outings, const MosaicOptions& options,
                                   Shots& shots, std::vector<Capture>& others) {
  // A few shots on the ground, long before or after, are no flight.
  constexpr double least_extent_m = 10;
  const auto is_flown = [&](const std::vector<Capture>& outing) {
    return std::ranges::any_of(
        outing, [&](const Capture& capture) { return metres_between(outing.front(), capture) > least_extent_m; });
  };
  const bool has_flown = std::ranges::any_of(outings, is_flown);
  std::vector<std::vector<Capture>> flights;
  for (std::vector<Capture>& outing : outings) {
    if (has_flown && !is_flown(outing)) {
      others.append_range(std::move(outing));
    } else {
      flights.push_back(std::move(outing));
    }
  }
  shots.flights_on_card = flights.size();
  if (options.flight > flights.size())
    fail(Code::bad_value, "the card has {}. Give a lower {}", counted(flights.size(), "flight"), option::card_flight);
  const auto longest =
      static_cast<std::size_t>(std::ranges::max_element(flights, {}, &std::vector<Capture>::size) - flights.begin());
  const std::size_t chosen = options.flight.value_or(longest + 1) - 1;
  for (std::size_t flight = 0; flight < flights.size(); ++flight) {
    if (flight == chosen) continue;
    const Capture& first = flights[flight].front();
    shots.left_out.push_back({fmt::format("{} from {}", counted(flights[flight].size(), "capture"), first.name),
                              fmt::format("they are the card's flight {}, on {}", flight + 1,
                                          iso_time(first.first().time / one_second * one_second))});
  }
  return std::move(flights[chosen]);
}

}  // namespace

double Shots::height_m() const { return quantile(altitudes_of(flight), 0.5) - water_level_m; }

std::optional<std::vector<double>> sky_radiance(const Capture& capture) {
  constexpr int side = 32;
  constexpr double most_unevenness = 0.5;
  /// Daylight has about half as much near-infrared as blue, and the sky no more than that. The ground has more.
  constexpr double most_last_to_first = 0.55;
  std::vector<double> radiances;
  for (const RawFrame& frame : capture.frames) {
    std::vector<double> levels;
    for (const PixelBlock block : summarise_blocks(frame, read_counts(frame), side)) {
      if (!std::isnan(block.level)) levels.push_back(block.level + block.excess);
    }
    if (2 * levels.size() < blocks_of(frame.lens.frame, side).size()) return std::nullopt;
    const double median = quantile(levels, 0.5);
    const bool is_even = quantile(levels, 0.75) - quantile(levels, 0.25) < most_unevenness * median;
    // Every band is darker than the one before it. Water is brightest in green, and plants in near-infrared.
    constexpr double slack = 1.05;
    if (!is_even || (!radiances.empty() && median > slack * radiances.back())) return std::nullopt;
    radiances.push_back(median);
  }
  if (radiances.back() > most_last_to_first * radiances.front()) return std::nullopt;
  return radiances;
}

Shots sort_shots(Card card, const MosaicOptions& options) {
  Shots shots{.left_out = std::move(card.left_out),
              .is_water_level_given = options.water_level_m.has_value(),
              .is_flight_chosen = options.flight.has_value()};
  if (options.panel) attach_panel(*options.panel, card.captures);
  std::ranges::copy_if(card.captures, std::back_inserter(shots.panels), shows_panel);
  std::erase_if(card.captures, shows_panel);
  forget_leaps(card.captures);
  leave_out(card.captures, shots.left_out, true, [](const Capture& capture) {
    return capture.first().degrees ? "" : "it has no GPS position, or an impossible one";
  });
  if (card.captures.empty())
    fail(Code::wrong_file, "no capture is of a flight: each shows a panel, or has no GPS position");

  std::vector<Capture> others;
  shots.flight = choose_outing(split_outings(std::move(card.captures)), options, shots, others);
  for (std::vector<Capture>* some : {&shots.panels, &others})
    leave_out(*some, shots.left_out, false, [&](const Capture& shot) { return remoteness_of(shot, shots.flight); });

  shots.water_level_m = options.water_level_m ? *options.water_level_m : take_off_altitude(shots.flight, shots.panels);
  const double cruise_m = cruising_height(shots.flight, shots.water_level_m);
  if (cruise_m < least_height_m)
    fail(Code::bad_value,
         "the frames' altitude is {:.1f} m, which is not above the water's {:.1f} m. Give {} on the frames' own GPS "
         "scale",
         quantile(altitudes_of(shots.flight), 0.5), shots.water_level_m, option::water_level);
  const auto is_survey = [&](const Capture& capture) {
    const double share = (capture.first().altitude_m - shots.water_level_m) / cruise_m;
    return share >= least_share_of_height && share <= most_times_height &&
           tilt_degrees(capture.first()) <= steepest_degrees;
  };
  std::ranges::copy_if(shots.flight, std::back_inserter(others), std::not_fn(is_survey));
  std::erase_if(shots.flight, std::not_fn(is_survey));
  if (shots.flight.empty()) fail(Code::bad_value, "no capture looks down, to within {} degrees", steepest_degrees);

  std::size_t tried = 0;
  for (Capture& capture : others) {
    const bool is_oblique = tilt_degrees(capture.first()) > steepest_degrees;
    const bool may_be_sky = capture.first().has_gimbal
                                ? tilt_degrees(capture.first()) > 90
                                : capture.first().altitude_m < shots.water_level_m + cruise_m / 4;
    if (may_be_sky && ++tried <= most_tried_as_sky &&
        attempt([&] { return sky_radiance(capture); }).value_or(std::nullopt)) {
      shots.skies.push_back(std::move(capture));
    } else {
      shots.left_out.push_back(
          {capture.name, is_oblique ? "it does not look down" : "it was not taken at the flight's height"});
    }
  }
  return shots;
}

}  // namespace limno
