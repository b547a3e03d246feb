#include "table/parts.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "sheets/delimited.hpp"
#include "table/long_results.hpp"
#include "table/number.hpp"
#include "table/sources.hpp"

namespace limno {
namespace {

void work_on_whole(const TableSource& source, const TableOptions& options, const std::function<InOrder(Table&)>& work) {
  Table table = read_table(source, options);
  work(table)();
}

enum class Extent { first_part, whole };

void work_on_parts(const TableSource& source, const TableOptions& options, Extent extent,
                   const std::function<InOrder(Table& part)>& work, const Progress& progress, std::size_t part_bytes) {
  if (!std::holds_alternative<Path>(source)) {
    work_on_whole(source, options, work);
    return;
  }
  const Path& path = std::get<Path>(source);
  const bool can_be_split =
      format_of(path) == FileFormat::text && options.spectra.empty() && std::filesystem::is_regular_file(path);
  if (!can_be_split || std::filesystem::file_size(path) <= part_bytes) {
    work_on_whole(path, options, work);
    return;
  }

  DelimitedText text(path, options.encoding, part_bytes);
  const Table blank{.source = path.string(), .format = text.format()};
  Table first = blank;
  first.records = std::move(text.next(1).front());
  const std::vector<Record> heading = find_layout(first, options.header_row);
  const std::vector<std::string> header = first.header;
  if (first.records.empty() || !finish_part(first, options) || find_long_columns(first)) {
    work_on_whole(path, options, work);
    return;
  }
  const std::vector<DecimalMark> first_marks = first.decimals;
  work(first)();
  if (extent == Extent::first_part) return;
  first = {};

  for (auto blocks = text.next(parts_at_once()); !blocks.empty(); blocks = text.next(parts_at_once())) {
    std::vector<InOrder> rest(blocks.size());
    parallel_for(blocks.size(), [&](std::size_t index) {
      Table part = blank;
      part.header = header;
      part.records = std::move(blocks[index]);
      continue_layout(part, heading);
      finish_part(part, options);
      reconcile_decimals(part, first_marks);
      rest[index] = work(part);
    });
    for (const InOrder& step : rest) step();
    progress(text.done());
  }
}

}  // namespace

void for_each_part(const TableSource& source, const TableOptions& options,
                   const std::function<InOrder(Table& part)>& work, const Progress& progress, std::size_t part_bytes) {
  work_on_parts(source, options, Extent::whole, work, progress, part_bytes);
}

Table first_part(const TableSource& source, const TableOptions& options) {
  Table first;
  const auto keep = [&](Table& part) -> InOrder {
    first = std::move(part);
    return [] {};
  };
  work_on_parts(source, options, Extent::first_part, keep, ignore_progress, usual_part_bytes);
  return first;
}

void RowWarnings::add(const Message& warning) {
  if (++count_ <= most_shown) job_->warn(warning);
}

void RowWarnings::finish() const {
  if (count_ > most_shown) job_->warn(message(Code::skipped_row, "{} more rows were skipped", count_ - most_shown));
}

std::size_t parts_at_once() {
  constexpr int most = 6;
  return static_cast<std::size_t>(std::min(2 * thread_count(), most));
}

}  // namespace limno
