#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/matrix.hpp"
#include "core/random.hpp"
#include "model/graph.hpp"

namespace limno {

/// Fits a form to finite features `x`, with at least one row and one column, and a target `y`. The form's inputs are
/// the columns of `x`. The result depends on the arguments alone, never on the number of threads.
using Learner = std::function<Form(const Matrix& x, std::span<const double> y, Seed seed)>;

std::vector<std::string> learner_names();

/// The learner with scikit-learn's default settings, or an empty function if there is none of that name.
Learner find_learner(std::string_view name);

}  // namespace limno
