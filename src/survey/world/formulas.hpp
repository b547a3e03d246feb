#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/model.hpp"
#include "spectra/bands.hpp"

// Published algorithms with fixed coefficients, and published indices. They all take reflectance, which is π Rrs.

namespace limno {

struct FormulaBand {
  Formula reflectance;
  double wavelength_nm = 0;
};

struct FormulaValue {
  /// It is finite for any spectrum.
  Formula value;
  /// Below zero where the formula has no meaning.
  Formula domain = constant_formula(1);
};

struct WantedBand {
  double centre_nm = 0;
  WavelengthWindow window;
};

struct PublishedFormula {
  /// Separated by spaces; the first is the one that is shown.
  std::string_view names;
  /// One of limno's parameters, or the name of an index.
  std::string_view target;
  std::string_view unit;
  std::string_view source;
  /// The nearest band in each window is used. The hue has none here, and takes every visible band.
  std::vector<WantedBand> bands;
  /// Other values are flagged.
  InputRange range;
  /// On GLORIA's spectra, with every water counting equally: the log error, and the size that 90% of errors stay
  /// within. An index has neither.
  double log_error = 0;
  double half_width = 0;
  /// It does not change when every band is multiplied by one factor.
  bool is_scale_free = false;
  /// It may add nodes to the graph.
  FormulaValue (*compute)(Graph&, std::span<const FormulaBand>) = nullptr;

  [[nodiscard]] std::string name() const { return std::string(names.substr(0, names.find(' '))); }
  [[nodiscard]] bool is_index() const { return log_error == 0; }
  /// The positions of the bands that it reads among the wavelengths, which ascend. Empty if one is missing.
  [[nodiscard]] Rows find_bands(std::span<const double> wavelengths_nm) const;
  [[nodiscard]] std::string needed_bands() const;
  /// The graph's first inputs have those wavelengths, and must include its bands.
  FormulaValue add_to(Graph& graph, std::span<const double> wavelengths_nm) const;
};

/// "660-672, 700-712 nm".
std::string list_windows(std::span<const WavelengthWindow> windows);

const std::vector<PublishedFormula>& published_formulas();

/// In any letter case. Null if there is none.
const PublishedFormula* find_formula(std::string_view name);

}  // namespace limno
