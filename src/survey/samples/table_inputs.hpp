#pragma once

#include <expected>
#include <numbers>
#include <span>
#include <string>
#include <vector>

#include "core/matrix.hpp"
#include "table/columns.hpp"

namespace limno {

/// reflectance = a table's band × scale + offset.
struct BandScaling {
  double scale = 1;
  double offset = 0;
  /// The user gave the scale, though perhaps as 1.
  bool is_given = false;
};

/// Whether anything but their size says what a table's bands are: the user, the headers, or `match`, which wrote it.
bool says_scale(const Columns& columns, BandScaling scaling);

/// One cell as a number for a model, or why it has none. A non-detect counts as half its limit, and a value above a
/// limit as that limit.
std::expected<double, std::string> read_value(const Table& table, const Columns& columns, std::size_t record,
                                              std::size_t column);

/// A larger number is a fill value, and would overflow a model's arithmetic.
inline constexpr double largest_input = 1e30;

/// A column's number as a model reads it: a band becomes reflectance.
inline float as_input(double value, const ColumnMeaning& meaning, BandScaling scaling) {
  if (meaning.role != Role::band) return static_cast<float>(value);
  double reflectance = value * scaling.scale + scaling.offset;
  if (meaning.is_rrs) reflectance *= std::numbers::pi;
  return static_cast<float>(reflectance);
}

/// One record's values in the columns `inputs`, not yet floored, or why it lacks one.
std::expected<std::vector<float>, std::string> read_inputs(const Table& table, const Columns& columns,
                                                           std::size_t record, const Rows& inputs, BandScaling scaling);

/// A header with columns added. An existing column that has an added column's name gains the prefix "input_".
std::vector<std::string> header_with(std::vector<std::string> header, std::span<const std::string_view> added);
/// Gives a record's numbers a decimal point, after which they must not be read again.
void make_plain(Table& table, const Columns& columns, std::size_t record);
/// Copies a table, with `make_plain` applied to each record and `header_with` to the header.
Table copy_input(const Table& table, const Columns& columns, std::span<const std::string_view> added);

}  // namespace limno
