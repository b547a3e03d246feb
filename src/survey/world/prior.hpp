#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/model.hpp"
#include "spectra/bands.hpp"

// What the world's lakes say of a water before it is sampled. scripts/world/build.py learns all of it from GLORIA, and
// docs/world-prior.md gives the method.

namespace limno {

/// Errors of the logarithm, on waters that were left out of the training.
struct WorldErrors {
  std::size_t waters = 0;
  double log_error = 0;
  /// Of the 90% interval.
  double half_width = 0;
  /// As `Validation::error_sizes`.
  std::vector<float> sizes;
};

/// The prior for the cameras that have a band in each of some windows.
struct BandSet {
  std::string name;
  std::vector<WavelengthWindow> windows;
  /// Their last layers have a unit for each target.
  std::vector<Network> networks;
  /// By target.
  std::vector<WorldErrors> errors;
  /// Typical shapes, and the distance from them beyond which a spectrum is not like water's.
  std::vector<float> prototypes;
  double furthest = 0;
  /// By window.
  std::vector<float> brightest;
};

/// The constants of the Gaussian process by which samples correct the prior. See few_samples.hpp.
struct ProcessConstants {
  /// The share of the prior's pattern that a water is expected to follow, and the variance of that share.
  double follow = 0;
  double tilt = 0;
  /// The variances of the linear covariance, the Matérn covariance and the noise.
  double trend = 0;
  double signal = 0;
  double noise = 0;
  double length = 0;
  /// The weight of the prior's pattern in the Matérn covariance's distance.
  double stretch = 0;
  /// By target, the factor on every deviation.
  std::vector<double> scales;
  /// With one sample, two and so on, in units of a survey's own scale.
  std::vector<WorldErrors> errors;
};

struct WorldPrior {
  std::vector<std::string> targets;
  /// By target, the values that it has seen.
  std::vector<InputRange> ranges;
  double softening = 0;
  double slope_spread = 0;
  double level_spread = 0;
  double degrees_of_freedom = 0;
  ProcessConstants with_prior;
  ProcessConstants without_prior;
  /// The typical log error with each of several numbers of samples, from none up.
  std::vector<std::pair<std::size_t, double>> learning_curve;
  /// The best first.
  std::vector<BandSet> sets;
  /// Of the weights' text.
  std::string digest;

  [[nodiscard]] std::optional<std::size_t> find_target(std::string_view name) const;
};

/// The weights that are compiled in, or those of the file that LIMNO_WORLD_PRIOR names.
const WorldPrior& world_prior();

/// A camera's bands as the channels of the first set that they fill.
class WorldChannels {
 public:
  static std::optional<WorldChannels> of(std::span<const double> wavelengths_nm);

  [[nodiscard]] const BandSet& set() const { return *set_; }
  /// For each window, the positions of its bands among the wavelengths.
  [[nodiscard]] const std::vector<Rows>& bands() const { return bands_; }

  // The graph's first inputs are the bands.

  /// The log ratio of each channel to the one before, and the mean level. Within one water, each varies about equally.
  std::vector<Column> add_shape(Graph& graph) const;
  /// The logarithm of a target, as the mean of at most that many networks.
  Column add_estimate(Graph& graph, std::size_t target, std::size_t most_networks = SIZE_MAX) const;
  /// Above 1, a spectrum is unlike any of the world's, and unlike the `known` shapes, which lie one after another.
  Column add_dissimilarity(Graph& graph, std::span<const float> known = {}) const;
  /// Widens the ranges of the bands, which come first among `inputs`, to what the world's waters reflect.
  void widen_ranges(std::vector<Input>& inputs) const;

 private:
  std::vector<Column> add_channels(Graph& graph) const;

  const BandSet* set_ = nullptr;
  std::vector<Rows> bands_;
};

/// The evidence of a model whose errors are those of other waters, times `scale`.
Validation from_other_waters(const WorldErrors& errors, double scale, InputRange range);

}  // namespace limno
