#include "workflow/class_compare.hpp"

#include <algorithm>
#include <chrono>

#include "core/error.hpp"
#include "core/progress_parts.hpp"
#include "core/text.hpp"
#include "workflow/class_table.hpp"

namespace limno {
namespace {

/// The rows to learn from and to score on.
struct Trial {
  ClassStudy study;
  std::vector<Fold> folds;
  std::string protocol;
  std::optional<ExplainingRule> rule;
};

void hold_out(Trial& trial, const Table& table, const Columns& columns, const CompareOptions& options) {
  const ClassRows& rows = trial.study.rows;
  trial.folds =
      make_folds(rows.groups, options.holdout == Holdout::three_to_one ? 4 : 5, options.fit.seed, rows.labels);
  if (options.holdout != Holdout::none) trial.folds.resize(1);
  const Rows held = held_out_rows(trial.folds);
  const std::string whole = options.fit.group.empty() ? "" : fmt::format(", keeping each {} whole", options.fit.group);
  trial.protocol =
      trial.folds.size() == 1
          ? fmt::format("{} of {} rows were held out{}.", held.size(), rows.labels.size(), whole)
          : fmt::format("Each of {} rows was held out once, in {} folds{}.", held.size(), trial.folds.size(), whole);
  trial.rule = find_rule(table, columns, take(trial.study.records, held), take(rows.labels, held), trial.study.classes);
}

/// Adds the complete, labelled rows of another table as the one fold's held-out rows.
void add_test_rows(Trial& trial, const Table& table, const Columns& columns, const std::string& truth,
                   BandScaling scaling, const Observer& observer) {
  ClassStudy& study = trial.study;
  const std::size_t column = columns.require(truth, "score against; name it with --truth");
  const auto sources = find_class_inputs(table, columns, study.inputs, 0, observer);
  Fold fold{.training = all_rows(study.rows.labels.size())};
  std::vector<std::vector<float>> values;
  for (const std::size_t row : fold.training) values.push_back(study.rows.x.row(row));
  ClassNames names(study.classes);
  Rows records;
  for (std::size_t record = 0; record < table.records.size(); ++record) {
    ClassReading row = read_class_inputs(table, columns, record, study.inputs, sources, scaling);
    const auto label = row.gaps.empty() ? names.number_of(table, record, column) : std::nullopt;
    if (!label) continue;
    records.push_back(record);
    fold.held_out.push_back(values.size());
    values.push_back(std::move(row.values));
    study.rows.labels.push_back(*label);
  }
  if (records.empty())
    fail("{}: no row has both a label and every input. Check that it is the right file", table.source);
  study.classes = names.classes();
  study.rows.class_count = study.classes.size();
  study.rows.x = Matrix::from_rows(values, study.inputs.size());
  study.rows.groups.resize(values.size());
  trial.protocol =
      fmt::format("Each recipe learned from {} rows, and is scored on the {} complete ones of the {} in {}.",
                  fold.training.size(), records.size(), table.records.size(), Path(table.source).filename().string());
  trial.rule = find_rule(table, columns, records, take(study.rows.labels, fold.held_out), study.classes);
  trial.folds = {std::move(fold)};
}

ComparedClassifier run_recipe(const std::string& name, const ClassRecipe& recipe, const Trial& trial, Seed seed,
                              const Progress& progress) {
  const ClassRows& rows = trial.study.rows;
  const auto start = std::chrono::steady_clock::now();
  ClassTrial tried = try_class_recipe(recipe, rows, trial.folds, seed, progress);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return {
      .name = name,
      .assessment = assess_classes(tried.decisions, take(rows.labels, held_out_rows(trial.folds)), rows.class_count),
      .hyperparameters = std::move(tried.hyperparameters),
      .seconds = taken.count() / static_cast<double>(trial.folds.size())};
}

Table scores_table(const ClassComparison& comparison) {
  Table table{.header = split("recipe,class,rows,accuracy,precision,recall,specificity,f1,auc", ',')};
  for (const ComparedClassifier& row : comparison.rows) {
    const ClassScores& scores = row.assessment.scores;
    for (std::size_t k = 0; k < comparison.classes.size(); ++k) {
      std::vector<std::string> cells{row.name, comparison.classes[k], std::to_string(scores.support(k))};
      for (const double value : {scores.accuracy(), scores.precision(k), scores.recall(k), scores.specificity(k),
                                 scores.f1(k), scores.auc[k]})
        cells.push_back(std::isnan(value) ? "" : fmt::format("{:.6f}", value));
      table.records.push_back({.cells = std::move(cells)});
    }
  }
  return table;
}

}  // namespace

ClassCompareResult compare_classes(const Path& table_path, const TableOptions& table_options,
                                   const CompareOptions& options, const Path& test, const std::string& truth,
                                   const Path& folder, const Observer& observer) {
  if (options.targets.size() != 1) fail_usage("classifiers are compared on one --target at a time");
  std::vector<ClassRecipe> recipes;
  for (const std::string& name : options.families.empty() ? class_recipe_names() : options.families)
    recipes.push_back(find_class_recipe(name, options.fit.settings, true));
  Staging staging(folder, {table_path, table_options.spectra, test});
  const Path page = staging.add("compare.html");
  TableOptions shared = table_options;
  shared.names_are_optional = !test.empty();
  const Table table = read_table(table_path, shared);
  const Columns columns(table, table_options.units);
  std::ranges::for_each(columns.warnings(), observer.warn);
  FitOptions fit = options.fit;
  fit.target = options.targets.front();
  Trial trial{.study = prepare_class_study(table, columns, fit, observer)};
  const ClassStudy& study = trial.study;
  if (!study.left_out.empty())
    observer.warn(fmt::format("{}: left out {}, such as {}: {}", table.source, counted(study.left_out.size(), "row"),
                              study.left_out.front().label(), study.left_out.front().reason));
  if (test.empty()) {
    hold_out(trial, table, columns, options);
  } else {
    const Table other = read_table(test, {.encoding = table_options.encoding,
                                          .decimal = table_options.decimal,
                                          .names = table_options.names,
                                          .names_are_optional = true});
    add_test_rows(trial, other, Columns(other), truth.empty() ? study.target : truth, fit.scaling, observer);
  }

  ClassCompareResult result{.comparison = ClassComparison{.source = table_path.filename().string(),
                                                          .target = study.target,
                                                          .classes = study.classes,
                                                          .protocol = trial.protocol,
                                                          .settings = fit.settings,
                                                          .seed = fit.seed},
                            .page_path = folder / page.filename()};
  ClassComparison& comparison = result.comparison;
  for (const ClassInput& input : study.inputs) comparison.inputs.push_back(input.name);
  if (const auto& rule = trial.rule)
    comparison.rows.push_back(
        {.name = "rule " + rule->standard,
         .assessment =
             assess_classes(rule->decisions, take(study.rows.labels, held_out_rows(trial.folds)), study.classes.size()),
         .is_rule = true});
  const std::size_t stand_ins = stand_in_count(study.inputs.size());
  ProgressParts progress(observer.begin("Comparing " + study.target), recipes.size() + stand_ins);
  for (std::size_t r = 0; r < recipes.size(); ++r)
    comparison.rows.push_back(run_recipe(recipes[r].name, recipes[r], trial, fit.seed, progress.part(r)));
  for (std::size_t input = 0; input < stand_ins; ++input)
    comparison.without.push_back(run_recipe(study.inputs[input].name, stand_in_recipe(input, study.records.size()),
                                            trial, fit.seed, progress.part(recipes.size() + input)));
  write_file(page, class_comparison_html(comparison));
  write_file(staging.add("compare.csv"), to_csv(scores_table(comparison)));
  staging.commit();
  return result;
}

}  // namespace limno
