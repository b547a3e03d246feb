#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/matrix.hpp"
#include "recipe/pipeline.hpp"
#include "spectra/formula.hpp"
#include "world/prior.hpp"

namespace limno {

/// What a recipe knows of its inputs before it sees a row.
struct FeatureSpace {
  /// Bands first, in order of wavelength.
  std::vector<std::string> names;
  std::size_t band_count = 0;
  /// The user's formulas, which replace a recipe's own.
  std::vector<Formula> given;
  std::vector<double> wavelengths_nm;
  /// One of limno's parameters, or empty for any other target. `shift` has been added to it.
  std::string parameter;
  double shift = 0;
  /// Set where the world's lakes have something to say of these bands, and of this target too.
  std::optional<WorldChannels> world;
  std::optional<std::size_t> world_target;

  /// Fails where there are none.
  [[nodiscard]] const WorldChannels& channels() const;
  /// The logarithm of the world's estimate of any of its targets. For the space's own, the shift is added first.
  Column add_prior(Graph& graph, std::size_t target, std::size_t samples) const;
};

/// Keeps the logarithm of an estimate within a factor of 100 of the samples, so that every spectrum has a finite one.
Formula within_reach(const Formula& logarithm, std::span<const double> sample_logs);

/// Some columns of a graph, on these rows.
Matrix columns_of(Graph graph, std::vector<Column> columns, const Matrix& inputs);

/// Numbered formulas, made on demand, so that millions can be screened without being held.
struct CandidateFeatures {
  std::size_t count = 0;
  std::function<Formula(std::size_t)> at;
};

/// Of more than `most_bands` bands, that many evenly spaced ones are used; 0 is 16 for logs, 8 for the grammar and all
/// for ratios.
///
/// - logs: the log of each band, and of each ratio of two.
/// - ratios: each band over each other band.
/// - grammar: for each of six transforms (none, reciprocal, log, exp, square, root) applied to every band in it:
///   a; a+b, a-b, a*b, a/b, b/a, nd(a,b); (a+b)/c, (a-b)/c; (a+b)/(c+d), (a-b)/(c+d). Five bands give
///   6 × (5 + 60 + 60 + 60) = 1,110. No difference is ever a divisor, so none passes through infinity between samples.
CandidateFeatures make_candidates(const FeatureSpace& space, Formulas kind, std::size_t most_bands = 0);

Formula log_ratio(std::size_t numerator, std::size_t denominator);

std::vector<float> feature_values(const Formula& feature, const Matrix& inputs);
Matrix feature_matrix(std::span<const Formula> features, const Matrix& inputs);

/// A note on each band that does not vary.
std::vector<std::string> constant_bands(const FeatureSpace& space, const Matrix& inputs);

/// Whether values are all finite, and vary by more than single-precision rounding.
bool is_usable(std::span<const float> values);

}  // namespace limno
