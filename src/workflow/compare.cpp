#include "workflow/compare.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "workflow/comparison_tables.hpp"
#include "workflow/study.hpp"

namespace limno {

CompareResult compare_to_folder(const Path& table_path, const TableOptions& table_options,
                                const CompareOptions& options, const Path& folder, const Observer& observer) {
  const std::vector<Contender> contenders = list_contenders(options.families, options.fit.settings);
  const auto oversampling =
      std::ranges::find(contenders, true, [](const Contender& row) { return row.pipeline.steps.oversample; });
  const Steps& steps = (oversampling == contenders.end() ? contenders.back() : *oversampling).pipeline.steps;
  Staging staging(folder, {table_path, table_options.spectra});
  const Path page = staging.add("compare.html");
  const Table table = read_table(table_path, table_options);
  const Columns columns(table, table_options.units);
  std::ranges::for_each(columns.warnings(), observer.warn);

  // Every target is read before the first search, so that a bad one stops the command at once.
  std::vector<Study> studies;
  for (const std::string& target : options.targets) {
    FitOptions fit = options.fit;
    fit.target = target;
    columns.require_plausible(columns.require(target, "use as the target"));
    PreparedStudy prepared = prepare_study(table, columns, fit, observer);
    if (prepared.study.target.shift != 0) {
      fail(
          "{}: {} reaches zero, and a comparison ranks recipes by relative errors. Write a non-detect as its limit, "
          "such as <0.01, or run limno fit for each recipe",
          table.source, target);
    }
    for (const LeftOut& sample : prepared.left_out)
      observer.warn(fmt::format("{}, {}: left out of {}: {}", table.source, sample.place, target, sample.reason));
    studies.push_back(std::move(prepared.study));
  }

  CompareResult result{.page_path = folder / page.filename()};
  for (Study& study : studies) {
    const Progress progress = observer.begin("Comparing " + study.target.name);
    Comparison comparison = with_place(table.source, [&] {
      return compare(std::move(study), contenders, options.holdout, options.fit.seed, progress);
    });
    std::vector<SplitSummary> splits = summarise_splits(comparison, steps);
    result.targets.push_back({.comparison = std::move(comparison), .splits = std::move(splits)});
  }
  write_file(page,
             comparison_html(table_path.filename().string(), result.targets, options.fit.settings, options.fit.seed));
  for (const auto& [name, written] : comparison_tables(result.targets)) write_file(staging.add(name), to_csv(written));
  staging.commit();
  return result;
}

}  // namespace limno
