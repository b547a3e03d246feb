#include "workflow/compare.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "support/check.hpp"
#include "support/folder.hpp"
#include "support/simulated.hpp"
#include "validate/uncertainty.hpp"

namespace limno {
namespace {

std::vector<std::string> small_budget() {
  return {
      "learners=bayes-ridge,knn,cart", "top=bayes-ridge,knn", "population=4", "generations=2", "trials=2", "bands=3"};
}

const Standing& standing(const Comparison& comparison, const std::string& family, const std::string& name) {
  const auto found = std::ranges::find_if(
      comparison.standings, [&](const Standing& one) { return one.family == family && one.name == name; });
  REQUIRE(found != comparison.standings.end());
  return *found;
}

}  // namespace

TEST_CASE("a comparison's rows have exactly the errors that fit gives their recipes") {
  const Study study = simulated_study(30, 0);
  const std::vector<Contender> contenders = list_contenders({}, small_budget());
  const Comparison comparison = compare(study, contenders, Holdout::none, 3);
  CHECK(comparison.standings.size() == contenders.size() + 2);
  for (const Contender& contender : contenders) {
    INFO(contender.family << " " << contender.name);
    Pipeline alone = contender.pipeline;
    alone.outer_folds = 5;
    const Validation validation = train(alone, study, 3).general.validation;
    const Standing& row = standing(comparison, contender.family, contender.name);
    CHECK(row.held_out.log_error == validation.scores.log_error);
    CHECK(standing(comparison, "baseline", "geometric mean").held_out.rmse == validation.mean_baseline.rmse);
    CHECK((row.low.log_error < row.held_out.log_error && row.held_out.log_error < row.high.log_error));
    CHECK_THAT(mean(row.residual_by_level), near(row.held_out.mae));
    CHECK(std::accumulate(row.relative_errors.begin(), row.relative_errors.end(), 0UZ) == 30);
  }
  CHECK(standing(comparison, "learners", "cart").training.r2 > 0.9999);
  CHECK_FALSE(standing(comparison, "baseline", "geometric mean").tied_with_lowest);
}

TEST_CASE("a tie looks like a tie, and a real difference does not") {
  int false_differences = 0;
  for (Seed seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const TrainingSet scored{.target = std::vector<double>(60, 1.0), .groups = all_rows(60)};
    // Ten equally good recipes, and one that is really worse.
    std::vector<Standing> standings(11);
    for (std::size_t s = 0; s < standings.size(); ++s) {
      for (int row = 0; row < 60; ++row)
        standings[s].predicted.push_back(std::exp((s == 10 ? 0.5 : 0.2) * random.normal()));
      const std::vector<double> logs = logarithms(standings[s].predicted);
      standings[s].held_out.log_error = std::sqrt(dot(logs, logs) / 60);
    }
    add_uncertainty(standings, scored, seed);
    if (std::ranges::count(standings, true, &Standing::tied_with_lowest) != 10) ++false_differences;
    CHECK_FALSE(standings[10].tied_with_lowest);
  }
  CHECK(false_differences <= 8);
}

TEST_CASE("a holdout is one split, 3:1 within classes or 80/20") {
  const std::vector<Contender> contenders = list_contenders({"learners"}, {"learners=knn"});
  const Comparison stratified = compare(simulated_study(80, 0), contenders, Holdout::three_to_one, 0);
  REQUIRE(stratified.folds.size() == 1);
  CHECK(stratified.scored.size() == 20);
  const std::vector<SplitSummary> splits = summarise_splits(stratified, preset("ensemble").steps);
  REQUIRE(splits.size() == 3);
  CHECK(splits[1].rows == 60);
  CHECK_THAT(splits[2].quartiles[2], near(splits[0].quartiles[2], 0.2));
  CHECK(splits[1].classes_after == std::vector(5, std::ranges::max(splits[1].classes_before)));
  CHECK(compare(simulated_study(80, 0), contenders, Holdout::eighty_twenty, 0).scored.size() == 16);
}

TEST_CASE("the seed decides whether a bloom is held out, and uneven groups are refused") {
  const std::vector<Contender> contenders = list_contenders({"learners"}, {"learners=knn"});
  Study study = simulated_study(41, 0);
  study.rows.target[0] = 900;
  int held_out = 0;
  for (Seed seed = 0; seed < 24; ++seed)
    held_out += compare(study, contenders, Holdout::three_to_one, seed).scored.front() == 0 ? 1 : 0;
  CHECK((held_out >= 2 && held_out <= 12));

  for (std::size_t row = 0; row < 41; ++row) study.rows.groups[row] = row < 20 ? 0 : 1;
  CHECK_THROWS_WITH(compare(study, contenders, Holdout::eighty_twenty, 0), ContainsSubstring("too uneven"));
}

TEST_CASE("a recipe that wins on only two of three flights has not beaten the other") {
  TrainingSet scored{.target = std::vector<double>(90, 1.0)};
  std::vector<Standing> standings(2);
  for (std::size_t row = 0; row < 90; ++row) {
    scored.groups.push_back(row / 30);
    standings[0].predicted.push_back(std::exp(row < 60 ? 0.2 : 0.4));
    standings[1].predicted.push_back(std::exp(row < 60 ? 0.4 : 0.2));
  }
  standings[0].held_out.log_error = std::sqrt(0.08);
  standings[1].held_out.log_error = std::sqrt(0.12);
  add_uncertainty(standings, scored, 0);
  CHECK(standings[1].tied_with_lowest);
}

TEST_CASE("a comparison refuses a setting that changes none of its rows") {
  CHECK_THROWS_WITH(list_contenders({"learners"}, {"learners=knn", "svm.c=10"}),
                    ContainsSubstring("not among the learners"));
  CHECK_THROWS_WITH(list_contenders({"ratios"}, {"population=50"}), ContainsSubstring("selector=genetic"));
  CHECK_THROWS_WITH(list_contenders({"auto"}, {"outer_folds=3"}), ContainsSubstring("no chosen recipe"));
  CHECK_THROWS_WITH(list_contenders({}, {"combine=best"}), ContainsSubstring("combine"));
}

TEST_CASE("a recipe that fails is reported, and the comparison goes on") {
  Learner broken = *find_learner("cart");
  broken.fit = [](const Matrix&, std::span<const double>, const Settings&, Seed) -> Fit { fail("it broke"); };
  std::vector<Contender> contenders = list_contenders({"learners"}, {"learners=cart,knn"});
  for (Contender& contender : contenders) contender.pipeline.plans["cart"] = {.learner = &broken};
  const ComparedTarget target{.comparison = compare(simulated_study(30, 0), contenders, Holdout::none, 0)};
  CHECK(standing(target.comparison, "learners", "cart").failure == "it broke");
  CHECK(standing(target.comparison, "learners", "pick the best").held_out.r2 ==
        standing(target.comparison, "learners", "knn").held_out.r2);
  CHECK(comparison_html("lab.csv", std::span(&target, 1), {}, 0).contains("Failed: it broke"));
}

TEST_CASE("compare writes its page and tables, with active against inactive parameters") {
  Folder folder;
  std::vector<std::string> lines = split(trim(matchup_csv(30)), '\n');
  for (std::size_t i = 0; i < lines.size(); ++i)
    lines[i] = i == 0 ? lines[i] + ",tp" : "<b>" + lines[i] + ",0.0" + std::to_string(10 + i);
  const Path table = folder.write("<b>.csv", join(lines, "\n"));
  compare_to_folder(table, {}, {.targets = {"chla", "tp"}, .fit = {.settings = small_budget()}}, folder / "out");
  CHECK(folder.list() == std::vector<std::string>{"<b>.csv", "out", "out/choices.csv", "out/compare.csv",
                                                  "out/compare.html", "out/predictions.csv", "out/splits.csv"});

  const std::string page = folder.read("out/compare.html");
  for (const char* text : {"Optically active: chla", "Optically inactive: tp", "EML-2",
                           "Correlation of each band ratio", "is itself a recipe"})
    CHECK(page.contains(text));
  for (const char* text : {"<b>", "<script", "http:", "https:", "nan"})
    CHECK_FALSE((page.contains(std::string(">") + text) || page.contains(std::string(" ") + text)));

  // The scores follow from the predictions beside them.
  const Table scores = read_table(folder / "out/compare.csv");
  const Table predictions = read_table(folder / "out/predictions.csv");
  REQUIRE(predictions.records.size() == 30 * scores.records.size());
  for (std::size_t row = 0; row < scores.records.size(); ++row) {
    double absolute = 0;
    for (std::size_t i = 30 * row; i < 30 * (row + 1); ++i)
      absolute += std::abs(number(predictions, i, "predicted") - number(predictions, i, "observed"));
    CHECK_THAT(number(scores, row, "mae"), near(absolute / 30, 1e-4));
  }
}

}  // namespace limno
