#include "recipe/baselines.hpp"

#include "core/statistics.hpp"
#include "world/formulas.hpp"

namespace limno {
namespace {

/// A straight line from `features` to the log of the target.
FittedRecipe line(const TrainingSet& rows, const std::vector<Formula>& features, Linear linear) {
  Graph graph{.input_count = rows.inputs.columns()};
  const std::vector<Column> columns = graph.add_formulas(features);
  graph.outputs = {graph.add_formula(apply(Op::exp, input_formula(graph.add(columns, std::move(linear)))))};
  return {.graph = std::move(graph)};
}

// A sum of squares below this is rounding, not variation.
constexpr double least_variation = 1e-9;

Formula single(std::size_t input, std::size_t band_count) {
  return input < band_count ? apply(Op::log, input_formula(input)) : input_formula(input);
}

Recipe as_it_is(std::function<Formula(Graph&)> add_estimate) {
  return [add = std::move(add_estimate)](const TrainingSet& rows, Seed /*seed*/, const Progress& /*progress*/) {
    Graph graph{.input_count = rows.inputs.columns()};
    const Formula estimate = add(graph);
    graph.outputs = {graph.add_formula(clamp(estimate, std::ranges::min(rows.target) / 2, INFINITY))};
    return FittedRecipe{.graph = std::move(graph)};
  };
}

}  // namespace

Recipe mean_recipe() {
  return [](const TrainingSet& rows, Seed /*seed*/, const Progress& /*progress*/) {
    return line(rows, {}, {.bias = static_cast<float>(mean(logarithms(rows.target)))});
  };
}

Formula best_single_feature(const TrainingSet& rows, std::size_t band_count) {
  const std::vector<double> y = centred(logarithms(rows.target));
  std::vector<std::vector<double>> z;
  std::vector<double> covariance;
  std::vector<double> variance;
  Formula best = single(0, band_count);
  double best_explained = 0;
  const auto is_best = [&](double with_target, double with_itself) {
    if (with_itself < least_variation || with_target * with_target / with_itself <= best_explained) return false;
    best_explained = with_target * with_target / with_itself;
    return true;
  };
  for (std::size_t i = 0; i < rows.inputs.columns(); ++i) {
    z.push_back(centred(feature_values(single(i, band_count), rows.inputs)));
    covariance.push_back(dot(z[i], y));
    variance.push_back(dot(z[i], z[i]));
    if (is_best(covariance[i], variance[i])) best = single(i, band_count);
    // A log ratio is a difference of log bands, so its moments follow from theirs.
    for (std::size_t j = 0; i < band_count && j < i; ++j) {
      if (is_best(covariance[i] - covariance[j], variance[i] + variance[j] - 2 * dot(z[i], z[j])))
        best = log_ratio(i, j);
    }
  }
  return best;
}

Recipe best_ratio_recipe(std::size_t band_count) {
  return [band_count](const TrainingSet& rows, Seed /*seed*/, const Progress& /*progress*/) {
    const Formula feature = best_single_feature(rows, band_count);
    const std::vector<float> values = feature_values(feature, rows.inputs);
    const std::vector<double> y = logarithms(rows.target);
    const std::vector<double> x = centred(values);
    const double slope = dot(x, x) < least_variation ? 0 : dot(x, y) / dot(x, x);
    return line(
        rows, {feature},
        {.weights = {static_cast<float>(slope)}, .bias = static_cast<float>(mean(y) - slope * moments(values).mean)});
  };
}

std::vector<std::pair<std::string, Recipe>> built_in_recipes(const FeatureSpace& space) {
  std::vector<std::pair<std::string, Recipe>> recipes;
  if (space.world && space.world_target) {
    recipes.emplace_back("world:" + space.parameter, as_it_is([space, target = *space.world_target](Graph& graph) {
                           return apply(Op::exp, input_formula(space.add_prior(graph, target, 0)));
                         }));
  }
  for (const PublishedFormula& formula : published_formulas()) {
    if (formula.is_index() || formula.target != space.parameter || formula.find_bands(space.wavelengths_nm).empty())
      continue;
    recipes.emplace_back("formula:" + formula.name(), as_it_is([space, &formula](Graph& graph) {
                           return formula.add_to(graph, space.wavelengths_nm).value + space.shift;
                         }));
  }
  return recipes;
}

}  // namespace limno
