#pragma once

#include "learn/gaussian_process.hpp"
#include "recipe/features.hpp"
#include "recipe/recipe.hpp"

// A Gaussian process whose mean is the world prior, and whose constants were learned across the world's lakes. It
// measures spectra and errors on their scale, and not on that of the samples, so it can learn from a single one.

namespace limno {

class PriorProcess {
 public:
  /// `space` must have the world's channels. The nodes that it needs are added to `graph`.
  PriorProcess(Graph& graph, const FeatureSpace& space, const TrainingSet& rows);
  PriorProcess(const PriorProcess&) = delete;
  PriorProcess& operator=(const PriorProcess&) = delete;
  ~PriorProcess() = default;

  /// Its own covariances come first, and then `others`.
  [[nodiscard]] GaussianProcess fit(std::span<const Covariance> others, const Rows* parts, Seed seed) const;
  static constexpr std::size_t own_covariances = 3;

  /// The logarithm of the target. `others` is the part of the other covariances.
  Formula add_prediction(const GaussianProcess& process, const Formula& others = constant_formula(0));

  /// One unit of the process, in logs.
  [[nodiscard]] double unit() const { return unit_; }
  /// The unit in which the world's errors with few samples are given. Samples that surprise the process raise it.
  [[nodiscard]] double error_scale(const GaussianProcess& process) const;
  [[nodiscard]] const ProcessConstants& constants() const { return *constants_; }
  /// The rows' shapes, one after another.
  [[nodiscard]] const std::vector<float>& shapes() const { return shapes_; }

 private:
  Graph* graph_;
  const ProcessConstants* constants_;
  double unit_;
  Formula mean_;
  std::vector<float> shapes_;
  /// The shape, and last the prior's pattern. All are centred on the rows.
  std::vector<Column> columns_;
  Matrix points_;
  Matrix shape_;
  Matrix pattern_;
  std::vector<double> y_;
};

/// The share of `auto`'s estimate that is that process's: all of it with five samples, and none with a hundred.
double prior_share(std::size_t samples);

/// That process alone, from the spectrum.
FittedRecipe fit_prior_process(const FeatureSpace& space, const TrainingSet& rows, Seed seed);

}  // namespace limno
