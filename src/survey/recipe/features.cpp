#include "recipe/features.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "core/error.hpp"
#include "core/statistics.hpp"
#include "engine/engine.hpp"
#include "options/survey.hpp"

namespace limno {
namespace {

constexpr std::size_t max_grammar_bands = 16;
constexpr std::size_t max_log_bands = 300;

CandidateFeatures listed(std::vector<Formula> formulas) {
  const auto list = std::make_shared<const std::vector<Formula>>(std::move(formulas));
  return {.count = list->size(), .at = [list](std::size_t index) { return (*list)[index]; }};
}

std::vector<Formula> log_features(const Rows& bands) {
  std::vector<Formula> features;
  for (const std::size_t band : bands) features.push_back(apply(Op::log, input_formula(band)));
  for (std::size_t i = 0; i < bands.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) features.push_back(log_ratio(bands[i], bands[j]));
  }
  return features;
}

/// Every combination of one to four of `terms`.
void add_combinations(const std::vector<Formula>& terms, std::vector<Formula>& features) {
  features.append_range(terms);
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t a = 0; a < terms.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) pairs.emplace_back(a, b);
  }
  for (const auto& [a, b] : pairs) {
    for (const Op op : {Op::add, Op::subtract, Op::multiply, Op::divide, Op::nd})
      features.push_back(apply(op, terms[a], terms[b]));
    features.push_back(apply(Op::divide, terms[b], terms[a]));

    std::vector<Formula> divisors;
    for (std::size_t c = 0; c < terms.size(); ++c) {
      if (c != a && c != b) divisors.push_back(terms[c]);
    }
    for (const auto& [c, d] : pairs) {
      if (c != a && c != b && d != a && d != b) divisors.push_back(apply(Op::add, terms[c], terms[d]));
    }
    for (const Formula& divisor : divisors) {
      for (const Op op : {Op::add, Op::subtract})
        features.push_back(apply(Op::divide, apply(op, terms[a], terms[b]), divisor));
    }
  }
}

std::vector<Formula> grammar_features(const Rows& bands) {
  std::vector<Formula> features;
  for (const Op transform : {Op::input, Op::divide, Op::log, Op::exp, Op::square, Op::sqrt}) {
    std::vector<Formula> terms;
    for (const std::size_t band : bands) {
      Formula term = input_formula(band);
      if (transform == Op::divide) term = apply(Op::divide, constant_formula(1), term);
      terms.push_back(operand_count(transform) == 1 ? apply(transform, term) : term);
    }
    add_combinations(terms, features);
  }
  return features;
}

}  // namespace

const WorldChannels& FeatureSpace::channels() const {
  if (!world) fail(Code::missing_band, "the world prior has no set of bands that these fill");
  return *world;
}

Column FeatureSpace::add_prior(Graph& graph, std::size_t target, std::size_t samples) const {
  // Each network slows a map, and many samples correct one as well as they do the mean of several.
  constexpr std::size_t many_samples = 30;
  const std::size_t networks = samples < many_samples ? SIZE_MAX : 1;
  const Column logarithm = channels().add_estimate(graph, target, networks);
  if (shift == 0 || target != world_target) return logarithm;
  return graph.add_formula(apply(Op::log, apply(Op::exp, input_formula(logarithm)) + shift));
}

Formula within_reach(const Formula& logarithm, std::span<const double> sample_logs) {
  constexpr double furthest_factor = 100;
  const auto [lowest, highest] = std::ranges::minmax(sample_logs);
  return clamp(logarithm, lowest - std::log(furthest_factor), highest + std::log(furthest_factor));
}

Matrix columns_of(Graph graph, std::vector<Column> columns, const Matrix& inputs) {
  graph.outputs = std::move(columns);
  return Engine(std::move(graph)).predict(inputs);
}

CandidateFeatures make_candidates(const FeatureSpace& space, Formulas kind, std::size_t most_bands) {
  if (!space.given.empty()) return listed(space.given);
  constexpr std::array<std::size_t, 3> usual_bands{16, 8, SIZE_MAX};
  constexpr std::array<std::size_t, 3> band_limits{max_log_bands, max_grammar_bands, SIZE_MAX};
  const Rows bands =
      spread_evenly(space.band_count, most_bands > 0 ? most_bands : usual_bands.at(static_cast<std::size_t>(kind)));
  if (const std::size_t limit = band_limits.at(static_cast<std::size_t>(kind)); bands.size() > limit) {
    fail(Code::over_limit, "these formulas can be built from {} bands at most. Lower the setting bands", limit);
  }
  if (kind == Formulas::logs) return listed(log_features(bands));
  if (kind == Formulas::grammar) return listed(grammar_features(bands));
  if (bands.size() < 2)
    fail(Code::missing_band, "band ratios need at least two bands. Widen {}, or choose another recipe",
         option::wavelengths);
  return {.count = bands.size() * (bands.size() - 1), .at = [bands](std::size_t index) {
            const std::size_t top = index / (bands.size() - 1);
            const std::size_t other = index % (bands.size() - 1);
            return apply(Op::divide, input_formula(bands[top]), input_formula(bands[other < top ? other : other + 1]));
          }};
}

Formula log_ratio(std::size_t numerator, std::size_t denominator) {
  return apply(Op::log, apply(Op::divide, input_formula(numerator), input_formula(denominator)));
}

std::vector<float> feature_values(const Formula& feature, const Matrix& inputs) {
  std::vector<const float*> columns(inputs.columns());
  for (const Step& step : feature.steps) columns[step.input] = inputs.column(step.input).data();
  std::vector<float> values(inputs.rows());
  evaluate(feature, columns, values);
  return values;
}

Matrix feature_matrix(std::span<const Formula> features, const Matrix& inputs) {
  Matrix matrix(inputs.rows(), 0);
  for (const Formula& feature : features) matrix.append_column(feature_values(feature, inputs));
  return matrix;
}

std::vector<std::string> constant_bands(const FeatureSpace& space, const Matrix& inputs) {
  std::vector<std::string> notes;
  for (std::size_t band = 0; band < space.band_count; ++band) {
    if (!is_usable(inputs.column(band))) notes.push_back(fmt::format("the {} nm band is constant", space.names[band]));
  }
  return notes;
}

bool is_usable(std::span<const float> values) {
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) return false;
  const Moments spread = moments(values);
  return spread.deviation > 1e-6 * std::max(std::abs(spread.mean), 1e-20);
}

}  // namespace limno
