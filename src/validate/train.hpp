#pragma once

#include "core/observer.hpp"
#include "model/model.hpp"
#include "recipe/recipe.hpp"

namespace limno {

/// Enough distinct samples for a 90% interval, with one to spare.
inline constexpr std::size_t min_samples = 10;
inline constexpr std::size_t max_samples = 50'000;

/// Everything that is known of the samples.
struct Study {
  TrainingSet rows;
  std::vector<std::string> ids;
  /// Bands first, in order of wavelength.
  std::vector<Input> inputs;
  Target target;
  Preparation preparation;
  /// The column that the groups came from, or empty where a group is the replicates of one spectrum.
  std::string group_name;
};

/// Validates a recipe beside the baselines on the same folds, runs it on every row, and adds the interval.
/// The model keeps only the inputs that it reads.
Model train(const Recipe& recipe, const Study& study, Seed seed, const Progress& progress = ignore_progress);

}  // namespace limno
