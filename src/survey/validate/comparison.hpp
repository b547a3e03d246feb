#pragma once

#include <array>
#include <string>
#include <vector>

#include "validate/candidates.hpp"
#include "validate/train.hpp"

namespace limno {

/// The papers' single splits: 3:1 within five classes of the target, and 80/20 at random.
enum class Holdout { none, three_to_one, eighty_twenty };

/// Into how many parts the rows are dealt, one of which is held out.
inline std::size_t holdout_parts(Holdout holdout) { return holdout == Holdout::three_to_one ? 4 : 5; }

/// The upper ends of the relative-error classes; the last class is everything above.
inline constexpr std::array<double, 4> relative_error_limits{0.2, 0.3, 0.4, 0.5};
using RelativeErrorCounts = std::array<std::size_t, relative_error_limits.size() + 1>;

/// How one row of a comparison did.
struct CandidateScores {
  std::string family;
  std::string name;
  /// Why it has no scores, or empty.
  std::string failure;
  /// For one fit, with all its searching.
  double seconds = 0;
  /// On the real training rows, averaged over the folds.
  Scores training;
  Scores held_out;
  /// The 5th and 95th percentiles of `held_out` over bootstrap resamples of the groups.
  Scores low;
  Scores high;
  /// No other row has a log error that is lower by more than chance.
  bool tied_with_lowest = false;
  /// For each of the comparison's `scored` rows.
  std::vector<double> predicted;
  /// The mean absolute residual in the lowest, middle and highest third of the scored samples.
  std::array<double, 3> residual_by_level{};
  RelativeErrorCounts relative_errors{};
  /// For each fold.
  std::vector<Choices> choices;
};

struct Comparison {
  TrainingData data;
  Holdout holdout = Holdout::none;
  std::vector<Fold> folds;
  /// The rows that some fold holds out, ascending.
  Rows scored;
  /// The baselines, then the candidates.
  std::vector<CandidateScores> results;
};

/// Runs every candidate on the same folds, with the seeds that `train` would give it. One that fails is reported, and
/// the others go on.
Comparison compare(TrainingData data, const std::vector<Candidate>& candidates, Holdout holdout, Seed seed,
                   const Progress& progress = ignore_progress);

}  // namespace limno
