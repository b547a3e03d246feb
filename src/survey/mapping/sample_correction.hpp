#pragma once

#include "mapping/map.hpp"
#include "masks/scene.hpp"

// An earlier model, corrected by a few samples of a flight that it never saw. Its error on that flight is taken to be
// one factor that the whole flight shares, which the samples measure, and a scatter, which they cannot mend.

namespace limno {

struct CorrectedSubModel {
  SubModel submodel;
  SampleCorrection correction;
};

/// `log_ratios` are ln(lab value / estimate), after the shift. There must be at least one. `has_bound` says that one of
/// them is from a result such as "<0.01", which shows that the map is out, but not by how much.
CorrectedSubModel correct_by(const Model& model, std::span<const double> log_ratios, bool has_bound = false);

/// Nothing if no sample is on valid water, or if the model has no skill on any flight.
std::optional<CorrectedSubModel> correct_by_samples(const Model& model, std::span<const LabValue> samples,
                                                    const Scene& scene, const LevelFactors& factors);

}  // namespace limno
