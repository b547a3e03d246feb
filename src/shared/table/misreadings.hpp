#pragma once

#include "table/columns.hpp"

namespace limno {

// Signs that a table has not been understood, where going on would lose a parameter without a word.

/// With no parameter among its headers, a table may have its parameters in a column. Its values would then pass for one
/// quantity, or for none.
void refuse_parameters_in_rows(const Table& table);

/// A name alone is taken to be in limno's unit, unless a title or a preamble mentions another.
void refuse_units_above_header(const Table& table, std::span<const ColumnMeaning> meanings);

/// A short file gives the detector of encodings little to go by, and its headers then show a wrong guess.
void refuse_garbled_headers(const Table& table);

}  // namespace limno
