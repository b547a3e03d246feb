#pragma once

#include <array>

#include "options/arguments.hpp"
#include "options/table.hpp"
#include "table/table.hpp"

namespace limno {

/// What every command that reads a table takes.
inline constexpr std::array sheet_options{option::unit,       option::column,   option::code,    option::sheet,
                                          option::header_row, option::encoding, option::decimal, option::date_order};

TableOptions table_options_from(const Arguments& arguments);

/// The same, where the option rrs is about the table's bands, and not an image's.
TableOptions spectra_table_options_from(const Arguments& arguments);

}  // namespace limno
