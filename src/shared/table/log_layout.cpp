#include "table/log_layout.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "table/heading.hpp"
#include "table/time_columns.hpp"
#include "vocabulary/word_lists.hpp"
#include "vocabulary/zones.hpp"

namespace limno {
namespace {

/// Only the latest of a longer preamble are kept.
constexpr std::size_t most_preamble_records = 500;

/// A table of a logger's notes has a time and a text, and more of its preamble follows it.
constexpr std::size_t columns_of_notes = 2;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Loosely, so that a reading with a garbled date is an error and not a note.
bool looks_like_date(const std::string& cell) {
  constexpr std::size_t longest_weekday_and_month = 24;
  const auto digits = std::ranges::count_if(cell, is_digit);
  if (digits < 3 || cell.size() < 4) return false;
  return is_digit(cell.front()) ||
         (cell.find_first_of("0123456789") <= longest_weekday_and_month && digits >= 4 && !cell.contains('='));
}

/// HOBO adds serial numbers to a header, and s::can a range. s::can's column of status codes for pH is "[pH_0.0_1.0]".
std::string without_clutter(std::string header) {
  if (header.starts_with('[') && header.ends_with(']'))
    return "status of " + header.substr(1, header.find_first_of("_]") - 1);
  if (const std::size_t serial = header.find("S/N"); serial != std::string::npos)
    header.resize(std::min(serial, header.rfind('(', serial)));
  if (const std::size_t bracket = header.rfind(']');
      bracket != std::string::npos && bracket + 1 < header.size() && is_digit(header[bracket + 1]))
    header.resize(bracket + 1);
  return std::string(trim(header));
}

/// The zone that a line such as "Time Zone,(UTC) …", "# Time zone: UTC-08:00" or "Time Offset = -05:00:00" sets, as a
/// header would give it. Windows' other zones give an offset that does not hold in summer, and so give nothing.
std::optional<std::string> zone_set_by(const Record& record) {
  if (filled_cells(record) > 2) return std::nullopt;
  const std::string line = join(record.cells, "=");
  const std::size_t start = std::min(line.find_first_not_of("=# "), line.size());
  const std::size_t mark = line.find_first_of("=:", start);
  if (mark == std::string::npos || !is_listed(WordList::zone_setting, line.substr(start, mark - start)))
    return std::nullopt;
  std::string value = line.substr(mark + 1);
  std::erase_if(value, [](char c) { return c == '=' || c == ' '; });
  if (value.starts_with("(UTC)")) return "UTC";
  if (std::ranges::count(value, ':') == 2) value.resize(value.rfind(':'));
  if (!value.empty() && is_digit(value.front()) && value.contains(':')) value.insert(0, "+");
  if (parse_offset(value)) return value.starts_with('+') || value.starts_with('-') ? "UTC" + value : value;
  return is_zone_name(key_of(value)) || (value.contains('/') && !value.starts_with('(')) ? "(" + value + ")" : "";
}

/// The line of the header that any table would have, if it names a parameter; or 0.
std::size_t usual_header_row(std::span<const Record> records) {
  const Heading heading = find_heading(records, 0, "");
  return std::ranges::any_of(heading.names, names_parameter) ? records[heading.first].line : 0;
}

/// Solinst's preamble has a line with a channel's name, and then "UNIT: °C".
void add_units_from(std::span<const Record> preamble, std::vector<std::string>& header) {
  for (std::size_t r = 1; r < preamble.size(); ++r) {
    const std::vector<std::string> setting = split(preamble[r].cells.front(), ':');
    if (setting.size() != 2 || read_header(setting[0]).purpose != Purpose::unit) continue;
    const auto channel = std::ranges::find(header, casefold(preamble[r - 1].cells.front()), casefold);
    if (channel != header.end()) *channel += fmt::format(" ({})", setting[1]);
  }
}

}  // namespace

BlockFinder::BlockFinder(Table blank, const TableOptions& options)
    : blank_(std::move(blank)), options_(&options), header_row_(options.header_row) {}

std::vector<LogPart> BlockFinder::add(std::vector<Record> records) {
  // With no date among the headers, the usual header is taken, and the cells must show which column has the dates.
  const auto names_date = [&](const Record& record) { return date_column_if_header(record).has_value(); };
  if (blocks_ == 0 && header_row_ == 0 && !records.empty() &&
      std::ranges::none_of(std::span(records).first(std::min(records.size(), most_preamble_records)), names_date))
    header_row_ = usual_header_row(records);
  for (Record& record : records) {
    if (record.line < header_row_ && options_->header_row > 0 && !zone_set_by(record)) continue;
    if (next_header_ && date_column_ == SIZE_MAX) {
      const auto date = std::ranges::find_if(
          record.cells, [](const std::string& cell) { return looks_like_date(cell) && !spells_reading(cell); });
      if (date != record.cells.end()) date_column_ = static_cast<std::size_t>(date - record.cells.begin());
    }
    if (goes_on_under_last_header(record)) {
      next_header_.reset();
      date_column_ = block_date_column_;
    }
    if (record.line == header_row_ || !is_reading(record)) {
      add_other(std::move(record));
      continue;
    }
    if (next_header_) start_block();
    if (parts_.empty() || parts_.back().block != blocks_) {
      parts_.push_back({blank_, blocks_});
      parts_.back().table.header = header_;
      parts_.back().table.notes = notes_;
      parts_.back().table.records.reserve(records.size() < most_preamble_records || blocks_ > 1 ? 0 : records.size());
    }
    parts_.back().table.records.push_back(std::move(record));
    preamble_.clear();
  }
  if (!parts_.empty()) parts_.back().table.skipped = std::exchange(skipped_, {});
  return std::exchange(parts_, {});
}

bool BlockFinder::goes_on_under_last_header(const Record& record) const {
  if (!next_header_ || blocks_ == 0 || std::ranges::none_of(header_, names_parameter)) return false;
  const Record& rival = preamble_[*next_header_];
  const bool fits_last = block_date_column_ < record.cells.size() &&
                         looks_like_date(record.cells[block_date_column_]) && filled_cells(record) <= header_.size();
  return fits_last && filled_cells(record) > filled_cells(rival) && std::ranges::none_of(rival.cells, names_parameter);
}

bool BlockFinder::is_reading(const Record& record) const {
  if (date_column_ >= record.cells.size() || !looks_like_date(record.cells[date_column_])) return false;
  // A line of a preamble that mentions a time is no header for rows of another width.
  if (!next_header_ || options_->header_row > 0) return true;
  const Record& header = preamble_[*next_header_];
  return filled_cells(record) <= header.cells.size() ||
         (header.cells.size() > 2 && std::ranges::any_of(header.cells, names_parameter));
}

std::optional<std::size_t> BlockFinder::date_column_if_header(const Record& record) const {
  if (filled_cells(record) < 2 || record.cells.front().starts_with("# ")) return std::nullopt;
  for (const std::string& naming : options_->names) {
    // The dates may be named by hand, and their header must be known before the rest.
    const std::size_t equals = std::min(naming.rfind('='), naming.size());
    const auto cell = std::ranges::find(record.cells, naming.substr(0, equals));
    if (cell != record.cells.end() && equals < naming.size() && find_date_column(std::array{naming.substr(equals + 1)}))
      return static_cast<std::size_t>(cell - record.cells.begin());
  }
  // A header's only values are wavelengths and depths.
  const auto is_date = [](const std::string& cell) { return looks_like_date(cell) && is_spelled_date(cell); };
  const bool is_setting =
      std::ranges::any_of(record.cells, [](const std::string& cell) { return cell.starts_with('='); });
  const bool is_comment = record.cells.front().starts_with('#') && std::ranges::any_of(record.cells, is_value);
  return is_setting || is_comment || std::ranges::any_of(record.cells, is_date) ? std::nullopt
                                                                                : find_date_column(record.cells);
}

void BlockFinder::add_other(Record record) {
  if (const auto zone = zone_set_by(record)) {
    zone_ = *zone;
    return;
  }
  if (filled_cells(record) == 0) return;
  auto column = date_column_if_header(record);
  // Among readings, a note may mention a time too.
  const bool is_named_fully = column && (read_header(record.cells[*column]).role == Role::date ||
                                         std::ranges::any_of(record.cells, names_parameter));
  if (std::ranges::any_of(header_, names_parameter) && !is_named_fully) column.reset();
  // A row of units may say "time" again.
  const bool gives_units =
      next_header_ && *next_header_ + 1 == preamble_.size() && is_row_of_units(preamble_.back().cells, record);
  if ((column && !gives_units) || record.line == header_row_) {
    date_column_ = column.value_or(SIZE_MAX);
    next_header_ = preamble_.size();
  } else if (!next_header_ && (header_.size() > columns_of_notes || std::ranges::any_of(header_, names_parameter))) {
    skip(record);
  }
  if (preamble_.size() == 2 * most_preamble_records) {
    preamble_.erase(preamble_.begin(), preamble_.begin() + most_preamble_records);
    if (next_header_ < most_preamble_records) date_column_ = SIZE_MAX;
    next_header_ = next_header_ < most_preamble_records
                       ? std::nullopt
                       : std::optional(next_header_.value_or(0) - most_preamble_records);
  }
  preamble_.push_back(std::move(record));
}

void BlockFinder::skip(const Record& record) {
  if (!is_decoration(record) && std::ranges::any_of(record.cells, is_value))
    skipped_.push_back(
        message_at(Code::skipped_row, blank_.place_of_line(record.line), "skipped, since it has no time"));
}

void BlockFinder::start_block() {
  const std::size_t header = std::exchange(next_header_, std::nullopt).value_or(0);
  std::ranges::transform(preamble_[header].cells, preamble_[header].cells.begin(), without_clutter);
  Heading heading = heading_around(preamble_, header);
  header_ = std::move(heading.names);
  notes_ = notes_in(std::span(preamble_).first(heading.first));
  for (const Record& record : std::span(preamble_).subspan(heading.end)) skip(record);
  block_date_column_ = date_column_;
  add_units_from(std::span(preamble_).first(header), header_);
  header_.resize(std::max(header_.size(), date_column_ + 1));
  const bool has_zone = std::ranges::any_of(Pieces(header_[date_column_]).all(), is_zone_name);
  if (!zone_.empty() && !has_zone) header_[date_column_] += " " + zone_;
  ++blocks_;
}

void skip_damaged_rows(Table& block) {
  const std::vector<Record>& rows = block.records;
  const auto width = [&](std::size_t r) { return std::min(rows[r].cells.size(), block.header.size()); };
  std::set<std::size_t> lines;
  for (std::size_t r = 1; r < rows.size(); ++r) {
    if (width(r) < width(r - 1) && (r + 1 == rows.size() || width(r) < width(r + 1))) lines.insert(rows[r].line);
  }
  // Many are the mark of a program that leaves out empty cells at the end.
  if (lines.size() > 1 + rows.size() / 50) return;
  for (const std::size_t line : lines)
    block.skipped.push_back(message_at(Code::skipped_row, block.place_of_line(line),
                                       "skipped, since it has fewer cells than its neighbours and may be cut off. If "
                                       "it is whole, add its empty cells"));
  std::erase_if(block.records, [&](const Record& record) { return lines.contains(record.line); });
}

}  // namespace limno
