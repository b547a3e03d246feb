#include "workflow/summary_layout.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace limno {

std::string line(const std::string& text) { return one_line(text) + "\n"; }

std::string aligned(const Cells& rows) {
  std::vector<std::size_t> widths(rows.empty() ? 0 : rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t c = 0; c < row.size(); ++c) widths[c] = std::max(widths[c], display_width(row[c]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string cells;
    for (std::size_t c = 0; c < row.size(); ++c)
      cells += row[c] + std::string(widths[c] - display_width(row[c]) + 2, ' ');
    text += line("  " + std::string(trim(cells)));
  }
  return text;
}

}  // namespace limno
