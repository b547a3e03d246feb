#include "model/validation.hpp"

#include <algorithm>
#include <cmath>

namespace limno {

Validation unvalidated(Evidence evidence, double log_error, InputRange range) {
  Validation validation{.evidence = evidence,
                        .range = range,
                        .scores = no_scores,
                        .coverage = NAN,
                        .mean_baseline = no_scores,
                        .ratio_baseline = no_scores,
                        .verdict = Verdict::indicative};
  validation.scores.log_error = validation.scores.shifted_error = log_error;
  return validation;
}

std::vector<std::pair<std::string, Scores>> baselines(const Validation& validation) {
  if (!validation.is_cross_validated()) return {};
  std::vector<std::pair<std::string, Scores>> named{{"best band or ratio", validation.ratio_baseline}};
  if (validation.interpolation_baseline)
    named.emplace_back("interpolation, with no image", *validation.interpolation_baseline);
  if (validation.flight_baseline) named.emplace_back("each flight's mean", *validation.flight_baseline);
  named.append_range(validation.built_in_baselines);
  named.emplace_back("the samples' mean", validation.mean_baseline);
  return named;
}

double exceedance(const Validation& validation, double shift, bool is_never_negative, double limit, double estimate,
                  double upper) {
  if (std::isnan(estimate)) return estimate;
  // An index has no errors.
  if (validation.error_sizes.empty()) return estimate > limit ? 1 : 0;
  if (limit < 0 && is_never_negative) return 1;
  const auto above_estimate = [&](double value) { return std::log(std::max(value + shift, 0.0) / (estimate + shift)); };
  return chance_above(validation, above_estimate(limit) / std::max(above_estimate(upper), 1e-9));
}

double chance_above(const Validation& validation, double half_widths) {
  // A new error is as likely to fall in any of the n + 1 gaps among n measured ones, and on either side. Nothing is
  // known of the last gap, so the chance never reaches 0 or 1.
  const std::vector<float>& sizes = validation.error_sizes;
  const double size = std::abs(half_widths);
  const auto smaller = static_cast<std::size_t>(std::ranges::upper_bound(sizes, size) - sizes.begin());
  auto rank = static_cast<double>(smaller);
  if (smaller < sizes.size()) {
    const double before = smaller > 0 ? sizes[smaller - 1] : 0;
    rank += (size - before) / (sizes[smaller] - before);
  }
  const double tail = (1 - rank / static_cast<double>(sizes.size() + 1)) / 2;
  return half_widths >= 0 ? tail : 1 - tail;
}

}  // namespace limno
