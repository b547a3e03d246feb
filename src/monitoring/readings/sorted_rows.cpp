#include "readings/sorted_rows.hpp"

#include <cstring>
#include <utility>

#include "core/interrupt.hpp"

namespace limno {
namespace {

constexpr std::size_t rows_at_once = 16'384;
constexpr std::size_t values_at_once = 250'000;
/// Shared among the runs.
constexpr std::size_t buffer_bytes = 8'000'000;
constexpr std::size_t least_buffer_bytes = 2048;

constexpr std::size_t head_bytes = sizeof(Time) + 3 * sizeof(std::uint32_t);
constexpr std::size_t value_bytes = sizeof(Value::number) + sizeof(Value::field) + sizeof(Value::marks);

template <typename... Parts>
void put(std::uint8_t*& bytes, const Parts&... parts) {
  ((std::memcpy(bytes, &parts, sizeof parts), bytes += sizeof parts), ...);
}

template <typename... Parts>
void get(const char*& bytes, Parts&... parts) {
  ((std::memcpy(&parts, bytes, sizeof parts), bytes += sizeof parts), ...);
}

}  // namespace

void LogRows::add(Row row, std::span<const Value> its_values) {
  row.first = static_cast<std::uint32_t>(values.size());
  values.append_range(its_values);
  row.end = static_cast<std::uint32_t>(values.size());
  rows.push_back(row);
}

SortedRows::SortedRows(const Path& beside) : beside_(beside), file_(beside) {
  if (!file_.is_open()) fail_to_write(beside_);
}

std::vector<std::uint8_t> SortedRows::pack(const LogRows& run) {
  std::vector<std::uint8_t> packed(run.rows.size() * head_bytes + run.values.size() * value_bytes);
  std::uint8_t* bytes = packed.data();
  for (const LogRows::Row& row : run.rows) {
    put(bytes, row.time, row.station, row.line, row.end - row.first);
    for (const Value& value : run.values_of(row)) put(bytes, value.number, value.field, value.marks);
  }
  packed.resize(static_cast<std::size_t>(bytes - packed.data()));
  return packed;
}

void SortedRows::add(std::span<const std::uint8_t> packed_run) {
  if (!file_.write(packed_run, size_)) fail_to_write(beside_);
  runs_.push_back({.offset = size_, .end = size_ + packed_run.size()});
  size_ += packed_run.size();
}

void SortedRows::start_merging(std::vector<std::uint32_t> station_ranks) {
  station_ranks_ = std::move(station_ranks);
  for (std::size_t run = 0; run < runs_.size(); ++run) queue_next(run);
}

const char* SortedRows::take(Run& run, std::size_t count) {
  if (run.at + count > run.buffer.size()) {
    run.buffer.erase(0, std::exchange(run.at, 0));
    const std::size_t kept = run.buffer.size();
    const std::size_t more =
        std::min<std::size_t>(run.end - run.offset, std::max({count, least_buffer_bytes, buffer_bytes / runs_.size()}));
    run.buffer.resize(kept + more);
    if (!file_.read(std::span(run.buffer).subspan(kept), run.offset)) fail_to_write(beside_);
    run.offset += more;
  }
  return run.buffer.data() + std::exchange(run.at, run.at + count);
}

void SortedRows::queue_next(std::size_t run) {
  Run& own = runs_[run];
  if (own.offset == own.end && own.at == own.buffer.size()) return;
  Head head{.run = run};
  const char* bytes = take(own, head_bytes);
  get(bytes, head.time, head.station, head.line, head.values);
  head.station_rank = station_ranks_[head.station];
  heads_.push(head);
}

LogRows SortedRows::next() {
  check_interrupt();
  LogRows merged;
  while (!heads_.empty() && merged.rows.size() < rows_at_once && merged.values.size() < values_at_once) {
    const Head head = heads_.top();
    heads_.pop();
    const auto first = static_cast<std::uint32_t>(merged.values.size());
    merged.rows.push_back({head.time, head.station, head.line, first, first + head.values});
    const char* bytes = take(runs_[head.run], head.values * value_bytes);
    for (std::uint32_t v = 0; v < head.values; ++v) {
      Value& value = merged.values.emplace_back();
      get(bytes, value.number, value.field, value.marks);
    }
    queue_next(head.run);
  }
  return merged;
}

}  // namespace limno
