#pragma once

#include <string>
#include <string_view>

#include "core/files.hpp"
#include "model/classifier.hpp"
#include "model/model.hpp"

// The model file, as docs/model-file.md specifies it.

namespace limno {

inline constexpr int model_format_version = 4;

inline constexpr std::uintmax_t max_model_mb = 500;

using AnyModel = std::variant<Model, Classifier>;

std::string to_json(const Model& model);
std::string to_json(const Classifier& classifier);

/// The nodes alone, as the file holds them.
std::string to_json(const Graph& graph);

/// Fails on anything but a whole, consistent model.
AnyModel parse_any_model(std::string_view json);
AnyModel load_any_model(const Path& path);

[[noreturn]] void refuse_classifier();

/// The same, and fail on a classifier.
Model parse_model(std::string_view json);
Model load_model(const Path& path);

}  // namespace limno
