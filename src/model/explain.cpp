#include "model/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace limno {

std::string label(const Target& target) {
  if (target.unit && target.name.contains(*target.unit)) return target.name;
  return fmt::format("{} ({})", target.name, target.unit.value_or("unit unknown"));
}

std::string recipe_label(const Model& model) { return model.recipe + (model.settings.empty() ? "" : ", changed"); }

std::string score_text(const Scores& scores, ScoreField field) {
  const double value = scores.*field;
  if (!std::isfinite(value)) return "undefined";
  // A tree that has memorised its rows is out only by rounding.
  if (scores.mre < 1e-5 && (field == &Scores::rmse || field == &Scores::mae)) return "0";
  if (field == &Scores::mre) return (value < 100 ? fmt::format("{:.1f}", 100 * value) : rounded(100 * value)) + "%";
  if (field == &Scores::r2 && value > -100) return fmt::format("{:.2f}", value);
  return field == &Scores::log_error ? fmt::format("{:.3f}", value) : rounded(value);
}

std::string explain_validation(const Validation& validation) {
  const std::string folds =
      fmt::format("{} folds{}", validation.folds,
                  validation.repeats > 1 ? fmt::format(", drawn {} times", validation.repeats) : "");
  if (validation.group.empty()) {
    return fmt::format(
        "Samples were held out at random ({}). The errors are those to expect at another point on the "
        "sampled flights; a new date or another lake was not tested.",
        folds);
  }
  return fmt::format(
      "The samples of each {0} were held out together ({1} groups in {2}). The errors are those to expect "
      "for a {0} that was not sampled{3}.",
      validation.group, validation.groups, folds,
      validation.groups < 5 ? ", and with so few groups they are rough" : "");
}

std::string explain_verdict(const Validation& validation) {
  const double error = validation.scores.log_error;
  const bool has_skill = validation.verdict != Verdict::no_skill;
  std::string text = fmt::format(
      "The model is {} better than using the samples' mean everywhere: its log error is {:.2f} times the mean's.",
      has_skill ? "convincingly" : "not convincingly", error / validation.mean_baseline.log_error);
  if (!has_skill) return text;
  if (validation.only_tells_flights()) {
    text +=
        " But each flight's own mean did at least as well, so the samples do not support the patterns within a map.";
  } else if (validation.verdict == Verdict::weak) {
    text += " But its errors are still large.";
  }
  return validation.ratio_baseline.log_error < error ? text + " A single band or ratio had a lower error." : text;
}

std::string explain_outliers(const Validation& validation) {
  const auto miss = [](const HeldOutSample& sample) { return std::abs(std::log(sample.predicted / sample.observed)); };
  std::vector<HeldOutSample> samples = validation.samples;
  if (samples.empty()) return "";
  std::ranges::stable_sort(samples, std::greater(), miss);
  // Over a factor of three, and over five robust standard deviations.
  const double limit = std::max(std::log(3), 5 * 1.4826 * miss(samples[samples.size() / 2]));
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

std::string explain_interval(const Validation& validation) {
  return fmt::format(
      "The {0:.0f}% interval runs from the estimate ÷ {1:.2f} to the estimate × {1:.2f}. Intervals sized "
      "in this way held {2:.0f}% of the held-out samples.",
      100 * interval_level, validation.interval_factor, 100 * validation.coverage);
}

std::string explain_combination(const Choices& choices) {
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
