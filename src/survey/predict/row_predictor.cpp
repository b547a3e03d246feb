#include "predict/row_predictor.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "model/explain.hpp"
#include "options/imagery.hpp"
#include "world/built_in.hpp"

namespace limno {
namespace {

/// Few enough for their inputs to stay in the processor's cache.
constexpr std::size_t rows_in_chunk = 4096;

// The two batches of a chunk.
constexpr std::size_t sampled = 0;
constexpr std::size_t unsampled = 1;

}  // namespace

/// The rows of a chunk that one sub-model predicts.
struct RowPredictor::Batch {
  /// Within the chunk.
  Rows rows;
  /// For an anchored sub-model, the inputs that follow the model's own.
  std::array<std::vector<float>, place_inputs> places;
};

void PredictionCounts::Part::add(const Part& other) {
  rows += other.rows;
  predicted += other.predicted;
  flagged += other.flagged;
  beyond += other.beyond;
}

void PredictionCounts::add(const PredictionCounts& other) {
  rows += other.rows;
  predicted += other.predicted;
  flagged += other.flagged;
  anchored += other.anchored;
  sampled.add(other.sampled);
  unsampled.add(other.unsampled);
  says_when = says_when || other.says_when;
}

RowPredictor::RowPredictor(const Model& model)
    : model_(&model), finder_(model.flights), on_new_flight_(model, model.new_flight) {
  for (const SampledFlight& flight : model.flights) reaches_m_.push_back(reach_m(flight));
  if (model.sampled) on_sampled_flight_.emplace(model, *model.sampled);
}

std::optional<Place> RowPredictor::place_on_flight(std::size_t flight, std::optional<Point> degrees) const {
  if (!degrees || model_->flights[flight].samples.empty()) {
    if (model_->model_for_sampled_flights().anchored) return std::nullopt;
    return Place();
  }
  const Place place = place_on(model_->flights[flight], *degrees);
  if (distance_m(place, {}) > reaches_m_[flight]) return std::nullopt;
  return place;
}

std::array<RowPredictor::Batch, 2> RowPredictor::sort_rows(const PredictionRows& rows,
                                                           std::span<const std::optional<std::size_t>> flights,
                                                           std::size_t first, const Matrix& inputs) const {
  std::vector<std::uint8_t> lacks_input(inputs.rows());
  for (std::size_t input = 0; input < inputs.columns(); ++input) {
    const std::span<const float> values = inputs.column(input);
    for (std::size_t row = 0; row < values.size(); ++row)
      lacks_input[row] |= static_cast<std::uint8_t>(std::isnan(values[row]));
  }
  std::array<Batch, 2> batches;
  batches[unsampled].rows.reserve(inputs.rows());
  for (std::size_t row = 0; row < inputs.rows(); ++row) {
    if (lacks_input[row]) continue;
    const std::optional<std::size_t> flight =
        flights.empty() ? std::nullopt : flights[rows.occasion_of_row[first + row]];
    const std::optional<Place> place = flight ? place_on_flight(*flight, rows.degrees(first + row)) : std::nullopt;
    if (!flight || !place) {
      batches[unsampled].rows.push_back(row);
      continue;
    }
    Batch& batch = batches[sampled];
    batch.rows.push_back(row);
    batch.places[0].push_back(place->east_m);
    batch.places[1].push_back(place->north_m);
    batch.places[2].push_back(static_cast<float>(*flight));
  }
  return batches;
}

RowPredictor::Counts RowPredictor::predict_batch(const Batch& batch, bool is_sampled, std::size_t first,
                                                 const Matrix& inputs, std::optional<double> limit,
                                                 PredictResult& result) const {
  if (batch.rows.empty()) return {};
  Matrix own = batch.rows.size() == inputs.rows() ? inputs : inputs.take_rows(batch.rows);
  if (is_sampled && model_->model_for_sampled_flights().anchored) {
    for (const std::vector<float>& column : batch.places) own.append_column(column);
  }
  const Predictor& predictor = is_sampled && on_sampled_flight_ ? *on_sampled_flight_ : on_new_flight_;
  const Predictions predictions = predictor.predict(own, limit);

  Counts counts{.rows = batch.rows.size()};
  for (std::size_t i = 0; i < batch.rows.size(); ++i) {
    const std::size_t row = first + batch.rows[i];
    const Flags flags = result.flags[row] = predictions.flags[i];
    if (flags & flag::undefined) continue;
    for (std::size_t column = 0; column <= output::upper; ++column)
      result.values[row, column] = predictions.values[i, column];
    if (limit) result.values[row, exceedance_column] = predictions.exceedance[i];
    ++counts.predicted;
    if (flags != 0) ++counts.flagged;
    if (flags & flag::beyond_samples) ++counts.beyond;
  }
  return counts;
}

void RowPredictor::warn_of(const Counts& counts, bool is_sampled, const Job& job) const {
  if (counts.rows == 0) return;
  const Validation& validation = (is_sampled ? model_->model_for_sampled_flights() : model_->new_flight).validation;
  const bool knows_flights = !model_->flights.empty();
  std::string rows = counted(counts.rows, "row");
  if (knows_flights) rows += is_sampled ? " on its sampled flights" : " taken to be on a new flight";
  if (validation.verdict == Verdict::indicative) {
    if (!is_index(*model_)) job.warn(indicative_warning(*model_, validation.scores));
  } else if (validation.verdict == Verdict::no_skill) {
    job.warn(message(Code::no_skill,
                     "the model has no skill for the {}: its predictions are no better than the samples' mean", rows));
  } else if (!is_sampled && knows_flights && !validation.tests_new_flight()) {
    job.warn(message(Code::untested,
                     "the model is untested on a new flight, so the intervals of the {} may be too narrow", rows));
  }
  const bool most_are_beyond = counts.beyond > counts.rows - counts.beyond;
  if (most_are_beyond && validation.evidence == Evidence::published) {
    job.warn(message(Code::unlike_samples, "most of the {} are outside the formula's range. {}", rows,
                     explain_validation(validation)));
  } else if (most_are_beyond) {
    job.warn(message(Code::unlike_samples, "most of the {} are unlike any sample. Check {}, {} and the bands' headers",
                     rows, option::scale, option::offset));
  }
}

PredictResult RowPredictor::predict(const PredictionRows& rows, std::optional<double> limit) const {
  std::vector<std::optional<std::size_t>> flights;
  for (const SampleLocation& occasion : rows.occasions) {
    const std::optional<std::size_t> flight = finder_.find(occasion.flight, occasion.date);
    flights.push_back(flight && model_->is_own(*flight) ? flight : std::nullopt);
  }
  PredictResult result{.target = model_->target,
                       .values = Matrix(rows.count, exceedance_column + (limit ? 1 : 0)),
                       .flags = std::vector(rows.count, flag::no_data)};
  std::vector<std::array<Counts, 2>> by_chunk((rows.count + rows_in_chunk - 1) / rows_in_chunk);
  parallel_for(by_chunk.size(), [&](std::size_t chunk) {
    const std::size_t first = chunk * rows_in_chunk;
    Matrix inputs(std::min(rows_in_chunk, rows.count - first), model_->inputs.size());
    for (std::size_t input = 0; input < inputs.columns(); ++input) rows.read(input, first, inputs.column(input));
    for (std::size_t column = 0; column < result.values.columns(); ++column)
      std::ranges::fill(result.values.column(column).subspan(first, inputs.rows()), NAN);
    const std::array<Batch, 2> batches = sort_rows(rows, flights, first, inputs);
    for (const std::size_t kind : {sampled, unsampled})
      by_chunk[chunk].at(kind) = predict_batch(batches.at(kind), kind == sampled, first, inputs, limit, result);
  });

  std::array<Counts, 2> totals;
  for (const auto& counts : by_chunk) {
    for (const std::size_t kind : {sampled, unsampled}) totals.at(kind).add(counts.at(kind));
  }
  const auto says_when = [](const SampleLocation& one) { return one.date || !one.flight.empty(); };
  result.rows = rows.count;
  result.says_when = std::ranges::any_of(rows.occasions, says_when);
  result.sampled = totals[sampled];
  result.unsampled = totals[unsampled];
  result.predicted = totals[sampled].predicted + totals[unsampled].predicted;
  result.flagged = totals[sampled].flagged + totals[unsampled].flagged;
  result.anchored = model_->model_for_sampled_flights().anchored ? totals[sampled].predicted : 0;
  return result;
}

void RowPredictor::warn_of(const PredictionCounts& counts, const Job& job) const {
  if (model_->sampled && counts.sampled.rows == 0 && counts.says_when) {
    job.warn(message(Code::unknown_flight,
                     "no row has the flight or date{} of a sampled flight ({}), so all are taken to be on a new one",
                     model_->model_for_sampled_flights().anchored ? ", and a position," : "", list_flights(*model_)));
  }
  warn_of(counts.sampled, true, job);
  warn_of(counts.unsampled, false, job);
}

}  // namespace limno
