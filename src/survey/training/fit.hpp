#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/job.hpp"
#include "model/model.hpp"
#include "options/survey.hpp"
#include "samples/left_out.hpp"
#include "samples/table_inputs.hpp"
#include "spectra/bands.hpp"

namespace limno {

struct TrainingData;

struct FitOptions {
  std::string target;
  std::string recipe{option::recipe.default_text};
  /// Changes to the recipe, each "KEY=VALUE".
  std::vector<std::string> settings;
  /// A column whose equal values are held out together.
  std::string group;
  /// See `choose_features`.
  std::string features;
  WavelengthWindow wavelengths;
  BandScaling scaling;
  /// Narrow bands are convolved to this camera's.
  std::string to_camera;
  std::uint32_t seed = 0;
  /// Fail where the samples are too few to cross-validate.
  bool must_validate = false;
};

/// What `fit` and a project share. The recipe is apart, since `compare` takes none.
inline constexpr std::array learning_options{option::settings, option::group, option::features, option::wavelengths};

/// Leaves the scaling and the camera alone, since in a project those are about the images.
FitOptions fit_options_from(const Arguments& arguments);

struct FitResult {
  Model model;
  /// The table's record for each of the model's samples.
  Rows records;
  std::vector<LeftOut> left_out;
  /// How many samples had a band raised to the floor.
  std::size_t floored = 0;
};

/// `source` is for messages.
Model fit_model(const TrainingData& data, const FitOptions& options, const std::string& source, const Job& job);

FitResult fit_table(const Table& table, const Columns& columns, const FitOptions& options, const Job& job = {});

}  // namespace limno
