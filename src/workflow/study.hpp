#pragma once

#include "validate/train.hpp"
#include "workflow/fit.hpp"

namespace limno {

/// A table, ready to learn from. Each row was kept or left out on its own values alone, so nothing here can leak.
struct PreparedStudy {
  Study study;
  std::vector<Formula> features;
  Rows records;
  std::vector<LeftOut> left_out;
  std::size_t floored = 0;
  /// How many targets were "<x" or ">x".
  std::size_t censored = 0;
};

PreparedStudy prepare_study(const Table& table, const Columns& columns, const FitOptions& options);

}  // namespace limno
