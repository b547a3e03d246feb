#include "mapping/image_checks.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "options/survey.hpp"

namespace limno {
namespace {

/// The band whose water is furthest from the samples', in words, or nothing if all are within their range.
std::optional<std::string> compare_with_samples(const Model& model, const PixelStatistics& pixels) {
  std::optional<std::string> worst;
  double worst_distance = 0;
  for (std::size_t i = 0; i < model.inputs.size(); ++i) {
    const Input& input = model.inputs[i];
    const double mean = pixels.band_sums[i] / static_cast<double>(pixels.spectra);
    const double distance = std::max(std::log(mean / input.highest), std::log(input.lowest / mean));
    if (distance <= worst_distance) continue;
    worst_distance = distance;
    worst = fmt::format("at {} nm it averages {}, and the samples run from {} to {}", input.name, rounded(mean),
                        rounded(input.lowest), rounded(input.highest));
  }
  return worst;
}

std::string how_unlike(const Model& model, const PixelStatistics& pixels) {
  const Evidence evidence = model.new_flight.validation.evidence;
  if (evidence == Evidence::published)
    return fmt::format("outside the formula's range of {} to {}", sampled_range(model).from, sampled_range(model).to);
  return fmt::format("unlike any sample{}: {}", evidence == Evidence::other_lakes ? " of the world's lakes" : "",
                     compare_with_samples(model, pixels)
                         .value_or("its bands are within their range on average, but its spectra have other shapes"));
}

Text cause_or(const std::optional<Text>& cause, const Text& otherwise) {
  if (!cause) return otherwise;
  return phrase("The likely cause: {}", *cause);
}

void require_water(const PixelStatistics& pixels, const std::string& image, const FindCause& find_cause) {
  if (pixels.count(flag::impossible) > pixels.water + pixels.count(flag::not_water)) {
    const Text advice = phrase("Give {} and {} (reflectance = value × scale + offset)", option::scale, option::offset);
    fail_at(Code::unknown_scale, image, "most pixels are not reflectance from 0 to 1. {}",
            cause_or(find_cause(0), advice));
  }
  if (pixels.water == 0 && pixels.count(flag::scum) > 0)
    fail_at(Code::no_water, image,
            "scum or floating plants cover all of the water that it shows, so nothing can be mapped");
  if (pixels.water == 0 && pixels.count(flag::excluded) > 0)
    fail_at(Code::no_water, image, "{} leaves out all of the water. It should cover only what is not to be used",
            option::exclude);
  if (pixels.water == 0) {
    const Text advice =
        phrase("Check {}, {} and {}, or lower {}", option::bands, option::scale, option::water, option::ndwi);
    fail_at(Code::no_water, image,
            "no pixel is water: {} have no data, {} are outside the outline and {} fail NDWI. {}",
            pixels.count(flag::no_data), pixels.count(flag::outside_outline), pixels.count(flag::not_water),
            cause_or(find_cause(0), advice));
  }
}

}  // namespace

std::optional<Message> check_image_plausible(const Model& model, const PixelStatistics& pixels,
                                             const std::string& image, bool extrapolate, const FindCause& find_cause,
                                             const Job& job) {
  // A bloom or a plume can be unlike the samples over part of a lake, but seldom over so much.
  constexpr double share_to_warn_of = 0.25;
  constexpr double share_to_refuse = 0.5;
  require_water(pixels, image, find_cause);
  const auto water = static_cast<double>(pixels.water);
  const double beyond_share = static_cast<double>(pixels.count(flag::beyond_samples)) / water;
  if (beyond_share > share_to_warn_of) {
    const auto rest = static_cast<double>(pixels.count(flag::not_water) + pixels.count(flag::impossible));
    // The world's waters vary so much that some change of scale would make almost any spectrum one of theirs.
    const bool has_other_shape =
        model.new_flight.validation.evidence == Evidence::other_lakes && !compare_with_samples(model, pixels);
    const Text cause =
        has_other_shape
            ? phrase("Check for haze or reflected sky, and check the calibration and the order of the bands")
            : cause_or(find_cause(water / (water + rest)),
                       phrase("No wrong scale, offset or swap of two bands explains it; check the calibration"));
    const bool is_most = beyond_share > share_to_refuse;
    const Message unlike = message_at(Code::unlike_samples, image, "{} of the water ({:.0f}%) is {}. {}",
                                      is_most ? "most" : "much", 100 * beyond_share, how_unlike(model, pixels), cause);
    const char* scum = pixels.count(flag::scum) > 0 ? " It also has scum." : "";
    if (is_most && !extrapolate)
      return unlike.followed_by(
          phrase(".{} If the water really differs, sample it, or use {}", scum, option::extrapolate));
    job.warn(unlike);
  }
  if (pixels.mapped == 0 && pixels.count(flag::out_of_reach) > 0)
    fail_at(Code::unknown_flight, image, "none of its water is near the flight's samples. Correct {}, or leave it out",
            option::flight);
  if (pixels.mapped == 0)
    fail_at(Code::bad_feature, image, "the model's formulas have no finite value on any pixel. Fit it with other {}",
            option::features);
  return std::nullopt;
}

}  // namespace limno
