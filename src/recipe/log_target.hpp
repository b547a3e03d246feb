#pragma once

#include "model/graph.hpp"

namespace limno {

/// Ends a graph whose `linear` combination of `columns` is the log of the target. The estimate is then the median of
/// the likely values, not their mean: as likely too high as too low.
inline void finish_from_log(Graph& graph, std::vector<Column> columns, Linear linear) {
  const Column log_estimate = graph.add(std::move(columns), std::move(linear));
  graph.outputs = {graph.add_formula(apply(Op::exp, input_formula(log_estimate)))};
}

}  // namespace limno
