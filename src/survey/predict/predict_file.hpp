#pragma once

#include "predict/predict.hpp"
#include "predict/predict_classes.hpp"

namespace limno {

// A model applied to a table of any length, a part at a time. `output` is written in place, and so belongs inside a
// Staging.

PredictionCounts predict_file(const RowPredictor& predictor, const Path& table, const TableOptions& table_options,
                              const PredictOptions& options, const Path& output, const Job& job);

/// The result has no table.
ClassPredictions predict_file(const Classifier& classifier, const Path& table, const TableOptions& table_options,
                              const std::string& truth, BandScaling scaling, const Path& output, const Job& job);

}  // namespace limno
