#include "samples/feature_choice.hpp"

#include <algorithm>
#include <tuple>

#include "core/error.hpp"
#include "core/text.hpp"
#include "options/survey.hpp"
#include "options/table.hpp"

namespace limno {
namespace {

/// Splits at the commas that are not inside brackets.
std::vector<std::string> split_items(const std::string& list) {
  std::vector<std::string> items;
  int depth = 0;
  for (const std::string& piece : split(list, ',')) {
    if (depth > 0) {
      items.back() += "," + piece;
    } else {
      items.push_back(piece);
    }
    for (const char c : piece) {
      if (c == '(' || c == '[') ++depth;
      if (c == ')' || c == ']') --depth;
    }
  }
  return items;
}

Rows bands_within(const Table& table, const Columns& columns, WavelengthWindow window) {
  Rows bands = columns.bands();
  std::erase_if(bands, [&](std::size_t column) {
    return !window.contains(columns[column].wavelength_nm) ||
           std::ranges::all_of(table.records, [&](const Record& record) { return is_blank(record.cells[column]); });
  });
  if (bands.empty()) {
    fail_at(Code::missing_band, table.source,
            "no column is a band from {} to {} nm. A band's header is its wavelength, such as 560: make such a table "
            "with limno match, or name other columns with {}",
            window.from_nm, window.to_nm, option::features);
  }
  return bands;
}

/// Parses a list of features into formulas whose inputs are numbered by the table's columns.
std::vector<Formula> parse_features(const Table& table, const Columns& columns, const std::string& list,
                                    WavelengthWindow window) {
  const auto column_of = [&](const std::string& name) {
    if (const auto nm = parse_wavelength(name)) return require_band(table, columns, *nm);
    const std::size_t column = columns.require(name, "use as a feature");
    if (describes_sample(columns[column].role))
      fail(Code::bad_feature, "\"{}\" describes the sample, and cannot be a feature. Take it out of {}", name,
           option::features);
    return column;
  };
  std::vector<Formula> formulas;
  for (const std::string& item : split_items(list)) {
    if (casefold(item) == "bands") {
      for (const std::size_t band : bands_within(table, columns, window)) formulas.push_back(input_formula(band));
    } else if (columns.find(item)) {
      formulas.push_back(input_formula(column_of(item)));
    } else {
      formulas.push_back(parse_formula(item, column_of));
    }
  }
  return formulas;
}

}  // namespace

std::size_t require_band(const Table& table, const Columns& columns, double wavelength_nm) {
  const std::vector<double> wavelengths = columns.wavelengths_nm();
  const auto band = find_band(wavelengths, wavelength_nm);
  if (!band) {
    fail_at(Code::missing_band, table.source,
            "the {} nm band is missing: the table has {}, and a band may differ by {} nm at most. Give a table with "
            "that band",
            band_name(wavelength_nm), list_bands(wavelengths), band_tolerance_nm);
  }
  return columns.bands()[*band];
}

std::vector<Input> describe_inputs(const Columns& columns, const Rows& sources) {
  std::vector<Input> inputs;
  for (const std::size_t column : sources) {
    const ColumnMeaning& meaning = columns[column];
    inputs.push_back({.name = meaning.name, .unit = meaning.unit});
    if (meaning.role == Role::band) inputs.back().wavelength_nm = meaning.wavelength_nm;
  }
  return inputs;
}

std::optional<std::size_t> find_input(const Table& table, const Columns& columns, const Input& input) {
  if (input.wavelength_nm) return require_band(table, columns, *input.wavelength_nm);
  const std::optional<std::size_t> column = columns.find(input.name);
  // An input that goes by a header may have been fitted on that column's numbers as they were typed.
  const Conversion conversion = read_header(input.name).conversion.value_or(Conversion());
  if (column && conversion != Conversion() && columns[*column].name != input.name && !columns[*column].declared)
    fail_at(Code::unknown_unit, table.source,
            "the model does not say whether it was fitted on \"{}\" as typed or in {}. Fit it again, or for numbers as "
            "typed give {}",
            input.name, columns[*column].unit.value_or(""),
            option::unit(fmt::format("{}={}", input.name, columns[*column].unit.value_or(""))));
  return column;
}

FeatureChoice choose_features(const Table& table, const Columns& columns, const std::string& list,
                              WavelengthWindow window, std::size_t target) {
  if (list.empty()) return {.columns = bands_within(table, columns, window)};

  FeatureChoice choice{.formulas = parse_features(table, columns, list, window)};
  std::vector<Step*> reads;
  for (Formula& formula : choice.formulas) {
    for (Step& step : formula.steps) {
      if (step.op != Op::input) continue;
      reads.push_back(&step);
      if (!std::ranges::contains(choice.columns, step.input)) choice.columns.push_back(step.input);
    }
  }
  if (choice.columns.empty())
    fail_usage("{} names no band or column. Give bands by their wavelength in nm, such as 730/650", option::features);
  if (std::ranges::contains(choice.columns, target))
    fail(Code::bad_feature, "\"{}\" is the target, and cannot also be a feature. Take it out of {}",
         columns[target].name, option::features);
  std::ranges::sort(choice.columns, {}, [&](std::size_t c) {
    return std::tuple(columns[c].role != Role::band, columns[c].wavelength_nm, c);
  });
  // The formulas are renumbered to read the model's inputs instead of the table's columns.
  for (Step* step : reads)
    step->input = static_cast<std::uint32_t>(std::ranges::find(choice.columns, step->input) - choice.columns.begin());
  return choice;
}

}  // namespace limno
