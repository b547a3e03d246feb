#pragma once

#include "core/statistics.hpp"
#include "recipe/binned_bands.hpp"
#include "recipe/recipe.hpp"

namespace limno {

/// Some features of the training rows, as a Gaussian process reads them: standardised, with their tails drawn in so
/// that an odd spectrum cannot throw the estimate far, and scaled so that a row's mean squared length is about one.
struct FeatureSet {
  std::vector<std::string> names;
  std::vector<Column> columns;
  Matrix x;
};

/// What both of `auto`'s models start from: two different sets of features of the same spectra, in a graph that has no
/// outputs yet.
struct FeatureSets {
  /// The user's formulas, if there are any, stand for both the shape and the candidates of the search.
  FeatureSets(const FeatureSpace& space, const TrainingSet& rows, Seed seed);

  /// A target that does not vary, or features that do not, leave nothing to learn but the mean.
  [[nodiscard]] bool is_empty() const { return shape.columns.empty() || searched.columns.empty(); }
  /// Makes the graph's output from a prediction of `y`. Where a straight line on the shape leaves the samples' range,
  /// the prediction is drawn towards it, so that a bloom is not capped.
  void finish(const Formula& prediction);
  /// Makes the uncertainty term `disagreement` from the members, and returns their weighted mean. The weights add up to
  /// one.
  Formula combine(const std::vector<Formula>& members, const std::vector<Formula>& weights);

  /// A logarithm of the target, on the scale of `y`.
  [[nodiscard]] Formula standardised(const Formula& logarithm) const {
    return (logarithm - target_.mean) * (1 / target_.deviation);
  }
  /// Of the target's logarithm.
  [[nodiscard]] double deviation() const { return target_.deviation; }

  FittedRecipe fitted;
  /// The standardised log of the target.
  std::vector<double> y;
  FeatureSet shape;
  /// What several short genetic searches chose, each feature weighted by how many chose it.
  FeatureSet searched;
  /// The features of both, as they are, in the order of `fitted.features`.
  Matrix features;
  /// The logarithm of the world's estimate of the target, if there is one.
  std::optional<Feature> prior;
  std::size_t sets_scored = 0;

 private:
  void add_trend();
  /// Upwards for 1, downwards for -1.
  [[nodiscard]] Formula pull_towards_trend(const Formula& prediction, double sign) const;
  FeatureSet add_set(const std::vector<Feature>& chosen, const std::vector<double>& weights);

  /// A straight line on the shape, whose tails are not drawn in.
  Formula trend_ = constant_formula(0);
  std::vector<double> logs_;
  Moments target_;
};

}  // namespace limno
