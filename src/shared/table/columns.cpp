#include "table/columns.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/error.hpp"
#include "core/matrix.hpp"
#include "core/text.hpp"
#include "options/table.hpp"
#include "spectra/bands.hpp"
#include "table/companion_columns.hpp"
#include "table/dates.hpp"
#include "table/misreadings.hpp"

namespace limno {
namespace {

constexpr std::array<std::string_view, 6> role_names{"id", "site", "flight", "date", "lon", "lat"};

bool holds_names(const Table& table, std::size_t column) {
  return std::ranges::any_of(table.records, [&](const Record& record) {
    return std::ranges::any_of(record.cells[column], [](unsigned char c) { return std::isupper(c) != 0; });
  });
}

/// "ND" may also stand for "no data", and nothing else can be meant where too little is bad, or cannot be.
bool can_go_undetected(const Parameter* parameter) {
  return parameter == nullptr || (!parameter->lower_is_worse && !find_key("ph temp cond", parameter->name));
}

}  // namespace

Columns::Columns(const Table& table, const std::vector<std::string>& units) : table_(&table), declared_units_(units) {
  std::map<std::string, std::size_t> seen;
  for (const std::string& text : table.header) {
    meanings_.push_back({read_header(text), text});
    Header& header = meanings_.back();
    // In German it is a date.
    if (key_of(text) == "datum" && !may_be_sampling_date(table, size() - 1) && holds_names(table, size() - 1))
      header = {.purpose = Purpose::geodetic_datum};
    if (header.role == Role::other) continue;
    const auto [first, is_new] =
        seen.emplace(header.role == Role::band ? band_name(header.wavelength_nm) : casefold(text), size());
    if (!is_new)
      fail_at(Code::ambiguous_column, table.source, "columns {} and {} are both \"{}\". Rename or remove one",
              first->second, size(), text);
  }
  for (const std::string& declaration : units) declare_unit(declaration);
  attach_companion_columns(table, meanings_);
  refuse_units_above_header(table, meanings_);
  adopt_date_column();
  for (std::size_t column = 0; column < size(); ++column) settle_rivals(column);
}

void Columns::adopt_date_column() {
  if (find(Role::date)) return;
  Rows candidates = all_rows(size());
  std::erase_if(candidates,
                [&](std::size_t c) { return meanings_[c].role != Role::other || !may_be_sampling_date(*table_, c); });
  if (candidates.size() == 1) meanings_[candidates.front()].role = Role::date;
}

std::vector<Message> Columns::warnings() const {
  std::vector<Message> warnings = table_->skipped;
  for (std::size_t c = 0; c < size(); ++c) {
    for (const CodeColumn& codes : meanings_[c].code_columns) {
      const auto is_rejected = [&](const Record& record) {
        return read_code(*table_, record, codes) == Standing::rejected;
      };
      if (const auto first = std::ranges::find_if(table_->records, is_rejected); first != table_->records.end())
        warnings.push_back(message_at(Code::skipped_row, table_->place_of_line(first->line),
                                      "\"{}\" is rejected by \"{}\", and counts as missing wherever it is",
                                      table_->header[c], table_->header[codes.column]));
    }
    if (!meanings_[c].declared) continue;
    const auto stated = read_header(table_->header[c]).conversion;
    const bool is_bare = casefold(table_->header[c]) == meanings_[c].parameter->name;
    if (!stated || is_bare || stated->factor == meanings_[c].conversion.value_or(*stated).factor) continue;
    warnings.push_back(message_at(Code::unknown_unit, table_->source,
                                  "\"{}\" is read in the declared unit, and not in the one that its header gives",
                                  table_->header[c]));
  }
  return warnings;
}

void Columns::declare_unit(const std::string& declaration) {
  const std::size_t equals = declaration.rfind('=');
  if (equals == std::string::npos)
    fail_usage("\"{}\" does not declare a unit. Write COLUMN=UNIT, such as secchi=cm", declaration);
  const std::size_t column = require(declaration.substr(0, equals), "declare a unit for");
  ColumnMeaning& meaning = meanings_[column];
  if (!meaning.parameter) {
    fail_at(Code::unknown_unit, table_->source,
            "\"{}\" is not a parameter whose units limno converts. Put its unit in its header instead",
            table_->header[column]);
  }
  const std::string unit = declaration.substr(equals + 1);
  meaning.conversion = find_conversion(*meaning.parameter, unit);
  if (!meaning.conversion) {
    fail(Code::unknown_unit, "\"{}\" is not a unit of {} that limno knows. Convert the column to {}", unit,
         meaning.parameter->name, meaning.parameter->unit);
  }
  meaning.role = Role::parameter;
  meaning.unit = meaning.parameter->unit;
  meaning.declared = true;
}

void Columns::settle_rivals(std::size_t column) {
  ColumnMeaning& meaning = meanings_[column];
  if (meaning.role == Role::band) {
    meaning.name = band_name(meaning.wavelength_nm);
  } else if (describes_sample(meaning.role)) {
    const bool beaten = std::ranges::any_of(meanings_, [&](const ColumnMeaning& other) {
      return other.role == meaning.role &&
             std::pair(other.rank, &other) < std::pair(meaning.rank, &std::as_const(meaning));
    });
    if (beaten) meaning.role = Role::other;
    if (!beaten) meaning.name = role_names.at(static_cast<std::size_t>(meaning.role));
  } else if (meaning.conversion) {
    const auto holders = std::ranges::count_if(meanings_, [&](const ColumnMeaning& other) {
      return other.conversion && other.parameter == meaning.parameter;
    });
    if (holders == 1) meaning.name = meaning.parameter->name;
    if (meaning.unit_column && holders == 1) meanings_[*meaning.unit_column].name.clear();
    for (const CodeColumn& codes : meaning.code_columns) {
      if (holders == 1) meanings_[codes.column].name.clear();
    }
    if (holders > 1 && meaning.declared) {
      fail_at(Code::unknown_unit, table_->source,
              "several columns hold {}, so a declared unit could end up on the wrong one. Put the unit of \"{}\" in "
              "its header",
              meaning.parameter->name, meaning.name);
    }
  }
}

std::optional<std::size_t> Columns::find(Role role) const {
  const auto found = std::ranges::find(meanings_, role, &ColumnMeaning::role);
  return found == meanings_.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - meanings_.begin()));
}

std::optional<std::size_t> Columns::find(Purpose purpose) const {
  std::optional<std::size_t> best;
  for (std::size_t c = 0; c < size(); ++c) {
    if (meanings_[c].purpose == purpose && (!best || meanings_[c].rank < meanings_[*best].rank)) best = c;
  }
  return best;
}

std::vector<std::string> Columns::lookalikes(const Parameter& parameter) const {
  Rows found = all_rows(size());
  std::erase_if(
      found, [&](std::size_t c) { return meanings_[c].role != Role::other || meanings_[c].parameter != &parameter; });
  return take(table_->header, found);
}

std::optional<std::size_t> Columns::find(const std::string& name) const {
  Header wanted = read_header(name);
  if (const Parameter* parameter = find_parameter(casefold(name)))
    wanted = {.role = Role::parameter, .parameter = parameter};
  const std::string folded = casefold(name);
  const auto same_meaning = [&](const ColumnMeaning& meaning) {
    return wanted.role != Role::other && meaning.role == wanted.role && meaning.parameter == wanted.parameter &&
           meaning.wavelength_nm == wanted.wavelength_nm;
  };
  for (const bool by_header : {true, false}) {
    Rows fits;
    for (std::size_t c = 0; c < size(); ++c) {
      if (by_header ? casefold(table_->header[c]) == folded : same_meaning(meanings_[c])) fits.push_back(c);
    }
    if (fits.size() == 1) return fits.front();
    if (fits.size() > 1) {
      fail_at(Code::ambiguous_column, table_->source,
              "\"{}\" could be any of the columns {}. Give one whole header, or rename the others", name,
              join_some(take(table_->header, fits)));
    }
  }
  return std::nullopt;
}

std::size_t Columns::require(const std::string& name, std::string_view purpose) const {
  if (const auto column = find(name)) return *column;
  const Parameter* parameter = find_parameter(casefold(name));
  if (parameter != nullptr && !lookalikes(*parameter).empty())
    fail_at(Code::missing_column, table_->source, "there is no column \"{}\" to {}. {}", name, purpose,
            lookalike_advice(lookalikes(*parameter).front(), *parameter));
  if (parameter != nullptr) refuse_parameters_in_rows(*table_);
  std::vector<std::string> names;
  for (const ColumnMeaning& meaning : meanings_) {
    if (meaning.role != Role::band && !meaning.name.empty()) names.push_back(meaning.name);
  }
  fail_at(Code::missing_column, table_->source, "there is no column \"{}\" to {}. Choose from {}", name, purpose,
          join_some(names, 40));
}

std::vector<std::size_t> Columns::bands() const {
  Rows columns = all_rows(size());
  std::erase_if(columns, [&](std::size_t c) { return meanings_[c].role != Role::band; });
  std::ranges::sort(columns, {}, [&](std::size_t c) { return meanings_[c].wavelength_nm; });
  return columns;
}

std::vector<double> Columns::wavelengths_nm() const {
  std::vector<double> wavelengths;
  for (const std::size_t column : bands()) wavelengths.push_back(meanings_[column].wavelength_nm);
  return wavelengths;
}

Reading Columns::read(std::size_t record, std::size_t column) const {
  Reading reading = read_converted(record, column);
  Standing gravest = Standing::measured;
  for (const CodeColumn& codes : meanings_[column].code_columns) {
    // A code of the reason for a gap need not be known.
    const Record& row = table_->records[record];
    gravest = std::max(gravest, reading.has_number() ? require_code(*table_, row, codes)
                                                     : read_code(*table_, row, codes).value_or(gravest));
  }
  if (gravest == Standing::rejected) return {};
  if (gravest == Standing::below && reading.kind == Reading::Kind::missing) reading = non_detect;
  if (gravest == Standing::below && reading.has_number()) reading.kind = Reading::Kind::below;
  if (gravest == Standing::above && reading.has_number()) reading.kind = Reading::Kind::above;
  if (gravest == Standing::above && !reading.has_number()) reading.kind = Reading::Kind::unreadable;
  if (reading == non_detect && !can_go_undetected(meanings_[column].parameter)) return {};
  return reading;
}

Reading Columns::read_converted(std::size_t record, std::size_t column) const {
  Reading reading = read_cell(*table_, record, column);
  std::optional<Conversion> convert = meanings_[column].conversion;
  if (convert && reading.kind == Reading::Kind::unreadable) {
    // "47.5 cm": a cell's own unit outranks the header's.
    const std::string_view cell = table_->records[record].cells[column];
    // No unit starts with an E, and an exponent does.
    const std::size_t unit = std::min(cell.find_first_not_of("0123456789.,<>=+- eE"), cell.size());
    convert = find_conversion(*meanings_[column].parameter, cell.substr(unit));
    if (convert && unit > 0) reading = read_cell(*table_, record, column, cell.substr(0, unit));
  } else if (const auto units = meanings_[column].unit_column; units && reading.has_number() && reading != non_detect) {
    const std::string& unit = table_->records[record].cells[*units];
    convert = find_conversion(*meanings_[column].parameter, unit);
    if (!convert)
      fail_at(Code::unknown_unit, table_->place(record),
              "\"{}\" is not a unit of {} that limno knows. Give one on every row", unit,
              meanings_[column].parameter->name);
  }
  if (convert && reading != non_detect) reading.value = (*convert)(reading.value);
  return reading;
}

void Columns::require_plausible(std::size_t column) const {
  const ColumnMeaning& meaning = meanings_[column];
  if (!meaning.conversion || meaning.declared) return;
  for (std::size_t record = 0; record < table_->records.size(); ++record) {
    const Reading reading = read(record, column);
    if (!reading.has_number() || reading.value <= meaning.parameter->plausible_max) continue;
    fail_at(
        Code::implausible_value, table_->place(record),
        "\"{}\" gives a {} of {:.6g} {}, which is implausible. Correct the value, or declare the column's unit with {}",
        table_->header[column], meaning.parameter->name, reading.value, meaning.parameter->unit,
        option::unit(fmt::format("{}=UNIT", table_->header[column])));
  }
}

Text lookalike_advice(const std::string& header, const Parameter& parameter) {
  if (const auto stated = read_header(header).unit; stated && is_unit(*stated) && !find_conversion(parameter, *stated))
    return phrase("\"{}\" is not taken for {}, since limno cannot convert {} to {}", header, parameter.name, *stated,
                  parameter.unit.empty() ? parameter.label : parameter.unit);
  const std::string_view form = find_conversion(parameter, "mg/L as N") ? " as N" : "";
  const std::string unit =
      fmt::format("{}{}", parameter.unit, find_conversion(parameter, "mg/L as P") ? " as P" : form);
  return phrase("\"{}\" is not taken for {}. If it is that, name it and its unit, such as {}", header, parameter.name,
                option::column(std::string(trim(fmt::format("{}={} {}", header, parameter.name, unit)))));
}

std::string Columns::text(std::size_t record, Role role) const {
  const auto column = find(role);
  return column ? table_->records[record].cells[*column] : "";
}

std::string Columns::id(std::size_t record) const {
  for (const Role role : {Role::id, Role::site}) {
    if (std::string id = text(record, role); !id.empty()) return id;
  }
  return fmt::format("{} {}", table_->line_name, table_->records[record].line);
}

}  // namespace limno
