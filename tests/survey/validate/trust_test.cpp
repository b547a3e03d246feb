// Intervals, chances, applicability and explanations, on simulated tables.

#include <fmt/format.h>

#include <catch2/generators/catch_generators.hpp>
#include <cmath>

#include "commands/model_summary.hpp"
#include "core/statistics.hpp"
#include "model/explain.hpp"
#include "model/model_file.hpp"
#include "predict/predictor.hpp"
#include "support/check.hpp"
#include "support/folder.hpp"
#include "support/simulated.hpp"
#include "training/fit.hpp"
#include "validate/applicability.hpp"

namespace limno {
namespace {

Predictions predict_levels(const Model& model, const std::vector<double>& levels) {
  Matrix inputs(levels.size(), 5);
  for (std::size_t row = 0; row < levels.size(); ++row) {
    for (int band = 0; band < 5; ++band) inputs[row, static_cast<std::size_t>(band)] = water(levels[row], band);
  }
  return Predictor(model, model.new_flight).predict(inputs);
}

/// `value` gives the target from the water's level and a standard normal number.
Table table_of(const std::string& target, const std::function<double(double, double)>& value, int rows, Seed seed) {
  Random random(seed);
  std::string csv = target + ",450,560,650,730,840\n";
  for (int row = 0; row < rows; ++row) {
    const double level = random.uniform();
    csv += fmt::format("{:.5f}", value(level, random.normal()));
    for (int band = 0; band < 5; ++band)
      csv += fmt::format(",{:.6f}", water(level, band) * (1 + 0.02 * random.normal()));
    csv += "\n";
  }
  return table_from(csv);
}

}  // namespace

TEST_CASE("auto rises above the highest sample, and every recipe flags water that does", "[validate]") {
  const std::string recipe = GENERATE("auto", "forest");
  const Model model = fitted_model(recipe);
  const Predictions found = predict_levels(model, {0.5, 2.2, -0.4});
  CHECK(found.flags[0] == 0);
  CHECK((found.flags[1] & ~flag::odd_shape) == (flag::beyond_samples | flag::looks_higher));
  CHECK((found.flags[2] & ~flag::odd_shape) == (flag::beyond_samples | flag::looks_lower));
  CHECK((found.values[1, output::estimate] > 1.3 * sampled_range(model).to) == (recipe == "auto"));
  const auto factor = [&](std::size_t row) {
    return found.values[row, output::upper] / found.values[row, output::estimate];
  };
  CHECK(std::log(factor(1)) > 1.5 * std::log(factor(0)));
}

TEST_CASE("a spectrum of an odd shape is flagged though each band is within the samples' range", "[validate]") {
  const Model model = fitted_model("auto");
  Matrix inputs = Matrix::from_rows({{water(0.5, 0), water(0.5, 1), water(0.1, 2), water(0.9, 3), water(0.1, 4)}}, 5);
  constexpr Flags odd = flag::beyond_samples | flag::odd_shape;
  CHECK((Predictor(model, model.new_flight).predict(inputs).flags[0] & odd) == odd);
}

TEST_CASE("every complete row gets a finite value and interval from auto, however wild", "[validate]") {
  const Model model = fitted_model("auto");
  Random random(0);
  Matrix inputs(2000, 5);
  for (std::size_t band = 0; band < 5; ++band) {
    for (float& value : inputs.column(band)) value = static_cast<float>(std::exp(random.uniform(-12, 10)) - 0.001);
  }
  const Matrix values = Predictor(model, model.new_flight).predict(inputs).values;
  for (std::size_t row = 0; row < values.rows(); ++row)
    REQUIRE((0 < values[row, output::lower] && values[row, output::lower] < values[row, output::upper]));
}

TEST_CASE("the limit of applicability is never beyond the furthest held-out sample, and ignores a stray one",
          "[validate]") {
  CHECK(distance_fence({0.1, 0.2, 0.3, 0.4, 0.5}) == 0.5);
  CHECK_THAT(distance_fence({1, 1, 2, 4, 500}), near(32));
}

TEST_CASE("on fresh samples, few are flagged and the chances of exceeding a limit come true", "[validate]") {
  const TrainingSet fresh = simulated_samples(600, 100).rows;
  std::array<double, 3> expected{};
  std::array<double, 3> happened{};
  std::array<double, 3> count{};
  double flagged = 0;
  constexpr int training_data = 6;
  for (Seed seed = 0; seed < training_data; ++seed) {
    const Model model = train(recipe_spec("auto"), simulated_samples(60, seed), seed);
    Matrix inputs = fresh.inputs;
    const Predictions found = Predictor(model, model.new_flight).predict(inputs, 9);
    for (std::size_t row = 0; row < inputs.rows(); ++row) {
      const auto third = static_cast<std::size_t>(3 * found.exceedance[row]);
      expected.at(third) += found.exceedance[row];
      happened.at(third) += fresh.target[row] > 9 ? 1 : 0;
      ++count.at(third);
      flagged += found.flags[row] != 0 ? 1 : 0;
    }
    CHECK(chance_above(model.new_flight.validation, 0) == 0.5);
    CHECK_THAT(chance_above(model.new_flight.validation, 1), WithinAbs(0.05, 0.01));
  }
  CHECK(flagged / training_data / 600 < 0.04);
  CHECK_THAT(happened[0] / count[0], WithinAbs(expected[0] / count[0], 0.03));
  CHECK_THAT(happened[1] / count[1], WithinAbs(expected[1] / count[1], 0.15));
  CHECK_THAT(happened[2] / count[2], WithinAbs(expected[2] / count[2], 0.03));
}

TEST_CASE("a target that touches or crosses zero is learned, with intervals that hold and no relative error",
          "[validate]") {
  const bool crosses = GENERATE(false, true);
  const std::string recipe = GENERATE("auto", "bayes-ridge");
  const auto value = [&](double level, double noise) {
    return crosses ? 200 * level - 120 + 8 * noise : std::max(0.0, chla_of(level) * std::exp(0.1 * noise) - 3);
  };
  const Table table = table_of("orp", value, 60, 0);
  const FitResult result = fit_table(table, Columns(table), {.target = "orp", .recipe = recipe});
  const Model model = parse_model(to_json(result.model));
  const Scores& stated = model.new_flight.validation.scores;
  CHECK(model.new_flight.validation.verdict == Verdict::usable);
  CHECK(stated.r2 > 0.9);
  CHECK_THAT(lay_out(model_summary(result.model)), ContainsSubstring("\"mre\":null,\"log_error\":null"));
  CHECK_THAT(model_text(result.model), ContainsSubstring("estimate ± ") && !ContainsSubstring("Log error"));

  const Table fresh = table_of("orp", value, 400, 1);
  const Table found = predicted_table(model, fresh, 0);
  std::vector<double> squares;
  std::vector<double> covered;
  double lowest = INFINITY;
  for (std::size_t row = 0; row < found.records.size(); ++row) {
    const double truth = number(found, row, "orp");
    squares.push_back(std::pow(number(found, row, "predicted") - truth, 2));
    covered.push_back(number(found, row, "lower") <= truth && truth <= number(found, row, "upper") ? 1 : 0);
    lowest = std::min(lowest, number(found, row, "lower"));
  }
  CHECK_THAT(std::sqrt(mean(squares)), near(stated.rmse, 0.3));
  CHECK_THAT(mean(covered), WithinAbs(0.9, 0.08));
  CHECK((crosses ? lowest < -100 : lowest == 0));
}

TEST_CASE("the explanation finds the bands and the formula that a target was made from", "[validate]") {
  TrainingData data = simulated_samples(60, 0);
  Random random(0);
  for (std::size_t row = 0; row < 60; ++row) {
    for (std::size_t band = 0; band < 5; ++band)
      data.rows.inputs[row, band] = static_cast<float>(random.uniform(0.02, 0.04));
    data.rows.target[row] = 10 * data.rows.inputs[row, 3] / data.rows.inputs[row, 1];
  }
  const Explanation explanation = train(recipe_spec("auto", {"prior=off"}), data, 0).new_flight.explanation;
  REQUIRE(explanation.bands.size() == 5);
  CHECK((explanation.bands[3].share > 0.4 && explanation.bands[3].direction > 0.9));
  CHECK((explanation.bands[1].share > 0.4 && explanation.bands[1].direction < -0.9));
  CHECK(explanation.formulas.at(0).name == "log(730/560)");
}

TEST_CASE("an interval on very few samples says so", "[validate]") {
  const auto text = [](std::size_t rows) {
    const Model model = train(recipe_spec("knn"), simulated_samples(rows, 0), 0);
    return explain_interval(model.new_flight.validation, model.target);
  };
  CHECK_THAT(text(12), ContainsSubstring("few samples"));
  CHECK_THAT(text(30), !ContainsSubstring("few samples"));
}

TEST_CASE("auto learns from more rows than a Gaussian process keeps", "[validate]") {
  const Model model = train(recipe_spec("auto", {"outer_folds=2"}), simulated_samples(1300, 0), 0);
  CHECK(model.new_flight.validation.scores.log_error <
        1.02 * fitted_model("auto").new_flight.validation.scores.log_error);
}

TEST_CASE("a low error that could be luck is put down to too few samples", "[validate]") {
  Validation validation{.scores = Scores{.shifted_error = 0.3},
                        .mean_baseline = Scores{.shifted_error = 0.6},
                        .verdict = Verdict::no_skill};
  CHECK_THAT(explain_verdict(validation), ContainsSubstring("too few samples to be sure"));
  validation.scores.shifted_error = 0.58;
  CHECK_THAT(explain_verdict(validation), !ContainsSubstring("too few samples"));
}

}  // namespace limno
