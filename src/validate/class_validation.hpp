#pragma once

#include "core/observer.hpp"
#include "recipe/class_recipe.hpp"
#include "recipe/folds.hpp"

namespace limno {

struct RocPoint {
  double false_positive_rate = 0;
  double true_positive_rate = 0;
};

struct ClassAssessment {
  ClassScores scores;
  /// For each class against the others, thinned to what a plot shows; empty where either side has no row.
  std::vector<std::vector<RocPoint>> curves;
  /// Against always naming the commonest class.
  Verdict verdict = Verdict::no_skill;
};

/// A decision's probabilities may stop short of `class_count`; the rest are zero.
ClassAssessment assess_classes(std::span<const Decision> decisions, const Rows& labels, std::size_t class_count);

/// Five folds, with the classes spread evenly and each group whole.
std::vector<Fold> class_folds(const ClassRows& rows, Seed seed);

struct ClassTrial {
  /// For the folds' held-out rows, one fold after another.
  std::vector<Decision> decisions;
  /// Of the first fold.
  std::vector<std::string> hyperparameters;
};

/// The rows that a trial's decisions are for.
Rows held_out_rows(std::span<const Fold> folds);

ClassTrial try_class_recipe(const ClassRecipe& recipe, const ClassRows& rows, std::span<const Fold> folds, Seed seed,
                            const Progress& progress = ignore_progress);

/// Fits on all the rows, and scores on `class_folds`.
ClassUse train_class_use(const ClassRecipe& recipe, const ClassRows& rows, Seed seed, ClassAssessment& assessment,
                         const Progress& progress);

}  // namespace limno
