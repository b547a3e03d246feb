#pragma once

#include <functional>

#include "core/job.hpp"
#include "geo/crs.hpp"
#include "predict/predictor.hpp"
#include "samples/sample_location.hpp"

namespace limno {

/// Rows to predict, wherever they are held. Any thread may call the functions.
struct PredictionRows {
  std::size_t count = 0;
  /// Fills one input of the rows from `first` on, with NaN where a row lacks it.
  std::function<void(std::size_t input, std::size_t first, std::span<float> values)> read;
  /// The flights and dates that the rows give, and each row's position among them; empty where nothing says.
  std::vector<SampleLocation> occasions;
  std::vector<std::uint32_t> occasion_of_row;
  /// A row's longitude and latitude, if it has them.
  std::function<std::optional<Point>(std::size_t row)> degrees;
};

struct PredictionCounts {
  /// The rows that one sub-model is given.
  struct Part {
    std::size_t rows = 0;
    std::size_t predicted = 0;
    std::size_t flagged = 0;
    std::size_t beyond = 0;

    void add(const Part& other);
  };

  std::size_t rows = 0;
  std::size_t predicted = 0;
  std::size_t flagged = 0;
  std::size_t anchored = 0;
  Part sampled;
  Part unsampled;
  /// Some row gives a flight or a date.
  bool says_when = false;

  void add(const PredictionCounts& other);
};

struct PredictResult : PredictionCounts {
  Target target;
  /// A row for each, with the estimate, the ends of its interval and, with a limit, the chance of exceeding it. They
  /// are NaN where the flags say why.
  Matrix values;
  std::vector<Flags> flags;
};

/// A model compiled for tables. It gives each row the sub-model that is right for its flight. The model must outlive
/// it.
class RowPredictor {
 public:
  explicit RowPredictor(const Model& model);

  [[nodiscard]] const Model& model() const { return *model_; }

  [[nodiscard]] PredictResult predict(const PredictionRows& rows, std::optional<double> limit) const;
  /// Says how far to trust the predictions of a whole table.
  void warn_of(const PredictionCounts& counts, const Job& job) const;

 private:
  struct Batch;
  using Counts = PredictionCounts::Part;

  /// The row's place on that flight, if the model for sampled flights can speak for it there.
  [[nodiscard]] std::optional<Place> place_on_flight(std::size_t flight, std::optional<Point> degrees) const;
  [[nodiscard]] std::array<Batch, 2> sort_rows(const PredictionRows& rows,
                                               std::span<const std::optional<std::size_t>> flights, std::size_t first,
                                               const Matrix& inputs) const;
  Counts predict_batch(const Batch& batch, bool is_sampled, std::size_t first, const Matrix& inputs,
                       std::optional<double> limit, PredictResult& result) const;
  void warn_of(const Counts& counts, bool is_sampled, const Job& job) const;

  const Model* model_;
  FlightFinder finder_;
  std::vector<double> reaches_m_;
  Predictor on_new_flight_;
  std::optional<Predictor> on_sampled_flight_;
};

}  // namespace limno
