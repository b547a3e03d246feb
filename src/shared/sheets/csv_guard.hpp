#pragma once

#include <string>
#include <string_view>

#include "core/text.hpp"

// A spreadsheet runs a cell that starts like a formula. A leading apostrophe keeps it text, and reading takes it off.

namespace limno {

inline bool looks_like_formula(std::string_view cell) {
  // Spreadsheets pass over spaces before the sign.
  cell = trim(cell);
  return cell.size() > 1 && std::string_view("=+-@").contains(cell.front()) && !parse_double(cell);
}

inline std::string_view unguard(std::string_view cell) {
  return cell.starts_with('\'') && looks_like_formula(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace limno
