#include "predict/predict_file.hpp"

#include <set>

#include "core/error.hpp"
#include "table/dates.hpp"
#include "table/parts.hpp"

namespace limno {
namespace {

/// Predicts one part on any thread. It gives `write` the table with its new columns, and returns what is left to do in
/// order.
using PredictPart = std::function<InOrder(Table& part, const Columns& columns, const Job& job,
                                          const std::function<void(const Table&)>& write)>;

void predict_parts(const Path& path, const TableOptions& options, const PredictPart& predict, const Path& output,
                   const Job& job) {
  // The first part is done before any other starts.
  bool has_begun = false;
  RowWarnings skipped(job);
  std::set<Code> said;
  const auto work = [&](Table& part) -> InOrder {
    const Columns columns(part, options.units);
    std::vector<Message> warnings = has_begun ? part.skipped : columns.warnings();
    const Job noting{.warn = [&](const Message& warning) { warnings.push_back(warning); }};
    std::string csv;
    InOrder rest = predict(part, columns, noting, [&](const Table& predicted) {
      if (!has_begun) csv = to_csv(predicted);
      for (std::size_t r = 0; has_begun && r < predicted.records.size(); ++r)
        append_csv(csv, predicted.records[r].cells);
    });
    return [&, text = std::move(csv), notes = std::move(warnings), finish = std::move(rest)] {
      // Later parts would say the same of the same columns.
      for (const Message& note : notes) {
        const bool is_new = said.insert(note.code).second || !has_begun;
        if (note.code == Code::skipped_row) {
          skipped.add(note);
        } else if (is_new) {
          job.warn(note);
        }
      }
      has_begun = true;
      append_to_file(output, text);
      finish();
    };
  };
  for_each_part(path, options, work, job.begin("Predicting"));
  skipped.finish();
}

/// One part of a table may leave open what the whole shows.
DateOrder order_of_dates(const Path& path, const TableOptions& options) {
  std::optional<FormatSearch> search;
  const auto add_part = [&](Table& part) -> InOrder {
    return [&, table = std::move(part)] {
      const auto column = Columns(table, options.units).find(Role::date);
      if (column && !search) search = start_search(table, {*column});
      for (std::size_t r = 0; column && search && r < table.records.size(); ++r) {
        if (!is_blank(table.records[r].cells[*column]))
          add_row(*search, table, r, {*column}, spell_row(table, r, {*column}));
      }
    };
  };
  // Dates that cannot be read are reported with the predictions.
  if (!attempt([&] { for_each_part(path, options, add_part); }) || !search) return options.date_order;
  return search->choose().transform(&DateFormat::order).value_or(options.date_order);
}

bool leaves_order_open(const Table& part, const Columns& columns) {
  const auto column = columns.find(Role::date);
  return column && std::ranges::any_of(part.records, [&](const Record& record) {
           const std::optional<Spelling> date = spell_date(record.cells[*column]);
           return date && shape_of(date->day) != 0;
         });
}

}  // namespace

PredictionCounts predict_file(const RowPredictor& predictor, const Path& table, const TableOptions& table_options,
                              const PredictOptions& options, const Path& output, const Job& job) {
  PredictionCounts counts;
  std::optional<DateOrder> order;
  const auto predict = [&](Table& part, const Columns& columns, const Job& noting, const auto& write) -> InOrder {
    if (!order)
      order = !predictor.model().flights.empty() && leaves_order_open(part, columns)
                  ? order_of_dates(table, table_options)
                  : part.date_order;
    part.date_order = order.value_or(part.date_order);
    const PredictResult result = predict_part(predictor, part, columns, options, noting);
    write(with_predictions(part, columns, result));
    return [&counts, own = static_cast<const PredictionCounts&>(result)] { counts.add(own); };
  };
  predict_parts(table, table_options, predict, output, job);
  predictor.warn_of(counts, job);
  return counts;
}

ClassPredictions predict_file(const Classifier& classifier, const Path& table, const TableOptions& table_options,
                              const std::string& truth, BandScaling scaling, const Path& output, const Job& job) {
  ClassTally tally(classifier);
  const auto predict = [&](Table& part, const Columns& columns, const Job& noting, const auto& write) -> InOrder {
    ClassedPart classed = class_part(classifier, part, columns, truth, scaling, noting);
    write(classed.predictions.table);
    return [&tally, own = std::move(classed)] { tally.add(own); };
  };
  predict_parts(table, table_options, predict, output, job);
  return tally.finish(job);
}

}  // namespace limno
