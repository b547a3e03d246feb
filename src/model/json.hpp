#pragma once

#include <nlohmann/json.hpp>

#include "model/model.hpp"

// The parts of the model file. This header is heavy: include it only where JSON is read or written.

namespace limno {

/// Keys keep their order when written, for people who read the file.
using JsonOut = nlohmann::ordered_json;
/// Parsed with sorted keys, which neither copies nor recurses on deeply nested input.
using JsonIn = nlohmann::json;

/// The double whose decimal form is the shortest that reads back as `value`.
double shortest(float value);

float read_float(const JsonIn& json);
std::uint32_t read_index(const JsonIn& json);
const JsonIn::array_t& read_array(const JsonIn& json);

JsonOut write_nodes(const Graph& graph);
std::vector<Node> read_nodes(const JsonIn& json);

template <typename T>
JsonOut or_null(const std::optional<T>& value) {
  return value ? JsonOut(*value) : JsonOut();
}

JsonOut write_inputs(const std::vector<Input>& inputs);
JsonOut write_preparation(const Preparation& preparation);
JsonOut write_choices(const Choices& choices);
JsonOut write_scores(const Scores& scores);

/// One key a line, and one element a line in lists of objects: readable, and quick to compare.
std::string lay_out(const JsonOut& object);

}  // namespace limno
