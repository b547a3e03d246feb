#include "world/formulas.hpp"

#include <cmath>
#include <map>
#include <numbers>

#include "core/random.hpp"
#include "core/text.hpp"
#include "support/check.hpp"
#include "world/built_in.hpp"

namespace limno {
namespace {

/// Reflectance by wavelength.
using Spectrum = std::map<double, double>;

std::vector<float> outputs_of(const std::string& name, const Spectrum& spectrum, double factor = 1) {
  std::vector<double> wavelengths;
  for (const auto& [nm, value] : spectrum) wavelengths.push_back(nm);
  const Model model = built_in_model("formula:" + name, wavelengths);
  check(model.new_flight.graph);
  std::vector<float> inputs;
  for (const Input& input : model.inputs)
    inputs.push_back(static_cast<float>(factor * spectrum.at(input.wavelength_nm.value_or(0))));
  return evaluate_row(model.new_flight.graph, inputs);
}

double value_of(const std::string& name, const Spectrum& spectrum, double factor = 1) {
  return outputs_of(name, spectrum, factor)[output::estimate];
}

auto close_to(double expected) { return near(expected, 1e-4); }

}  // namespace

// The expected values were worked in double precision from the published equations, apart from this code.
TEST_CASE("each formula gives the value that its equations give", "[world]") {
  CHECK_THAT(value_of("nechad", {{665, 0.04}}), close_to(20.26135));
  CHECK_THAT(value_of("nechad-turbidity", {{650, 0.04}}), close_to(11.82499));
  CHECK_THAT(value_of("dogliotti", {{645, 0.03}, {859, 0.01}}), close_to(8.373872));
  CHECK_THAT(value_of("dogliotti", {{645, 0.06}, {859, 0.02}}), close_to(44.79670));
  CHECK_THAT(value_of("dogliotti", {{645, 0.2}, {859, 0.05}}), close_to(201.6947));

  const Spectrum bloom{{560, 0.04}, {665, 0.02}, {681, 0.018}, {709, 0.025}, {779, 0.01}};
  CHECK_THAT(value_of("gons", bloom), close_to(34.23076));
  CHECK_THAT(value_of("gilerson", bloom), close_to(37.91341));
  CHECK_THAT(value_of("gurlin", bloom), close_to(42.8825));
  CHECK_THAT(value_of("mishra", bloom), close_to(26.00641));
  CHECK_THAT(value_of("NDCI", bloom), close_to(1.0 / 9));
  CHECK_THAT(value_of("ndti", bloom), close_to(-1.0 / 3));
  CHECK_THAT(value_of("ficek", bloom), close_to(0.9578665));
  CHECK_THAT(value_of("ci", bloom), close_to(0.002 + 0.005 * 16 / 44));
  CHECK_THAT(value_of("fai", {{645, 0.03}, {859, 0.12}, {1240, 0.01}}), close_to(0.09 + 0.02 * 214 / 595));

  // These are Rrs, and take QAA's branches for turbid and for clear water.
  CHECK_THAT(value_of("qaa", {{443, 0.004}, {490, 0.006}, {555, 0.011}, {670, 0.005}}, std::numbers::pi),
             close_to(1.457145));
  CHECK_THAT(value_of("qaa", {{443, 0.005}, {490, 0.0055}, {555, 0.003}, {670, 0.0004}}, std::numbers::pi),
             close_to(12.61446));

  CHECK_THAT(value_of("hue", {{443, 0.01}, {492, 0.018}, {560, 0.04}, {665, 0.025}, {704, 0.03}}), close_to(49.75103));
  CHECK_THAT(value_of("hue", {{443, 0.03}, {492, 0.02}, {560, 0.006}, {665, 0.001}, {704, 0.0005}}),
             close_to(226.0738));
}

TEST_CASE("the hue of a narrow line is its place on CIE 1931's spectral locus", "[world]") {
  const std::map<double, std::pair<double, double>> locus{
      {480, {0.0913, 0.1327}}, {520, {0.0743, 0.8338}}, {580, {0.5125, 0.4866}}};
  for (const auto& [line_nm, xy] : locus) {
    Spectrum spectrum;
    for (int nm = 400; nm <= 710; nm += 2) spectrum[nm] = nm == line_nm ? 1 : 0;
    const double radians = std::atan2(xy.second - 1.0 / 3, xy.first - 1.0 / 3);
    CHECK_THAT(value_of("hue", spectrum), WithinAbs(std::fmod(radians * 180 / std::numbers::pi + 360, 360), 2));
  }
}

TEST_CASE("a formula has no value outside its domain, is flagged outside its range, and names the bands it lacks",
          "[world]") {
  CHECK(std::isnan(value_of("nechad", {{665, 0.18}})));
  CHECK(std::isnan(value_of("gilerson", {{665, 0.02}, {708, 0.01}})));
  CHECK(std::isnan(value_of("gurlin", {{665, 0.02}, {708, 0.008}})));
  CHECK(std::isnan(value_of("mishra", {{665, 0.02}, {708, 0.01}})));
  CHECK(outputs_of("nechad", {{665, 0.04}})[output::dissimilarity_index] < 1);
  CHECK(outputs_of("nechad", {{665, 0.15}})[output::dissimilarity_index] > 1);
  CHECK_THROWS_WITH(value_of("gons", {{650, 0.02}, {730, 0.01}}), ContainsSubstring("700-712"));
  CHECK_THROWS_WITH(describe_built_in("formula:none"), ContainsSubstring("nechad, "));
}

TEST_CASE("every formula is finite as a baseline, and is scale-free exactly where it says so", "[world]") {
  const std::vector<double> wavelengths{443, 490, 560, 665, 681, 709, 779, 865, 1610};
  Random random(0);
  for (const PublishedFormula& formula : published_formulas()) {
    CAPTURE(formula.name());
    Graph graph{.input_count = wavelengths.size()};
    graph.outputs = {graph.add_formula(formula.add_to(graph, wavelengths).value)};
    for (int draw = 0; draw < 300; ++draw) {
      std::vector<float> wild;
      while (wild.size() < wavelengths.size()) wild.push_back(static_cast<float>(std::pow(10, random.uniform(-4, 0))));
      REQUIRE(std::isfinite(evaluate_row(graph, wild)[0]));
    }
    std::vector<float> lake{0.01F, 0.015F, 0.03F, 0.016F, 0.014F, 0.02F, 0.008F, 0.004F, 0.001F};
    const float plain = evaluate_row(graph, lake)[0];
    for (float& value : lake) value *= 2;
    CHECK((std::abs(evaluate_row(graph, lake)[0] / plain - 1) < 1e-4) == formula.is_scale_free);
  }
}

}  // namespace limno
