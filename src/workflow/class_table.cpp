#include "workflow/class_table.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "standards/gauges.hpp"
#include "workflow/feature_choice.hpp"

namespace limno {
namespace {

constexpr std::size_t min_class_rows = 10;

/// Every column of measurements that is mostly filled. What `grade` and `predict` write would give the labels away.
Rows usual_columns(const Table& table, const Columns& columns, std::size_t target, WavelengthWindow window,
                   const Observer& observer) {
  Rows chosen;
  std::vector<std::string> sparse;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    const ColumnMeaning& meaning = columns[c];
    const std::string key = key_of(table.header[c]);
    const std::string_view own = std::string_view(key).substr(key.starts_with("input") ? 5 : 0);
    const bool is_limnos = find_key("grade index indexgrade predicted lower upper probability watertosamplem", own) ||
                           (table.header[c].starts_with("p_") && find_column(table, "probability")) ||
                           key.starts_with("footprint");
    if (c == target || meaning.role < Role::band || key.empty() || meaning.name.empty() || is_limnos ||
        (meaning.role == Role::band && !window.contains(meaning.wavelength_nm)))
      continue;
    std::size_t numbers = 0;
    for (std::size_t record = 0; record < table.records.size(); ++record)
      numbers += columns.read(record, c).has_number() ? 1 : 0;
    if (2 * numbers > table.records.size()) chosen.push_back(c);
    if (2 * numbers <= table.records.size() && numbers > 0) sparse.push_back(table.header[c]);
  }
  if (!sparse.empty())
    observer.warn(fmt::format("{}: not used, since most rows lack them: {}. Name them in --features to use them",
                              table.source, join_some(sparse)));
  return chosen;
}

Rows feature_columns(const Table& table, const Columns& columns, const FitOptions& options, std::size_t target,
                     const Observer& observer) {
  Rows chosen =
      options.features.empty() ? usual_columns(table, columns, target, options.wavelengths, observer) : Rows();
  for (const std::string& name : options.features.empty() ? std::vector<std::string>() : split(options.features, ',')) {
    for (const std::size_t column :
         fold(name) == "bands" ? columns.bands()
                               : Rows{columns.require(name, "use as a feature (for classes, a feature is a column)")}) {
      if (column == target) fail_usage("{} is the target, and cannot be a feature too", name);
      const bool is_outside = fold(name) == "bands" && !options.wavelengths.contains(columns[column].wavelength_nm);
      if (!std::ranges::contains(chosen, column) && !is_outside) chosen.push_back(column);
    }
  }
  if (!options.group.empty()) std::erase(chosen, columns.require(options.group, "group by"));
  if (chosen.empty()) fail("{}: there is no column of numbers to learn from. Name them with --features", table.source);
  return chosen;
}

/// Numbers in their order, and then text in its own.
void sort_classes(ClassStudy& study) {
  Rows order = all_rows(study.classes.size());
  std::ranges::sort(order, {}, [&](std::size_t k) {
    return std::pair(parse_double(study.classes[k]).value_or(INFINITY), fold(study.classes[k]));
  });
  Rows renumbered(order.size());
  put(all_rows(order.size()), order, renumbered);
  study.classes = take(study.classes, order);
  study.rows.labels = take(renumbered, study.rows.labels);
}

/// Rows with the same inputs are copies, unless the inputs take so few values that all of them are.
Rows groups_of(const Table& table, const Columns& columns, const std::string& group, const Rows& records,
               const std::vector<std::vector<float>>& values) {
  if (group.empty()) {
    const Rows copies = number_groups(values);
    return count_groups(copies) < std::max(min_class_rows, values.size() / 10) ? all_rows(values.size()) : copies;
  }
  const std::size_t column = columns.require(group, "group by");
  std::vector<std::string> names;
  for (const std::size_t record : records) names.push_back(fold(table.records[record].cells[column]));
  Rows groups = number_groups(names);
  if (count_groups(groups) < 3)
    fail("{}: \"{}\" has under three values, too few to hold any out. Group by another column", table.source, group);
  return groups;
}

ExplainingRule try_rule(const Standard& standard, const Gauges& gauges, const Rows& records, const Rows& labels,
                        const std::vector<std::string>& classes) {
  std::map<int, std::size_t> class_of;
  for (std::size_t k = 0; k < classes.size(); ++k) class_of[standard.find_grade(classes[k]).value_or(-1)] = k;
  ExplainingRule rule{.standard = standard.name};
  std::vector<Reading> readings(standard.limits.size());
  std::vector<Fault> faults(readings.size());
  for (std::size_t row = 0; row < records.size(); ++row) {
    gauges.read(records[row], readings, faults);
    const auto found = class_of.find(grade_of(standard, readings).reported());
    Decision decision{.chosen = found == class_of.end() ? (labels[row] + 1) % classes.size() : found->second,
                      .probabilities = std::vector<float>(classes.size())};
    decision.probabilities[decision.chosen] = 1;
    rule.accuracy += decision.chosen == labels[row] ? 1 : 0;
    rule.decisions.push_back(std::move(decision));
  }
  rule.accuracy /= static_cast<double>(records.size());
  return rule;
}

}  // namespace

ClassNames::ClassNames(std::vector<std::string> classes) : classes_(std::move(classes)) {
  for (std::size_t k = 0; k < classes_.size(); ++k) numbers_.emplace(fold(classes_[k]), k);
}

std::optional<std::size_t> ClassNames::number_of(const Table& table, std::size_t record, std::size_t column) {
  const std::string& cell = table.records[record].cells[column];
  // "None" is a class where the others are "light" and "heavy".
  if (is_blank(cell) && fold(cell) != "none") return std::nullopt;
  const Reading reading = read_cell(table, record, column);
  if (reading.kind == Reading::Kind::missing && fold(cell) != "none") return std::nullopt;
  const std::string label =
      reading.kind == Reading::Kind::value && reading.value == std::round(reading.value) ? to_text(reading) : cell;
  const auto [entry, is_new] = numbers_.emplace(fold(label), classes_.size());
  if (is_new) classes_.push_back(label);
  if (classes_.size() > max_classes)
    fail(
        "{}: \"{}\" has over {} different values, which is the limit for classes. For a measured quantity, leave out "
        "--classify",
        table.source, table.header[column], max_classes);
  return entry->second;
}

ClassReading read_class_inputs(const Table& table, const Columns& columns, std::size_t record,
                               const std::vector<ClassInput>& inputs,
                               const std::vector<std::optional<std::size_t>>& sources, BandScaling scaling) {
  ClassReading row;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    Fault fault = Fault::none;
    float value = NAN;
    if (const auto column = sources[i]) {
      Reading reading = columns.read(record, *column);
      fault = screen(reading,
                     {.parameter = columns[*column].role == Role::parameter ? columns[*column].parameter : nullptr});
      if (reading.has_number())
        value = read_inputs(table, columns, record, {*column}, scaling).value_or(std::vector{value}).front();
    }
    row.values.push_back(value);
    if (std::isnan(value))
      row.gaps.push_back(fmt::format(
          "{} {}", inputs[i].name, fault == Fault::none ? "missing" : fault_names.at(static_cast<std::size_t>(fault))));
  }
  return row;
}

std::vector<std::optional<std::size_t>> find_class_inputs(const Table& table, const Columns& columns,
                                                          const std::vector<ClassInput>& inputs,
                                                          std::size_t most_absent, const Observer& observer) {
  std::vector<std::optional<std::size_t>> sources;
  std::vector<std::string> absent;
  std::vector<Quantity> quantities;
  for (const ClassInput& input : inputs) {
    sources.push_back(input.wavelength_nm ? require_band(table, columns, *input.wavelength_nm)
                                          : columns.find(input.name));
    const auto column = sources.back();
    if (!column) absent.push_back(input.name);
    if (Quantity quantity = quantity_named(input.name); quantity.parameter != nullptr && input.unit)
      quantities.push_back(std::move(quantity));
    if (column && !input.unit && columns[*column].role == Role::parameter && columns[*column].conversion)
      observer.warn(fmt::format("{}: the model did not know the unit of {}, and gets it here in {}", table.source,
                                input.name, columns[*column].parameter->unit));
  }
  const Gauges gauges(table, columns, quantities);
  std::ranges::for_each(gauges.warnings(), observer.warn);
  gauges.require_plausible();
  if (absent.size() > most_absent)
    fail("{}: the model needs {}, which it lacks. If another header holds one, name it with --column \"HEADER={}\"",
         table.source, join_some(absent), absent.front());
  if (!absent.empty())
    observer.warn(fmt::format("{}: there is no {}, so every row is classed without it", table.source, absent.front()));
  return sources;
}

ClassStudy prepare_class_study(const Table& table, const Columns& columns, const FitOptions& options,
                               const Observer& observer) {
  if (!options.to_camera.empty()) fail_usage("--to-camera is not for classes. Leave it out");
  if (table.records.size() > max_class_rows)
    fail("{}: it has over {} rows, which is the limit for learning classes. Take a sample of them", table.source,
         max_class_rows);
  const std::size_t target = columns.require(options.target, "use as the target");
  ClassStudy study{.target = table.header[target]};
  std::vector<std::optional<std::size_t>> sources;
  for (const std::size_t column : feature_columns(table, columns, options, target, observer)) {
    const ColumnMeaning& meaning = columns[column];
    study.inputs.push_back(
        {.name = meaning.name,
         .unit = meaning.unit,
         .wavelength_nm = meaning.role == Role::band ? std::optional(meaning.wavelength_nm) : std::nullopt});
    sources.emplace_back(column);
  }
  find_class_inputs(table, columns, study.inputs, study.inputs.size(), observer);

  ClassNames names;
  std::vector<std::vector<float>> values;
  for (std::size_t record = 0; record < table.records.size(); ++record) {
    ClassReading row = read_class_inputs(table, columns, record, study.inputs, sources, options.scaling);
    const auto label = row.gaps.empty() ? names.number_of(table, record, target) : std::nullopt;
    if (!label) {
      study.left_out.push_back(
          leave_out(table, columns, record, row.gaps.empty() ? "it has no class" : join_some(row.gaps, 5)));
      continue;
    }
    study.records.push_back(record);
    study.rows.labels.push_back(*label);
    values.push_back(std::move(row.values));
  }
  study.classes = names.classes();
  if (values.size() < min_class_rows || study.classes.size() < 2) {
    fail("{}: learning classes takes {} complete rows and two classes, and there are {} and {}{}", table.source,
         min_class_rows, values.size(), study.classes.size(),
         study.left_out.empty() ? ""
                                : fmt::format(". Left out, for example, is {}: {}", study.left_out.front().label(),
                                              study.left_out.front().reason));
  }
  sort_classes(study);
  study.rows.class_count = study.classes.size();
  study.rows.x = Matrix::from_rows(values, study.inputs.size());
  study.rows.groups = groups_of(table, columns, options.group, study.records, values);
  for (std::size_t i = 0; i < study.inputs.size(); ++i) {
    study.inputs[i].lowest = std::ranges::min(study.rows.x.column(i));
    study.inputs[i].highest = std::ranges::max(study.rows.x.column(i));
  }
  return study;
}

std::optional<ExplainingRule> find_rule(const Table& table, const Columns& columns, const Rows& records,
                                        const Rows& labels, const std::vector<std::string>& classes) {
  constexpr double least_agreement = 0.8;
  // Of equals the last wins, and so rivers before lakes.
  std::optional<ExplainingRule> best;
  for (const std::string& name : standard_names()) {
    const Standard standard = load_standard(name);
    auto rule = attempt(
        [&] { return try_rule(standard, Gauges(table, columns, quantities_of(standard)), records, labels, classes); });
    if (rule && rule->accuracy >= (best ? best->accuracy : least_agreement) &&
        assess_classes(rule->decisions, labels, classes.size()).verdict == Verdict::usable)
      best = std::move(*rule);
  }
  return best;
}

}  // namespace limno
