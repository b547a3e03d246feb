#include "model/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"
#include "core/text.hpp"

namespace limno {
namespace {

std::string image_gain(double error, const Scores& interpolation) {
  const double ratio = error / interpolation.shifted_error;
  return fmt::format("Its error is {:.2f} times that of interpolating the samples with no image{}.", ratio,
                     ratio < 0.95 ? "" : ", so the image added little or nothing");
}

std::string explain_evidence(const Validation& validation) {
  if (validation.evidence == Evidence::published) {
    const InputRange range = validation.range.value_or(InputRange());
    if (std::isnan(validation.scores.log_error))
      return fmt::format("The index is that of {}. It has no error, since it estimates nothing.", validation.source);
    return fmt::format(
        "The formula is that of {}, for values from {} to {}. Its error was measured on field spectra from other lakes "
        "(GLORIA).",
        validation.source, rounded(range.from), rounded(range.to));
  }
  if (validation.samples.empty())
    return fmt::format(
        "The model learned from field spectra of the world's lakes (GLORIA), and not from this water. Its "
        "error was measured on {} waters, each left out of the training.",
        validation.groups);
  return fmt::format(
      "Cross-validation takes ten distinct samples, so the error comes from {} other waters (GLORIA). It is what as "
      "many "
      "samples achieved there, adjusted by how well these agree with their spectra. On a new flight it is at least the "
      "error with none.",
      validation.groups);
}

}  // namespace

std::string label(const Target& target) {
  if (target.unit && target.name.contains(*target.unit)) return target.name;
  return fmt::format("{} ({})", target.name, target.unit.value_or("unit unknown"));
}

std::string recipe_label(const Model& model) { return model.recipe + (model.settings.empty() ? "" : ", changed"); }

std::string list_flights(const Model& model) {
  std::vector<std::string> names;
  for (const SampledFlight& flight : model.flights) names.push_back(flight.label());
  return join_some(names, 12);
}

std::string score_text(const Scores& scores, ScoreField field) {
  const double value = scores.*field;
  if (!std::isfinite(value)) return "undefined";
  // A tree that has memorised its rows is out only by rounding.
  if (scores.mre < 1e-5 && (field == &Scores::rmse || field == &Scores::mae)) return "0";
  if (field == &Scores::mre) return (value < 100 ? fmt::format("{:.1f}", 100 * value) : rounded(100 * value)) + "%";
  if (field == &Scores::r2 && value > -100) return fmt::format("{:.2f}", value);
  return field == &Scores::log_error ? fmt::format("{:.3f}", value) : rounded(value);
}

std::string error_text(const Scores& scores) {
  if (std::isfinite(scores.mre)) return "a mean relative error of " + score_text(scores, &Scores::mre);
  if (std::isfinite(scores.rmse)) return "an RMSE of " + score_text(scores, &Scores::rmse);
  if (std::isfinite(scores.log_error))
    return "a typical error of a factor of " + rounded(std::exp(scores.log_error), 2);
  return "no stated error";
}

std::string submodel_title(const Model& model, const SubModel& submodel) {
  if (!submodel.validation.is_cross_validated()) {
    if (model.sampled && &submodel == &model.new_flight) return "On a new flight, with too few samples to validate";
    return submodel.validation.samples.empty() ? "Without samples" : "With too few samples to validate";
  }
  if (submodel.anchored) return "On the sampled flights, anchored to their samples";
  if (&submodel != &model.new_flight) return "On the sampled flights";
  if (submodel.validation.tests_new_flight()) return "On a new flight";
  return model.sampled ? "From the spectrum alone, among these samples" : "Among these samples";
}

std::string explain_validation(const Validation& validation) {
  if (!validation.is_cross_validated()) return explain_evidence(validation);
  const std::string folds =
      fmt::format("{} folds{}", validation.folds,
                  validation.repeats > 1 ? fmt::format(", drawn {} times", validation.repeats) : "");
  if (const auto& spacings = validation.spacings) {
    return fmt::format(
        "Samples were held out with their close neighbours ({}), typically {} from the nearest one left; the water is "
        "typically {} from a sample. The errors are those to expect across the map of a sampled flight; they say "
        "nothing of a new date or another lake.",
        folds, distance_text(spacings->held_out_m), distance_text(spacings->water_m));
  }
  if (validation.group.empty()) {
    return fmt::format(
        "Samples were held out at random ({}). The errors are those to expect at another point on the "
        "sampled flights; a new date or another lake was not tested.",
        folds);
  }
  return fmt::format(
      "The samples of each {0} were held out together ({1} groups in {2}). The errors are those to expect "
      "for a {0} that was not sampled{3}.{4}",
      validation.group, validation.groups, folds,
      validation.groups < 5 ? ", and with so few groups they are rough" : "",
      validation.scheme == CvScheme::close_flights
          ? " The flights were within days of each other, so another season was not tested."
          : "");
}

std::string explain_verdict(const Validation& validation) {
  if (!validation.is_cross_validated()) {
    if (std::isnan(validation.scores.shifted_error))
      return "This is an optical pattern. It shows where the water differs, and is no measurement of anything in it.";
    return "The estimates show the pattern and the rough level. Their error was not measured on this water, so they "
           "set "
           "no grade.";
  }
  const double error = validation.scores.shifted_error;
  const bool has_skill = validation.verdict != Verdict::no_skill;
  std::string text = fmt::format(
      "The model is {} better than using the samples' mean everywhere: its {}error is {:.2f} times the mean's.",
      has_skill ? "convincingly" : "not convincingly", std::isnan(validation.scores.log_error) ? "" : "log ",
      error / validation.mean_baseline.shifted_error);
  if (validation.is_unproven()) return text + " That is promising, but there are too few samples to be sure.";
  if (!has_skill) return text;
  if (validation.only_tells_flights()) {
    text += " But each flight's own mean did about as well, so the samples do not support the patterns within a map.";
  } else if (!validation.interval_holds()) {
    text += " But its intervals held too few of the held-out samples.";
  } else if (validation.verdict == Verdict::weak) {
    text += " But its errors are still large.";
  }
  for (const auto& [name, scores] : validation.built_in_baselines) {
    if (scores.shifted_error < error) text += fmt::format(" With no samples, {} had a lower error.", name);
  }
  if (validation.ratio_baseline.shifted_error < error) text += " A single band or ratio had a lower error.";
  return validation.interpolation_baseline ? text + " " + image_gain(error, *validation.interpolation_baseline) : text;
}

std::string explain_outliers(const Model& model) {
  if (!model.new_flight.validation.is_cross_validated()) return "";
  const double shift = model.target.shift;
  const auto miss = [&](const HeldOutSample& sample) {
    return std::abs(std::log((sample.predicted + shift) / (sample.observed + shift)));
  };
  std::vector<HeldOutSample> samples = model.model_for_sampled_flights().validation.samples;
  std::ranges::stable_sort(samples, std::greater(), miss);
  // Over five robust standard deviations, and where ratios mean something, over a factor of three.
  const double limit = std::max(shift == 0 ? std::log(3) : 0, 5 * 1.4826 * miss(samples[samples.size() / 2]));
  std::vector<std::string> parts;
  for (const HeldOutSample& sample : samples) {
    if (miss(sample) > limit)
      parts.push_back(fmt::format("{} (observed {}, predicted {})", sample.id, rounded(sample.observed),
                                  rounded(sample.predicted)));
  }
  return parts.empty()
             ? ""
             : fmt::format("Far from what the other samples predict, and worth checking for a typing error: {}.",
                           join_some(parts, 3));
}

std::string interval_text(const Validation& validation, const Target& target) {
  const double factor = validation.interval_factor;
  if (target.shift == 0) return fmt::format("÷ {0:.2f} to × {0:.2f}", factor);
  if (validation.samples.empty()) return "none";
  std::vector<double> estimates;
  for (const HeldOutSample& sample : validation.samples)
    estimates.push_back(validation.is_cross_validated() ? sample.predicted : sample.observed);
  const double middle = quantile(estimates, 0.5);
  return fmt::format("± {} at {}", rounded((middle + target.shift) * (factor - 1 / factor) / 2, 2), rounded(middle, 2));
}

std::string explain_interval(const Validation& validation, const Target& target) {
  if (validation.error_sizes.empty() && !validation.is_cross_validated()) return "It has no interval.";
  if (!validation.is_cross_validated())
    return fmt::format("The {0:.0f}% interval is the estimate {1}. On other waters it held {0:.0f}% of the samples.",
                       100 * interval_level, interval_text(validation, target));
  // With fewer, the half-width is the largest error that was seen.
  constexpr std::size_t enough_samples = 19;
  return fmt::format(
      "The {:.0f}% interval is typically the estimate {}. Intervals sized in this way held {:.0f}% of the held-out "
      "samples.{}",
      100 * interval_level, interval_text(validation, target), 100 * validation.coverage,
      (validation.group.empty() ? validation.groups : validation.samples.size()) < enough_samples
          ? " So few samples cannot size it well: it rests on their single largest error."
          : "");
}

std::string explain_combination(const Choices& choices) {
  if (choices.combination == "blend")
    return "the mean of a Gaussian process on the spectrum's shape, another on searched formulas, and extra trees on "
           "both";
  if (choices.combination == "blend with prior")
    return "a weighted mean of a Gaussian process about the world prior, two on the samples alone, and extra trees";
  if (choices.combination == "prior process")
    return "a Gaussian process whose constants were learned on the world's lakes";
  if (choices.combination == "world prior") return "the mean of small neural networks";
  if (choices.combination == "anchored blend")
    return "a weighted mean of interpolation, Gaussian processes on spectrum, flight and position, and extra trees";
  std::vector<std::string> names;
  for (const MemberChoice& member : choices.members) names.push_back(member.learner);
  if (!choices.top.empty()) return fmt::format("{}: {} on {}", choices.combination, choices.top, join(names));
  return (names.size() > 1 ? "the average of " : "") + join(names);
}

std::string explain_settings(const MemberChoice& member) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : member.settings) parts.push_back(fmt::format("{}={:.4g}", name, value));
  return join(parts);
}

std::string explain_vif(const MemberChoice& member) {
  const auto shown = [](double vif) { return vif > 1e4 ? "over 10,000" : fmt::format("{:.1f}", vif); };
  if (!member.vif) return "";
  return member.vif->first > 1e4 ? shown(member.vif->first)
                                 : shown(member.vif->first) + " to " + shown(member.vif->second);
}

}  // namespace limno
