#include "mapping/sample_correction.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/statistics.hpp"
#include "matchup/spectrum_extractor.hpp"
#include "predict/predictor.hpp"
#include "spectra/bands.hpp"

namespace limno {
namespace {

struct Variances {
  double of_flight = 0;
  double within_flight = 0;
};

/// Splits the model's squared error on a new flight.
Variances expected_variances(const Model& model) {
  // A sampled flight's error may owe much to anchoring, which a few samples do not give.
  constexpr double least_share_within = 0.5;
  const Validation& validation = model.new_flight.validation;
  const double total = std::pow(validation.scores.shifted_error, 2);
  // Where no new flight was tested, nothing says that flights differ by less than samples do.
  if (!validation.tests_new_flight() || !model.sampled) return {.of_flight = total, .within_flight = total};
  const double sampled = std::pow(model.sampled->validation.scores.shifted_error, 2);
  const double within = std::min(total, std::max(sampled, least_share_within * total));
  return {.of_flight = std::max(total - within, within), .within_flight = within};
}

void scale_outputs(Graph& graph, double factor, double widening, const Model& model) {
  const double shift = model.target.shift;
  const auto shifted = [&](std::size_t output) { return input_formula(graph.outputs[output]) + shift; };
  const Formula estimate = shifted(output::estimate) * factor;
  const Formula half_width = apply(Op::log, shifted(output::upper) / shifted(output::estimate)) * widening;
  const double floor = sampled_range(model).from >= 0 ? 0 : -HUGE_VAL;
  const auto in_unit = [&](const Formula& value) { return graph.add_formula(clamp(value - shift, floor, INFINITY)); };
  graph.outputs = {in_unit(estimate), in_unit(estimate / apply(Op::exp, half_width)),
                   in_unit(estimate * apply(Op::exp, half_width)), graph.outputs[output::dissimilarity_index],
                   in_unit(shifted(output::trend) * factor)};
}

/// One or two samples that are far from the model may be mistyped, or from another day.
bool is_borne_out(double log_factor, std::span<const double> log_ratios, const Validation& validation) {
  constexpr std::ptrdiff_t least_agreeing = 3;
  const double half_width = std::log(validation.interval_factor);
  const auto agrees = [&](double log_ratio) { return std::copysign(1, log_factor) * log_ratio > half_width; };
  return std::abs(log_factor) <= half_width || std::ranges::count_if(log_ratios, agrees) >= least_agreeing;
}

/// A value below a limit counts as half of it, as in a fit, but neither kind of limit moves the map away from itself.
double log_ratio_of(Reading reading, double estimate, double shift) {
  double value = reading.value;
  if (reading.kind == Reading::Kind::below) value = estimate < value ? estimate : value / 2;
  if (reading.kind == Reading::Kind::above) value = std::max(value, estimate);
  return std::log((value + shift) / (estimate + shift));
}

}  // namespace

CorrectedSubModel correct_by(const Model& model, std::span<const double> log_ratios, bool has_bound) {
  // The model's own scatter counts for this many samples.
  constexpr double prior_samples = 4;
  const auto count = static_cast<double>(log_ratios.size());
  const Moments seen = moments(log_ratios);
  const Variances expected = expected_variances(model);
  const double within =
      (prior_samples * expected.within_flight + count * std::pow(seen.deviation, 2)) / (prior_samples + count - 1);
  // A flight that is further out than expected is believed.
  const double of_flight = std::max(expected.of_flight, seen.mean * seen.mean - within / count);
  const double trust = of_flight / (of_flight + within / count);
  const double log_factor = trust * seen.mean;
  const double factor = std::exp(log_factor);

  CorrectedSubModel corrected{.submodel = model.new_flight,
                              .correction = SampleCorrection{.samples = log_ratios.size(), .factor = factor}};
  Validation& validation = corrected.submodel.validation;
  const bool is_sure = !has_bound && is_borne_out(log_factor, log_ratios, validation);
  double widening = std::sqrt(within * (1 + trust / count)) / validation.scores.shifted_error;
  // The interval then takes in the model's own estimate.
  if (!is_sure) widening = std::max(widening, std::abs(log_factor) / std::log(validation.interval_factor));
  scale_outputs(corrected.submodel.graph, factor, widening, model);
  const auto moved = [&, shift = model.target.shift](float end) {
    return static_cast<float>((end + shift) * factor - shift);
  };
  validation.range = {.from = moved(sampled_range(model).from), .to = moved(sampled_range(model).to)};
  if (sampled_range(model).from >= 0) validation.range->from = std::max(0.0F, validation.range->from);
  Scores scores = no_scores;
  scores.log_error = validation.scores.log_error * widening;
  scores.shifted_error = validation.scores.shifted_error * widening;
  validation.scores = scores;
  // The pattern has been shown to hold only on other flights, or not even there.
  const bool carries_over = validation.tests_new_flight() && validation.verdict != Verdict::no_skill;
  constexpr double most_widening_of_usable = 1.5;
  if (!carries_over || !is_sure) validation.verdict = Verdict::indicative;
  if (validation.verdict == Verdict::usable && widening > most_widening_of_usable) validation.verdict = Verdict::weak;
  return corrected;
}

std::optional<CorrectedSubModel> correct_by_samples(const Model& model, std::span<const LabValue> samples,
                                                    const Scene& scene, const LevelFactors& factors) {
  const bool has_skill = model.new_flight.validation.verdict != Verdict::no_skill ||
                         model.model_for_sampled_flights().validation.verdict != Verdict::no_skill;
  if (samples.empty() || !has_skill || !(model.new_flight.validation.scores.shifted_error > 0)) return std::nullopt;
  const SpectrumExtractor extractor(scene, Crs::wgs84());
  const Predictor predictor(model, model.new_flight);
  const std::vector<double> wavelengths = wavelengths_of(scene.image().spectral_bands());
  Rows bands;
  for (const Input& input : model.inputs)
    bands.push_back(find_band(wavelengths, input.wavelength_nm.value_or(0)).value_or(0));

  // Replicates have one spectrum, and are one piece of evidence.
  std::map<float, std::vector<double>> by_estimate;
  bool has_bound = false;
  for (const LabValue& sample : samples) {
    auto extracted = extractor.sample(sample.degrees);
    if (!extracted) continue;
    factors.apply(extracted->spectrum, wavelengths);
    Matrix inputs = Matrix::from_rows({take(extracted->spectrum, bands)}, bands.size());
    const Predictions predictions = predictor.predict(inputs);
    const float estimate = predictions.values[0, output::estimate];
    const double log_ratio = log_ratio_of(sample.reading, estimate, model.target.shift);
    // The model's error in a bloom says nothing of the rest of the water.
    if (!std::isfinite(log_ratio) || sample.reading == non_detect || (predictions.flags[0] & flag::beyond_samples))
      continue;
    by_estimate[estimate].push_back(log_ratio);
    has_bound = has_bound || (sample.reading.kind != Reading::Kind::value && log_ratio != 0);
  }
  std::vector<double> log_ratios;
  for (const auto& [estimate, own] : by_estimate) log_ratios.push_back(mean(own));
  if (log_ratios.empty()) return std::nullopt;
  return correct_by(model, log_ratios, has_bound);
}

}  // namespace limno
