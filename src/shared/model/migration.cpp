// Brings the JSON of each released format up to the next.

#include <algorithm>
#include <cmath>

#include "model/json.hpp"

namespace limno {
namespace {

void validation_from_1(JsonIn& validation, const JsonIn& samples) {
  const std::string group = validation.at("group");
  validation["withheld"] = group == "flight" || group == "date" ? "flights" : "groups";
  if (group.empty()) validation["withheld"] = "samples";
  validation["spacings"] = validation["interpolation_baseline"] = nullptr;
  for (const char* key : {"scores", "mean_baseline", "ratio_baseline", "flight_baseline"}) {
    if (JsonIn& scores = validation.at(key); !scores.is_null()) scores["shifted_error"] = scores.at("log_error");
  }
  const double half_width = std::max(1e-9, std::log(validation.at("interval_factor").get<double>()));
  std::vector<double> sizes;
  for (const JsonIn& sample : read_array(samples)) {
    const double ratio = sample.at("held_out").get<double>() / sample.at("observed").get<double>();
    if (!(ratio > 0)) fail(Code::damaged_file, "a sample is not above zero");
    sizes.push_back(std::abs(std::log(ratio)) / half_width);
  }
  std::ranges::sort(sizes);
  validation["error_sizes"] = sizes;
}

void from_1(JsonIn& json) {
  JsonIn submodel{{"anchored", false}, {"explanation", {{"bands", JsonIn::array()}, {"formulas", JsonIn::array()}}}};
  for (const char* key : {"validation", "choices", "samples", "outputs", "nodes"})
    submodel[key] = std::move(json.at(key));
  validation_from_1(submodel["validation"], submodel["samples"]);

  JsonIn& nodes = submodel["nodes"];
  for (JsonIn& node : nodes) {
    if (node.at("type") == "kernel") node.update({{"falloff", "gaussian"}, {"slopes", JsonIn::array()}});
  }
  // The samples' spectra were not kept, so only the range of each band can be checked.
  submodel["outputs"]["unlikeness"] = json.at("inputs").size() + nodes.size();
  nodes.push_back({{"type", "linear"}, {"inputs", JsonIn::array()}, {"weights", JsonIn::array()}, {"bias", 0}});
  submodel["outputs"]["trend"] = submodel["outputs"].at("estimate");

  json["general"] = std::move(submodel);
  json.at("preparation")["steps"] = "";
  json["sampled"] = nullptr;
  json["flights"] = JsonIn::array();
  json.at("target")["shift"] = 0;
}

void from_2(JsonIn& json) {
  if (json.contains("classes")) return;
  for (JsonIn& flight : json.at("flights")) flight["factors"] = "";
  json["ground"] = {{"wavelengths_nm", JsonIn::array()}, {"points", JsonIn::array()}};
  // Its samples were matched without the correction, and its maps must be prepared as they were.
  JsonIn& preparation = json.at("preparation");
  if (preparation.at("radius_m") > 0)
    preparation["steps"] = preparation.at("steps").get<std::string>() + ";lighting=keep";
}

void from_3(JsonIn& json) {
  if (json.contains("classes")) return;
  for (const char* submodel : {"general", "sampled"}) {
    if (json.at(submodel).is_null()) continue;
    json[submodel]
        .at("validation")
        .update({{"evidence", "cross_validated"},
                 {"range", nullptr},
                 {"source", ""},
                 {"built_in_baselines", JsonIn::array()}});
  }
}

}  // namespace

void migrate(JsonIn& json, std::uint32_t version) {
  if (version < 2) from_1(json);
  if (version < 3) from_2(json);
  if (version < 4) from_3(json);
}

}  // namespace limno
