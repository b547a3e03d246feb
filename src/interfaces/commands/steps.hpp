#pragma once

#include <optional>
#include <variant>

#include "commands/command.hpp"
#include "model/model_file.hpp"
#include "predict/row_predictor.hpp"
#include "table/frame.hpp"

namespace limno {

// The steps of a survey for a program that holds its tables and models in memory. Each does the work of the command of
// its name, which only adds the files.

/// A model that is ready to predict, with the text of its file.
class LoadedModel {
 public:
  explicit LoadedModel(std::string file_text);
  /// A file, or the name of a built-in model. Such a model is not ready until it has been given its bands.
  explicit LoadedModel(const Path& path);
  /// The built-in model for these bands.
  LoadedModel(const LoadedModel& unbound, std::span<const double> wavelengths_nm);
  LoadedModel(const LoadedModel&) = delete;
  LoadedModel& operator=(const LoadedModel&) = delete;
  ~LoadedModel() = default;

  [[nodiscard]] const std::string& file_text() const { return file_text_; }
  [[nodiscard]] bool needs_bands() const { return !built_in_.empty(); }
  /// Null unless it is one.
  [[nodiscard]] const Classifier* classifier() const { return std::get_if<Classifier>(&model_); }
  /// Fails if it is a classifier.
  [[nodiscard]] const RowPredictor& predictor() const;

 private:
  void compile();

  std::string built_in_;
  std::string file_text_;
  AnyModel model_;
  std::optional<RowPredictor> predictor_;
};

struct TableResult {
  Summary summary;
  /// Its records keep the lines of the input.
  Table table;
  /// The headers of its last columns, which the step added to the input's.
  std::vector<std::string> added;
};

struct ModelResult {
  Summary summary;
  std::string file_text;
};

struct NumericPredictions {
  Summary summary;
  PredictResult result;
};

TableResult match_step(const TableSource& samples, const Arguments& arguments, const Job& job);

ModelResult fit_step(const TableSource& source, const Arguments& arguments, const Job& job);

TableResult predict_step(const LoadedModel& model, const TableSource& source, const Arguments& arguments,
                         const Job& job);

/// The same without any text, where that is possible; see `predict_numbers`.
std::optional<NumericPredictions> predict_step(const LoadedModel& model, const Frame& frame, const Arguments& arguments,
                                               const Job& job);

/// It writes its rasters, as the command does.
Summary map_step(const LoadedModel& loaded, const Arguments& arguments, const Job& job);

TableResult grade_step(const TableSource& source, const Arguments& arguments, const Job& job);

}  // namespace limno
