#include "workflow/fit.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "model/model_file.hpp"
#include "workflow/study.hpp"

namespace limno {

FitResult fit_table(const Table& table, const Columns& columns, const FitOptions& options, const Observer& observer) {
  PreparedStudy prepared = prepare_study(table, columns, options);
  const Study& study = prepared.study;
  const Recipe recipe = make_recipe(options.recipe, std::move(prepared.features));
  if (study.rows.target.size() < min_samples && !prepared.left_out.empty()) {
    const LeftOut& first = prepared.left_out.front();
    fail(
        "{}: too few samples: {} of {} can be used for {}, and at least {} are needed. For example, {} was left out "
        "because {}",
        table.source, study.rows.target.size(), table.records.size(), study.target.name, min_samples, first.place,
        first.reason);
  }
  if (prepared.censored > 0) {
    observer.warn(fmt::format("{} has {} given as a limit: <x counts as x/2, and >x as x", study.target.name,
                              counted(prepared.censored, "value")));
  }

  const Progress progress = observer.begin("Fitting " + study.target.name);
  FitResult result{.model = with_place(table.source, [&] { return train(recipe, study, options.seed, progress); }),
                   .records = std::move(prepared.records),
                   .left_out = std::move(prepared.left_out),
                   .floored = prepared.floored};
  result.model.recipe = options.recipe;
  return result;
}

FitResult fit_to_file(const Path& table_path, const TableOptions& table_options, const FitOptions& options,
                      const Path& output, const Observer& observer) {
  Staging staging(output.parent_path(), {table_path});
  const Path staged = staging.add(output.filename());
  const Table table = read_table(table_path, table_options);
  std::ranges::for_each(table.skipped, observer.warn);
  const Columns columns(table, table_options.units);
  if (const auto target = columns.find(options.target)) columns.require_plausible(*target);
  FitResult result = fit_table(table, columns, options, observer);
  write_file(staged, to_json(result.model));
  staging.commit();
  return result;
}

}  // namespace limno
