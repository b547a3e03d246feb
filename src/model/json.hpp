#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "model/classifier.hpp"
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

JsonOut write_floats(std::span<const float> values);
std::vector<float> read_floats(const JsonIn& json);

/// The value of an enumeration that has these names, in order.
template <typename Choice>
Choice read_choice(const JsonIn& json, std::span<const std::string_view> names) {
  const auto name = json.get<std::string>();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail("the word \"{}\" is unknown", name.substr(0, 40));
  return static_cast<Choice>(found - names.begin());
}

template <typename T>
std::optional<T> read_optional(const JsonIn& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<T>());
}

template <typename Items, typename Write>
JsonOut list_of(const Items& items, Write write) {
  JsonOut list = JsonOut::array();
  for (const auto& item : items) list.push_back(write(item));
  return list;
}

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
JsonOut write_spacings(const Spacings& spacings);
JsonOut write_explanation(const Explanation& explanation);

JsonOut write_use(const Use& use);
/// `input_count` is the model's.
Use read_use(const JsonIn& json, std::size_t input_count);

JsonOut write_class_inputs(const std::vector<ClassInput>& inputs);
JsonOut write_classifier(const Classifier& classifier);
Classifier read_classifier(const JsonIn& json);

/// Turns a file of an earlier format into the current one.
void migrate(JsonIn& json, std::uint32_t version);

/// One key a line, and one element a line in lists of objects, within a model's uses too: readable, and quick to
/// compare.
std::string lay_out(const JsonOut& object);

}  // namespace limno
