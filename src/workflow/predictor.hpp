#pragma once

#include <vector>

#include "engine/engine.hpp"
#include "model/model.hpp"

namespace limno {

struct Predictions {
  /// A column for each of a model's outputs.
  Matrix values;
  std::vector<Flags> flags;
};

/// The one path from a model's inputs to its values and flags, for tables and maps alike.
class Predictor {
 public:
  explicit Predictor(const Model& model);

  /// Floors `inputs` in place.
  [[nodiscard]] Predictions predict(Matrix& inputs) const;

 private:
  std::vector<Input> inputs_;
  Engine engine_;
};

/// Fails if two inputs would be read from one band. `sources` has the band or column of each input.
void require_distinct_sources(const Model& model, const Rows& sources, const std::string& place);

}  // namespace limno
