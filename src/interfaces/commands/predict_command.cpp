#include <algorithm>

#include "commands/class_summary.hpp"
#include "commands/definitions.hpp"
#include "commands/model_summary.hpp"
#include "commands/steps.hpp"
#include "commands/text_layout.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "model/explain.hpp"
#include "options/survey.hpp"
#include "predict/predict_file.hpp"
#include "predict/predict_frame.hpp"
#include "predict/table_bands.hpp"
#include "table/table_options.hpp"

namespace limno {
namespace {

constexpr Option model_input = input("model", "MODEL", "A model from limno fit, world:TARGET or formula:NAME");
constexpr Option table_input = input("table", "TABLE", "A table with the model's bands");

std::string summary_text(const Model& model, const PredictionCounts& result) {
  std::string text =
      fmt::format("Predicted {} for {} of {}", label(model.target), result.predicted, counted(result.rows, "row"));
  if (result.anchored > 0) text += fmt::format("; {} of them anchored to their flight's samples", result.anchored);
  if (result.flagged > 0) text += fmt::format("; {} of them flagged", result.flagged);
  return line(text) + evidence_lines(model);
}

JsonOut summary_json(const Model& model, const PredictionCounts& result) {
  return {{"target", model.target.name},
          {"unit", or_null(model.target.unit)},
          {"rows", result.rows},
          {"predicted", result.predicted},
          {"flagged", result.flagged},
          {"anchored", result.anchored},
          {"verdict",
           verdict_name(
               (result.sampled.rows > 0 ? model.model_for_sampled_flights() : model.new_flight).validation.verdict)},
          {"evidence", evidence_name(model.new_flight.validation.evidence)}};
}

Summary summary_for(const LoadedModel& loaded, const PredictionCounts& counts) {
  const Model& model = loaded.predictor().model();
  return summary_of(summary_text(model, counts), summary_json(model, counts));
}

std::string summary_text(const ClassPredictions& result) {
  std::string text = fmt::format("Classed {} of {}", result.predicted, counted(result.rows, "row"));
  if (result.with_one_missing > 0) text += fmt::format("; {} of them with one input missing", result.with_one_missing);
  if (result.beyond > 0) text += fmt::format("; {} beyond the range that the model learned from", result.beyond);
  if (!result.assessment) return line(text);
  return line(text) +
         line(fmt::format("Accuracy against {}: {}", result.truth, accuracy_text(result.assessment->scores))) +
         class_lines(result.assessment->scores, result.classes);
}

JsonOut summary_json(const ClassPredictions& result) {
  return {{"rows", result.rows},
          {"predicted", result.predicted},
          {"with_one_missing", result.with_one_missing},
          {"beyond_samples", result.beyond},
          {"truth", result.assessment ? JsonOut(result.truth) : JsonOut()},
          {"scores", result.assessment ? assessment_entry(*result.assessment, result.classes) : JsonOut()}};
}

PredictOptions options_from(const Arguments& arguments, const LoadedModel& model) {
  if (model.classifier() && arguments.has(option::limit))
    fail_usage("a model of classes has no values for {}. Leave it out", option::limit);
  if (!model.classifier() && arguments.has(option::truth))
    fail_usage("{} is for a model of classes. Leave it out", option::truth);
  return {.scaling = band_scaling_from(arguments), .limit = arguments.number(option::limit)};
}

Summary run(const Arguments& arguments, const Job& job) {
  const Path model_path = arguments.path(model_input);
  const Path table = arguments.path(table_input);
  const Path output = arguments.path(option::output);
  Staging staging(output.parent_path(), {model_path, table, arguments.path(option::spectra)});
  const Path staged = staging.add(output.filename());
  const LoadedModel named(model_path);
  const TableOptions table_options = spectra_table_options_from(arguments);
  std::optional<LoadedModel> bound;
  const LoadedModel& model = named.needs_bands() ? bound.emplace(named, bands_of_table(table, table_options)) : named;
  const PredictOptions options = options_from(arguments, model);
  Summary summary;
  if (const Classifier* classifier = model.classifier()) {
    const ClassPredictions result =
        predict_file(*classifier, table, table_options, arguments.text(option::truth), options.scaling, staged, job);
    summary = summary_of(summary_text(result), summary_json(result));
  } else {
    summary = summary_for(model, predict_file(model.predictor(), table, table_options, options, staged, job));
  }
  staging.commit();
  return summary;
}

}  // namespace

TableResult predict_step(const LoadedModel& model, const TableSource& source, const Arguments& arguments,
                         const Job& job) {
  const TableOptions table_options = spectra_table_options_from(arguments);
  if (model.needs_bands())
    return predict_step(LoadedModel(model, bands_of_table(source, table_options)), source, arguments, job);
  const PredictOptions options = options_from(arguments, model);
  const Table table = read_table(source, table_options);
  const Columns columns(table, table_options.units);
  std::ranges::for_each(columns.warnings(), job.warn);
  TableResult predicted;
  if (const Classifier* classifier = model.classifier()) {
    ClassPredictions result =
        predict_classes(*classifier, table, columns, arguments.text(option::truth), options.scaling, job);
    predicted = {.summary = summary_of(summary_text(result), summary_json(result)), .table = std::move(result.table)};
  } else {
    const PredictResult result = predict_table(model.predictor(), table, columns, options, job);
    predicted = {.summary = summary_for(model, result), .table = with_predictions(table, columns, result)};
  }
  predicted.added.assign_range(std::span(predicted.table.header).subspan(table.header.size()));
  return predicted;
}

std::optional<NumericPredictions> predict_step(const LoadedModel& model, const Frame& frame, const Arguments& arguments,
                                               const Job& job) {
  if (model.classifier()) return std::nullopt;
  if (model.needs_bands()) {
    constexpr std::size_t telling_rows = 1000;
    const Table head = frame.cells(all_rows(frame.header.size()), all_rows(std::min(frame.rows, telling_rows)));
    return predict_step(LoadedModel(model, bands_of_table(head, spectra_table_options_from(arguments))), frame,
                        arguments, job);
  }
  std::optional<PredictResult> result = predict_numbers(model.predictor(), frame, spectra_table_options_from(arguments),
                                                        options_from(arguments, model), job);
  if (!result) return std::nullopt;
  return NumericPredictions{summary_for(model, *result), std::move(*result)};
}

Command predict_command() {
  Command command{.name = "predict",
                  .purpose = "Apply a model to a table",
                  .inputs = {model_input, table_input},
                  .options = {output_option("TABLE", "The input's columns, then predicted, lower, upper and flags"),
                              option::limit, option::truth},
                  .run = run};
  return command.take(spectra_table_options());
}

}  // namespace limno
