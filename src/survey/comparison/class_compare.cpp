#include "comparison/class_compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/progress_parts.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "options/survey.hpp"
#include "training/class_table.hpp"

namespace limno {
namespace {

/// The rows to learn from and to score on.
struct ClassDesign {
  ClassTrainingData data;
  std::vector<Fold> folds;
  std::string protocol;
  std::optional<ExplainingRule> rule;
};

void hold_out(ClassDesign& design, const Table& table, const Columns& columns, const CompareOptions& options) {
  const ClassRows& rows = design.data.rows;
  design.folds = make_folds(rows.groups, holdout_parts(options.holdout), options.fit.seed, rows.labels);
  if (options.holdout != Holdout::none) design.folds.resize(1);
  const Rows held = held_out_rows(design.folds);
  std::string whole;
  if (!options.fit.group.empty()) whole = fmt::format(", keeping each {} whole", options.fit.group);
  if (design.folds.size() == 1) {
    design.protocol = fmt::format("{} of {} rows were held out{}.", held.size(), rows.labels.size(), whole);
  } else {
    design.protocol =
        fmt::format("Each of {} rows was held out once, in {} folds{}.", held.size(), design.folds.size(), whole);
  }
  design.rule =
      find_rule(table, columns, take(design.data.records, held), take(rows.labels, held), design.data.classes);
}

std::size_t require_truth(const Table& table, const Columns& columns, const std::string& name) {
  if (const auto column = columns.find(name)) return *column;
  fail_at(Code::missing_column, table.source, "there is no column \"{}\" to score against. Name one of {} with {}",
          name, join_some(table.header), option::truth);
}

/// Adds the complete, labelled rows of another table as the one fold's held-out rows.
void add_test_rows(ClassDesign& design, const Table& table, const Columns& columns, const std::string& truth,
                   BandScaling scaling, const Job& job) {
  ClassTrainingData& data = design.data;
  const std::size_t column = require_truth(table, columns, truth);
  const auto sources = find_class_inputs(table, columns, data.inputs, 0, job);
  Fold fold{.training = all_rows(data.rows.labels.size())};
  std::vector<std::vector<float>> values;
  for (const std::size_t row : fold.training) values.push_back(data.rows.x.row(row));
  ClassNames names(data.classes);
  Rows records;
  for (std::size_t record = 0; record < table.records.size(); ++record) {
    ClassReading row = read_class_inputs(table, columns, record, data.inputs, sources, scaling);
    if (!row.gaps.empty()) continue;
    const auto label = names.number_of(table, record, column);
    if (!label) continue;
    records.push_back(record);
    fold.held_out.push_back(values.size());
    values.push_back(std::move(row.values));
    data.rows.labels.push_back(*label);
  }
  if (records.empty())
    fail_at(Code::wrong_file, table.source, "no row has both a label and every input. Check that it is the right file");
  data.classes = names.classes();
  data.rows.class_count = data.classes.size();
  data.rows.x = Matrix::from_rows(values, data.inputs.size());
  data.rows.groups.resize(values.size());
  design.protocol =
      fmt::format("Each recipe learned from {} rows, and is scored on the {} complete ones of the {} in {}.",
                  fold.training.size(), records.size(), table.records.size(), Path(table.source).filename().string());
  design.rule = find_rule(table, columns, records, take(data.rows.labels, fold.held_out), data.classes);
  design.folds = {std::move(fold)};
}

ComparedClassifier run_recipe(const std::string& name, const ClassRecipe& recipe, const ClassDesign& design, Seed seed,
                              const Progress& progress) {
  const ClassRows& rows = design.data.rows;
  const Stopwatch watch;
  ClassTrial trial = try_class_recipe(recipe, rows, design.folds, seed, progress);
  const double seconds = watch.seconds();
  return {
      .name = name,
      .assessment = assess_classes(trial.decisions, take(rows.labels, held_out_rows(design.folds)), rows.class_count),
      .hyperparameters = std::move(trial.hyperparameters),
      .seconds = seconds / static_cast<double>(design.folds.size())};
}

std::string score_cell(double score) {
  if (std::isnan(score)) return "";
  return fmt::format("{:.6f}", score);
}

Table scores_table(const ClassComparison& comparison) {
  Table table{.header = split("recipe,class,rows,accuracy,precision,recall,specificity,f1,auc", ',')};
  for (const ComparedClassifier& row : comparison.rows) {
    const ClassScores& scores = row.assessment.scores;
    for (std::size_t k = 0; k < comparison.classes.size(); ++k) {
      std::vector<std::string> cells{row.name, comparison.classes[k], std::to_string(scores.support(k))};
      for (const double value : {scores.accuracy(), scores.precision(k), scores.recall(k), scores.specificity(k),
                                 scores.f1(k), scores.auc[k]})
        cells.push_back(score_cell(value));
      table.records.push_back({.cells = std::move(cells)});
    }
  }
  return table;
}

std::vector<ClassRecipe> list_recipes(const CompareOptions& options) {
  std::vector<std::string> names = options.families;
  if (names.empty()) names = class_recipe_names();
  std::vector<ClassRecipe> recipes;
  for (const std::string& name : names)
    recipes.push_back(find_class_recipe(name, options.fit.settings, /*lenient=*/true));
  return recipes;
}

}  // namespace

ClassCompareResult compare_classes(const Path& table_path, const TableOptions& table_options,
                                   const CompareOptions& options, const Path& test, const std::string& truth,
                                   const Path& folder, const Job& job) {
  if (options.targets.size() != 1) fail_usage("classifiers are compared on one {} at a time", option::target);
  const std::vector<ClassRecipe> recipes = list_recipes(options);
  Staging staging(folder, {table_path, table_options.spectra, test});
  const Path page = staging.add("compare.html");
  TableOptions shared = table_options;
  shared.names_are_optional = !test.empty();
  const Table table = read_table(table_path, shared);
  const Columns columns(table, table_options.units);
  std::ranges::for_each(columns.warnings(), job.warn);
  FitOptions fit = options.fit;
  fit.target = options.targets.front();
  ClassDesign design{.data = class_samples_from_table(table, columns, fit, job)};
  const ClassTrainingData& data = design.data;
  if (!data.left_out.empty())
    job.warn(message_at(Code::sample_left_out, table.source, "left out {}, such as {}: {}",
                        counted(data.left_out.size(), "row"), data.left_out.front().label(),
                        data.left_out.front().reason));
  if (test.empty()) {
    hold_out(design, table, columns, options);
  } else {
    const Table other = read_table(test, {.encoding = table_options.encoding,
                                          .decimal = table_options.decimal,
                                          .names = table_options.names,
                                          .names_are_optional = true,
                                          .codes = table_options.codes});
    add_test_rows(design, other, Columns(other), truth.empty() ? data.target : truth, fit.scaling, job);
  }

  ClassCompareResult result{.comparison = ClassComparison{.source = table_path.filename().string(),
                                                          .target = data.target,
                                                          .classes = data.classes,
                                                          .protocol = design.protocol,
                                                          .settings = fit.settings,
                                                          .seed = fit.seed},
                            .page_path = folder / page.filename()};
  ClassComparison& comparison = result.comparison;
  for (const Input& input : data.inputs) comparison.inputs.push_back(input.name);
  if (const auto& rule = design.rule)
    comparison.rows.push_back(
        {.name = "rule " + rule->standard,
         .assessment =
             assess_classes(rule->decisions, take(data.rows.labels, held_out_rows(design.folds)), data.classes.size()),
         .is_rule = true});
  const std::size_t missing_input_models = missing_input_model_count(data.inputs.size());
  ProgressParts progress(job.begin("Comparing " + data.target), recipes.size() + missing_input_models);
  for (std::size_t r = 0; r < recipes.size(); ++r)
    comparison.rows.push_back(run_recipe(recipes[r].name, recipes[r], design, fit.seed, progress.part(r)));
  for (std::size_t input = 0; input < missing_input_models; ++input)
    comparison.without.push_back(run_recipe(data.inputs[input].name, missing_input_recipe(input, data.records.size()),
                                            design, fit.seed, progress.part(recipes.size() + input)));
  write_file(page, class_comparison_html(comparison));
  write_file(staging.add("compare.csv"), to_csv(scores_table(comparison)));
  staging.commit();
  return result;
}

}  // namespace limno
