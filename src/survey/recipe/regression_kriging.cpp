#include "recipe/regression_kriging.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "learn/gp.hpp"
#include "model/model.hpp"
#include "recipe/blend.hpp"
#include "recipe/few_samples.hpp"

namespace limno {
namespace {

using Kind = Covariance::Kind;

enum Purpose : std::uint8_t { for_feature_sets, for_processes, for_trees };

/// Each flight's own slopes take two nodes, and with more flights than this few have the samples for any.
constexpr std::size_t most_flights_with_slopes = 100;

/// Where the training rows are, and the parts of a prediction that depend on it.
class Places {
 public:
  Places(const Matrix& inputs, Graph& graph) : graph_(&graph), metres_(inputs.rows(), 0), halves_(inputs.rows()) {
    const auto east = static_cast<Column>(inputs.columns() - place_inputs);
    flight_ = east + 2;
    coordinates_ = {east, east + 1, graph.add({flight_}, Linear{.weights = {block_spacing}})};
    metres_.append_column(inputs.column(east));
    metres_.append_column(inputs.column(east + 1));
    for (std::size_t row = 0; row < inputs.rows(); ++row) {
      flights_.push_back(static_cast<std::size_t>(inputs[row, flight_]));
      rows_of_[flights_.back()].push_back(row);
    }
    double squares = 0;
    for (const auto& [flight, rows] : rows_of_) {
      const Matrix own = metres_.take_rows(rows);
      for (const std::size_t axis : {0UZ, 1UZ})
        squares += static_cast<double>(rows.size()) * std::pow(moments(own.column(axis)).deviation, 2);
      const std::size_t longer = moments(own.column(0)).deviation > moments(own.column(1)).deviation ? 0 : 1;
      const double middle = moments(own.column(longer)).mean;
      for (const std::size_t row : rows) halves_[row] = 2 * flight + (metres_[row, longer] > middle ? 1 : 0);
    }
    spread_m_ = std::max(1.0, std::sqrt(squares / static_cast<double>(inputs.rows())));
  }

  /// A number for each row's half of its flight.
  [[nodiscard]] const Rows* halves() const { return &halves_; }

  /// A random intercept for each flight, and a spatial random effect about it.
  [[nodiscard]] std::vector<Covariance> covariances() const {
    return {{.kind = Kind::constant, .variance = 0.2, .blocks = &flights_},
            {.kind = Kind::exponential, .x = &metres_, .variance = 0.3, .length = 2 * spread_m_, .blocks = &flights_}};
  }

  /// The part of the prediction that those two make. The first of them is at `first` in the process.
  Formula add_spatial_effect(const GaussianProcess& process, std::size_t first) {
    Kernel intercepts;
    for (const auto& [flight, rows] : rows_of_) {
      intercepts.points.push_back(block_spacing * static_cast<float>(flight));
      intercepts.weights.push_back(process.line(first, flight).bias);
    }
    const Formula by_flight = input_formula(graph_->add({coordinates_.back()}, intercepts));
    return by_flight + input_formula(graph_->add(coordinates_, process.kernel(first + 1)));
  }

  /// Lets each flight tilt the line from spectrum to target, as its light and calibration do.
  [[nodiscard]] std::optional<Covariance> slopes(const FeatureSet& set) const {
    if (rows_of_.size() > most_flights_with_slopes) return std::nullopt;
    return Covariance{.kind = Kind::linear, .x = &set.x, .variance = 0.1, .blocks = &flights_};
  }

  Formula add_slopes(const GaussianProcess& process, std::size_t covariance, const FeatureSet& set) {
    std::vector<Column> parts;
    for (const auto& [flight, rows] : rows_of_) {
      const Formula is_flight =
          clamp(constant_formula(1) - apply(Op::square, input_formula(flight_) - static_cast<double>(flight)), 0, 1);
      const Column line = graph_->add(set.columns, process.line(covariance, flight));
      parts.push_back(graph_->add_formula(is_flight * input_formula(line)));
    }
    return input_formula(graph_->add(parts, Linear{.weights = std::vector(parts.size(), 1.0F)}));
  }

  /// The share of the spatial effect's deviation that the nearest sample leaves unknown: 0 on it, and 1 far away.
  Column add_remoteness(const GaussianProcess& process, std::size_t first) {
    distance_ = input_formula(graph_->add(coordinates_, Nearest{.points = process.kernel(first + 1).points}));
    const Formula known = apply(Op::exp, distance_ * (-2 / process.covariance(first + 1).length));
    return graph_->add_formula(apply(Op::sqrt, constant_formula(1) - known));
  }

  /// 1 on a sample, falling towards 0 as the nearest is many of the samples' own spacings away. After `add_remoteness`.
  Formula add_nearness(const Rows& groups) {
    constexpr double spacings_to_half = 3;
    const Formula spacings = distance_ * (1 / (spacings_to_half * spacing_m(groups)));
    return input_formula(
        graph_->add_formula(constant_formula(1) / (apply(Op::square, apply(Op::square, spacings)) + 1)));
  }

 private:
  /// The median distance from a row to the nearest of another group on its flight.
  [[nodiscard]] double spacing_m(const Rows& groups) const {
    std::vector<double> distances;
    for (const std::size_t row : spread_evenly(flights_.size(), GaussianProcess::tuning_rows)) {
      double least = INFINITY;
      for (const std::size_t other : rows_of_.at(flights_[row])) {
        if (groups[other] == groups[row]) continue;
        least = std::min<double>(least,
                                 std::hypot(metres_[row, 0] - metres_[other, 0], metres_[row, 1] - metres_[other, 1]));
      }
      if (std::isfinite(least)) distances.push_back(least);
    }
    // Beyond the centres that a process keeps, more samples bring no pixel nearer to one.
    const double thinning = std::max(1.0, static_cast<double>(flights_.size()) / GaussianProcess::max_centres);
    return distances.empty() ? spread_m_ : std::max(1.0, quantile(distances, 0.5) * thinning);
  }

  Graph* graph_;
  Formula distance_;
  Column flight_;
  std::vector<Column> coordinates_;
  Matrix metres_;
  Rows halves_;
  Rows flights_;
  std::map<std::size_t, Rows> rows_of_;
  double spread_m_ = 1;
};

struct Part {
  std::string name;
  Formula prediction;
  /// Its errors on a sample's neighbour, and across the flight.
  double near_error = 0;
  double far_error = 0;
};

Part part_of(std::string name, Formula prediction, const GaussianProcess& process) {
  return {std::move(name), std::move(prediction), process.left_out_error(), process.part_out_error()};
}

Part add_interpolation(Places& places, std::span<const double> y, Seed seed) {
  const GaussianProcess process(places.covariances(), y, {.parts = places.halves()}, seed);
  return part_of("interpolation", places.add_spatial_effect(process, 0) + process.bias(), process);
}

/// The terms that a member has for each flight, beside the spectrum. Each includes those before it.
enum class FlightTerms : std::uint8_t { none, spatial, slopes };

Part add_process(FeatureSets& sets, const FeatureSet& set, FlightTerms terms, Places& places, const Settings& settings,
                 Seed seed) {
  std::vector<Covariance> covariances = feature_covariances(set.x, 1, settings);
  const std::size_t first_term = covariances.size();
  if (terms >= FlightTerms::spatial) covariances.append_range(places.covariances());
  const std::optional<Covariance> slopes = terms == FlightTerms::slopes ? places.slopes(set) : std::nullopt;
  if (slopes) covariances.push_back(*slopes);
  ProcessOptions options = process_options(settings);
  options.parts = places.halves();
  // The spatial effect takes up much of what would otherwise be noise.
  if (terms >= FlightTerms::spatial) options.noise /= 2;
  const GaussianProcess process(covariances, sets.y, options, seed);

  Formula prediction = input_formula(sets.fitted.graph.add(set.columns, feature_part(process)));
  if (terms >= FlightTerms::spatial) prediction = prediction + places.add_spatial_effect(process, first_term);
  if (slopes) prediction = prediction + places.add_slopes(process, covariances.size() - 1, set);
  if (terms == FlightTerms::slopes)
    sets.fitted.uncertainty_terms[uncertainty::remoteness] = places.add_remoteness(process, first_term);
  return part_of("gp", prediction, process);
}

Part add_prior_process(FeatureSets& sets, const FeatureSpace& space, const TrainingSet& rows, Places& places,
                       Seed seed) {
  PriorProcess prior(sets.fitted.graph, space, rows);
  // The process has the world's unit, and the other members have the samples' own deviation for theirs.
  const double to_samples = std::pow(prior.unit() / sets.deviation(), 2);
  std::vector<Covariance> covariances = places.covariances();
  for (Covariance& covariance : covariances) covariance.variance /= to_samples;
  const GaussianProcess process = prior.fit(covariances, places.halves(), seed);
  const Formula logarithm =
      prior.add_prediction(process, places.add_spatial_effect(process, PriorProcess::own_covariances));
  return {"prior", sets.standardised(logarithm), process.left_out_error() * to_samples,
          process.part_out_error() * to_samples};
}

/// Errors on so few rows only nudge the weights, unless one is far the worst, as interpolation is beside a good image.
std::vector<double> weigh(std::vector<double> weights, std::span<const Part> parts, double Part::* error) {
  for (std::size_t m = 0; m < parts.size(); ++m) weights[m] /= std::pow(parts[m].*error + 1e-9, 2);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weights;
}

FittedRecipe fit_regression_kriging(const AutoRecipe& recipe, const FeatureSpace& space, const TrainingSet& rows,
                                    Seed seed) {
  FeatureSets sets(space, rows, derive_seed(seed, for_feature_sets));
  if (sets.is_empty()) return interpolation_recipe()(rows, seed, ignore_progress);

  // One seed gives the members the same tuning rows, so that their errors can be compared.
  const Seed shared = derive_seed(seed, for_processes);
  Places places(rows.inputs, sets.fitted.graph);
  const auto process = [&](const FeatureSet& set, FlightTerms terms) {
    return add_process(sets, set, terms, places, recipe.processes.settings, shared);
  };
  std::vector parts{process(sets.shape, FlightTerms::slopes), process(sets.searched, FlightTerms::none),
                    add_interpolation(places, sets.y, shared),
                    space.world ? add_prior_process(sets, space, rows, places, shared)
                                : process(sets.searched, FlightTerms::spatial)};
  // Trees have no leave-one-out error of their own, and take that of the process that also reads no position.
  Part trees = parts[1];
  trees.name = "extra-trees";
  trees.prediction =
      add_trees(sets, trees_for(recipe, sets.y.size()), parts[1].prediction, derive_seed(seed, for_trees));
  parts.push_back(std::move(trees));

  // Close samples, as along a transect, let the spatial effect explain what the spectrum should. Far from them,
  // therefore, members without one count for more, and all are weighed by how well one half of a flight predicts the
  // other.
  const double more_prior = space.world ? 4 * prior_share(sets.y.size()) : 0;
  const std::vector<double> near = weigh({2, 0.5, 1, 1 + more_prior, 0.5}, parts, &Part::near_error);
  const std::vector<double> far = weigh({2, 2, 1, 2 + more_prior, 1}, parts, &Part::far_error);
  const Formula nearness = places.add_nearness(rows.groups);
  std::vector<Formula> members;
  std::vector<Formula> shares;
  Choices& choices = sets.fitted.choices;
  for (std::size_t m = 0; m < parts.size(); ++m) {
    members.push_back(parts.at(m).prediction);
    shares.push_back(nearness * (near[m] - far[m]) + far[m]);
    choices.members.push_back(
        {.learner = parts.at(m).name, .settings = {{"near_weight", near[m]}, {"far_weight", far[m]}}});
  }
  sets.finish(sets.combine(members, shares));
  choices.combination = "anchored blend";
  choices.members[1].features = sets.searched.names;
  choices.members[1].sets_scored = sets.sets_scored;
  return std::move(sets.fitted);
}

}  // namespace

Recipe regression_kriging_recipe(AutoRecipe recipe, FeatureSpace space) {
  return [recipe = std::move(recipe), space = std::move(space)](const TrainingSet& rows, Seed seed,
                                                                const Progress& progress) {
    FittedRecipe fitted = fit_regression_kriging(recipe, space, rows, seed);
    progress(1);
    return fitted;
  };
}

Recipe interpolation_recipe() {
  return [](const TrainingSet& rows, Seed seed, const Progress& /*progress*/) {
    std::vector<double> y = logarithms(rows.target);
    const Moments target = moments(y);
    for (double& value : y) value = target.deviation > 0 ? (value - target.mean) / target.deviation : 0;
    FittedRecipe fitted{.graph = Graph{.input_count = rows.inputs.columns()},
                        .choices = Choices{.members = {{.learner = "interpolation"}}}};
    Places places(rows.inputs, fitted.graph);
    const Formula logarithm = add_interpolation(places, y, seed).prediction * target.deviation + target.mean;
    fitted.graph.outputs = {fitted.graph.add_formula(apply(Op::exp, logarithm))};
    return fitted;
  };
}

}  // namespace limno
