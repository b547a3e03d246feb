#include "model/model_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "project/project.hpp"
#include "support/check.hpp"
#include "support/folder.hpp"
#include "support/simulated.hpp"

namespace limno {

TEST_CASE("a stored model of each format predicts what it did when it was written", "[model]") {
  for (int version = 1; version <= model_format_version; ++version) {
    INFO("format " << version);
    const std::string name = fmt::format("{}/stored/model-{}", LIMNO_TESTS_DIR, version);
    const Table stored = read_table(name + "-predictions.csv");
    const Table now = predicted_table(load_model(name + ".json"), stored);
    for (std::size_t row = 0; row < stored.records.size(); ++row) {
      for (const std::string column : {"predicted", "lower", "upper"})
        CHECK_THAT(number(now, row, column), near(number(stored, row, column)));
      CHECK(cell(now, row, "flags") == cell(stored, row, "flags"));
    }
  }
}

TEST_CASE("a model of format 1 keeps its errors, and gives chances that agree with its interval", "[model]") {
  const Model model = parse_model(to_json(load_model(LIMNO_TESTS_DIR "/stored/model-1.json")));
  const Validation& validation = model.new_flight.validation;
  CHECK(validation.verdict == Verdict::usable);
  CHECK(validation.scores.log_error == 0.3742719785973797);
  CHECK(validation.interval_factor == 2.3182397286953926);
  CHECK(validation.samples.size() == 10);
  CHECK(model.new_flight.choices.members.size() == 6);
  CHECK_FALSE(validation.tests_new_flight());
  CHECK_THAT(chance_above(validation, 1), near(0.5 / 11, 1e-3));
}

TEST_CASE("a model of format 2 maps as its samples were matched, and one of format 3 keeps its ground", "[model]") {
  const Model matched = load_model(LIMNO_TESTS_DIR "/stored/model-2-matched.json");
  CHECK(matched.preprocessing == Preprocessing{.radius_m = 1, .shore_m = 2, .lighting = Correcting::keep});
  CHECK(load_model(LIMNO_TESTS_DIR "/stored/model-2.json").preprocessing.lighting == Correcting::correct);
  const Model levelled = parse_model(to_json(load_model(LIMNO_TESTS_DIR "/stored/model-3.json")));
  CHECK(levelled.ground.points.size() == 159);
  CHECK(levelled.flights.back().factors.at(650) > 1.1);
}

TEST_CASE("a stored project of format 1 is read whole", "[model]") {
  const Project project = load_project(LIMNO_TESTS_DIR "/stored/project-1.toml");
  const MatchOptions& match = project.match;
  CHECK(project.title == "Every key");
  CHECK((project.simulated && project.extrapolate && project.force));
  CHECK(project.targets == std::vector<std::string>{"chla", "CDOM ppb"});
  CHECK(match.samples == LIMNO_TESTS_DIR "/stored/lab/june.xlsx");
  CHECK(match.preprocessing == Preprocessing{.radius_m = 2.5, .quantile = dark_quantile, .ndwi_min = -0.1});
  CHECK(match.max_days == 1);
  CHECK(std::tie(match.table.sheet, match.table.encoding, match.table.crs) ==
        std::tuple("June", "GB18030", "EPSG:32649"));
  CHECK(std::tie(match.table.decimal, match.table.date_order) ==
        std::tuple(DecimalMark::comma, DateOrder::month_first));
  CHECK(match.table.units == std::vector<std::string>{"secchi=cm"});
  CHECK(std::tie(project.fit.recipe, project.fit.group, project.fit.features) ==
        std::tuple("forest", "flight", "bands,nd(730,650)"));
  CHECK(project.fit.settings == std::vector<std::string>{"trees=50", "depth=2:6"});
  CHECK(std::tie(project.fit.seed, project.fit.wavelengths.from_nm, project.fit.wavelengths.to_nm) ==
        std::tuple(7U, 450.0, 800.0));

  REQUIRE(match.flights.size() == 2);
  const Flight& first = match.flights[0];
  const Flight& second = match.flights[1];
  CHECK(std::tie(first.image_options.bands, first.image_options.scale, first.image_options.offset) ==
        std::tuple("450,560,650,730,840", 1e-4, -0.1));
  CHECK(first.water.filename() == "lake.gpkg");
  CHECK(std::tie(second.name, second.image_options.bands, second.image_options.scale, second.image_options.offset) ==
        std::tuple("July", "_,450,560,650,730,840", 1.0, 0.0));
  CHECK(second.date.transform(iso) == "2025-07-22");
  CHECK(second.water.filename() == "low-water.gpkg");
}

TEST_CASE("reformatting a model file does not damage it", "[model]") {
  const Model model = fitted_model("knn");
  CHECK(parse_model(nlohmann::json::parse(to_json(model)).dump(3)).new_flight.graph == model.new_flight.graph);
}

TEST_CASE("a model file with any byte changed or cut is refused, or is still the same model", "[model]") {
  const Model model = fitted_model("cart");
  const std::string whole = to_json(model);
  Random random(0);
  int refused = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::string damaged = whole;
    const std::size_t at = random.below(whole.size());
    if (trial % 4 == 0) damaged.resize(at);
    if (trial % 4 != 0) damaged[at] = std::string_view("0123456789-.e[]{}\",x")[random.below(20)];
    try {
      const std::string again = to_json(parse_model(damaged));
      CHECK((again == whole));
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK(refused > 350);
}

TEST_CASE("a model whose parts do not fit is refused even with a right checksum", "[model]") {
  const auto with = [](std::vector<Column> inputs, Operator operation) {
    Model model = fitted_model();
    model.new_flight.graph.add(std::move(inputs), std::move(operation));
    return to_json(model);
  };
  const auto damaged = ContainsSubstring("the model is damaged");
  CHECK_THROWS_WITH(parse_model(with({9999}, Scaling{})), damaged);
  CHECK_THROWS_WITH(parse_model(with({0}, Scaling{.spread = 0})), damaged);
  CHECK_THROWS_WITH(parse_model(with({0, 1}, Linear{.weights = {1}})), damaged);
  CHECK_THROWS_WITH(parse_model(with({0}, input_formula(1))), damaged);
  CHECK_THROWS_WITH(parse_model(with({0}, apply(Op::add, input_formula(0)))), damaged);
  CHECK_THROWS_WITH(parse_model(with({0}, Neighbours{.count = 2, .points = {1}, .values = {1}})), damaged);
  CHECK_THROWS_WITH(parse_model(with({0}, Kernel{.points = {1, 2}, .weights = {1}})), damaged);
  CHECK_THROWS_WITH(parse_model(with({0}, Kernel{.slopes = {1, 2}})), damaged);
  CHECK_THROWS_WITH(parse_model(with({0, 1}, Nearest{.points = {1}})), damaged);
  CHECK_THROWS_WITH(parse_model(with({}, Nearest{.points = {1}})), damaged);
  CHECK_THROWS_WITH(parse_model(with({0}, MedianForest{.trees = {{.leaves = {1}}}})), damaged);
  CHECK_THROWS_WITH(parse_model(with({0}, Network{.layers = {{{.weights = {1}}}, {{.weights = {1, 2}}}}})), damaged);
  for (const Split split : {Split{.left = 0, .right = ~1}, Split{.left = ~0, .right = ~0},
                            Split{.left = ~0, .right = ~2}, Split{.input = 1, .left = ~0, .right = ~1}}) {
    CHECK_THROWS_WITH(parse_model(with({0}, Forest{.trees = {{.splits = {split}, .leaves = {1, 2}}}})), damaged);
  }
}

TEST_CASE("a newer format, another kind of file and endless nesting each get their own message", "[model]") {
  CHECK_THROWS_WITH(parse_model(R"({"format": "limno-model", "version": 99})"), ContainsSubstring("Upgrade limno"));
  CHECK_THROWS_WITH(parse_model("id,chla\n"), ContainsSubstring("not a limno model"));
  const std::string deep = std::string(200'000, '[') + std::string(200'000, ']');
  CHECK_THROWS_WITH(parse_model(R"({"format": "limno-model", "version": 1, "checksum": "", "nodes": )" + deep + "}"),
                    ContainsSubstring("nested"));
}

}  // namespace limno
