#include <freexl.h>

#include <memory>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/text.hpp"
#include "sheets/xls_outline.hpp"

namespace limno {
namespace {

std::string cell_text(const FreeXL_CellValue& cell) {
  if (cell.type == FREEXL_CELL_INT) return std::to_string(cell.value.int_value);
  if (cell.type == FREEXL_CELL_DOUBLE) return fmt::format("{}", cell.value.double_value);
  return cell.type == FREEXL_CELL_NULL || !cell.value.text_value ? "" : std::string(trim(cell.value.text_value));
}

}  // namespace

std::vector<Sheet> read_xls(const Path& path) {
  const std::string source = path.string();
  const std::vector<XlsOutline> outlines = read_xls_outlines(path);
  const auto require = [&](int status) {
    if (status != FREEXL_OK)
      fail_at(Code::damaged_file, source, "FreeXL cannot read the workbook (its error {}). Save it as .xlsx or CSV",
              status);
  };
  const void* handle = nullptr;
  const int opened = freexl_open(path.c_str(), &handle);
  const std::unique_ptr<const void, decltype(&freexl_close)> closer(handle, freexl_close);
  require(opened);
  unsigned count = 0;
  require(freexl_get_info(handle, FREEXL_BIFF_SHEET_COUNT, &count));
  std::vector<Sheet> sheets;
  for (std::uint16_t number = 0; number < std::min<std::size_t>(count, outlines.size()); ++number) {
    const char* name = nullptr;
    unsigned rows = 0;
    std::uint16_t columns = 0;
    require(freexl_get_worksheet_name(handle, number, &name));
    require(freexl_select_active_worksheet(handle, number));
    require(freexl_worksheet_dimensions(handle, &rows, &columns));
    Sheet& sheet = sheets.emplace_back(Sheet{.name = name ? name : "", .line_name = "row"});
    sheet.format = fmt::format("workbook, sheet \"{}\"", sheet.name);
    for (unsigned row = 0; row < rows; ++row) {
      check_interrupt();
      Record& record = sheet.records.emplace_back(Record{.line = row + 1UZ});
      for (std::uint16_t column = 0; column < columns; ++column) {
        FreeXL_CellValue cell{};
        require(freexl_get_cell_value(handle, row, column, &cell));
        record.cells.push_back(cell_text(cell));
      }
    }
    for (const auto& [row, column, text] : outlines[number].computed) {
      if (row <= rows && column < columns) sheet.records[row - 1].cells[column] = text;
    }
    fill_merged(sheet, outlines[number].merges, source);
  }
  return sheets;
}

}  // namespace limno
