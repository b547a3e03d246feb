#include "workflow/classify.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/progress_parts.hpp"
#include "core/text.hpp"
#include "model/model_file.hpp"

namespace limno {
namespace {

/// The rows that one use of a classifier decides.
struct Batch {
  Rows records;
  std::vector<std::vector<float>> inputs;
};

std::vector<std::string> beyond_flags(const Classifier& classifier, std::span<const float> values) {
  std::vector<std::string> flags;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const ClassInput& input = classifier.inputs[i];
    const float margin = (input.highest - input.lowest) / 10;
    if (values[i] < input.lowest - margin || values[i] > input.highest + margin)
      flags.push_back(input.name + " beyond_samples");
  }
  return flags;
}

void score(const Table& table, std::size_t column, const std::vector<std::optional<Decision>>& by_record,
           ClassPredictions& result) {
  ClassNames names(result.classes);
  std::vector<Decision> decisions;
  Rows labels;
  for (std::size_t record = 0; record < by_record.size(); ++record) {
    const std::optional<Decision>& decision = by_record[record];
    const auto label = decision ? names.number_of(table, record, column) : std::nullopt;
    if (!decision || !label) continue;
    decisions.push_back(*decision);
    labels.push_back(*label);
  }
  if (labels.empty()) return;
  result.truth = table.header[column];
  result.classes = names.classes();
  result.assessment = assess_classes(decisions, labels, result.classes.size());
}

Table with_decisions(const Table& input, const Columns& columns, const Classifier& classifier,
                     std::span<const std::optional<Decision>> decisions,
                     std::span<const std::vector<std::string>> flags) {
  std::vector<std::string> added{"predicted", "probability", "flags"};
  for (const std::string& name : classifier.classes) added.push_back("p_" + name);
  Table table = copy_input(input, columns, std::vector<std::string_view>(added.begin(), added.end()));
  for (std::size_t record = 0; record < decisions.size(); ++record) {
    std::vector<std::string>& cells = table.records[record].cells;
    const std::optional<Decision>& decision = decisions[record];
    cells.insert(cells.end(), {decision ? classifier.classes[decision->chosen] : "",
                               decision ? fmt::format("{:.5f}", decision->probabilities[decision->chosen]) : "",
                               join(flags[record], ";")});
    for (std::size_t k = 0; k < classifier.classes.size(); ++k)
      cells.push_back(decision ? fmt::format("{:.5f}", decision->probabilities[k]) : "");
  }
  return table;
}

}  // namespace

ClassFit fit_classes(const Table& table, const Columns& columns, const FitOptions& options, const Observer& observer) {
  const ClassRecipe recipe = find_class_recipe(options.recipe, options.settings);
  ClassStudy study = prepare_class_study(table, columns, options, observer);
  ClassFit result{.classifier = Classifier{.target = study.target,
                                           .recipe = options.recipe,
                                           .settings = options.settings,
                                           .seed = options.seed,
                                           .classes = study.classes,
                                           .inputs = study.inputs,
                                           .group = options.group},
                  .rule = find_rule(table, columns, study.records, study.rows.labels, study.classes),
                  .left_out = std::move(study.left_out)};
  Classifier& classifier = result.classifier;
  classifier.stand_ins.resize(stand_in_count(study.inputs.size()));
  ProgressParts progress(observer.begin("Learning " + study.target), 2);
  classifier.complete = train_class_use(recipe, study.rows, options.seed, result.assessment, progress.part(0));
  ProgressParts stand_ins(progress.part(1), classifier.stand_ins.size());
  parallel_for(classifier.stand_ins.size(), [&](std::size_t input) {
    ClassAssessment assessment;
    classifier.stand_ins[input] = train_class_use(stand_in_recipe(input, study.records.size()), study.rows,
                                                  options.seed, assessment, stand_ins.part(input));
  });
  return result;
}

ClassFit fit_classes_to_file(const Path& table_path, const TableOptions& table_options, const FitOptions& options,
                             const Path& output, const Observer& observer) {
  Staging staging(output.parent_path(), {table_path, table_options.spectra});
  const Path staged = staging.add(output.filename());
  const Table table = read_table(table_path, table_options);
  const Columns columns(table, table_options.units);
  std::ranges::for_each(columns.warnings(), observer.warn);
  ClassFit result = fit_classes(table, columns, options, observer);
  write_file(staged, to_json(result.classifier));
  staging.commit();
  return result;
}

ClassPredictions predict_classes(const Classifier& classifier, const Table& table, const Columns& columns,
                                 const std::string& truth, BandScaling scaling, const Observer& observer) {
  const auto labels = truth.empty() ? columns.find(classifier.target) : columns.require(truth, "score against");
  const auto sources =
      find_class_inputs(table, columns, classifier.inputs, classifier.stand_ins.empty() ? 0 : 1, observer);
  ClassPredictions result{.classes = classifier.classes};
  // One for each stand-in, then the complete rows.
  std::vector<Batch> batches(classifier.stand_ins.size() + 1);
  std::vector<std::vector<std::string>> flags(table.records.size());
  for (std::size_t record = 0; record < table.records.size(); ++record) {
    auto [values, gaps] = read_class_inputs(table, columns, record, classifier.inputs, sources, scaling);
    flags[record] = beyond_flags(classifier, values);
    result.beyond += static_cast<std::size_t>(!flags[record].empty());
    flags[record].append_range(gaps);
    if (gaps.size() > (classifier.stand_ins.empty() ? 0 : 1)) continue;
    const auto gap = std::ranges::find_if(values, [](float value) { return std::isnan(value); });
    Batch& batch = gaps.empty() ? batches.back() : batches[static_cast<std::size_t>(gap - values.begin())];
    if (!gaps.empty()) *gap = 0;
    batch.records.push_back(record);
    batch.inputs.push_back(std::move(values));
  }

  std::vector<std::optional<Decision>> decisions(table.records.size());
  for (std::size_t b = 0; b < batches.size(); ++b) {
    if (batches[b].records.empty()) continue;
    const bool is_complete = b + 1 == batches.size();
    const ClassUse& use = is_complete ? classifier.complete : classifier.stand_ins[b];
    if (use.verdict == Verdict::no_skill)
      observer.warn(fmt::format("the model has no skill for {}{}: it does no better than the commonest class",
                                counted(batches[b].records.size(), "row"),
                                is_complete ? "" : " without " + classifier.inputs[b].name));
    const std::vector<Decision> decided =
        decide_all(use.jury, Matrix::from_rows(batches[b].inputs, classifier.inputs.size()), classifier.classes.size());
    for (std::size_t i = 0; i < decided.size(); ++i) {
      if (std::isnan(decided[i].probabilities.front())) continue;
      decisions[batches[b].records[i]] = decided[i];
      ++result.predicted;
      result.with_one_missing += static_cast<std::size_t>(!is_complete);
    }
  }

  result.table = with_decisions(table, columns, classifier, decisions, flags);
  if (labels) score(table, *labels, decisions, result);
  if (result.classes.size() > classifier.classes.size())
    observer.warn(fmt::format("{}: the model does not know the labels {}, so their rows count as wrong", table.source,
                              join_some(std::span(result.classes).subspan(classifier.classes.size()))));
  return result;
}

}  // namespace limno
