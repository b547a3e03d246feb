// Epsilon support vector regression with a radial kernel, by libsvm (Chang and Lin 2011).

#include <svm.h>

#include <memory>
#include <mutex>

#include "core/statistics.hpp"
#include "learn/learner.hpp"

namespace limno {
namespace {

/// scikit-learn's "scale": 1 / (features × the variance of all their values).
double default_gamma(const Matrix& x) {
  const double deviation = moments(std::span(x.column(0).data(), x.rows() * x.columns())).deviation;
  return deviation > 0 ? 1 / (static_cast<double>(x.columns()) * deviation * deviation) : 1;
}

Fit fit(const Matrix& x, std::span<const double> y, const Settings& settings, Seed /*seed*/) {
  static std::once_flag silenced;
  std::call_once(silenced, [] { svm_set_print_string_function([](const char*) {}); });

  std::vector<std::vector<svm_node>> rows(x.rows());
  std::vector<svm_node*> pointers;
  for (std::size_t r = 0; r < x.rows(); ++r) {
    for (std::size_t c = 0; c < x.columns(); ++c)
      rows[r].push_back({.index = static_cast<int>(c) + 1, .value = x[r, c]});
    rows[r].push_back({.index = -1});
    pointers.push_back(rows[r].data());
  }
  std::vector<double> targets(y.begin(), y.end());
  const svm_problem problem{.l = static_cast<int>(x.rows()), .y = targets.data(), .x = pointers.data()};
  const svm_parameter parameter{.svm_type = EPSILON_SVR,
                                .kernel_type = RBF,
                                .gamma = settings["gamma"] > 0 ? settings["gamma"] : default_gamma(x),
                                .cache_size = 100,
                                .eps = 1e-3,
                                .C = settings["c"],
                                .p = settings["epsilon"],
                                .shrinking = 1};
  const std::unique_ptr<svm_model, decltype([](svm_model* model) { svm_free_and_destroy_model(&model); })> model(
      svm_train(&problem, &parameter));

  Kernel kernel{.gamma = static_cast<float>(parameter.gamma), .bias = static_cast<float>(-model->rho[0])};
  for (int vector = 0; vector < model->l; ++vector) {
    kernel.points.append_range(x.row(static_cast<std::size_t>(model->sv_indices[vector]) - 1));
    kernel.weights.push_back(static_cast<float>(model->sv_coef[0][vector]));
  }
  return {std::move(kernel)};
}

}  // namespace

Learner svm_learner() {
  return {.name = "svm",
          .hyperparameters = {{"c", 1, 1e-6, 1e4, Spacing::logarithmic, {10, 200}},
                              {"gamma", 0, 0, 1e6, Spacing::logarithmic, {0.001, 10}},
                              {"epsilon", 0.1, 0, 100}},
          .fit = fit};
}

}  // namespace limno
