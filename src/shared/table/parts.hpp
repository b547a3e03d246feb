#pragma once

#include <functional>

#include "core/job.hpp"
#include "table/table.hpp"

namespace limno {

inline constexpr std::size_t usual_part_bytes = 1'000'000;

/// What is left to do for a part, once those before it are done.
using InOrder = std::function<void()>;

/// Reads a table of any length in constant memory, as parts that share its header. `work` runs on several parts at
/// once, and may change its own. A table that is small, in long form or not delimited text is one part, and subject to
/// `read_table`'s limits.
void for_each_part(const TableSource& source, const TableOptions& options,
                   const std::function<InOrder(Table& part)>& work, const Progress& progress = ignore_progress,
                   std::size_t part_bytes = usual_part_bytes);

/// The first of those parts.
Table first_part(const TableSource& source, const TableOptions& options);

/// Passes on the first few warnings about a long table's rows, and counts the rest.
class RowWarnings {
 public:
  explicit RowWarnings(const Job& job) : job_(&job) {}

  void add(const Message& warning);
  /// Says how many more there were.
  void finish() const;

 private:
  static constexpr std::size_t most_shown = 20;
  const Job* job_;
  std::size_t count_ = 0;
};

/// Enough to keep the threads busy, and few enough to bound the memory.
std::size_t parts_at_once();

}  // namespace limno
