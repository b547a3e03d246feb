#pragma once

#include "predict/row_predictor.hpp"
#include "samples/table_inputs.hpp"

namespace limno {

struct PredictOptions {
  BandScaling scaling;
  /// Adds the chance of a value above it.
  std::optional<double> limit;
};

/// The column of each of a model's inputs. Fails if the spectra of only one of the two are relative.
Rows find_inputs(const Model& model, const Table& table, const Columns& columns);

/// A model with no samples cannot tell a table of Rrs from one of dark water, so the user is asked.
void warn_of_rrs(const Model& model, const PredictionRows& rows, const Columns& columns, BandScaling scaling,
                 const Job& job);

PredictResult predict_table(const RowPredictor& predictor, const Table& table, const Columns& columns,
                            const PredictOptions& options = {}, const Job& job = {});
/// The same for one part of a table, without the warnings that are about all its rows.
PredictResult predict_part(const RowPredictor& predictor, const Table& table, const Columns& columns,
                           const PredictOptions& options, const Job& job);

/// The headers of the columns that a result adds: predicted, lower, upper, flags and, with a limit, exceedance.
std::span<const std::string_view> added_columns(const PredictResult& result);

/// The input's columns, and then those.
Table with_predictions(const Table& table, const Columns& columns, const PredictResult& result);

}  // namespace limno
