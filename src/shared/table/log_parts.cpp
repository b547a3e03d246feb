#include "table/log_parts.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "options/table.hpp"
#include "sheets/delimited.hpp"
#include "table/heading.hpp"
#include "table/number.hpp"
#include "table/parts.hpp"
#include "table/sources.hpp"
#include "vocabulary/header.hpp"

namespace limno {
namespace {

bool is_long_once_renamed(const Table& table, const TableOptions& options) {
  Table named{.header = table.header};
  finish_part(named, options);
  return is_long_form(named.header);
}

bool has_numbers(const Table& table) {
  return std::ranges::any_of(table.records, [](const Record& record) {
    return std::ranges::any_of(record.cells, [](std::string_view cell) {
      return !cell.contains(':') && spells_reading(cell.substr(0, cell.find(' ')));
    });
  });
}

bool has_parameters(const LogPart& part) { return std::ranges::any_of(part.table.header, names_parameter); }

}  // namespace

LogParts::LogParts(const Path& path, const TableOptions& options, std::size_t part_bytes)
    : options_(&options), source_(path.string()) {
  Table blank{.source = source_};
  if (format_of(path) == FileFormat::text) {
    text_ = std::make_unique<DelimitedText>(path, options.encoding, part_bytes);
    blank.format = text_->format();
  } else {
    whole_ = read_records(path, options);
    blank.format = whole_->format;
    blank.line_name = whole_->line_name;
  }
  finder_.emplace(std::move(blank), options);
}

LogParts::~LogParts() = default;

double LogParts::done() const { return text_ ? text_->done() : 1; }

std::vector<LogPart> LogParts::next_unfinished() {
  std::vector<LogPart> parts;
  if (std::optional<Table> whole = std::exchange(whole_, std::nullopt); whole && finder_) {
    if (whole->header.empty()) return finder_->add(std::move(whole->records));
    parts.push_back({std::move(*whole)});
  }
  while (text_ && finder_ && parts.empty()) {
    std::vector<std::vector<Record>> blocks = text_->next(parts_at_once());
    if (blocks.empty()) break;
    for (std::vector<Record>& records : blocks)
      parts.append_range(std::views::as_rvalue(finder_->add(std::move(records))));
  }
  return parts;
}

std::vector<LogPart> LogParts::next() {
  std::vector<LogPart> ready;
  for (bool has_ended = false; ready.empty() && !has_ended;) {
    std::vector<LogPart> parts = next_unfinished();
    has_ended = parts.empty();
    // A logger's notes have times too, and so has a line of its settings.
    constexpr std::size_t most_rows_of_settings = 2;
    const bool any_has_parameters = std::ranges::any_of(parts, has_parameters);
    for (LogPart& part : parts) {
      if (held_ && held_->block == part.block) {
        held_->table.records.append_range(std::views::as_rvalue(part.table.records));
        held_->table.skipped.append_range(part.table.skipped);
        require_cells_within_limit(held_->table.records.size() * held_->table.header.size(), source_);
        continue;
      }
      release(ready);
      const bool is_settings = first_marks_.empty() && any_has_parameters &&
                               part.table.records.size() <= most_rows_of_settings && !has_parameters(part);
      if (!first_marks_.contains(part.block) && (is_settings || !has_numbers(part.table))) continue;
      if (first_marks_.try_emplace(part.block).second && is_long_once_renamed(part.table, *options_)) {
        held_ = std::move(part);
      } else {
        ready.push_back(std::move(part));
      }
    }
    if (has_ended) release(ready);
  }
  if (first_marks_.empty())
    fail_at(Code::bad_layout, source_,
            "there are no readings under a row of headers that has a date or time. Add such a row, name its column "
            "with {}, or give its line with {}",
            option::column("HEADER=date"), option::header_row);
  finish(ready);
  return ready;
}

void LogParts::release(std::vector<LogPart>& ready) {
  if (held_) ready.push_back(std::move(*held_));
  held_.reset();
}

void LogParts::finish(std::vector<LogPart>& parts) {
  parallel_for(parts.size(), [&](std::size_t index) {
    Table& table = parts[index].table;
    skip_damaged_rows(table);
    continue_layout(table, {});
    finish_table(table, *options_);
  });
  for (LogPart& part : parts) {
    std::vector<DecimalMark>& first = first_marks_[part.block];
    if (first.empty()) first = part.table.decimals;
    reconcile_decimals(part.table, first);
  }
}

}  // namespace limno
