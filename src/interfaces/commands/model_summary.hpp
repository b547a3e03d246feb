#pragma once

#include <string>
#include <vector>

#include "core/json.hpp"
#include "mapping/map_summary.hpp"
#include "model/model.hpp"

namespace limno {

// A model, as the commands print it.

/// Where the errors come from, if not from cross-validation.
std::string evidence_lines(const Model& model);

std::string model_text(const Model& model);
JsonOut model_summary(const Model& model);

/// `name`, and then each score.
std::vector<std::string> scores_row(const std::string& name, const Scores& scores);

/// Null without a limit.
JsonOut exceedance_entry(std::optional<double> limit, double likely_ha, double very_likely_ha);

JsonOut correction_entry(SampleCorrection correction);
JsonOut calibration_entry(const LevelFactors& factors);

}  // namespace limno
