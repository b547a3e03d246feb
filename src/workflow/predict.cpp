#include "workflow/predict.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "model/model_file.hpp"
#include "workflow/feature_choice.hpp"
#include "workflow/predictor.hpp"

namespace limno {
namespace {

constexpr std::array<std::string_view, 4> added_columns{"predicted", "lower", "upper", "flags"};

Rows find_inputs(const Model& model, const Table& table, const Columns& columns) {
  Rows sources;
  for (const Input& input : model.inputs) {
    sources.push_back(input.wavelength_nm ? require_band(table, columns, *input.wavelength_nm)
                                          : columns.require(input.name, "give to the model"));
    columns.require_plausible(sources.back());
  }
  require_distinct_sources(model, sources, table.source);
  return sources;
}

/// The input as it was typed, with room for the results.
Table copy_input(const Table& table, const Columns& columns) {
  Table copy{.header = table.header, .records = table.records};
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (std::ranges::contains(added_columns, fold(copy.header[column]))) copy.header[column].insert(0, "input_");
    if (columns[column].role < Role::x) continue;
    for (std::size_t record = 0; record < copy.records.size(); ++record)
      copy.records[record].cells[column] = plain_cell(table, record, column);
  }
  for (const std::string_view name : added_columns) copy.header.emplace_back(name);
  return copy;
}

}  // namespace

PredictResult predict_table(const Model& model, const Table& table, const Columns& columns, BandScaling scaling) {
  const Rows sources = find_inputs(model, table, columns);
  Matrix inputs(table.records.size(), sources.size());
  std::vector<bool> complete(table.records.size());
  for (std::size_t record = 0; record < complete.size(); ++record) {
    const auto values = read_inputs(table, columns, record, sources, scaling);
    complete[record] = values.has_value();
    for (std::size_t i = 0; values && i < sources.size(); ++i) inputs[record, i] = (*values)[i];
  }

  const Predictions predictions = Predictor(model).predict(inputs);
  PredictResult result{.target = model.target, .table = copy_input(table, columns)};
  for (std::size_t record = 0; record < complete.size(); ++record) {
    const Flags flags = complete[record] ? predictions.flags[record] : flag::no_data;
    const bool has_value = (flags & (flag::no_data | flag::undefined)) == 0;
    std::vector<std::string>& cells = result.table.records[record].cells;
    for (const float value : predictions.values.row(record)) cells.push_back(has_value ? fmt::format("{}", value) : "");
    cells.push_back(flag_names(flags));
    if (has_value) ++result.predicted;
    if (has_value && flags != 0) ++result.flagged;
  }
  return result;
}

PredictResult predict_to_file(const Path& model_path, const Path& table_path, const TableOptions& table_options,
                              BandScaling scaling, const Path& output, const Observer& observer) {
  Staging staging(output.parent_path(), {model_path, table_path});
  const Path staged = staging.add(output.filename());
  const Model model = load_model(model_path);
  const Table table = read_table(table_path, table_options);
  const Columns columns(table, table_options.units);
  std::ranges::for_each(columns.warnings(), observer.warn);
  PredictResult result = predict_table(model, table, columns, scaling);
  if (model.validation.verdict == Verdict::no_skill)
    observer.warn("the model has no skill: its predictions are no better than the samples' mean");
  write_file(staged, to_csv(result.table));
  staging.commit();
  return result;
}

}  // namespace limno
