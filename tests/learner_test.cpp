#include "learn/learner.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "engine/engine.hpp"
#include "model/model_file.hpp"
#include "recipe/recipe.hpp"
#include "support/check.hpp"
#include "support/simulated.hpp"

namespace limno {
namespace {

using Json = nlohmann::json;

Json oracle() { return Json::parse(read_file(LIMNO_TESTS_DIR "/oracle/expected.json", 1)); }

Matrix matrix_of(const Json& rows, std::size_t count, std::size_t columns) {
  Matrix matrix(count, columns);
  for (std::size_t r = 0; r < count; ++r) {
    for (std::size_t c = 0; c < columns; ++c) matrix[r, c] = rows[r][c];
  }
  return matrix;
}

Matrix fit_and_predict(const Learner& learner, const Matrix& x, std::span<const double> y, const Matrix& unseen,
                       Seed seed) {
  Graph graph{.input_count = x.columns()};
  const Rows all = all_rows(x.columns());
  graph.outputs = {graph.add({all.begin(), all.end()}, learner(x, y.first(x.rows()), seed))};
  check(graph);
  return Engine(graph).predict(unseen);
}

}  // namespace

TEST_CASE("deterministic learners predict what the reference libraries do") {
  const Json data = oracle();
  for (const Json& expected : data["predictions"]) {
    const Matrix got = fit_and_predict(find_learner(expected["learner"].get<std::string>()),
                                       matrix_of(data["x"], expected["rows"], expected["columns"]),
                                       data["y"].get<std::vector<double>>(),
                                       matrix_of(data["test_x"], data["test_x"].size(), expected["columns"]), 0);
    double worst = 0;
    for (std::size_t row = 0; row < got.rows(); ++row)
      worst = std::max(worst, std::abs(got[row, 0] - expected["values"][row].get<double>()));
    INFO(expected["learner"] << " on " << expected["rows"] << " rows");
    CHECK(worst < 1e-5);
  }
}

TEST_CASE("random learners' held-out error is within 5% of the reference libraries', over seeds") {
  const Json data = oracle();
  const Matrix x = matrix_of(data["x"], data["x"].size(), 6);
  const Matrix unseen = matrix_of(data["test_x"], data["test_x"].size(), 6);
  const auto truth = data["test_y"].get<std::vector<double>>();
  const auto seeds = data["seeds"].get<Seed>();
  for (const auto& [name, expected] : data["rmse"].items()) {
    double total = 0;
    for (Seed seed = 0; seed < seeds; ++seed) {
      const Matrix got = fit_and_predict(find_learner(name), x, data["y"].get<std::vector<double>>(), unseen, seed);
      double squares = 0;
      for (std::size_t row = 0; row < truth.size(); ++row) squares += std::pow(got[row, 0] - truth[row], 2);
      total += std::sqrt(squares / static_cast<double>(truth.size()));
    }
    INFO(name);
    CHECK_THAT(total / static_cast<double>(seeds), near(expected, 0.05));
  }
}

TEST_CASE("every learner has skill, survives its file, and runs in the engine as in the plain evaluator") {
  const Matrix unseen = simulated_study(50, 9).rows.inputs;
  for (const std::string& name : learner_names()) {
    INFO(name);
    const Model model = fitted_model(name);
    CHECK(model.validation.verdict == Verdict::usable);
    CHECK(model.validation.scores.log_error < 0.3 * model.validation.mean_baseline.log_error);

    const Model loaded = parse_model(to_json(model));
    CHECK(loaded.graph == model.graph);
    CHECK(to_json(loaded) == to_json(model));

    REQUIRE(loaded.inputs.size() == unseen.columns());
    const Matrix fast = Engine(loaded.graph).predict(unseen);
    for (std::size_t row = 0; row < unseen.rows(); ++row)
      CHECK(fast.row(row) == evaluate_row(model.graph, unseen.row(row)));
  }
}

TEST_CASE("every learner copes with rows that cannot be told apart, and with adjacent floats") {
  Matrix x(4, 0);
  x.append_column(std::array{1.0F, 1.0F, 1.0F, std::nextafter(1.0F, 2.0F)});
  x.append_column(std::array{5.0F, 5.0F, 5.0F, 5.0F});
  const std::array<double, 4> y{1, 2, 3, 10};
  for (const std::string& name : learner_names()) {
    INFO(name);
    CHECK(std::isfinite(fit_and_predict(find_learner(name), x, y, x, 0)[0, 0]));
  }
  const Matrix by_tree = fit_and_predict(find_learner("cart"), x, y, x, 0);
  CHECK((by_tree[0, 0]) == 2);
  CHECK((by_tree[3, 0]) == 10);
}

}  // namespace limno
