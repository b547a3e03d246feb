#include "mosaic/overlap_light.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/interrupt.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "mosaic/tie_points.hpp"

namespace limno {
namespace {

/// About a tenth of a picture. The median of fewer could be that of a whitecap or a boat.
constexpr std::size_t fewest_shared_points = 20;
/// On real water a step between lines errs by about 4%. That may not average out, since glint lies to one side.
constexpr int most_overlaps = 4;
/// As a logarithm. A dark reading that the pictures bear out this closely was of cloud, and not of a covered sensor.
constexpr double confirming_difference = 0.3;

struct CarriedLight {
  /// The logarithm of the true irradiance over that which the views were made with.
  double log_gain = 0;
  /// From the nearest capture with a sound reading.
  int overlaps = 0;
};

/// What one shared point says of a capture's gain.
struct Comparison {
  double log_gain = 0;
  float sparkle = 0;
  int overlaps = 0;
};

using Lights = std::vector<std::optional<CarriedLight>>;

/// By capture, for those whose light is still unknown.
std::vector<std::vector<Comparison>> compare(const TiePoints& ties, const Lights& lights) {
  std::vector<std::vector<Comparison>> comparisons(lights.size());
  for (const auto [from, to] : ties.starts | std::views::pairwise) {
    const auto views = std::span(ties.views).subspan(from, to - from);
    const TieView* clearest = nullptr;
    int overlaps = most_overlaps;
    for (const TieView& tie : views) {
      const std::optional<CarriedLight>& light = lights[tie.capture];
      if (!light || light->overlaps >= most_overlaps || !(tie.view.green_with_sky > 0)) continue;
      overlaps = std::min(overlaps, light->overlaps + 1);
      if (!clearest || tie.view.weight > clearest->view.weight) clearest = &tie;
    }
    if (!clearest) continue;
    const double log_water =
        std::log(clearest->view.green_with_sky) - lights[clearest->capture].value_or(CarriedLight()).log_gain;
    for (const TieView& tie : views) {
      if (lights[tie.capture] || !(tie.view.green_with_sky > 0)) continue;
      comparisons[tie.capture].push_back({.log_gain = std::log(tie.view.green_with_sky) - log_water,
                                          .sparkle = tie.view.sparkle + clearest->view.sparkle,
                                          .overlaps = overlaps});
    }
  }
  return comparisons;
}

/// The median over the half of the points that have the least glint.
CarriedLight light_from(std::vector<Comparison> comparisons) {
  std::ranges::stable_sort(comparisons, {}, &Comparison::sparkle);
  comparisons.resize(comparisons.size() / 2);
  std::vector<double> gains;
  std::ranges::transform(comparisons, std::back_inserter(gains), &Comparison::log_gain);
  return {.log_gain = quantile(gains, 0.5),
          .overlaps = std::ranges::min(comparisons, {}, &Comparison::overlaps).overlaps};
}

Lights carry(const TiePoints& ties, std::vector<CaptureLight>& captures) {
  Lights lights(captures.size());
  for (std::size_t i = 0; i < captures.size(); ++i) {
    if (captures[i].is_measured) lights[i] = CarriedLight();
  }
  for (bool has_spread = true; has_spread;) {
    check_interrupt();
    has_spread = false;
    const auto comparisons = compare(ties, lights);
    for (std::size_t i = 0; i < captures.size(); ++i) {
      if (comparisons[i].size() < fewest_shared_points) continue;
      has_spread = true;
      CarriedLight light = light_from(comparisons[i]);
      const std::optional<double> reading = captures[i].doubted_change;
      captures[i].is_measured = reading && std::abs(*reading - light.log_gain) < confirming_difference;
      if (reading && captures[i].is_measured) light = {.log_gain = *reading};
      lights[i] = light;
    }
  }
  return lights;
}

}  // namespace

void carry_light_over_overlaps(PlacedFlight& flight, const BlockStore& store, std::vector<bool>& is_lost) {
  Daylight& daylight = flight.daylight;
  const bool has_readings = std::ranges::any_of(daylight.captures, &CaptureLight::is_measured);
  if (!has_readings || std::ranges::all_of(daylight.captures, &CaptureLight::is_measured)) return;

  const Lights lights = carry(find_tie_points(flight, store, is_lost), daylight.captures);
  std::size_t carried = 0;
  for (std::size_t i = 0; i < lights.size(); ++i) {
    const std::optional<CarriedLight>& light = lights[i];
    if (light) {
      if (!daylight.captures[i].is_measured) ++carried;
      for (std::size_t band = 0; band < daylight.irradiance.columns(); ++band)
        daylight.irradiance[i, band] *= static_cast<float>(std::exp(light->log_gain));
    } else if (!is_lost[i]) {
      is_lost[i] = true;
      flight.shots.left_out.push_back(
          {flight.shots.flight[i].name,
           fmt::format("its light is unknown, since the light sensor has no sound reading within {} overlaps of it",
                       most_overlaps),
           true});
    }
  }
  if (carried > 0)
    daylight.warnings.push_back(
        message(Code::bad_calibration,
                "the light sensor gave no sound reading for {}, whose light is measured from the pictures' overlaps",
                counted(carried, "capture")));
}

}  // namespace limno
