#pragma once

#include <algorithm>

#include "core/error.hpp"
#include "core/json.hpp"
#include "model/classifier.hpp"
#include "model/model.hpp"

// The parts of the model file. This header is heavy: include it only where JSON is read or written.

namespace limno {

/// The double whose decimal form is the shortest that reads back as `value`.
double shortest(float value);

float read_float(const JsonIn& json);
std::uint32_t read_index(const JsonIn& json);
const JsonIn::array_t& read_array(const JsonIn& json);

JsonOut write_floats(std::span<const float> values);
std::vector<float> read_floats(const JsonIn& json);

/// The value of an enumeration that has these names, in order.
template <typename Choice>
Choice read_choice(const JsonIn& json, std::span<const std::string_view> names) {
  const auto name = json.get<std::string>();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail(Code::damaged_file, "the word \"{}\" is unknown", name.substr(0, 40));
  return static_cast<Choice>(found - names.begin());
}

template <typename T>
std::optional<T> read_optional(const JsonIn& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<T>());
}

JsonOut write_nodes(const Graph& graph);
std::vector<Node> read_nodes(const JsonIn& json);

JsonOut write_inputs(const std::vector<Input>& inputs);
JsonOut write_preprocessing(const Preprocessing& preprocessing);
JsonOut write_choices(const Choices& choices);
JsonOut write_scores(const Scores& scores);
JsonOut write_spacings(const Spacings& spacings);
JsonOut write_explanation(const Explanation& explanation);

JsonOut write_submodel(const SubModel& submodel);
/// `input_count` is the model's.
SubModel read_submodel(const JsonIn& json, std::size_t input_count);

JsonOut write_class_inputs(const std::vector<Input>& inputs);
JsonOut write_classifier(const Classifier& classifier);
Classifier read_classifier(const JsonIn& json);

/// Of a file without its own `checksum`.
std::string checksum_of(const JsonIn& json);

/// Turns a file of an earlier format into the current one.
void migrate(JsonIn& json, std::uint32_t version);

}  // namespace limno
