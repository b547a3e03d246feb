#include "learn/knn.hpp"

#include <algorithm>

namespace limno {

Learner knn_learner(KnnOptions options) {
  return [options](const Matrix& x, std::span<const double> y, Seed /*seed*/) -> Form {
    Neighbours form{.count = std::min(options.neighbours, static_cast<std::uint32_t>(x.rows()))};
    for (std::size_t row = 0; row < x.rows(); ++row) {
      form.points.append_range(x.row(row));
      form.values.push_back(static_cast<float>(y[row]));
    }
    return form;
  };
}

}  // namespace limno
