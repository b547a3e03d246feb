#include "comparison/compare.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "comparison/comparison_tables.hpp"
#include "core/error.hpp"
#include "training/table_to_samples.hpp"

namespace limno {
namespace {

/// The steps whose classes the table of splits shows: those of the first candidate that oversamples, or of the last.
Steps steps_to_describe(const std::vector<Candidate>& candidates) {
  for (const Candidate& candidate : candidates) {
    if (candidate.steps().oversample) return candidate.steps();
  }
  return candidates.back().steps();
}

/// Reads one target's samples, and warns of each that is left out.
TrainingData read_target(const Table& table, const Columns& columns, const std::string& target, FitOptions fit,
                         const Job& job) {
  fit.target = target;
  fit.must_validate = true;
  columns.require_plausible(columns.require(target, "use as the target"));
  TableSamples samples = samples_from_table(table, columns, fit, job);
  if (samples.data.target.shift != 0) {
    fail_at(Code::bad_value, table.source,
            "{} reaches zero, and a comparison ranks recipes by relative errors. Write a non-detect as its limit, "
            "such as <0.01, or run limno fit for each recipe",
            target);
  }
  for (const LeftOut& sample : samples.left_out)
    job.warn(message_at(Code::sample_left_out, fmt::format("{}, {}", table.source, sample.place), "left out of {}: {}",
                        target, sample.reason));
  return std::move(samples.data);
}

}  // namespace

CompareResult compare_to_folder(const Path& table_path, const TableOptions& table_options,
                                const CompareOptions& options, const Path& folder, const Job& job) {
  const std::vector<Candidate> candidates = list_candidates(options.families, options.fit.settings);
  const Steps steps = steps_to_describe(candidates);
  Staging staging(folder, {table_path, table_options.spectra});
  const Path page = staging.add("compare.html");
  const Table table = read_table(table_path, table_options);
  const Columns columns(table, table_options.units);
  std::ranges::for_each(columns.warnings(), job.warn);

  // Every target is read before the first search, so that a bad one stops the command at once.
  std::vector<TrainingData> training_data;
  for (const std::string& target : options.targets)
    training_data.push_back(read_target(table, columns, target, options.fit, job));

  CompareResult result{.page_path = folder / page.filename()};
  for (TrainingData& data : training_data) {
    const Progress progress = job.begin("Comparing " + data.target.name);
    Comparison comparison = with_context(table.source, [&] {
      return compare(std::move(data), candidates, options.holdout, options.fit.seed, progress);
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
