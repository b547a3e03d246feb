#pragma once

#include "table/code_columns.hpp"

namespace limno {

// A table in long form has a row for each result.

struct LongColumns {
  std::size_t name = 0;
  std::size_t value = 0;
  std::optional<std::size_t> unit;
  std::optional<std::size_t> limit;
  std::optional<std::size_t> limit_unit;
  /// What narrows the name, as "dissolved" or "20 day".
  std::vector<std::size_t> fractions;
  /// What is weighed, as "as PO4".
  std::optional<std::size_t> speciation;
  std::vector<CodeColumn> codes;

  [[nodiscard]] bool has(std::size_t column) const;
};

/// Nothing for a table that is not in long form.
std::optional<LongColumns> find_long_columns(const Table& table);

std::string fraction_in(const Table& table, const Record& record, const LongColumns& columns);

struct LongResult {
  /// With its < or >.
  std::string text;
  /// With what is weighed. Empty where none is given.
  std::string unit;
  bool is_rejected = false;
};

/// A blank is a failed analysis, whatever the limit beside it, unless a code says that the result is beyond the limit.
/// With `is_strict`, a code that is not known fails.
LongResult result_in(const Table& table, const Record& record, const LongColumns& columns, bool is_strict);

struct LongSamples {
  /// For each result, the number of its sample.
  std::vector<std::size_t> numbers;
  /// The columns that tell the samples apart.
  std::vector<bool> is_key;
};

/// `quantities` has a number for what each result measures.
LongSamples find_samples(const Table& table, const LongColumns& columns, std::span<const std::size_t> quantities);

/// Gives the table a row for each sample, and a column for each parameter.
void widen(Table& table, const LongColumns& columns);

}  // namespace limno
