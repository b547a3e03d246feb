#pragma once

#include <span>
#include <vector>

#include "core/matrix.hpp"
#include "core/random.hpp"
#include "model/graph.hpp"

// Gaussian process regression (Rasmussen and Williams 2006) with a sum of covariances. Their variances and lengths are
// the most probable ones under log-normal priors, which keep a few dozen rows from driving them to extremes.

namespace limno {

struct Covariance {
  enum class Kind : std::uint8_t { constant, linear, exponential, matern };

  Kind kind = Kind::constant;
  /// A row for each sample; null for a constant.
  const Matrix* x = nullptr;
  /// Before the fit, the centres of the priors.
  double variance = 1;
  double length = 1;
  /// If given, a number for each row: rows covary only with those of the same number.
  const Rows* blocks = nullptr;
};

struct ProcessOptions {
  /// The centre of the prior on the noise's variance.
  double noise = 0.1;
  /// With none, the covariances and the noise stay as they were given.
  std::size_t iterations = 25;
  /// If given, a number for each row, for `part_out_error`.
  const Rows* parts = nullptr;
};

class GaussianProcess {
 public:
  /// Variances and lengths are learned on at most this many rows.
  static constexpr std::size_t tuning_rows = 200;
  /// Every row is learned from, but beyond this many the prediction is a sum over a subset of them.
  static constexpr std::size_t max_centres = 600;

  /// `y` is standardised; a constant of unit variance is always added. The covariances' rows must outlive the process.
  GaussianProcess(std::vector<Covariance> covariances, std::span<const double> y, ProcessOptions options, Seed seed);

  // The prediction is `bias` plus a part for each covariance.

  [[nodiscard]] float bias() const;
  /// The part of an exponential or Matérn covariance. One with blocks has a last coordinate, its block's number times
  /// `block_spacing`, which puts other blocks out of reach.
  [[nodiscard]] Kernel kernel(std::size_t covariance) const;
  /// The part of a constant or linear covariance, for rows in `block` if it has blocks.
  [[nodiscard]] Linear line(std::size_t covariance, std::size_t block = 0) const;

  [[nodiscard]] const Covariance& covariance(std::size_t index) const { return covariances_[index]; }

  /// yᵀ K⁻¹ y, for the `y` that it was given, which must have at most `max_centres` rows.
  [[nodiscard]] double misfit(std::span<const double> y) const;
  /// The mean squared leave-one-out error on the tuning rows.
  [[nodiscard]] double left_out_error() const { return left_out_error_; }
  /// The same, leaving out all the rows of a part at once.
  [[nodiscard]] double part_out_error() const { return part_out_error_; }

 private:
  void tune(std::span<const double> y, const Rows& rows, ProcessOptions options);
  void solve(std::span<const double> y);

  std::vector<Covariance> covariances_;
  double noise_;
  double left_out_error_ = 0;
  double part_out_error_ = 0;
  Rows centres_;
  std::vector<double> weights_;
};

inline constexpr float block_spacing = 1e10F;

}  // namespace limno
