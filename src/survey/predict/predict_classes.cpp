#include "predict/predict_classes.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/decide.hpp"

namespace limno {
namespace {

/// The rows that one sub-model of a classifier decides.
struct Batch {
  Rows records;
  std::vector<std::vector<float>> inputs;
};

std::vector<std::string> beyond_flags(const Classifier& classifier, std::span<const float> values) {
  std::vector<std::string> flags;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Input& input = classifier.inputs[i];
    if (!std::isnan(values[i]) && !trusted_class_range(input).contains(values[i]))
      flags.push_back(input.name + " beyond_samples");
  }
  return flags;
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
    if (!decision) {
      cells.insert(cells.end(), {"", "", join(flags[record], ";")});
      cells.resize(cells.size() + classifier.classes.size());
      continue;
    }
    cells.insert(cells.end(),
                 {classifier.classes[decision->chosen],
                  fmt::format("{:.5f}", decision->probabilities[decision->chosen]), join(flags[record], ";")});
    for (std::size_t k = 0; k < classifier.classes.size(); ++k)
      cells.push_back(fmt::format("{:.5f}", decision->probabilities[k]));
  }
  return table;
}

}  // namespace

ClassedPart class_part(const Classifier& classifier, const Table& table, const Columns& columns,
                       const std::string& truth, BandScaling scaling, const Job& job) {
  const auto labels = truth.empty() ? columns.find(classifier.target) : columns.require(truth, "score against");
  const std::size_t most_missing = classifier.missing_input_models.empty() ? 0 : 1;
  const auto sources = find_class_inputs(table, columns, classifier.inputs, most_missing, job);
  ClassPredictions result{.rows = table.records.size(), .truth = labels ? table.header[*labels] : ""};
  // There is a batch for each input that may be missing, and a last one for the complete rows.
  std::vector<Batch> batches(classifier.missing_input_models.size() + 1);
  std::vector<std::vector<std::string>> flags(table.records.size());
  for (std::size_t record = 0; record < table.records.size(); ++record) {
    auto [values, gaps] = read_class_inputs(table, columns, record, classifier.inputs, sources, scaling);
    flags[record] = beyond_flags(classifier, values);
    if (!flags[record].empty()) ++result.beyond;
    flags[record].append_range(gaps);
    if (gaps.size() > most_missing) continue;
    Batch* batch = &batches.back();
    if (!gaps.empty()) {
      const auto gap = std::ranges::find_if(values, [](float value) { return std::isnan(value); });
      *gap = 0;
      batch = &batches[static_cast<std::size_t>(gap - values.begin())];
    }
    batch->records.push_back(record);
    batch->inputs.push_back(std::move(values));
  }

  std::vector<std::optional<Decision>> decisions(table.records.size());
  for (std::size_t b = 0; b < batches.size(); ++b) {
    if (batches[b].records.empty()) continue;
    const bool is_complete = b + 1 == batches.size();
    const ClassSubModel& submodel = is_complete ? classifier.complete : classifier.missing_input_models[b];
    const std::vector<Decision> decided = decide_all(
        submodel.ensemble, Matrix::from_rows(batches[b].inputs, classifier.inputs.size()), classifier.classes.size());
    for (std::size_t i = 0; i < decided.size(); ++i) {
      if (std::isnan(decided[i].probabilities.front())) continue;
      decisions[batches[b].records[i]] = decided[i];
      ++result.predicted;
      if (!is_complete) ++result.with_one_missing;
    }
  }

  result.table = with_decisions(table, columns, classifier, decisions, flags);
  ClassedPart part{std::move(result), std::move(decisions), labels};
  for (const Batch& batch : batches) part.rows_lacking.push_back(batch.records.size());
  return part;
}

void ClassTally::add(const ClassedPart& part) {
  const ClassPredictions& own = part.predictions;
  source_ = own.table.source;
  totals_.rows += own.rows;
  totals_.predicted += own.predicted;
  totals_.with_one_missing += own.with_one_missing;
  totals_.beyond += own.beyond;
  std::ranges::transform(rows_lacking_, part.rows_lacking, rows_lacking_.begin(), std::plus());
  for (std::size_t record = 0; part.label_column && record < part.decisions.size(); ++record) {
    const std::optional<Decision>& decision = part.decisions[record];
    const auto label = decision ? names_.number_of(own.table, record, *part.label_column) : std::nullopt;
    if (!decision || !label) continue;
    totals_.truth = own.truth;
    decisions_.push_back(*decision);
    labels_.push_back(*label);
  }
}

ClassPredictions ClassTally::finish(const Job& job) const {
  for (std::size_t input = 0; input < rows_lacking_.size(); ++input) {
    const bool is_complete = input + 1 == rows_lacking_.size();
    const ClassSubModel& submodel = is_complete ? classifier_->complete : classifier_->missing_input_models[input];
    if (rows_lacking_[input] > 0 && submodel.verdict == Verdict::no_skill)
      job.warn(message(Code::no_skill, "the model has no skill for {}{}: it does no better than the commonest class",
                       counted(rows_lacking_[input], "row"),
                       is_complete ? "" : " without " + classifier_->inputs[input].name));
  }
  ClassPredictions result = totals_;
  result.classes = names_.classes();
  if (!labels_.empty()) result.assessment = assess_classes(decisions_, labels_, result.classes.size());
  if (result.classes.size() > classifier_->classes.size())
    job.warn(message_at(Code::bad_value, source_, "the model does not know the labels {}, so their rows count as wrong",
                        join_some(std::span(result.classes).subspan(classifier_->classes.size()))));
  return result;
}

ClassPredictions predict_classes(const Classifier& classifier, const Table& table, const Columns& columns,
                                 const std::string& truth, BandScaling scaling, const Job& job) {
  ClassedPart part = class_part(classifier, table, columns, truth, scaling, job);
  ClassTally tally(classifier);
  tally.add(part);
  ClassPredictions result = tally.finish(job);
  result.table = std::move(part.predictions.table);
  return result;
}

}  // namespace limno
