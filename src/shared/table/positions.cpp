#include "table/positions.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "options/table.hpp"

namespace limno {
namespace {

/// Folded, with a decimal point, a letter for any hemisphere, and any minus sign in front.
std::string plain_degrees(const std::string& cell) {
  std::string text = casefold(cell);
  std::ranges::replace(text, ',', '.');
  for (const auto& [word, letter] : {std::pair("东经", "e"), {"西经", "w"}, {"北纬", "n"}, {"南纬", "s"}}) {
    if (text.starts_with(word)) text.replace(0, std::string_view(word).size(), letter);
  }
  // A spreadsheet's accounting formats write (84.1) and 84.1- for -84.1.
  if (text.ends_with('-') || (text.starts_with('(') && text.ends_with(')'))) text.insert(0, "-");
  return text;
}

/// "84°8'19.4\"W", "N 39 2.085", "39,034". `hemispheres` is the positive letter, then the negative one.
std::optional<double> parse_degrees(const std::string& cell, std::string_view hemispheres) {
  const std::string text = plain_degrees(cell);
  if (const auto plain = parse_double(text)) return plain;

  std::vector<std::string> numbers(1);
  bool negative = false;
  int letters = 0;
  for (const char c : text) {
    if ((c >= '0' && c <= '9') || c == '.') {
      numbers.back() += c;
      continue;
    }
    if (c == hemispheres[1] || (c == '-' && numbers.front().empty())) negative = true;
    // A typed º folds to an o, which is not a hemisphere when digits follow.
    if (c >= 'a' && c <= 'z' && !(c == 'o' && numbers.size() == 1 && !numbers.back().empty() && !text.ends_with('o')))
      letters += hemispheres.contains(c) ? 1 : 2;
    if (!numbers.back().empty()) numbers.emplace_back();
  }
  if (numbers.back().empty()) numbers.pop_back();
  if (numbers.empty() || numbers.size() > 3 || letters > 1) return std::nullopt;

  double degrees = 0;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const auto part = parse_double(numbers[i]);
    if (!part || (i > 0 && *part > 60) || (i + 1 < numbers.size() && numbers[i].contains('.'))) return std::nullopt;
    degrees += *part / std::pow(60.0, i);
  }
  return negative ? -degrees : degrees;
}

/// Moves each point from the datum that its row names to WGS 84.
void apply_datums(const Table& table, std::size_t column, Positions& positions) {
  std::map<std::string, Reprojection> shifts;
  for (std::size_t r = 0; r < table.records.size(); ++r) {
    auto& point = positions.points[r];
    const std::string& datum = table.records[r].cells[column];
    if (!point || is_blank(datum) || key_of(datum) == "wgs84") continue;
    if (!shifts.contains(datum)) {
      const auto shift = attempt([&] { return Reprojection(Crs::of_datum(datum), Crs::wgs84()); });
      if (!shift)
        fail_at(
            Code::unknown_crs, table.place(r),
            "limno cannot shift positions from the datum \"{}\". Convert them to WGS 84, or name their system with {}",
            datum, option::crs("EPSG:N"));
      shifts.emplace(datum, *shift);
    }
    if (const auto moved = shifts.at(datum)(*point)) {
      point = *moved;
    } else {
      point = std::unexpected(fmt::format("its position cannot be shifted from the datum {}", datum));
    }
  }
}

}  // namespace

Positions read_positions(const Table& table, const Columns& columns) {
  const auto x = columns.find(Role::x);
  const auto y = columns.find(Role::y);
  if (!x || !y) {
    fail_at(Code::missing_column, table.source,
            "there are no columns of longitude and latitude among {}. Name them lon and lat, or x and y with {}",
            join_some(table.header), option::crs);
  }
  Positions positions{.crs = table.crs.empty() ? Crs::wgs84() : Crs::named(table.crs)};
  const bool geographic = positions.crs.geographic();
  for (std::size_t r = 0; r < table.records.size(); ++r) {
    const std::vector<std::string>& cells = table.records[r].cells;
    const auto coordinate = [&](std::size_t column, std::string_view hemispheres) -> std::optional<double> {
      const auto signed_by_header = [&](double degrees) {
        return columns[column].counts_backwards ? -std::abs(degrees) : degrees;
      };
      if (geographic) return parse_degrees(cells[column], hemispheres).transform(signed_by_header);
      const Reading reading = read_cell(table, r, column);
      return reading.kind == Reading::Kind::value ? std::optional(reading.value) : std::nullopt;
    };
    const auto east = coordinate(*x, "ew");
    const auto north = coordinate(*y, "ns");
    if (east && north) {
      positions.points.emplace_back(Point{*east, *north});
    } else if (is_blank(cells[*x]) || is_blank(cells[*y])) {
      positions.points.emplace_back(std::unexpect, "it has no position");
    } else {
      positions.points.emplace_back(std::unexpect,
                                    fmt::format("its position ({}, {}) cannot be read", cells[*x], cells[*y]));
    }
  }

  const auto in_degrees = [](const auto& point) {
    return point && std::abs(point->x) <= 360 && std::abs(point->y) <= 360;
  };
  const bool any = std::ranges::any_of(positions.points, [](const auto& point) { return point.has_value(); });
  if (geographic && any && std::ranges::none_of(positions.points, in_degrees)) {
    fail_at(Code::unknown_crs, table.source,
            "\"{}\" and \"{}\" are too large to be degrees. Name their coordinate system with {}, such as {}",
            table.header[*x], table.header[*y], option::crs, option::crs("EPSG:32649"));
  }
  if (const auto datums = columns.find(Purpose::geodetic_datum); datums && table.crs.empty())
    apply_datums(table, *datums, positions);
  return positions;
}

}  // namespace limno
