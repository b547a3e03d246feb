#pragma once

#include "core/observer.hpp"
#include "model/model.hpp"
#include "recipe/features.hpp"
#include "validate/cross_validate.hpp"

namespace limno {

/// Enough distinct samples for a 90% interval, with one to spare.
inline constexpr std::size_t min_samples = 10;
inline constexpr std::size_t max_samples = 50'000;
/// A recipe that searches is validated on this many folds, drawn once, to keep its cost within minutes.
inline constexpr std::size_t search_outer_folds = 5;

/// Everything that is known of the samples.
struct Study {
  TrainingSet rows;
  std::vector<std::string> ids;
  /// A number for each row's flight, or none where the table does not say.
  std::vector<std::size_t> flights;
  /// Bands first, in order of wavelength.
  std::vector<Input> inputs;
  Target target;
  Preparation preparation;
  /// The column that the groups came from, or empty where a group is the replicates of one spectrum.
  std::string group_name;
  /// The user's formulas, if any.
  std::vector<Formula> features;

  [[nodiscard]] FeatureSpace space() const;
};

/// Fails unless there are enough samples, and a target that varies.
void require_enough(const Study& study);

/// The outer folds of a study for a seed; see `plan_folds`. Fails if one would leave too little to learn from.
FoldPlan outer_folds(const Study& study, Seed seed, std::size_t folds);
/// The seed from which those folds' models derive theirs.
Seed fold_model_seed(Seed seed);

/// Validates a pipeline beside the baselines on the same folds, runs it on every row, and adds the interval.
/// The model keeps only the inputs that it reads.
Model train(const Pipeline& pipeline, const Study& study, Seed seed, const Progress& progress = ignore_progress);

}  // namespace limno
