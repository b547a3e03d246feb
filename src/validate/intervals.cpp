#include "validate/intervals.hpp"

#include <algorithm>
#include <cmath>

#include "model/model.hpp"

namespace limno {

std::optional<double> interval_half_width(const HeldOut& residuals) {
  const std::size_t rows = residuals.front().size();
  // The margin keeps 0.9 × 10 from rounding up past 9.
  const auto rank = static_cast<std::size_t>(std::ceil(interval_level * static_cast<double>(rows + 1) - 1e-9));
  if (rank > rows) return std::nullopt;
  std::vector<double> sizes;
  for (const std::vector<double>& repeat : residuals) {
    for (const double residual : repeat) sizes.push_back(std::abs(residual));
  }
  std::ranges::sort(sizes);
  return sizes[rank * residuals.size() - 1];
}

double measure_coverage(const HeldOut& residuals, const FoldPlan& plan) {
  double covered = 0;
  for (std::size_t repeat = 0; repeat < plan.size(); ++repeat) {
    for (const Fold& fold : plan[repeat]) {
      const std::vector<double> others = take(residuals[repeat], fold.training);
      const double largest = std::max(std::ranges::max(others), -std::ranges::min(others));
      const double half_width = interval_half_width({others}).value_or(largest);
      for (const std::size_t row : fold.held_out) covered += std::abs(residuals[repeat][row]) <= half_width ? 1 : 0;
    }
  }
  return covered / static_cast<double>(residuals.size() * residuals.front().size());
}

void add_interval(Graph& graph, double factor) {
  const Formula estimate = input_formula(graph.outputs.at(output::estimate));
  for (const Op op : {Op::divide, Op::multiply}) {
    graph.outputs.push_back(graph.add_formula(apply(op, estimate, constant_formula(static_cast<float>(factor)))));
  }
}

}  // namespace limno
