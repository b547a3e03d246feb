#pragma once

#include "geo/place.hpp"
#include "model/model.hpp"
#include "recipe/features.hpp"
#include "recipe/recipe.hpp"

namespace limno {

/// Enough distinct samples for a 90% interval, with one to spare.
inline constexpr std::size_t min_samples = 10;
inline constexpr std::size_t max_samples = 50'000;

/// Where and when one sample was taken, as far as the table says.
struct SampleSource {
  /// An index into `TrainingData::flights`.
  std::optional<std::size_t> flight;
  /// Only on a known flight.
  std::optional<Place> place;
  /// The same number for the replicates of one sample.
  std::size_t sample = 0;
};

struct TrainingFlight {
  /// Its samples are the rows that have a place on it, in order.
  SampledFlight known;
  /// The median distance from its water to the nearest sample, if `match` measured it.
  std::optional<double> water_distance_m;
};

/// Everything that is known of the samples.
struct TrainingData {
  /// The target has its shift added. The groups are the user's, or else the samples; replicates always share one.
  TrainingSet rows;
  std::vector<std::string> ids;
  /// For each row.
  std::vector<SampleSource> sources;
  /// Samples that have positions and no flights are on one with neither a name nor a date.
  std::vector<TrainingFlight> flights;
  /// Bands first, in order of wavelength.
  std::vector<Input> inputs;
  Target target;
  Preprocessing preprocessing;
  /// The column that the groups came from, or empty.
  std::string group_name;
  /// The user's formulas, if any.
  std::vector<Formula> features;

  [[nodiscard]] FeatureSpace space() const;
  [[nodiscard]] bool is_too_few_to_validate() const;
  /// The least that an estimate may be, after the shift: a target that is never negative is not predicted to be.
  [[nodiscard]] double floor() const;
  [[nodiscard]] bool knows_flights() const {
    return !flights.empty() && !(flights[0].known.name.empty() && flights[0].known.dates.empty());
  }
};

/// Fails unless there are enough samples, and a target that varies.
void require_enough(const TrainingData& data);

/// What to add to values so that their logarithm can be learned: nothing if all are above zero; a little if they only
/// touch it, as a concentration does; and if they straddle it, so much that the logarithm is nearly a straight line.
double shift_for(const std::vector<double>& values);

}  // namespace limno
