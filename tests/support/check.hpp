#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

namespace limno {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;

inline auto near(double expected, double relative = 1e-6) { return Catch::Matchers::WithinRel(expected, relative); }

}  // namespace limno
