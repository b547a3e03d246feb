#include "recipe/few_samples.hpp"

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"

namespace limno {

PriorProcess::PriorProcess(Graph& graph, const FeatureSpace& space, const TrainingSet& rows)
    : graph_(&graph),
      constants_(space.world_target ? &world_prior().with_prior : &world_prior().without_prior),
      unit_(space.world_target ? constants_->scales.at(*space.world_target) : mean(constants_->scales)),
      shape_(rows.target.size(), 0),
      pattern_(rows.target.size(), 0),
      y_(logarithms(rows.target)) {
  std::vector<Column> raw = space.channels().add_shape(graph);
  raw.push_back(space.world_target ? space.add_prior(graph, *space.world_target, y_.size()) : graph.add({}, Linear()));
  const Matrix values = columns_of(graph, raw, rows.inputs);
  for (std::size_t row = 0; row < values.rows(); ++row) {
    shapes_.append_range(values.row(row));
    shapes_.pop_back();
  }

  for (std::size_t c = 0; c < raw.size(); ++c) {
    const double weight = c + 1 == raw.size() ? constants_->stretch : 1;
    const double centre = moments(values.column(c)).mean;
    columns_.push_back(graph.add(
        {raw[c]}, Linear{.weights = {static_cast<float>(weight)}, .bias = static_cast<float>(-weight * centre)}));
  }
  points_ = columns_of(graph, columns_, rows.inputs);
  for (std::size_t c = 0; c < raw.size(); ++c)
    (c + 1 == raw.size() ? pattern_ : shape_).append_column(points_.column(c));

  // The level is the samples' own, so the prior needs neither the right unit nor the right brightness.
  const double level = mean(y_);
  const double slope = constants_->follow / constants_->stretch;
  mean_ = input_formula(columns_.back()) * slope + level;
  for (std::size_t row = 0; row < y_.size(); ++row) y_[row] = (y_[row] - level - slope * pattern_[row, 0]) / unit_;
}

GaussianProcess PriorProcess::fit(std::span<const Covariance> others, const Rows* parts, Seed seed) const {
  const ProcessConstants& constants = *constants_;
  std::vector<Covariance> covariances{
      {.kind = Covariance::Kind::matern, .x = &points_, .variance = constants.signal, .length = constants.length},
      {.kind = Covariance::Kind::linear, .x = &shape_, .variance = constants.trend},
      {.kind = Covariance::Kind::linear, .x = &pattern_, .variance = constants.tilt / std::pow(constants.stretch, 2)}};
  covariances.append_range(others);
  ProcessOptions options{.noise = constants.noise, .parts = parts};
  // The world's constants need tuning only to make room for other covariances.
  if (others.empty()) options.iterations = 0;
  return {std::move(covariances), y_, options, seed};
}

Formula PriorProcess::add_prediction(const GaussianProcess& process, const Formula& others) {
  Kernel kernel = process.kernel(0);
  kernel.bias = process.bias();
  kernel.slopes = process.line(1).weights;
  kernel.slopes.append_range(process.line(2).weights);
  return mean_ + (input_formula(graph_->add(columns_, std::move(kernel))) + others) * unit_;
}

double PriorProcess::error_scale(const GaussianProcess& process) const {
  // As in a Student-t process. One sample's worth of freedom went on the level.
  const double freedom = world_prior().degrees_of_freedom;
  return unit_ * std::sqrt((freedom + process.misfit(y_)) / (freedom + static_cast<double>(y_.size()) - 1));
}

double prior_share(std::size_t samples) {
  constexpr double alone_up_to = 5;
  constexpr double gone_by = 100;
  const auto count = static_cast<double>(samples);
  return std::clamp((1 / count - 1 / gone_by) / (1 / alone_up_to - 1 / gone_by), 0.0, 1.0);
}

FittedRecipe fit_prior_process(const FeatureSpace& space, const TrainingSet& rows, Seed seed) {
  FittedRecipe fitted{.graph = Graph{.input_count = rows.inputs.columns()},
                      .choices = Choices{.combination = "prior process"}};
  PriorProcess prior(fitted.graph, space, rows);
  const Formula logarithm = prior.add_prediction(prior.fit({}, nullptr, seed));
  fitted.graph.outputs = {fitted.graph.add_formula(apply(Op::exp, within_reach(logarithm, logarithms(rows.target))))};
  return fitted;
}

}  // namespace limno
