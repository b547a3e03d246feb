#include "world/prior.hpp"

#include <cmath>
#include <map>

#include "core/text.hpp"
#include "model/model_file.hpp"
#include "predict/predict.hpp"
#include "spectra/cameras.hpp"
#include "support/check.hpp"
#include "support/folder.hpp"
#include "support/simulated.hpp"
#include "training/fit.hpp"
#include "world/built_in.hpp"

namespace limno {
namespace {

Model fit_on(const std::string& csv, const FitOptions& options = {.target = "chla"}, const Job& job = {}) {
  const Table table = table_from(csv);
  return fit_table(table, Columns(table), options, job).model;
}

/// On simulated samples that no model has seen.
double log_error_of(const Model& model) {
  const Table table = predicted_table(model, table_from(matchup_csv(100, 99)));
  double squares = 0;
  for (std::size_t row = 0; row < table.records.size(); ++row)
    squares += std::pow(std::log(number(table, row, "predicted") / number(table, row, "chla")), 2);
  return std::sqrt(squares / static_cast<double>(table.records.size()));
}

}  // namespace

TEST_CASE("every camera has the world's models, which rank clear water below a bloom and survive the file", "[world]") {
  const std::vector<double> nm{400, 440, 490, 560, 620, 665, 680, 708, 750, 810, 900};
  const std::vector<double> clear{0.012, 0.016, 0.02, 0.012, 0.002, 0.0012, 0.0012, 0.0006, 0.0002, 0.0002, 0.0001};
  const std::vector<double> bloom{0.01, 0.011, 0.018, 0.05, 0.026, 0.018, 0.017, 0.045, 0.018, 0.02, 0.008};
  for (const std::string& camera : camera_names()) {
    std::vector<double> wavelengths;
    for (const CameraBand& band : find_camera(camera).bands) wavelengths.push_back(band.centre_nm);
    for (const std::string& target : wavelengths.empty() ? std::vector<std::string>() : world_prior().targets) {
      CAPTURE(camera, target);
      const Model model = parse_model(to_json(built_in_model("world:" + target, wavelengths)));
      CHECK(model.new_flight.validation.verdict == Verdict::indicative);
      CHECK(model.new_flight.validation.evidence == Evidence::other_lakes);
      const auto outputs = [&](const std::vector<double>& spectrum) {
        std::vector<float> inputs;
        for (const Input& input : model.inputs)
          inputs.push_back(
              static_cast<float>(interpolate(nm, spectrum, input.wavelength_nm.value_or(0)).value_or(NAN)));
        return evaluate_row(model.new_flight.graph, inputs);
      };
      const float ratio = outputs(bloom)[output::estimate] / outputs(clear)[output::estimate];
      CHECK((target == "secchi" ? 1 / ratio : ratio) > 3);
      CHECK(outputs(bloom)[output::dissimilarity_index] < 1);
    }
  }
  CHECK_THROWS_WITH(built_in_model("world:chla", std::array{560.0, 840.0}), ContainsSubstring("a red band"));
  CHECK_THROWS_WITH(describe_built_in("world:tn"), ContainsSubstring("needs samples"));
}

TEST_CASE("the world's models flag leaves, and ask whether a dark table is Rrs", "[world]") {
  const Model model = built_in_model("world:tss", five_bands);
  CHECK(cell(predicted_table(model, table_from("450,560,650,730,840\n0.03,0.07,0.04,0.26,0.4\n")), 0, "flags")
            .contains("beyond_samples"));
  const auto is_doubted = [&](const std::string& csv, BandScaling scaling = {}) {
    std::vector<Message> warnings;
    const Table table = table_from(csv);
    predict_table(RowPredictor(model), table, Columns(table), {.scaling = scaling},
                  {.warn = [&](const Message& one) { warnings.push_back(one); }});
    return std::ranges::contains(warnings, Code::unknown_scale, &Message::code);
  };
  const std::string dark = "\n0.013,0.026,0.027,0.021,0.01\n";
  CHECK(is_doubted("450,560,650,730,840" + dark));
  CHECK_FALSE(is_doubted("450,560,650,730,840" + dark, {.is_given = true}));
  CHECK_FALSE(is_doubted("Rrs_450,Rrs_560,Rrs_650,Rrs_730,Rrs_840" + dark));
  CHECK_FALSE(is_doubted("450,560,650,730,840\n0.05,0.11,0.1,0.07,0.03\n"));
}

TEST_CASE("auto learns from any number of samples, and says where its error comes from", "[world]") {
  double last_error = log_error_of(built_in_model("world:chla", five_bands));
  for (const std::size_t samples : {3UZ, 9UZ, 30UZ}) {
    CAPTURE(samples);
    const Model model = parse_model(to_json(fit_on(matchup_csv(samples))));
    const Validation& validation = model.new_flight.validation;
    CHECK(validation.evidence == (samples < 10 ? Evidence::other_lakes : Evidence::cross_validated));
    CHECK(validation.verdict == (samples < 10 ? Verdict::indicative : Verdict::usable));
    CHECK(validation.samples.size() == samples);
    CHECK(log_error_of(model) < std::exchange(last_error, log_error_of(model)));
  }
  const Model of_one = fit_on(matchup_csv(1));
  const Table own = predicted_table(of_one, table_from(matchup_csv(1)));
  CHECK_THAT(number(own, 0, "predicted"), near(number(own, 0, "chla"), 1e-3));
  CHECK(of_one.new_flight.validation.interval_factor > fit_on(matchup_csv(5)).new_flight.validation.interval_factor);

  CHECK_THROWS_WITH(fit_on(matchup_csv(5), {.target = "chla", .recipe = "knn"}), ContainsSubstring("too few samples"));
  CHECK_THROWS_WITH(fit_on(matchup_csv(5), {.target = "chla", .settings = {"prior=off"}}),
                    ContainsSubstring("too few samples"));
}

TEST_CASE("with few samples, a surprise widens the interval and replicates do not narrow it", "[world]") {
  const auto factor_with = [](const std::string& more) {
    return fit_on("id,chla,450,560,650,730,840\na,4,0.02,0.052,0.024,0.011,0.005\nb,9,0.02,0.055,0.03,0.016,0.006\n" +
                  more)
        .new_flight.validation.interval_factor;
  };
  const std::string third = "c,10,0.02,0.056,0.031,0.017,0.006\n";
  CHECK(factor_with("c,100,0.02,0.056,0.031,0.017,0.006\n") > 2 * factor_with(third));
  CHECK_THAT(factor_with(third + third + third), near(factor_with(third)));
}

TEST_CASE("a few samples serve for a target with no prior, for zeros and for equal values", "[world]") {
  const std::array spectra{",0.02,0.052,0.024,0.011,0.005\n", ",0.02,0.055,0.03,0.016,0.006\n",
                           ",0.02,0.06,0.04,0.024,0.008\n"};
  for (const auto& [target, values] : std::map<std::string, std::array<double, 3>>{
           {"tn", {1, 1.5, 2}}, {"chla", {0, 3, 9}}, {"tp", {0.1, 0.1, 0.1}}, {"temp", {-1, 2, 4}}}) {
    CAPTURE(target);
    std::string csv = target + ",450,560,650,730,840\n";
    for (std::size_t row = 0; row < values.size(); ++row) csv += fmt::format("{}{}", values.at(row), spectra.at(row));
    const Table table = predicted_table(parse_model(to_json(fit_on(csv, {.target = target}))), table_from(csv));
    for (std::size_t row = 0; row < values.size(); ++row) {
      CHECK(number(table, row, "lower") <= values.at(row));
      CHECK(number(table, row, "upper") > values.at(row));
      CHECK(cell(table, row, "flags").empty());
    }
    CHECK(number(table, 2, "predicted") >= number(table, 0, "predicted") - 1e-6);
  }
}

TEST_CASE("the prior and the formulas are baselines, and their skill is not credited to shuffled samples", "[world]") {
  const Validation validation = fit_on(matchup_csv(20)).new_flight.validation;
  REQUIRE(validation.built_in_baselines.size() == 1);
  CHECK(validation.built_in_baselines[0].first == "world:chla");
  CHECK(validation.built_in_baselines[0].second.log_error > validation.scores.log_error);
  for (Seed seed = 0; seed < 10; ++seed) {
    Table table = table_from(matchup_csv(12, seed));
    const Table other = table_from(matchup_csv(12, seed + 100));
    for (std::size_t row = 0; row < table.records.size(); ++row)
      table.records[row].cells[2] = other.records[row].cells[2];
    CHECK(fit_table(table, Columns(table), {.target = "chla"}).model.new_flight.validation.verdict != Verdict::usable);
  }
}

}  // namespace limno
