#pragma once

#include "validate/train.hpp"
#include "workflow/fit.hpp"

namespace limno {

/// A table, ready to learn from. Each row was kept or left out on its own values alone, so nothing here can leak.
struct PreparedStudy {
  Study study;

  Rows records;
  std::vector<LeftOut> left_out;
  std::size_t floored = 0;
};

/// Fails unless there are enough samples.
PreparedStudy prepare_study(const Table& table, const Columns& columns, const FitOptions& options,
                            const Observer& observer = {});

}  // namespace limno
