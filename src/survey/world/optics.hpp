#pragma once

#include "world/formulas.hpp"

// The two published algorithms that take more than a few lines.

namespace limno {

/// Secchi depth in metres, from bands near 443, 490, 555 and 670 nm.
FormulaValue qaa_secchi(Graph& graph, std::span<const FormulaBand> bands);

/// In degrees, from about 40 for brown water to 230 for deep blue. `bands` are the visible ones.
FormulaValue hue_angle(Graph& graph, std::span<const FormulaBand> bands);

/// Linear interpolation that holds the end values beyond the table.
double look_up(std::span<const double> wavelengths_nm, std::span<const double> values, double at_nm);

inline Formula number(double value) { return constant_formula(static_cast<float>(value)); }

/// A base at or below zero gives nearly zero.
inline Formula power(const Formula& base, const Formula& exponent) {
  constexpr double least_base = 1e-6;
  return apply(Op::exp, apply(Op::log, clamp(base, least_base, INFINITY)) * exponent);
}

}  // namespace limno
