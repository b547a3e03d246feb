// The plain mean of the nearest training rows, or of all of them where there are fewer.

#include <algorithm>

#include "learn/learner.hpp"

namespace limno {
namespace {

Fit fit(const Matrix& x, std::span<const double> y, const Settings& settings, Seed /*seed*/) {
  Neighbours form{.count = static_cast<std::uint32_t>(std::min(settings.count("neighbours"), x.rows()))};
  for (std::size_t row = 0; row < x.rows(); ++row) {
    form.points.append_range(x.row(row));
    form.values.push_back(static_cast<float>(y[row]));
  }
  return {std::move(form)};
}

}  // namespace

Learner knn_learner() {
  return {
      .name = "knn", .hyperparameters = {{"neighbours", 5, 1, max_neighbours, Spacing::whole, {1, 15}}}, .fit = fit};
}

}  // namespace limno
