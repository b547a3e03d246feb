#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/date.hpp"
#include "core/matrix.hpp"
#include "core/random.hpp"
#include "model/choices.hpp"
#include "model/graph.hpp"
#include "model/validation.hpp"
#include "spectra/level_factors.hpp"
#include "spectra/reflectance.hpp"

namespace limno {

/// A band, or any other column, that a model reads.
struct Input {
  std::string name;
  /// As a Target's. Only a classifier's file keeps it.
  std::optional<std::string> unit;
  std::optional<double> wavelength_nm;
  /// The range of the samples.
  float lowest = 0;
  float highest = 0;
};

struct Target {
  std::string name;
  /// Empty for a quantity that has none (pH); nothing where the table did not say.
  std::optional<std::string> unit;
  /// Added before the logarithm is taken. It is zero unless a sample is zero or below.
  double shift = 0;
};

/// The positions of a graph's outputs.
namespace output {
inline constexpr std::size_t estimate = 0;
inline constexpr std::size_t lower = 1;
inline constexpr std::size_t upper = 2;
/// Above 1, the spectrum is unlike any sample's.
inline constexpr std::size_t dissimilarity_index = 3;
/// A straight line's estimate, which keeps rising where trees level off.
inline constexpr std::size_t trend = 4;
inline constexpr std::size_t count = 5;
}  // namespace output

/// An anchored graph has three inputs after the model's: metres east and north of its flight's origin, and the flight's
/// number.
inline constexpr std::size_t place_inputs = 3;

/// A model for one kind of flight, with its own errors.
struct SubModel {
  Graph graph;
  bool anchored = false;
  Validation validation;
  Choices choices;
  Explanation explanation;
};

struct SamplePlace {
  double lon = 0;
  double lat = 0;
  /// See `signature_of`.
  double signature = 0;
};

/// A flight that has samples.
struct SampledFlight {
  /// Empty where the table knew it by its date alone.
  std::string name;
  /// The days on which it was sampled, in order.
  std::vector<Date> dates;
  /// Those that have a position. The first is the flight's origin.
  std::vector<SamplePlace> samples;
  /// Whether the model's use for sampled flights learned from it, and was tested on it.
  bool in_sampled_model = false;
  /// What its samples' spectra were multiplied by.
  LevelFactors factors;

  [[nodiscard]] std::string label() const { return name.empty() ? iso(dates.front()) : name; }
};

struct GroundPoint {
  double lon = 0;
  double lat = 0;
  bool has_plants = false;
  /// At each of the ground's wavelengths.
  std::vector<float> reflectance;

  bool operator==(const GroundPoint&) const = default;
};

/// Even ground as the sampled flights saw it, to which a later flight is levelled.
struct Ground {
  std::vector<double> wavelengths_nm;
  std::vector<GroundPoint> points;

  bool operator==(const Ground&) const = default;
};

struct Model {
  Target target;
  std::string recipe;
  /// The user's changes to it, each "KEY=VALUE".
  std::vector<std::string> settings;
  Seed seed = 0;
  std::vector<Input> inputs;
  Preprocessing preprocessing;
  /// From the spectrum alone, for any flight that is not known to be one of `flights`.
  SubModel new_flight;
  /// For `flights`, where their errors differ from that.
  std::optional<SubModel> sampled;
  std::vector<SampledFlight> flights;
  Ground ground;

  /// Whether one of `flights` gets `model_for_sampled_flights`, and is not treated as a new flight.
  [[nodiscard]] bool is_own(std::size_t flight) const { return !sampled || flights[flight].in_sampled_model; }
  /// What a map of a flight with samples would use.
  [[nodiscard]] const SubModel& model_for_sampled_flights() const { return sampled ? *sampled : new_flight; }
};

InputRange trusted_range(const Input& input);

/// The same for a classifier, whose classes change within a far smaller step.
InputRange trusted_class_range(const Input& input);

/// Sets the range of each input from its column of `rows`.
void note_ranges(std::vector<Input>& inputs, const Matrix& rows);

/// The lowest and highest sample, or without cross-validation, the values that the evidence covers.
InputRange sampled_range(const Model& model);

/// One number for a sample's inputs, by which the image that they came from is recognised: Σ (i + 1) × input i.
double signature_of(std::span<const float> inputs);

}  // namespace limno
