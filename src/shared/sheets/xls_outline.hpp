#pragma once

#include "sheets/readers.hpp"

namespace limno {

/// What FreeXL does not say of one sheet of an old Excel workbook.
struct XlsOutline {
  struct Computed {
    /// From 1.
    std::size_t row = 0;
    std::size_t column = 0;
    std::string text;
  };
  std::vector<Merge> merges;
  /// The results that were saved with the formulas.
  std::vector<Computed> computed;
};

/// One for each sheet, in order. Fails on a sheet that is past the limits, before FreeXL would load it.
std::vector<XlsOutline> read_xls_outlines(const Path& path);

}  // namespace limno
