#include "predict/predict.hpp"

#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "samples/convolve_table.hpp"
#include "samples/feature_choice.hpp"
#include "samples/matchup_schema.hpp"
#include "world/built_in.hpp"

namespace limno {
namespace {

/// Relative values have an unknown factor, so they mean nothing to a model of true reflectance, or the reverse.
void require_same_scale(const Model& model, const Table& table, const Columns& columns) {
  const auto column = columns.find(steps_column);
  const bool is_relative = column && std::ranges::any_of(table.records, [&](const Record& record) {
                             return record.cells[*column].contains(relative_step);
                           });
  if (is_relative && !model.preprocessing.is_relative && !is_scale_free(model))
    fail_at(Code::unknown_scale, table.source,
            "its spectra are from a mosaic whose values are only relative, and the model's are not. Make the mosaic "
            "again with a panel");
  if (!is_relative && model.preprocessing.is_relative)
    fail_at(Code::unknown_scale, table.source,
            "the model learned from a mosaic whose values are only relative, and these spectra are not from one. Make "
            "the mosaic again with a panel");
}

PredictResult predict_records(const RowPredictor& predictor, const Table& table, const Columns& columns,
                              const PredictOptions& options, const Job& job) {
  const Rows sources = find_inputs(predictor.model(), table, columns);
  PredictionRows rows{.count = table.records.size()};
  rows.read = [&](std::size_t input, std::size_t first, std::span<float> values) {
    const std::size_t column = sources[input];
    for (std::size_t row = 0; row < values.size(); ++row)
      values[row] =
          as_input(read_value(table, columns, first + row, column).value_or(NAN), columns[column], options.scaling);
  };
  warn_of_rrs(predictor.model(), rows, columns, options.scaling, job);
  if (!predictor.model().flights.empty()) {
    rows.occasions = read_sample_locations(table, columns, Names::need_dates, job);
    rows.occasion_of_row.resize(rows.count);
    std::ranges::iota(rows.occasion_of_row, 0);
    rows.degrees = [&](std::size_t row) { return rows.occasions[row].degrees; };
  }
  return predictor.predict(rows, options.limit);
}

}  // namespace

void warn_of_rrs(const Model& model, const PredictionRows& rows, const Columns& columns, BandScaling scaling,
                 const Job& job) {
  constexpr std::size_t telling_rows = 1000;
  if (!is_built_in(model.recipe) || is_scale_free(model) || says_scale(columns, scaling)) return;
  Matrix first(std::min(rows.count, telling_rows), model.inputs.size());
  for (std::size_t input = 0; input < first.columns(); ++input) rows.read(input, 0, first.column(input));
  if (const auto doubt = doubt_of_rrs(first)) job.warn(*doubt);
}

Rows find_inputs(const Model& model, const Table& table, const Columns& columns) {
  require_same_scale(model, table, columns);
  Rows sources;
  for (const Input& input : model.inputs) {
    const std::optional<std::size_t> column = find_input(table, columns, input);
    sources.push_back(column ? *column : columns.require(input.name, "give to the model"));
    columns.require_plausible(sources.back());
  }
  require_distinct_sources(model, sources, table.source);
  return sources;
}

PredictResult predict_part(const RowPredictor& predictor, const Table& table, const Columns& columns,
                           const PredictOptions& options, const Job& job) {
  if (const std::string& camera = predictor.model().preprocessing.to_camera; !camera.empty()) {
    // Convolving applies the scaling.
    if (const std::optional<Table> broad = convolve_table(table, columns, camera, options.scaling))
      return predict_records(predictor, *broad, Columns(*broad, columns.declared_units()), {.limit = options.limit},
                             job);
  }
  return predict_records(predictor, table, columns, options, job);
}

PredictResult predict_table(const RowPredictor& predictor, const Table& table, const Columns& columns,
                            const PredictOptions& options, const Job& job) {
  PredictResult result = predict_part(predictor, table, columns, options, job);
  predictor.warn_of(result, job);
  return result;
}

std::span<const std::string_view> added_columns(const PredictResult& result) {
  static constexpr std::array<std::string_view, 5> names{"predicted", "lower", "upper", "flags", "exceedance"};
  return std::span(names).first(result.values.columns() + 1);
}

Table with_predictions(const Table& table, const Columns& columns, const PredictResult& result) {
  Table copy = copy_input(table, columns, added_columns(result));
  for (std::size_t row = 0; row < copy.records.size(); ++row) {
    std::vector<std::string>& cells = copy.records[row].cells;
    const bool has_value = !std::isnan(result.values[row, output::estimate]);
    for (std::size_t column = 0; column <= output::upper; ++column)
      cells.push_back(has_value ? fmt::format("{}", result.values[row, column]) : "");
    cells.push_back(flag_names(result.flags[row]));
    if (result.values.columns() > exceedance_column)
      cells.push_back(has_value ? fmt::format("{:.4f}", result.values[row, exceedance_column]) : "");
  }
  return copy;
}

}  // namespace limno
