// A sheet with a row for each result becomes one with a row for each sample.
#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "core/error.hpp"
#include "core/matrix.hpp"
#include "core/text.hpp"
#include "table/long_results.hpp"
#include "table/number.hpp"
#include "vocabulary/header.hpp"

namespace limno {
namespace {

/// What a result's name, fraction and unit say together.
struct Description {
  /// With any fraction that makes it another quantity, as dissolved phosphorus is.
  std::string name;
  std::string unit;
  Header header;

  [[nodiscard]] std::string text() const {
    const std::string key = key_of(unit);
    const bool is_there = key.empty() || key == key_of(name) || (read_header(name).unit && key_of(name).ends_with(key));
    return is_there ? name : fmt::format("{} ({})", name, unit);
  }
};

Description describe(const std::string& name, const std::string& fraction, const std::string& unit) {
  Description with{.name = is_blank(fraction) ? name : name + " " + fraction, .unit = unit};
  with.header = read_header(with.text());
  if (const Header band = read_header(name); band.role == Role::band) return {.name = name, .header = band};
  Description without{.name = name, .unit = unit};
  without.header = read_header(without.text());
  const bool is_whole =
      with.header.role == Role::parameter
          ? without.header.role == Role::parameter
          : !with.header.parameter && find_key("total unfiltered t totalrecoverable", key_of(fraction));
  return is_whole ? without : with;
}

/// One column of the wide table.
struct Quantity {
  std::string name;
  const Parameter* parameter = nullptr;
  /// Those of its results that have a number.
  std::set<const Description*> descriptions;

  /// One unit goes in the header. Several go in the cells, under the parameter's own name.
  [[nodiscard]] bool has_units_in_cells() const {
    return std::ranges::any_of(descriptions, [&](const Description* one) {
      return one->header.conversion != (*descriptions.begin())->header.conversion;
    });
  }
  [[nodiscard]] std::string header() const {
    if (descriptions.empty()) return name;
    if (has_units_in_cells()) return std::string(parameter->name);
    return std::ranges::min(descriptions | std::views::transform(&Description::text));
  }
};

struct Result {
  std::string text;
  const Description* description = nullptr;
};

/// The results of a table, and what each measures.
class Results {
 public:
  /// Takes the rejected ones out of the table.
  Results(Table& table, const LongColumns& columns) {
    std::erase_if(table.records, [&](const Record& record) { return !add(table, record, columns); });
    // A blank has no unit to tell which of its namesakes it belongs to.
    std::map<std::string, std::size_t> by_name;
    for (std::size_t q = 0; q < quantities.size(); ++q) by_name.emplace(casefold(quantities[q].name), q);
    for (std::size_t r = 0; r < all.size(); ++r) {
      if (numbers[r] != unplaced) continue;
      const auto [entry, is_new] = by_name.try_emplace(casefold(all[r].description->name), quantities.size());
      if (is_new) quantities.push_back({.name = all[r].description->name});
      numbers[r] = entry->second;
    }
  }

  std::vector<Result> all;
  /// For each result, its quantity.
  Rows numbers;
  std::vector<Quantity> quantities;

 private:
  static constexpr std::size_t unplaced = SIZE_MAX;

  const Description& description_of(const std::string& name, const std::string& fraction, const std::string& unit) {
    const auto [entry, is_new] = descriptions_.try_emplace({name, fraction, unit});
    if (is_new) entry->second = describe(name, fraction, unit);
    return entry->second;
  }

  bool add(Table& table, const Record& record, const LongColumns& columns) {
    const std::string fraction = fraction_in(table, record, columns);
    LongResult result = result_in(table, record, columns, false);
    const Description& description = description_of(record.cells[columns.name], fraction, result.unit);
    if (description.header.role == Role::parameter && !columns.codes.empty())
      result = result_in(table, record, columns, true);
    if (result.is_rejected) {
      table.skipped.push_back(message_at(Code::skipped_row, table.place_of_line(record.line),
                                         "skipped as a rejected result for {}", description.name));
      return false;
    }
    const bool lacks_unit = result.text.empty() || (result.unit.empty() && result.text == "ND");
    numbers.push_back(lacks_unit ? unplaced : quantity_of(description));
    all.push_back({std::move(result.text), &description});
    return true;
  }

  /// Units that can be converted share a column. Any other, such as percent beside mg/L, gets its own.
  std::size_t quantity_of(const Description& description) {
    if (const auto known = quantity_by_description_.find(&description); known != quantity_by_description_.end())
      return known->second;
    const bool converts = description.header.conversion.has_value();
    const auto [entry, is_new] = quantity_by_key_.try_emplace(
        {casefold(description.name), converts ? "" : "/" + Pieces(description.unit).key()}, quantities.size());
    if (is_new)
      quantities.push_back({.name = description.name, .parameter = converts ? description.header.parameter : nullptr});
    quantities[entry->second].descriptions.insert(&description);
    return quantity_by_description_[&description] = entry->second;
  }

  std::map<std::array<std::string, 3>, Description> descriptions_;
  std::map<const Description*, std::size_t> quantity_by_description_;
  std::map<std::pair<std::string, std::string>, std::size_t> quantity_by_key_;
};

/// Agencies name one parameter in several ways. Those that never meet in a sample are one column.
void merge_synonyms(Results& results, const Rows& samples) {
  std::map<const Parameter*, Rows> by_parameter;
  for (std::size_t q = 0; q < results.quantities.size(); ++q) {
    if (results.quantities[q].parameter) by_parameter[results.quantities[q].parameter].push_back(q);
  }
  for (const auto& [parameter, synonyms] : by_parameter) {
    std::map<std::size_t, std::size_t> quantity_in_sample;
    bool meet = false;
    for (std::size_t r = 0; synonyms.size() > 1 && r < samples.size(); ++r) {
      const std::size_t quantity = results.numbers[r];
      if (results.quantities[quantity].parameter == parameter)
        meet = meet || quantity_in_sample.try_emplace(samples[r], quantity).first->second != quantity;
    }
    if (meet || synonyms.size() == 1) continue;
    for (const std::size_t other : std::span(synonyms).subspan(1))
      results.quantities[synonyms.front()].descriptions.merge(results.quantities[other].descriptions);
    std::ranges::replace_if(
        results.numbers, [&](std::size_t q) { return results.quantities[q].parameter == parameter; }, synonyms.front());
  }
}

/// A name alone is in limno's unit, unless other results show that the lab uses another.
void require_units(const Table& table, const Results& results) {
  for (std::size_t r = 0; r < results.all.size(); ++r) {
    const Description& description = *results.all[r].description;
    const bool is_bare = description.unit.empty() && description.header.conversion &&
                         casefold(description.name) == description.header.parameter->name;
    if (is_bare && spells_reading(results.all[r].text) && results.all[r].text != "ND" &&
        results.quantities[results.numbers[r]].has_units_in_cells())
      fail_at(Code::unknown_unit, table.place(r),
              "this result for {} has no unit, and the others do. Give one on every row", description.name);
  }
}

/// USGS gives ammonia both as N and as NH4, each rounded.
bool restates(const Result& one, const Result& other) {
  // The value in limno's unit, and one step of its last digit.
  const auto read = [](const Result& result) {
    const Conversion conversion = result.description->header.conversion.value_or(Conversion());
    std::string text = result.text.substr(result.text.starts_with('<') ? 1 : 0);
    std::ranges::replace(text, ',', '.');
    const std::size_t decimals = text.contains('.') ? text.size() - text.find('.') - 1 : 0;
    return std::pair(conversion(parse_double(text).value_or(NAN)), conversion.factor * std::pow(0.1, decimals));
  };
  const auto [value, step] = read(one);
  const auto [other_value, other_step] = read(other);
  return one.description->header.conversion != other.description->header.conversion &&
         std::abs(value - other_value) <= std::max(step, other_step);
}

/// A number for each result's name and unit, so that one result in two units does not pass for two samples.
Rows descriptions_of(const Results& results) {
  std::map<std::pair<std::size_t, double>, std::size_t> numbers;
  Rows described;
  for (std::size_t r = 0; r < results.all.size(); ++r) {
    const double factor = results.all[r].description->header.conversion.value_or(Conversion()).factor;
    described.push_back(numbers.try_emplace({results.numbers[r], factor}, numbers.size()).first->second);
  }
  return described;
}

std::string cell_for(const Result& result, const Quantity& quantity) {
  if (!quantity.has_units_in_cells() || !spells_reading(result.text) || result.text == "ND") return result.text;
  // The name may say what is weighed, so the cell gets limno's unit where it can.
  const std::size_t digits = std::min(result.text.find_first_not_of("<>"), result.text.size());
  const Conversion conversion = result.description->header.conversion.value_or(Conversion());
  if (find_conversion(*quantity.parameter, result.description->unit) == conversion)
    return fmt::format("{} {}", result.text, result.description->unit);
  const auto value = parse_double(result.text.substr(digits)).or_else([&] {
    return parse_number(result.text.substr(digits), DecimalMark::comma);
  });
  return value ? fmt::format("{}{:.15g}", result.text.substr(0, digits), conversion(*value))
               : "unclear: " + result.text;
}

}  // namespace

void widen(Table& table, const LongColumns& columns) {
  Results results(table, columns);
  if (table.records.empty())
    fail_at(Code::wrong_file, table.source,
            "every result is rejected, a spike, a blank or not of water. Check that it is the right file");
  require_units(table, results);
  const LongSamples samples = find_samples(table, columns, descriptions_of(results));
  merge_synonyms(results, samples.numbers);
  const std::set<std::size_t> in_use(results.numbers.begin(), results.numbers.end());
  const Rows filled(in_use.begin(), in_use.end());
  require_columns_within_limit(filled.size(), table.source);

  // A second result for one sample and quantity starts a row of its own, as a replicate.
  std::map<std::pair<std::size_t, std::size_t>, Rows> results_so_far;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> row_of;
  std::vector<Record> rows;
  std::vector<std::vector<std::string>> cells;
  std::vector<bool> is_about_sample(table.header.size(), true);
  for (std::size_t r = 0; r < table.records.size(); ++r) {
    const Record& record = table.records[r];
    Rows& earlier = results_so_far[{samples.numbers[r], results.numbers[r]}];
    if (!earlier.empty() && restates(results.all[earlier.back()], results.all[r])) continue;
    const auto [entry, is_new] = row_of.emplace(std::pair(samples.numbers[r], earlier.size()), rows.size());
    earlier.push_back(r);
    if (is_new) {
      require_cells_within_limit((rows.size() + 1) * results.quantities.size(), table.source);
      rows.push_back(record);
      cells.emplace_back(results.quantities.size());
    }
    for (std::size_t c = 0; c < record.cells.size(); ++c)
      is_about_sample[c] = is_about_sample[c] && (samples.is_key[c] || rows[entry->second].cells[c] == record.cells[c]);
    cells[entry->second][results.numbers[r]] = cell_for(results.all[r], results.quantities[results.numbers[r]]);
  }

  Rows kept = all_rows(table.header.size());
  std::erase_if(kept, [&](std::size_t c) { return columns.has(c) || !is_about_sample[c]; });
  const std::string prefix = key_of(table.header[columns.value]) == "rrs" ? "Rrs_" : "";
  table.header = take(table.header, kept);
  for (const std::size_t q : filled) table.header.push_back(prefix + results.quantities[q].header());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    rows[row].cells = take(rows[row].cells, kept);
    rows[row].cells.append_range(take(cells[row], filled));
  }
  table.format += fmt::format(", with {} in long form", counted(table.records.size(), "result"));
  table.records = std::move(rows);
}

}  // namespace limno
