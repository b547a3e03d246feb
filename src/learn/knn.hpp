#pragma once

#include "learn/learner.hpp"

namespace limno {

struct KnnOptions {
  std::uint32_t neighbours = 5;
};

/// The plain mean of the nearest training rows, or of all of them where there are fewer.
Learner knn_learner(KnnOptions options);

}  // namespace limno
