#pragma once

#include <string>
#include <vector>

#include "model/model.hpp"

namespace limno {

using Cells = std::vector<std::vector<std::string>>;

/// Users' text reaches a terminal only through here.
std::string line(const std::string& text);

/// A table, indented.
std::string aligned(const Cells& rows);

/// A model, as `fit` and `inspect` print it.
std::string model_text(const Model& model);

}  // namespace limno
