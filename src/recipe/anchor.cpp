#include "recipe/anchor.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "learn/gp.hpp"
#include "model/model.hpp"
#include "recipe/views.hpp"

namespace limno {
namespace {

using Kind = Covariance::Kind;

enum Purpose : std::uint8_t { for_views, for_processes };

/// Each flight's own slopes take two nodes, and with more flights than this few have the samples for any.
constexpr std::size_t most_flights_with_slopes = 100;

/// Where the training rows are, and the parts of a prediction that depend on it.
class Places {
 public:
  Places(const Matrix& inputs, Graph& graph) : graph_(&graph), metres_(inputs.rows(), 0) {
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
    }
    spread_m_ = std::max(1.0, std::sqrt(squares / static_cast<double>(inputs.rows())));
  }

  /// A level for each flight, and a field about it.
  [[nodiscard]] std::vector<Covariance> covariances() const {
    return {{.kind = Kind::constant, .variance = 0.2, .blocks = &flights_},
            {.kind = Kind::exponential, .x = &metres_, .variance = 0.3, .length = 2 * spread_m_, .blocks = &flights_}};
  }

  /// The part of those two covariances, which are at `first` in the process.
  Formula add_field(const GaussianProcess& process, std::size_t first) {
    Kernel levels;
    for (const auto& [flight, rows] : rows_of_) {
      levels.points.push_back(block_spacing * static_cast<float>(flight));
      levels.weights.push_back(process.line(first, flight).bias);
    }
    return input_formula(graph_->add({coordinates_.back()}, levels)) +
           input_formula(graph_->add(coordinates_, process.kernel(first + 1)));
  }

  /// Lets each flight tilt the line from spectrum to target, as its light and calibration do.
  [[nodiscard]] std::optional<Covariance> slopes(const View& view) const {
    if (rows_of_.size() > most_flights_with_slopes) return std::nullopt;
    return Covariance{.kind = Kind::linear, .x = &view.x, .variance = 0.1, .blocks = &flights_};
  }

  Formula add_slopes(const GaussianProcess& process, std::size_t covariance, const View& view) {
    std::vector<Column> parts;
    for (const auto& [flight, rows] : rows_of_) {
      const Formula is_flight =
          clamp(constant_formula(1) - apply(Op::square, input_formula(flight_) - static_cast<double>(flight)), 0, 1);
      const Column line = graph_->add(view.columns, process.line(covariance, flight));
      parts.push_back(graph_->add_formula(is_flight * input_formula(line)));
    }
    return input_formula(graph_->add(parts, Linear{.weights = std::vector(parts.size(), 1.0F)}));
  }

  /// The share of the field's deviation that the nearest sample leaves unknown: 0 on it, and 1 far away.
  Column add_remoteness(const GaussianProcess& process, std::size_t first) {
    const Column distance = graph_->add(coordinates_, Nearest{.points = process.kernel(first + 1).points});
    const Formula known = apply(Op::exp, input_formula(distance) * (-2 / process.covariance(first + 1).length));
    return graph_->add_formula(apply(Op::sqrt, constant_formula(1) - known));
  }

 private:
  Graph* graph_;
  Column flight_;
  std::vector<Column> coordinates_;
  Matrix metres_;
  Rows flights_;
  std::map<std::size_t, Rows> rows_of_;
  double spread_m_ = 1;
};

struct Part {
  Formula prediction;
  double left_out_error = 0;
};

Part add_interpolation(Places& places, std::span<const double> y, Seed seed) {
  const GaussianProcess process(places.covariances(), y, {}, seed);
  return {places.add_field(process, 0) + process.bias(), process.left_out_error()};
}

/// The member on the shape leads: it alone has each flight's slopes, and it says how remote a place is.
Part add_joint(Views& views, const View& view, Places& places, const Settings& settings, Seed seed) {
  const bool leads = &view == &views.shape;
  std::vector<Covariance> covariances = feature_covariances(view.x, 1, settings);
  const std::size_t field = covariances.size();
  covariances.append_range(places.covariances());
  const std::optional<Covariance> slopes = leads ? places.slopes(view) : std::nullopt;
  if (slopes) covariances.push_back(*slopes);
  ProcessOptions options = process_options(settings);
  // The field takes up much of what would otherwise be noise.
  options.noise /= 2;
  const GaussianProcess process(covariances, views.y, options, seed);

  Formula prediction = input_formula(views.fitted.graph.add(view.columns, feature_part(process)));
  prediction = prediction + places.add_field(process, field);
  if (slopes) prediction = prediction + places.add_slopes(process, covariances.size() - 1, view);
  if (leads) views.fitted.doubts[doubt::remoteness] = places.add_remoteness(process, field);
  return {prediction, process.left_out_error()};
}

Fitted fit_anchored(const Pipeline& pipeline, const FeatureSpace& space, const TrainingSet& rows, Seed seed) {
  Views views(space, rows, derive_seed(seed, for_views));
  if (views.is_empty()) return interpolation_recipe()(rows, seed, ignore_progress);
  const Settings settings = pipeline.plan_for("gp").settings;
  // One seed gives every member the same tuning rows, so that their errors can be compared.
  const Seed shared = derive_seed(seed, for_processes);
  Places places(rows.inputs, views.fitted.graph);
  const std::array parts{add_joint(views, views.shape, places, settings, shared),
                         add_joint(views, views.searched, places, settings, shared),
                         add_interpolation(places, views.y, shared)};

  // Errors on so few rows only nudge the weights, unless one is far the worst, as interpolation is beside a good image.
  std::vector<double> weights{2, 1, 1};
  std::vector<Formula> members;
  for (std::size_t m = 0; m < parts.size(); ++m) {
    weights[m] /= std::pow(parts.at(m).left_out_error + 1e-9, 2);
    members.push_back(parts.at(m).prediction);
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  views.finish(views.combine(members, weights));

  views.fitted.choices.combination = "anchored blend";
  views.fitted.choices.members = {{.learner = "gp", .settings = settings.values()},
                                  {.learner = "gp",
                                   .features = views.searched.names,
                                   .settings = settings.values(),
                                   .sets_scored = views.sets_scored},
                                  {.learner = "interpolation"}};
  for (std::size_t m = 0; m < weights.size(); ++m) views.fitted.choices.members[m].settings["weight"] = weights[m];
  return std::move(views.fitted);
}

}  // namespace

Recipe anchored_recipe(Pipeline pipeline, FeatureSpace space) {
  return [pipeline = std::move(pipeline), space = std::move(space)](const TrainingSet& rows, Seed seed,
                                                                    const Progress& progress) {
    Fitted fitted = fit_anchored(pipeline, space, rows, seed);
    progress(1);
    return fitted;
  };
}

Recipe interpolation_recipe() {
  return [](const TrainingSet& rows, Seed seed, const Progress& /*progress*/) {
    std::vector<double> y = logarithms(rows.target);
    const Moments target = moments(y);
    for (double& value : y) value = target.deviation > 0 ? (value - target.mean) / target.deviation : 0;
    Fitted fitted{.graph = Graph{.input_count = rows.inputs.columns()},
                  .choices = Choices{.members = {{.learner = "interpolation"}}}};
    Places places(rows.inputs, fitted.graph);
    const Formula logarithm = add_interpolation(places, y, seed).prediction * target.deviation + target.mean;
    fitted.graph.outputs = {fitted.graph.add_formula(apply(Op::exp, logarithm))};
    return fitted;
  };
}

}  // namespace limno
