#pragma once

#include "core/observer.hpp"
#include "model/model.hpp"
#include "workflow/table_inputs.hpp"

namespace limno {

struct PredictResult {
  Target target;
  /// The input's columns, then predicted, lower, upper and flags.
  Table table;
  std::size_t predicted = 0;
  std::size_t flagged = 0;
};

PredictResult predict_table(const Model& model, const Table& table, const Columns& columns, BandScaling scaling = {});

/// `limno predict`.
PredictResult predict_to_file(const Path& model_path, const Path& table_path, const TableOptions& table_options,
                              BandScaling scaling, const Path& output, const Observer& observer = {});

}  // namespace limno
