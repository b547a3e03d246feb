#include "mosaic/frame_levels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "core/interrupt.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "mosaic/tie_points.hpp"
#include "spectra/bands.hpp"

namespace limno {
namespace {

/// The flat field's terms, and last the glint's.
constexpr std::size_t flat_terms = 6;
constexpr std::size_t shared_terms = flat_terms + 1;
constexpr std::size_t glint_term = flat_terms;
using Terms = std::array<float, shared_terms>;

/// What is expected of each before the views are seen, as a standard deviation. A slope across the picture can pass for
/// one in the water unless the flight turns, so it is held tighter.
constexpr std::array<double, shared_terms> term_deviations{0.3, 0.2, 0.03, 0.03, 0.01, 0.03, 0.2};
constexpr double gain_deviation = 0.03;
constexpr double gain_deviation_without_sensor = 0.2;
/// Of one view's logarithm. It is far more than its noise, since neighbouring views err together.
constexpr double view_deviation = 0.08;
/// A view that is this far from the others counts half.
constexpr double outlying = 0.06;

constexpr float least_reflectance = 0.001F;

std::array<float, flat_terms> flat_field_terms(float x, float y) {
  // A lens's faults and the angle of view are round, and these cameras' pictures are about 4 by 3. Each term is without
  // its mean over the picture, so that the picture's mean keeps the calibration.
  const float radial = 0.64F * x * x + 0.36F * y * y;
  return {radial - 1.0F / 3, radial * radial - 0.159F, x, y, x * x - y * y, x * y};
}

/// Glint under the sparkle rises with it, ever more slowly.
float glint_shape(float sparkle) {
  constexpr float bend = 0.05F;
  return sparkle / (1 + sparkle / bend);
}

double log_gain(const std::vector<double>& parameters, std::size_t capture,
                const std::array<float, flat_terms>& terms) {
  double sum = parameters[shared_terms + capture];
  for (std::size_t term = 0; term < flat_terms; ++term) sum += parameters[term] * terms[term];
  return sum;
}

struct FitStage {
  /// The first round starts far from the answer, and so is lenient with outliers.
  bool is_robust = false;
  bool fits_glint = false;
};

/// One band's problem, linearised at some parameters.
class Linearised {
 public:
  Linearised(const TiePoints& ties, std::size_t band, const std::vector<double>& parameters, FitStage stage)
      : views_(ties.views), starts_(&ties.starts) {
    for (const auto& [point, capture, view] : views_) {
      const auto flat = flat_field_terms(view.across, view.down);
      const double levelled = view.reflectance.at(band) * std::exp(-log_gain(parameters, capture, flat));
      const double water = levelled - parameters[glint_term] * glint_shape(view.sparkle);
      Terms& terms = terms_.emplace_back();
      std::ranges::copy(flat, terms.begin());
      if (stage.fits_glint)
        terms[glint_term] = static_cast<float>(glint_shape(view.sparkle) / std::max<double>(least_reflectance, water));
      logs_.push_back(std::log(std::max<double>(least_reflectance, water)));
      // The fit must see the edges and the glint that a mosaic avoids.
      weights_.push_back(water > least_reflectance ? std::pow(view.weight, 0.25) / (view_deviation * view_deviation)
                                                   : 0);
    }
    std::vector<double> residuals = logs_;
    centre(residuals);
    const double scale = stage.is_robust ? outlying : 4 * outlying;
    for (std::size_t i = 0; i < residuals.size(); ++i) weights_[i] /= 1 + std::pow(residuals[i] / scale, 2);
  }

  /// The right side of the normal equations, without the prior.
  [[nodiscard]] std::vector<double> gradient(std::size_t size) const { return gathered(logs_, size); }

  /// Their matrix times a step.
  [[nodiscard]] std::vector<double> times(const std::vector<double>& step) const {
    std::vector<double> changes(views_.size());
    for (std::size_t i = 0; i < changes.size(); ++i)
      changes[i] =
          std::inner_product(terms_[i].begin(), terms_[i].end(), step.begin(), step[shared_terms + views_[i].capture]);
    return gathered(std::move(changes), step.size());
  }

  /// Roughly their diagonal.
  void add_diagonal(std::vector<double>& diagonal) const {
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      for (std::size_t term = 0; term < shared_terms; ++term)
        diagonal[term] += weights_[i] * terms_[i][term] * terms_[i][term];
      diagonal[shared_terms + views_[i].capture] += weights_[i];
    }
  }

 private:
  /// Takes each point's weighted mean from its views, which is what leaves its water free.
  void centre(std::vector<double>& values) const {
    for (const auto [from, to] : *starts_ | std::views::pairwise) {
      double sum = 0;
      double total = 0;
      for (std::size_t i = from; i < to; ++i) {
        sum += weights_[i] * values[i];
        total += weights_[i];
      }
      for (std::size_t i = from; total > 0 && i < to; ++i) values[i] -= sum / total;
    }
  }

  [[nodiscard]] std::vector<double> gathered(std::vector<double> values, std::size_t size) const {
    centre(values);
    std::array<double, shared_terms> shared{};
    std::vector<double> sums(size);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double weighted = weights_[i] * values[i];
      for (std::size_t term = 0; term < shared_terms; ++term) shared[term] += weighted * terms_[i][term];
      sums[shared_terms + views_[i].capture] += weighted;
    }
    std::ranges::copy(shared, sums.begin());
    return sums;
  }

  std::span<const TieView> views_;
  const Rows* starts_;
  std::vector<Terms> terms_;
  std::vector<double> logs_;
  std::vector<double> weights_;
};

/// One step of Gauss-Newton, by preconditioned conjugate gradients, which need no matrix.
void improve(const Linearised& problem, const std::vector<double>& precisions, std::vector<double>& parameters) {
  constexpr int most_iterations = 60;
  constexpr double tolerance = 1e-6;
  const std::size_t size = parameters.size();
  std::vector<double> diagonal = precisions;
  problem.add_diagonal(diagonal);
  std::vector<double> residual = problem.gradient(size);
  for (std::size_t i = 0; i < size; ++i) residual[i] -= precisions[i] * parameters[i];
  std::vector<double> direction(size);
  std::vector<double> scaled(size);
  double first = 0;
  double previous = 0;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    std::ranges::transform(residual, diagonal, scaled.begin(), std::divides());
    const double error = dot(residual, scaled);
    if (iteration == 0) first = error;
    if (error <= tolerance * first) return;
    for (std::size_t i = 0; i < size; ++i)
      direction[i] = scaled[i] + (iteration == 0 ? 0 : error / previous * direction[i]);
    previous = error;
    std::vector<double> product = problem.times(direction);
    for (std::size_t i = 0; i < size; ++i) product[i] += precisions[i] * direction[i];
    const double length = error / dot(direction, product);
    for (std::size_t i = 0; i < size; ++i) {
      parameters[i] += length * direction[i];
      residual[i] -= length * product[i];
    }
  }
}

}  // namespace

FrameLevels::FrameLevels(const PlacedFlight& flight, const BlockStore& store, const std::vector<bool>& is_lost) {
  const TiePoints ties = find_tie_points(flight, store, is_lost);
  std::vector<double> precisions(term_deviations.begin(), term_deviations.end());
  for (const CaptureLight& light : flight.daylight.captures)
    precisions.push_back(light.is_measured ? gain_deviation : gain_deviation_without_sensor);
  for (double& value : precisions) value = 1 / (value * value);
  parameters_.assign(flight.wavelengths_nm().size(), std::vector<double>(precisions.size()));
  // Glint is white, and shows best in near-infrared, so that band's amount holds for the others.
  const std::size_t nir = nearest_band(flight.wavelengths_nm(), 840, {}).value_or(0);
  const auto fit_band = [&](std::size_t band) {
    constexpr int rounds = 3;
    std::vector<double>& own = parameters_[band];
    for (int round = 0; round < rounds; ++round) {
      check_interrupt();
      own[glint_term] = parameters_[nir][glint_term];
      improve(Linearised(ties, band, own, {.is_robust = round > 0, .fits_glint = band == nir}), precisions, own);
      own[glint_term] = std::clamp(parameters_[nir][glint_term], 0.0, 1.0);
    }
  };
  fit_band(nir);
  parallel_for(parameters_.size(), [&](std::size_t band) {
    if (band != nir) fit_band(band);
  });
}

void FrameLevels::correct(std::size_t capture, View& view) const {
  const auto flat = flat_field_terms(view.across, view.down);
  for (std::size_t band = 0; band < parameters_.size(); ++band) {
    const std::vector<double>& own = parameters_[band];
    view.reflectance[band] = view.reflectance[band] * std::exp(static_cast<float>(-log_gain(own, capture, flat))) -
                             static_cast<float>(own[glint_term]) * glint_shape(view.sparkle);
  }
}

}  // namespace limno
