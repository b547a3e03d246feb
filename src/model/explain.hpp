#pragma once

#include <string>

#include "model/model.hpp"

// A model in plain words, the same in the terminal and in the report.

namespace limno {

/// "chla (µg/L)", "ph", "BGA (unit unknown)".
std::string label(const Target& target);

/// What was held out, and so which question the errors answer.
std::string explain_validation(const Validation& validation);

std::string explain_verdict(const Validation& validation);

std::string explain_interval(const Validation& validation);

}  // namespace limno
