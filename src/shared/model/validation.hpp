#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

// What was measured of a model on samples that it had not seen.

namespace limno {

/// Errors of held-out predictions. `mre` is the mean of |error| / observed, and `log_error` the root mean square of
/// ln(predicted / observed). Both are NaN for a target that reaches zero.
struct Scores {
  double r2 = 0;
  double rmse = 0;
  double mae = 0;
  double mre = 0;
  double log_error = 0;
  /// The log error after the target's shift, by which models are ranked. It means nothing by itself.
  double shifted_error = 0;
};

using ScoreField = double Scores::*;
inline constexpr auto score_fields =
    std::to_array<std::pair<const char*, ScoreField>>({{"r2", &Scores::r2},
                                                       {"rmse", &Scores::rmse},
                                                       {"mae", &Scores::mae},
                                                       {"mre", &Scores::mre},
                                                       {"log_error", &Scores::log_error}});

/// An `indicative` model's error was not measured on this water.
enum class Verdict { usable, weak, no_skill, indicative };
inline constexpr std::array<std::string_view, 4> verdict_names{"usable", "weak", "no_skill", "indicative"};
inline std::string_view verdict_name(Verdict verdict) { return verdict_names.at(static_cast<std::size_t>(verdict)); }

/// Where a model's errors come from.
enum class Evidence { cross_validated, other_lakes, published };
inline constexpr std::array<std::string_view, 3> evidence_names{"cross_validated", "other_lakes", "published"};
inline std::string_view evidence_name(Evidence evidence) {
  return evidence_names.at(static_cast<std::size_t>(evidence));
}

/// The values of an input, or of a target, for which the evidence can vouch.
struct InputRange {
  float from = 0;
  float to = 0;
  [[nodiscard]] bool contains(float value) const { return value >= from && value <= to; }
};

/// What was held out, and so which question the errors answer.
enum class CvScheme {
  /// At random, with their replicates.
  samples,
  /// The user's groups, which cut across flights or come with none.
  groups,
  /// Whole flights, or groups of them.
  flights,
  /// Whole flights, all but a few of them within days of another.
  close_flights,
  /// Samples as far from the rest of their flight's as the water is.
  places
};
inline constexpr std::array<std::string_view, 5> cv_scheme_names{"samples", "groups", "flights", "close_flights",
                                                                 "places"};

struct HeldOutSample {
  std::string id;
  double observed = 0;
  double predicted = 0;
};

/// Median distances to the nearest sample of the same flight.
struct Spacings {
  double held_out_m = 0;
  double water_m = 0;
};

inline constexpr double interval_level = 0.9;
/// A usable model has at most this share of the error of the samples' mean.
inline constexpr double usable_error_ratio = 0.8;

struct Validation {
  /// Without cross-validation, the only score is the log error, and the samples have no predictions.
  Evidence evidence = Evidence::cross_validated;
  /// The values that such other evidence covers, and the publication, if there is one.
  std::optional<InputRange> range;
  std::string source;
  CvScheme scheme = CvScheme::samples;
  /// The column whose values were held out whole, or empty.
  std::string group;
  /// How many groups, or distinct samples, the folds were made of; or on how many other lakes the errors were measured.
  std::size_t groups = 0;
  std::size_t folds = 0;
  std::size_t repeats = 0;
  /// Where places were held out.
  std::optional<Spacings> spacings;
  Scores scores;
  /// The share of held-out samples inside intervals that were sized without their fold.
  double coverage = 0;
  /// The median, over the held-out samples, of the interval's upper end divided by the estimate, after the shift.
  double interval_factor = 1;
  /// Held-out errors as shares of their interval's half-width, at evenly spaced ranks from the smallest to the largest.
  std::vector<float> error_sizes;
  Scores mean_baseline;
  Scores ratio_baseline;
  /// Each flight's own mean, where samples from several flights were held out.
  std::optional<Scores> flight_baseline;
  /// Kriging of each flight's samples with no image, where places were held out.
  std::optional<Scores> interpolation_baseline;
  /// The world prior and the published formulas for this target, as they are, each under its name as a model.
  std::vector<std::pair<std::string, Scores>> built_in_baselines;
  /// What the ratio baseline picks when given every row; each fold picks its own.
  std::string best_ratio;
  Verdict verdict = Verdict::no_skill;
  std::vector<HeldOutSample> samples;

  [[nodiscard]] bool is_cross_validated() const { return evidence == Evidence::cross_validated; }
  [[nodiscard]] bool tests_new_flight() const {
    return scheme == CvScheme::flights || scheme == CvScheme::close_flights;
  }
  /// The slack is for a few samples, of which one more outside the interval is several points.
  [[nodiscard]] bool interval_holds() const { return coverage >= interval_level - 0.1; }
  /// Whether the error would be usable, but could be luck among so few samples or flights.
  [[nodiscard]] bool is_unproven() const {
    return verdict == Verdict::no_skill && scores.shifted_error <= usable_error_ratio * mean_baseline.shifted_error;
  }
  /// Whether each flight's own mean did about as well as the model, or better.
  [[nodiscard]] bool only_tells_flights() const {
    return flight_baseline && 0.95 * flight_baseline->shifted_error <= scores.shifted_error;
  }
};

inline constexpr Scores no_scores{NAN, NAN, NAN, NAN, NAN, NAN};

/// For an `indicative` model.
Validation unvalidated(Evidence evidence, double log_error, InputRange range);

/// The baselines in the order in which they are shown, each with its name.
std::vector<std::pair<std::string, Scores>> baselines(const Validation& validation);

/// The chance that a lab value is above a limit that lies `half_widths` of the interval above the estimate.
double chance_above(const Validation& validation, double half_widths);
/// The same for a limit, given an estimate and the upper end of its interval.
double exceedance(const Validation& validation, double shift, bool is_never_negative, double limit, double estimate,
                  double upper);

}  // namespace limno
