#include "training/table_to_samples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "core/error.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "options/imagery.hpp"
#include "options/survey.hpp"
#include "recipe/features.hpp"
#include "samples/convolve_table.hpp"
#include "samples/feature_choice.hpp"
#include "samples/matchup_schema.hpp"
#include "spectra/cameras.hpp"
#include "training/replicates.hpp"
#include "validate/unvalidated.hpp"
#include "world/built_in.hpp"

namespace limno {
namespace {

/// Floors a row's bands, or says why they cannot be water's.
std::expected<Flags, std::string> floor_spectrum(std::vector<float>& values, const std::vector<Input>& inputs) {
  Flags flags = 0;
  bool all_floored = true;
  // The bands come first among the inputs.
  std::size_t bands = 0;
  while (bands < inputs.size() && inputs[bands].wavelength_nm) ++bands;
  for (std::size_t band = 0; band < bands; ++band) {
    const float given = values[band];
    const Flags found = apply_floor(values[band]);
    if (found & flag::impossible)
      return std::unexpected(
          fmt::format("its reflectance at {} nm is {}, which is impossible", inputs[band].name, given));
    if (found == 0) all_floored = false;
    flags |= found;
  }
  constexpr std::size_t least_bands_to_reject = 3;
  if (all_floored && bands >= least_bands_to_reject)
    return std::unexpected("its reflectance is about zero in every band, which is impossible");
  return flags;
}

/// The value that `match` recorded in every row, if it did.
std::optional<double> read_setting(const Table& table, const Columns& columns, const std::string& name,
                                   const Rows& records) {
  const auto column = columns.find(name);
  if (!column || records.empty()) return std::nullopt;
  const auto value_in = [&](std::size_t record) -> std::optional<double> {
    if (const auto value = read_value(table, columns, record, *column)) return *value;
    return std::nullopt;
  };
  for (const std::size_t record : records) {
    if (value_in(record) != value_in(records.front())) {
      fail_at(Code::mismatched_inputs, table.place(record),
              "{} differs from the first sample's, and a model has one way of preparing spectra. Match every flight "
              "with the same settings",
              name);
    }
  }
  return value_in(records.front());
}

/// `footprint` with the steps that the samples share. One sample with relative values makes the whole relative.
Preprocessing read_steps(const Table& table, const Columns& columns, const Rows& records,
                         const Preprocessing& footprint) {
  const auto column = columns.find(steps_column);
  if (!column || records.empty()) return footprint;
  Preprocessing shared = with_steps(footprint, table.records[records.front()].cells[*column]);
  for (const std::size_t record : records) {
    Preprocessing own = with_steps(footprint, table.records[record].cells[*column]);
    shared.is_relative = own.is_relative = shared.is_relative || own.is_relative;
    if (own != shared)
      fail(Code::mismatched_inputs,
           "{} differs between the samples, and a model has one way of preparing spectra. Match every flight with the "
           "same settings",
           steps_column);
  }
  return shared;
}

TableSamples samples_from_convolved(const Table& table, const Columns& columns, FitOptions options, const Job& job) {
  const std::string camera = find_camera(std::exchange(options.to_camera, "")).name();
  const std::optional<Table> broad = convolve_table(table, columns, camera, std::exchange(options.scaling, {}));
  if (!broad)
    fail_at(Code::missing_band, table.source,
            "{} cannot be convolved to the bands of {}, which takes at least three within each. Leave out {}",
            list_bands(columns.wavelengths_nm()), camera, option::to_camera);
  TableSamples samples = samples_from_table(*broad, Columns(*broad, columns.declared_units()), options, job);
  samples.data.preprocessing.to_camera = camera;
  return samples;
}

void require_finite_features(const Table& table, const TableSamples& samples) {
  for (const Formula& feature : samples.data.features) {
    const std::vector<float> values = feature_values(feature, samples.data.rows.inputs);
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (!std::isfinite(values[row]))
        fail_at(Code::bad_feature, table.place(samples.records[row]),
                "the feature {} has no finite value here. Change the formula",
                to_text(feature, samples.data.space().names));
    }
  }
}

void require_samples(const Table& table, const TableSamples& samples) {
  if (samples.records.size() < min_samples && !samples.left_out.empty()) {
    const LeftOut& first = samples.left_out.front();
    fail_at(Code::too_few_samples, table.source,
            "too few samples: {} of {} can be used for {}, and at least {} are needed. For example, {} was left out "
            "because {}",
            samples.records.size(), table.records.size(), samples.data.target.name, min_samples, first.place,
            first.reason);
  }
  with_context(table.source, [&] { require_enough(samples.data); });
}

/// A sonde reads a little below zero in clear water, but a code for a missing value is far below.
void require_no_codes(const Table& table, const TableSamples& samples) {
  const std::vector<double>& values = samples.data.rows.target;
  const auto lowest = std::ranges::min_element(values);
  if (*lowest >= 0) return;
  constexpr double highest_to_deepest = 10;
  const double upper_quartile = quantile(values, 0.75);
  const double deepest_plausible = std::min(std::ranges::max(values) / highest_to_deepest, upper_quartile);
  if (-*lowest <= deepest_plausible) return;
  fail_at(Code::implausible_value, table.place(samples.records[static_cast<std::size_t>(lowest - values.begin())]),
          "{} is {}, which is impossible. If it marks a missing value, leave the cell blank", samples.data.target.name,
          *lowest);
}

void shift_target(const Table& table, const ColumnMeaning& meaning, TableSamples& samples, const Job& job) {
  TrainingData& data = samples.data;
  std::vector<double>& values = data.rows.target;
  if (values.empty()) return;
  data.target.shift = shift_for(values);
  if (data.target.shift == 0) return;
  if (meaning.role == Role::parameter && meaning.parameter->name != "temp") require_no_codes(table, samples);
  const auto not_positive = std::ranges::count_if(values, [](double value) { return value <= 0; });
  job.warn(message(
      Code::bad_value,
      "{} has {} of zero or less, down to {}, so it has no relative or log error. Blank any that mark a missing value",
      data.target.name, counted(static_cast<std::size_t>(not_positive), "value"), rounded(std::ranges::min(values))));
  for (double& value : values) value += data.target.shift;
}

std::size_t find_target(const Table& table, const Columns& columns, const std::string& name) {
  const std::size_t column = columns.require(name, "use as the target");
  const Role role = columns[column].role;
  if (describes_sample(role) || role == Role::band)
    fail_at(Code::bad_value, table.source, "\"{}\" is not a measurement of the water. Choose another target", name);
  return column;
}

/// Keeps each record that has a target and possible inputs, and lists the others as left out.
void read_rows(const Table& table, const Columns& columns, std::size_t target, const Rows& input_columns,
               BandScaling scaling, TableSamples& samples) {
  TrainingData& data = samples.data;
  const auto leave = [&](std::size_t record, const std::string& reason) {
    samples.left_out.push_back(leave_out(table, columns, record, phrase("{}", reason)));
  };
  std::vector<std::vector<float>> rows;
  std::vector<std::size_t> impossible;
  for (std::size_t record = 0; record < table.records.size(); ++record) {
    const auto value = read_value(table, columns, record, target);
    if (!value) {
      leave(record, value.error());
      continue;
    }
    auto inputs = read_inputs(table, columns, record, input_columns, scaling);
    if (!inputs) {
      leave(record, inputs.error());
      continue;
    }
    const auto flags = floor_spectrum(*inputs, data.inputs);
    if (!flags) {
      impossible.push_back(samples.left_out.size());
      leave(record, flags.error());
      continue;
    }
    if (*flags != 0) ++samples.floored;
    rows.push_back(std::move(*inputs));
    data.rows.target.push_back(*value);
    data.ids.push_back(columns.id(record));
    samples.records.push_back(record);
  }
  // The few rows that look possible at a wrong scale are no more right than the rest.
  if (impossible.size() > rows.size()) {
    const LeftOut& first = samples.left_out[impossible.front()];
    fail_at(Code::unknown_scale, table.source,
            "most spectra are not reflectance from 0 to 1. For example, {}: {}. Give {} (0.01 for percent, 1e-4 for "
            "Sentinel-2 numbers)",
            first.place, first.reason, option::scale);
  }
  data.rows.inputs = Matrix::from_rows(rows, input_columns.size());
}

/// The preprocessing that `match` recorded in the table.
Preprocessing read_preprocessing(const Table& table, const Columns& columns, const Rows& records) {
  const Preprocessing footprint{
      .radius_m = std::max(0.0, read_setting(table, columns, radius_column, records).value_or(0)),
      .ndwi_min = read_setting(table, columns, ndwi_column, records)};
  return with_context(table.source, [&] { return read_steps(table, columns, records, footprint); });
}

void read_level_factors(const Table& table, const Columns& columns, TableSamples& samples) {
  const auto column = columns.find(factors_column);
  if (!column) return;
  for (const auto [record, source] : std::views::zip(samples.records, samples.data.sources)) {
    if (!source.flight) continue;
    samples.data.flights[*source.flight].known.factors =
        with_context(table.place(record), [&] { return parse_level_factors(table.records[record].cells[*column]); });
  }
}

/// Replicates always share a group. So do the rows with one value in the column `group`, if it is given.
void assign_groups(const Table& table, const Columns& columns, const std::string& group, TableSamples& samples,
                   const Job& job) {
  TrainingData& data = samples.data;
  const Rows replicates = find_replicates(data, table, columns, samples.records, job);
  data.rows.groups = join_groups(equal_inputs_on_a_flight(data), replicates);
  for (std::size_t row = 0; row < data.sources.size(); ++row) data.sources[row].sample = data.rows.groups[row];
  if (group.empty()) return;
  data.group_name = columns[columns.require(group, "group by")].name;
  data.rows.groups = join_groups(groups_by_column(table, columns, group, samples.records), data.rows.groups);
}

}  // namespace

TableSamples samples_from_table(const Table& table, const Columns& columns, const FitOptions& options, const Job& job) {
  if (!options.features.empty() && (sets_key(options.settings, "formulas") || sets_key(options.settings, "bands"))) {
    fail_usage(
        "{} replaces a recipe's formulas, so the settings formulas and bands would do nothing. Leave one or the other "
        "out",
        option::features);
  }
  if (!options.to_camera.empty()) return samples_from_convolved(table, columns, options, job);
  const std::size_t target = find_target(table, columns, options.target);
  FeatureChoice choice = choose_features(table, columns, options.features, options.wavelengths, target);
  TableSamples samples{.data = TrainingData{.features = std::move(choice.formulas)}};
  TrainingData& data = samples.data;
  data.target = {.name = columns[target].name, .unit = columns[target].unit};
  data.inputs = describe_inputs(columns, choice.columns);

  read_rows(table, columns, target, choice.columns, options.scaling, samples);
  data.preprocessing = read_preprocessing(table, columns, samples.records);
  shift_target(table, columns[target], samples, job);
  assign_groups(table, columns, options.group, samples, job);
  read_level_factors(table, columns, samples);
  require_finite_features(table, samples);
  if (options.must_validate || !takes_errors_from_other_lakes(recipe_spec(options.recipe, options.settings), data)) {
    require_samples(table, samples);
  } else if (const auto doubt = doubt_of_rrs(data.rows.inputs); doubt && !says_scale(columns, options.scaling)) {
    job.warn(*doubt);
  }
  const auto censored = static_cast<std::size_t>(std::ranges::count_if(
      samples.records, [&](std::size_t record) { return columns.read(record, target).kind != Reading::Kind::value; }));
  if (censored > 0)
    job.warn(message(Code::bad_value, "{} has {} given as a limit: <x counts as x/2, and >x as x", data.target.name,
                     counted(censored, "value")));
  return samples;
}

}  // namespace limno
