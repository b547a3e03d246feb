#pragma once

#include "table/table.hpp"

namespace limno {

// Signs that a table has not been understood, where going on would lose a parameter without a word.

/// With no parameter among its headers, a table may have its parameters in a column. Its values would then pass for one
/// quantity, or for none.
void refuse_parameters_in_rows(const Table& table);

/// A short file gives the detector of encodings little to go by, and its headers then show a wrong guess.
void refuse_garbled_headers(const Table& table);

}  // namespace limno
