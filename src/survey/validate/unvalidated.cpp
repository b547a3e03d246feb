#include "validate/unvalidated.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/statistics.hpp"
#include "recipe/few_samples.hpp"
#include "validate/influence.hpp"

namespace limno {
namespace {

/// Replicates are one piece of evidence, so each sample becomes one row.
TrainingSet sample_means(const TrainingData& data) {
  std::map<std::size_t, Rows> rows_of;
  for (std::size_t row = 0; row < data.sources.size(); ++row) rows_of[data.sources[row].sample].push_back(row);
  TrainingSet means{.inputs = Matrix(rows_of.size(), data.inputs.size()), .groups = all_rows(rows_of.size())};
  for (const auto& [sample, rows] : rows_of) {
    const TrainingSet replicates = data.rows.take_rows(rows);
    for (std::size_t c = 0; c < data.inputs.size(); ++c)
      means.inputs[means.target.size(), c] = static_cast<float>(moments(replicates.inputs.column(c)).mean);
    means.target.push_back(std::exp(mean(logarithms(replicates.target))));
  }
  return means;
}

InputRange covered_range(const TrainingData& data, const FeatureSpace& space) {
  const auto [lowest, highest] = std::ranges::minmax(data.rows.target);
  const InputRange own{static_cast<float>(lowest - data.target.shift), static_cast<float>(highest - data.target.shift)};
  if (!space.world_target) return own;
  const InputRange of_world = world_prior().ranges[*space.world_target];
  return {std::min(own.from, of_world.from), std::max(own.to, of_world.to)};
}

/// A target with no prior gets the largest.
WorldErrors errors_without_samples(const FeatureSpace& space) {
  const std::vector<WorldErrors>& errors = space.channels().set().errors;
  return space.world_target ? errors[*space.world_target] : std::ranges::max(errors, {}, &WorldErrors::log_error);
}

}  // namespace

bool takes_errors_from_other_lakes(const RecipeSpec& spec, const TrainingData& data) {
  return !data.rows.target.empty() && data.is_too_few_to_validate() && uses_prior(spec) && data.space().world;
}

SubModel fit_unvalidated(const RecipeSpec& spec, const TrainingData& data, ErrorsFor use, Seed seed) {
  const FeatureSpace space = data.space();
  const TrainingSet rows = sample_means(data);
  FittedRecipe fitted = make_recipe(spec, space)(rows, seed, ignore_progress);
  SubModel submodel{.choices = fitted.choices, .explanation = explain_influences(fitted, space, rows.inputs)};
  Graph& graph = submodel.graph = std::move(fitted.graph);

  PriorProcess prior(graph, space, rows);
  const std::vector<WorldErrors>& errors = prior.constants().errors;
  Validation& validation = submodel.validation =
      from_other_waters(errors.at(std::min(rows.target.size(), errors.size()) - 1),
                        prior.error_scale(prior.fit({}, nullptr, seed)), covered_range(data, space));
  if (const WorldErrors first_map = errors_without_samples(space);
      use == ErrorsFor::new_flight && first_map.log_error > validation.scores.log_error)
    validation = from_other_waters(first_map, 1, covered_range(data, space));
  const double shift = data.target.shift;
  if (shift != 0) validation.scores.log_error = NAN;
  for (std::size_t row = 0; row < data.ids.size(); ++row)
    validation.samples.push_back({.id = data.ids[row], .observed = data.rows.target[row] - shift, .predicted = NAN});

  const Formula estimate = input_formula(graph.outputs.front());
  const auto in_unit = [&](double factor) {
    return graph.add_formula(clamp(estimate * factor, data.floor(), INFINITY) - shift);
  };
  graph.outputs = {in_unit(1), in_unit(1 / validation.interval_factor), in_unit(validation.interval_factor),
                   space.channels().add_dissimilarity(graph, prior.shapes()), in_unit(1)};
  return submodel;
}

}  // namespace limno
