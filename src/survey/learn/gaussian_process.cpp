#include "learn/gaussian_process.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "learn/lbfgs.hpp"

namespace limno {
namespace {

using Dense = Eigen::MatrixXd;
using Kind = Covariance::Kind;

// The deviations of the priors, in logs.
constexpr double variance_prior = 1.5;
constexpr double length_prior = 1;
/// Keeps the weights small enough for single precision, even where the target has no noise.
constexpr double least_noise = 1e-4;

bool has_length(const Covariance& covariance) { return covariance.kind >= Kind::exponential; }
double rate_of(const Covariance& covariance) {
  return (covariance.kind == Kind::matern ? std::numbers::sqrt3 : 1) / covariance.length;
}

Eigen::Index size_of(std::span<const std::size_t> rows) { return static_cast<Eigen::Index>(rows.size()); }

Dense gather(const Matrix& x, std::span<const std::size_t> rows) {
  const Matrix taken = x.take_rows(rows);
  return Eigen::Map<const Eigen::MatrixXf>(taken.column(0).data(), size_of(rows),
                                           static_cast<Eigen::Index>(x.columns()))
      .cast<double>();
}

Eigen::VectorXd gather(std::span<const double> y, std::span<const std::size_t> rows) {
  Eigen::VectorXd taken(size_of(rows));
  for (Eigen::Index i = 0; i < taken.size(); ++i) taken[i] = y[rows[static_cast<std::size_t>(i)]];
  return taken;
}

/// What a covariance between two sets of rows is made from, whatever its variance and length.
struct Basis {
  /// The whole covariance at unit variance, or for one with a length, 1 where rows covary and 0 where they do not.
  Eigen::ArrayXXd factor;
  Eigen::ArrayXXd distances;
};

Basis basis_of(const Covariance& covariance, std::span<const std::size_t> a, std::span<const std::size_t> b) {
  Basis basis{.factor = Eigen::ArrayXXd::Ones(size_of(a), size_of(b))};
  for (std::size_t j = 0; covariance.blocks && j < b.size(); ++j) {
    for (std::size_t i = 0; i < a.size(); ++i) {
      if ((*covariance.blocks)[a[i]] != (*covariance.blocks)[b[j]])
        basis.factor(static_cast<Eigen::Index>(i), static_cast<Eigen::Index>(j)) = 0;
    }
  }
  if (covariance.kind == Kind::constant) return basis;
  const Dense left = gather(*covariance.x, a);
  const Dense right = gather(*covariance.x, b);
  const Dense products = left * right.transpose();
  if (covariance.kind == Kind::linear) {
    basis.factor *= products.array();
    return basis;
  }
  const Dense squares =
      ((-2 * products).colwise() + left.rowwise().squaredNorm()).rowwise() + right.rowwise().squaredNorm().transpose();
  basis.distances = squares.array().max(0).sqrt();
  return basis;
}

/// The covariance, and in `by_length` its derivative by the log of its length.
Eigen::ArrayXXd values_of(const Covariance& covariance, const Basis& basis, Eigen::ArrayXXd* by_length = nullptr) {
  if (!has_length(covariance)) return covariance.variance * basis.factor;
  const Eigen::ArrayXXd s = (rate_of(covariance) * basis.distances).min(50);
  Eigen::ArrayXXd values = covariance.variance * basis.factor * (-s).exp();
  if (by_length) *by_length = s * values;
  if (covariance.kind == Kind::exponential) return values;
  if (by_length) *by_length *= s;
  return (1 + s) * values;
}

Dense total(const std::vector<Covariance>& covariances, std::span<const std::size_t> a,
            std::span<const std::size_t> b) {
  Dense sum = Dense::Ones(size_of(a), size_of(b));
  for (const Covariance& covariance : covariances) sum.array() += values_of(covariance, basis_of(covariance, a, b));
  return sum;
}

/// The mean squared error of predicting each part's rows from the others', given the inverse of their covariance.
double error_without(const Rows& parts, const Dense& inverse, const Eigen::VectorXd& y) {
  std::map<std::size_t, std::vector<Eigen::Index>> rows_of;
  for (Eigen::Index row = 0; row < y.size(); ++row) rows_of[parts[static_cast<std::size_t>(row)]].push_back(row);
  const Eigen::VectorXd weights = inverse * y;
  double squares = 0;
  for (const auto& [part, rows] : rows_of) {
    const Dense among = inverse(rows, rows);
    const Eigen::VectorXd own = weights(rows);
    squares += Eigen::VectorXd(among.llt().solve(own)).squaredNorm();
  }
  return squares / static_cast<double>(y.size());
}

/// `count` of the `shuffled` rows. Where they come in blocks, each block in turn gives `at_a_time`.
Rows choose_rows(Rows shuffled, const std::vector<Covariance>& covariances, std::size_t count, std::size_t at_a_time) {
  const auto blocked = std::ranges::find_if(covariances, [](const Covariance& one) { return one.blocks != nullptr; });
  std::map<std::size_t, std::size_t> seen;
  std::map<std::size_t, std::size_t> turn;
  std::vector<std::pair<std::size_t, std::size_t>> order(shuffled.size());
  for (const std::size_t row : shuffled) {
    const std::size_t block = blocked == covariances.end() ? 0 : (*blocked->blocks)[row];
    order[row] = {seen[block]++ / at_a_time, turn.emplace(block, turn.size()).first->second};
  }
  std::ranges::stable_sort(shuffled, {}, [&](std::size_t row) { return order[row]; });
  shuffled.resize(std::min(shuffled.size(), count));
  std::ranges::sort(shuffled);
  return shuffled;
}

}  // namespace

GaussianProcess::GaussianProcess(std::vector<Covariance> covariances, std::span<const double> y, ProcessOptions options,
                                 Seed seed)
    : covariances_(std::move(covariances)), noise_(options.noise), centres_(all_rows(y.size())) {
  Random(seed).shuffle(centres_);
  // Tuning needs enough of a block to see how its rows covary, and predicting needs some of every block.
  constexpr std::size_t enough_of_a_block = 20;
  tune(y, choose_rows(centres_, covariances_, tuning_rows, enough_of_a_block), options);
  centres_ = choose_rows(centres_, covariances_, max_centres, 1);
  solve(y);
}

void GaussianProcess::tune(std::span<const double> y, const Rows& rows, ProcessOptions options) {
  std::vector<Basis> bases;
  std::vector<double*> tuned;
  std::vector<double> deviations;
  for (Covariance& covariance : covariances_) {
    bases.push_back(basis_of(covariance, rows, rows));
    tuned.push_back(&covariance.variance);
    deviations.push_back(variance_prior);
    if (!has_length(covariance)) continue;
    tuned.push_back(&covariance.length);
    deviations.push_back(length_prior);
  }
  tuned.push_back(&noise_);
  deviations.push_back(variance_prior);
  std::vector<double> centres;
  for (const double* value : tuned) centres.push_back(*value);

  // The search moves in deviations of the priors from their centres.
  const Eigen::VectorXd target = gather(y, rows);
  std::vector<Eigen::ArrayXXd> derivatives(tuned.size());
  Dense inverse = Dense::Identity(target.size(), target.size());
  const Objective neg_log_posterior = [&](std::span<const double> point, std::span<double> gradient) -> double {
    for (std::size_t p = 0; p < tuned.size(); ++p) *tuned[p] = centres[p] * std::exp(deviations[p] * point[p]);
    Dense sum = Dense::Ones(target.size(), target.size());
    for (std::size_t c = 0, p = 0; c < bases.size(); p += has_length(covariances_[c]) ? 2 : 1, ++c) {
      derivatives[p] = values_of(covariances_[c], bases[c], &derivatives[p + 1]);
      sum.array() += derivatives[p];
    }
    sum.diagonal().array() += noise_ + least_noise;
    const Eigen::LLT<Dense> factor(sum);
    if (factor.info() != Eigen::Success) return INFINITY;
    inverse = factor.solve(Dense::Identity(target.size(), target.size()));
    const Eigen::VectorXd weights = inverse * target;

    // Equations 5.8 and 5.9 of Rasmussen and Williams. Measuring from the least noise keeps the value above zero, which
    // the search's stopping rule needs.
    const Dense misfit = inverse - weights * weights.transpose();
    double value =
        target.dot(weights) / 2 + (factor.matrixLLT().diagonal().array() / std::sqrt(least_noise)).log().sum();
    for (std::size_t p = 0; p < tuned.size(); ++p) {
      const double trace = p + 1 < tuned.size() ? (misfit.array() * derivatives[p]).sum() : noise_ * misfit.trace();
      gradient[p] = deviations[p] * trace / 2 + point[p];
      value += point[p] * point[p] / 2;
    }
    return value;
  };
  std::vector<double> point(tuned.size());
  minimise(neg_log_posterior, point, options.iterations);
  // The search's last try may not have been its best.
  std::vector<double> unused(point.size());
  neg_log_posterior(point, unused);
  left_out_error_ = error_without(all_rows(rows.size()), inverse, target);
  if (options.parts) part_out_error_ = error_without(take(*options.parts, rows), inverse, target);
}

void GaussianProcess::solve(std::span<const double> y) {
  Dense among = total(covariances_, centres_, centres_);
  const double noise = noise_ + least_noise;
  const Rows rows = all_rows(y.size());
  Eigen::VectorXd weights;
  if (centres_.size() == rows.size()) {
    among.diagonal().array() += noise;
    weights = among.llt().solve(gather(y, rows));
  } else {
    // The subset of regressors (their equation 8.14), a batch of rows at a time.
    constexpr std::size_t batch = 256;
    among.diagonal().array() += least_noise;
    among *= noise;
    Eigen::VectorXd right = Eigen::VectorXd::Zero(among.rows());
    for (std::size_t first = 0; first < rows.size(); first += batch) {
      check_interrupt();
      const auto some = std::span(rows).subspan(first, std::min(batch, rows.size() - first));
      const Dense across = total(covariances_, centres_, some);
      among.selfadjointView<Eigen::Lower>().rankUpdate(across);
      right += across * gather(y, some);
    }
    weights = among.ldlt().solve(right);
  }
  if (!weights.allFinite())
    fail(Code::learner_failed, "the Gaussian process has no solution. Look for a mistyped value in a feature");
  weights_.assign(weights.begin(), weights.end());
}

float GaussianProcess::bias() const {
  return static_cast<float>(std::accumulate(weights_.begin(), weights_.end(), 0.0));
}

double GaussianProcess::misfit(std::span<const double> y) const {
  return std::inner_product(weights_.begin(), weights_.end(), y.begin(), 0.0);
}

Kernel GaussianProcess::kernel(std::size_t covariance) const {
  const Covariance& one = covariances_[covariance];
  Kernel kernel{.kernel_type = one.kind == Kind::matern ? KernelType::matern : KernelType::exponential,
                .gamma = static_cast<float>(std::pow(rate_of(one), 2))};
  for (std::size_t i = 0; i < centres_.size(); ++i) {
    kernel.points.append_range(one.x->row(centres_[i]));
    if (one.blocks) kernel.points.push_back(block_spacing * static_cast<float>((*one.blocks)[centres_[i]]));
    kernel.weights.push_back(static_cast<float>(one.variance * weights_[i]));
  }
  return kernel;
}

Linear GaussianProcess::line(std::size_t covariance, std::size_t block) const {
  const Covariance& one = covariances_[covariance];
  const bool is_constant = one.kind == Kind::constant;
  std::vector<double> sums(is_constant ? 1 : one.x->columns());
  for (std::size_t i = 0; i < centres_.size(); ++i) {
    if (one.blocks && (*one.blocks)[centres_[i]] != block) continue;
    for (std::size_t c = 0; c < sums.size(); ++c)
      sums[c] += one.variance * weights_[i] * (is_constant ? 1 : (*one.x)[centres_[i], c]);
  }
  return is_constant ? Linear{.bias = static_cast<float>(sums[0])} : Linear{.weights = {sums.begin(), sums.end()}};
}

}  // namespace limno
