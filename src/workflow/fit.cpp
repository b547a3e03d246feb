#include "workflow/fit.hpp"

#include <algorithm>

#include "core/error.hpp"

#include "model/model_file.hpp"
#include "workflow/study.hpp"

namespace limno {

Model fit_study(const Study& study, const FitOptions& options, const std::string& source, const Observer& observer) {
  const Pipeline pipeline = make_pipeline(options.recipe, options.settings);
  const Progress progress = observer.begin("Fitting " + study.target.name);
  Model model = with_place(source, [&] { return train(pipeline, study, options.seed, progress); });
  model.recipe = options.recipe;
  model.settings = options.settings;
  return model;
}

FitResult fit_table(const Table& table, const Columns& columns, const FitOptions& options, const Observer& observer) {
  // A bad setting is named before a bad table.
  make_pipeline(options.recipe, options.settings);
  PreparedStudy prepared = prepare_study(table, columns, options, observer);
  return {.model = fit_study(prepared.study, options, table.source, observer),
          .records = std::move(prepared.records),
          .left_out = std::move(prepared.left_out),
          .floored = prepared.floored};
}

FitResult fit_to_file(const Path& table_path, const TableOptions& table_options, const FitOptions& options,
                      const Path& output, const Observer& observer) {
  Staging staging(output.parent_path(), {table_path, table_options.spectra});
  const Path staged = staging.add(output.filename());
  const Table table = read_table(table_path, table_options);
  const Columns columns(table, table_options.units);
  std::ranges::for_each(columns.warnings(), observer.warn);
  if (const auto target = columns.find(options.target)) columns.require_plausible(*target);
  FitResult result = fit_table(table, columns, options, observer);
  write_file(staged, to_json(result.model));
  staging.commit();
  return result;
}

}  // namespace limno
