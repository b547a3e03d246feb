#include "model/explain.hpp"

#include <fmt/format.h>

namespace limno {

std::string label(const Target& target) {
  if (target.unit && target.name.contains(*target.unit)) return target.name;
  return fmt::format("{} ({})", target.name, target.unit.value_or("unit unknown"));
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
  const double ratio = validation.scores.log_error / validation.mean_baseline.log_error;
  std::string_view meaning = "not convincingly better than using the samples' mean everywhere";
  if (validation.verdict == Verdict::usable) meaning = "clearly better than using the samples' mean everywhere";
  if (validation.verdict == Verdict::weak) meaning = "better than using the samples' mean everywhere, but not by much";
  const bool ratio_wins =
      validation.verdict != Verdict::no_skill && validation.ratio_baseline.log_error < validation.scores.log_error;
  return fmt::format("The model is {}: its log error is {:.2f} times the mean's.{}", meaning, ratio,
                     ratio_wins ? " A single band or ratio did at least as well." : "");
}

std::string explain_interval(const Validation& validation) {
  return fmt::format(
      "The {0:.0f}% interval runs from the estimate ÷ {1:.2f} to the estimate × {1:.2f}. Intervals sized "
      "in this way held {2:.0f}% of the held-out samples.",
      100 * interval_level, validation.interval_factor, 100 * validation.coverage);
}

}  // namespace limno
