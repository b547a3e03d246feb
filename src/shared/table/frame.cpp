#include "table/frame.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <unordered_map>

#include "core/text.hpp"
#include "table/sources.hpp"
#include "vocabulary/header.hpp"

namespace limno {
namespace {

std::string cell_text(const CodedTexts& texts, std::size_t row) {
  if (texts.codes[row] < 0) return "";
  return std::string(trim(texts.values.at(static_cast<std::size_t>(texts.codes[row]))));
}

/// The shortest text that reads back as the number.
template <typename Number>
std::string cell_text(std::span<const Number> numbers, std::size_t row) {
  return std::isnan(numbers[row]) ? "" : fmt::format("{}", numbers[row]);
}

std::uint64_t cell_bits(const CodedTexts& texts, std::size_t row) {
  return static_cast<std::uint64_t>(texts.codes[row]);
}

template <typename Number>
std::uint64_t cell_bits(std::span<const Number> numbers, std::size_t row) {
  if constexpr (std::is_integral_v<Number>) return static_cast<std::uint64_t>(numbers[row]);
  return std::bit_cast<std::uint64_t>(static_cast<double>(numbers[row]));
}

/// Splits each combination by the values of one more column.
void refine(Frame::Distinct& found, const auto& column) {
  std::vector<std::unordered_map<std::uint64_t, std::uint32_t>> splits(found.firsts.size());
  found.firsts.clear();
  for (std::size_t row = 0; row < found.numbers.size(); ++row) {
    const auto next = static_cast<std::uint32_t>(found.firsts.size());
    const auto [entry, is_new] = splits[found.numbers[row]].try_emplace(cell_bits(column, row), next);
    if (is_new) found.firsts.push_back(row);
    found.numbers[row] = entry->second;
  }
}

bool has_leading_zero(std::string_view number) {
  if (number.starts_with('-')) number.remove_prefix(1);
  return number.size() > 1 && number[0] == '0' && number[1] >= '0' && number[1] <= '9';
}

}  // namespace

Frame Frame::with_geometry(std::string geometry_crs) const {
  const std::size_t x = header.size() - 2;
  Rows kept = all_rows(x);
  std::erase_if(kept, [&](std::size_t c) {
    const Role role = read_header(header[c]).role;
    return role == Role::x || role == Role::y;
  });
  Frame placed{.header = take(header, kept), .rows = rows, .crs = std::move(geometry_crs)};
  placed.header.insert(placed.header.end(), {"x", "y"});
  kept.insert(kept.end(), {x, x + 1});
  placed.column = [read = column, kept](std::size_t c, std::size_t count) { return read(kept[c], count); };
  return placed;
}

Table Frame::cells(const Rows& columns, const Rows& positions) const {
  Table table{.source = "the table", .format = "in memory", .crs = crs};
  require_cells_within_limit(columns.size() * positions.size(), table.source);
  for (const std::size_t row : positions)
    table.records.push_back({row + first_frame_line, std::vector<std::string>(columns.size())});
  for (std::size_t c = 0; c < columns.size(); ++c) {
    table.header.emplace_back(trim(header[columns[c]]));
    if (positions.empty()) continue;
    const auto fill = [&](const auto& values) {
      for (std::size_t r = 0; r < positions.size(); ++r) table.records[r].cells[c] = cell_text(values, positions[r]);
    };
    std::visit(fill, column(columns[c], positions.back() + 1));
  }
  return table;
}

Frame::Distinct Frame::distinct(const Rows& columns) const {
  Distinct found{.firsts = {0}, .numbers = std::vector<std::uint32_t>(rows)};
  for (const std::size_t c : columns) std::visit([&](const auto& values) { refine(found, values); }, column(c, rows));
  return found;
}

std::optional<std::vector<double>> plain_numbers(const Table& table, std::size_t column) {
  // Beyond this, a double no longer holds every whole number.
  constexpr double largest_exact = 0x1p53;
  std::vector<double> numbers;
  for (const Record& record : table.records) {
    const std::string& cell = record.cells[column];
    const std::optional<double> number = cell.empty() || cell == "NA" ? NAN : parse_double(cell);
    if (!number || cell.starts_with('+') || has_leading_zero(cell)) return std::nullopt;
    if (std::abs(*number) >= largest_exact && !cell.contains('e') && !cell.contains('.')) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace limno
