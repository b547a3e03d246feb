// The layouts are those of Microsoft's [MS-CFB] and [MS-XLS].
#include "sheets/xls_outline.hpp"

#include <unicode/unistr.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace limno {
namespace {

/// Little-endian numbers, with every access checked.
struct Bytes {
  std::string_view data;
  const std::string* source;

  [[noreturn]] void reject() const {
    fail_at(Code::damaged_file, *source,
            "the workbook is damaged, locked with a password, or older than Excel 95. Save it as .xlsx or CSV");
  }

  [[nodiscard]] Bytes part(std::size_t offset, std::size_t size) const {
    if (offset > data.size() || size > data.size() - offset) reject();
    return {data.substr(offset, size), source};
  }

  template <typename Number>
  [[nodiscard]] Number at(std::size_t offset) const {
    Number number{};
    part(offset, sizeof number).data.copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
  }
  [[nodiscard]] std::size_t u16(std::size_t offset) const { return at<std::uint16_t>(offset); }
  [[nodiscard]] std::size_t u32(std::size_t offset) const { return at<std::uint32_t>(offset); }
};

constexpr std::size_t first_special_sector = 0xfffffffa;

/// Joins the sectors of one stream. `table` gives the sector after each.
std::string chain(Bytes sectors, std::size_t sector_size, Bytes table, std::size_t first) {
  std::string stream;
  for (std::size_t sector = first; sector < first_special_sector; sector = table.u32(4 * sector)) {
    if (stream.size() > sectors.data.size() || sector * sector_size >= sectors.data.size()) sectors.reject();
    stream += sectors.data.substr(sector * sector_size, sector_size);
  }
  return stream;
}

std::string allocation_table(Bytes file, Bytes sectors, std::size_t sector_size) {
  std::string list(file.part(76, 436).data);
  for (std::size_t sector = file.u32(68); sector < first_special_sector && list.size() < file.data.size();) {
    list += sectors.part(sector * sector_size, sector_size - 4).data;
    sector = sectors.u32((sector + 1) * sector_size - 4);
  }
  std::string table;
  for (std::size_t i = 0; i < file.u32(44) && table.size() < file.data.size(); ++i)
    table += sectors.part(Bytes{list, file.source}.u32(4 * i) * sector_size, sector_size).data;
  return table;
}

std::string workbook_stream(Bytes file) {
  constexpr std::size_t entry_size = 128;
  constexpr std::size_t small_sector_size = 64;
  const std::size_t sector_size = file.u16(30) == 12 ? 4096 : 512;
  const Bytes sectors = file.part(sector_size, file.data.size() - std::min(sector_size, file.data.size()));
  const std::string table = allocation_table(file, sectors, sector_size);
  const auto stream_at = [&](std::size_t first) { return chain(sectors, sector_size, {table, file.source}, first); };
  const std::string directory = stream_at(file.u32(48));
  const Bytes entries{directory, file.source};
  for (const std::string_view wanted : {"workbook", "book"}) {
    for (std::size_t offset = 0; offset + entry_size <= directory.size(); offset += entry_size) {
      const Bytes entry = entries.part(offset, entry_size);
      std::string name(entry.data.substr(0, std::min<std::size_t>(entry.u16(64), 64)));
      std::erase(name, '\0');
      if (casefold(name) != wanted) continue;
      if (entry.u32(120) >= file.u32(56)) return stream_at(entry.u32(116));
      return chain({stream_at(entries.u32(116)), file.source}, small_sector_size,
                   {stream_at(file.u32(60)), file.source}, entry.u32(116));
    }
  }
  file.reject();
}

/// Its characters have one byte or two.
std::string text_in(Bytes record) {
  const bool is_wide = (record.at<std::uint8_t>(2) & 1U) != 0;
  icu::UnicodeString text;
  for (std::size_t at = 3; at < record.data.size(); at += is_wide ? 2 : 1)
    text.append(static_cast<char16_t>(is_wide ? record.u16(at) : record.at<std::uint8_t>(at)));
  std::string utf8;
  return std::string(trim(text.toUTF8String(utf8)));
}

enum RecordType : std::uint16_t {
  formula = 0x6,
  end_of_part = 0xa,
  password = 0x2f,
  merged_cells = 0xe5,
  dimensions = 0x200,
  formula_text = 0x207,
  start_of_part = 0x809
};

void add_record(std::size_t type, Bytes record, bool is_biff8, std::size_t stream_size, XlsOutline& sheet) {
  if (type == formula) {
    const bool is_number = record.u16(12) != 0xffff;
    sheet.computed.push_back(
        {record.u16(0) + 1, record.u16(2), is_number ? fmt::format("{}", record.at<double>(6)) : ""});
  }
  if (type == formula_text && !sheet.computed.empty())
    sheet.computed.back().text = is_biff8 ? text_in(record) : "text from a formula";
  for (std::size_t m = 0; type == merged_cells && m < record.u16(0); ++m)
    sheet.merges.push_back({record.u16(6 + 8 * m), record.u16(2 + 8 * m) + 1, record.u16(4 + 8 * m) + 1,
                            std::max(record.u16(8 + 8 * m), record.u16(6 + 8 * m)) - record.u16(6 + 8 * m) + 1});
  // No cell takes under six bytes.
  if (type == dimensions)
    require_compact(is_biff8 ? record.u32(4) : record.u16(2), record.u16(is_biff8 ? 10 : 6), stream_size / 6,
                    *record.source);
}

}  // namespace

std::vector<XlsOutline> read_xls_outlines(const Path& path) {
  constexpr std::size_t biff8 = 0x600;
  const std::string source = path.string();
  const std::string stream = workbook_stream({read_file(path, max_table_mb), &source});
  const Bytes book{stream, &source};
  std::vector<XlsOutline> sheets;
  // The first part is about the whole workbook, and a sheet's charts are parts within it.
  std::size_t parts = 0;
  int depth = 0;
  for (std::size_t at = 0; at + 4 <= stream.size() && (depth > 0 || book.u16(at) == start_of_part);) {
    const std::size_t type = book.u16(at);
    const Bytes record = book.part(at + 4, book.u16(at + 2));
    at += 4 + record.data.size();
    if (type == password) book.reject();
    if (type == start_of_part && depth++ == 0 && parts++ > 0) sheets.emplace_back();
    if (type == end_of_part) --depth;
    if (depth == 1 && !sheets.empty()) add_record(type, record, book.u16(4) == biff8, stream.size(), sheets.back());
  }
  return sheets;
}

}  // namespace limno
