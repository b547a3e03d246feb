#pragma once

#include <optional>

#include "validate/cross_validate.hpp"

namespace limno {

/// The half-width, in logs, of a 90% interval: of n absolute residuals, the ⌈0.9 (n + 1)⌉-th smallest, as in conformal
/// prediction. Repeats are pooled but do not add to n. Nothing where n is under 9 and the interval is unbounded.
std::optional<double> interval_half_width(const HeldOut& residuals);

/// The share of rows within an interval sized on the other folds' residuals. Where those are too few to bound one,
/// their largest stands in, which can only understate the coverage.
double measure_coverage(const HeldOut& residuals, const FoldPlan& plan);

/// Adds the lower and upper bounds to the outputs of a graph that has only the estimate.
void add_interval(Graph& graph, double factor);

}  // namespace limno
