#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "model/choices.hpp"
#include "model/graph.hpp"
#include "spectra/reflectance.hpp"

namespace limno {

/// A band, or any other column, that a model reads.
struct Input {
  std::string name;
  std::optional<double> wavelength_nm;
  /// The range of the samples.
  float lowest = 0;
  float highest = 0;
};

struct Target {
  std::string name;
  /// Empty for a quantity that has none (pH); nothing where the table did not say.
  std::optional<std::string> unit;
};

/// Errors of held-out predictions. `mre` is the mean of |error| / observed, and `log_error` the root mean square of
/// ln(predicted / observed).
struct Scores {
  double r2 = 0;
  double rmse = 0;
  double mae = 0;
  double mre = 0;
  double log_error = 0;
};

using ScoreField = double Scores::*;
inline constexpr auto score_fields =
    std::to_array<std::pair<const char*, ScoreField>>({{"r2", &Scores::r2},
                                                       {"rmse", &Scores::rmse},
                                                       {"mae", &Scores::mae},
                                                       {"mre", &Scores::mre},
                                                       {"log_error", &Scores::log_error}});

enum class Verdict { usable, weak, no_skill };
std::string_view verdict_name(Verdict verdict);

struct HeldOutSample {
  std::string id;
  double observed = 0;
  double predicted = 0;
};

struct Validation {
  /// The column whose values were held out whole; empty where samples were held out at random.
  std::string group;
  /// How many groups, or distinct samples, the folds were made of.
  std::size_t groups = 0;
  std::size_t folds = 0;
  std::size_t repeats = 0;
  Scores scores;
  /// The share of held-out samples inside intervals that were sized without their fold.
  double coverage = 0;
  /// The 90% interval runs from the estimate divided by this to the estimate times this.
  double interval_factor = 1;
  Scores mean_baseline;
  Scores ratio_baseline;
  /// Each flight's own mean, where samples from several flights were held out at random.
  std::optional<Scores> flight_baseline;
  /// What the ratio baseline picks when given every row; each fold picks its own.
  std::string best_ratio;
  Verdict verdict = Verdict::no_skill;
  std::vector<HeldOutSample> samples;

  /// Whether each flight's own mean did at least as well as the model.
  [[nodiscard]] bool only_tells_flights() const {
    return flight_baseline && flight_baseline->log_error <= scores.log_error;
  }
};

/// The baselines in the order in which they are shown, each with its name.
std::vector<std::pair<std::string, Scores>> baselines(const Validation& validation);

inline constexpr double interval_level = 0.9;

/// The positions of a model's outputs.
namespace output {
inline constexpr std::size_t estimate = 0;
inline constexpr std::size_t lower = 1;
inline constexpr std::size_t upper = 2;
inline constexpr std::size_t count = 3;
}  // namespace output

struct Model {
  Target target;
  std::string recipe;
  /// The user's changes to it, each "KEY=VALUE".
  std::vector<std::string> settings;
  Seed seed = 0;
  std::vector<Input> inputs;
  Preparation preparation;
  Graph graph;
  Validation validation;
  Choices choices;
};

/// The values of an input for which the samples can vouch.
struct InputRange {
  float from = 0;
  float to = 0;
  [[nodiscard]] bool contains(float value) const { return value >= from && value <= to; }
};
InputRange trusted_range(const Input& input);

}  // namespace limno
