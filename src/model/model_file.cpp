#include "model/model_file.hpp"

#include <bit>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "model/json.hpp"

namespace limno {
namespace {

constexpr std::string_view format_name = "limno-model";
constexpr std::uintmax_t max_model_mb = 500;
constexpr int max_depth = 16;
constexpr std::array<const char*, output::count> output_names{"estimate", "lower", "upper"};

/// FNV-1a over the values rather than the text, so that reformatting a file does not damage it and a changed digit
/// does.
class Checksum {
 public:
  explicit Checksum(const JsonIn& json) { add(json, 0); }
  [[nodiscard]] std::string text() const { return fmt::format("{:016x}", hash_); }

 private:
  void add_bytes(std::string_view bytes) {
    for (const char byte : bytes) hash_ = (hash_ ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  }

  void add(const JsonIn& json, int depth) {
    if (depth > max_depth) fail("it is nested more than {} deep", max_depth);
    if (json.is_number()) {
      // Adding zero makes -0 and 0 the same.
      const auto bits = std::bit_cast<std::uint64_t>(json.get<double>() + 0.0);
      for (unsigned shift = 0; shift < 64; shift += 8) add_bytes(std::string(1, static_cast<char>(bits >> shift)));
    } else if (json.is_string()) {
      add_bytes(json.get_ref<const std::string&>());
    } else if (json.is_structured()) {
      for (auto part = json.begin(); part != json.end(); ++part) {
        if (json.is_object()) add_bytes(part.key());
        add(*part, depth + 1);
      }
    }
    add_bytes(";");
  }

  std::uint64_t hash_ = 0xcbf29ce484222325;
};

template <typename T>
std::optional<T> read_optional(const JsonIn& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<T>());
}

Scores read_scores(const JsonIn& json) {
  Scores scores;
  for (const auto& [name, field] : score_fields) scores.*field = json.at(name);
  return scores;
}

JsonOut write_validation(const Validation& validation) {
  return {{"verdict", verdict_name(validation.verdict)},
          {"group", validation.group},
          {"groups", validation.groups},
          {"folds", validation.folds},
          {"repeats", validation.repeats},
          {"scores", write_scores(validation.scores)},
          {"coverage", validation.coverage},
          {"interval_factor", validation.interval_factor},
          {"mean_baseline", write_scores(validation.mean_baseline)},
          {"ratio_baseline", write_scores(validation.ratio_baseline)},
          {"flight_baseline", or_null(validation.flight_baseline.transform(write_scores))},
          {"best_ratio", validation.best_ratio}};
}

Verdict read_verdict(const std::string& name) {
  for (const Verdict verdict : {Verdict::usable, Verdict::weak, Verdict::no_skill}) {
    if (verdict_name(verdict) == name) return verdict;
  }
  fail("its verdict is unknown");
}

Validation read_validation(const JsonIn& json) {
  return {.group = json.at("group"),
          .groups = read_index(json.at("groups")),
          .folds = read_index(json.at("folds")),
          .repeats = read_index(json.at("repeats")),
          .scores = read_scores(json.at("scores")),
          .coverage = json.at("coverage"),
          .interval_factor = json.at("interval_factor"),
          .mean_baseline = read_scores(json.at("mean_baseline")),
          .ratio_baseline = read_scores(json.at("ratio_baseline")),
          .flight_baseline = json.at("flight_baseline").is_null()
                                 ? std::nullopt
                                 : std::optional(read_scores(json.at("flight_baseline"))),
          .best_ratio = json.at("best_ratio"),
          .verdict = read_verdict(json.at("verdict"))};
}

Choices read_choices(const JsonIn& json) {
  Choices choices{.combination = json.at("combination"), .top = json.at("top"), .notes = json.at("notes")};
  for (const JsonIn& member : read_array(json.at("members"))) {
    choices.members.push_back({.learner = member.at("learner"),
                               .features = member.at("features"),
                               .vif = read_optional<std::pair<double, double>>(member.at("vif")),
                               .settings = member.at("settings"),
                               .sets_scored = read_index(member.at("sets_scored"))});
  }
  return choices;
}

Model read_model(const JsonIn& json) {
  const JsonIn& target = json.at("target");
  const JsonIn& preparation = json.at("preparation");
  Model model{.target = {.name = target.at("name"), .unit = read_optional<std::string>(target.at("unit"))},
              .recipe = json.at("recipe"),
              .settings = json.at("settings"),
              .seed = read_index(json.at("seed")),
              .preparation = {.radius_m = preparation.at("radius_m"),
                              .ndwi_min = read_optional<double>(preparation.at("ndwi_min"))},
              .validation = read_validation(json.at("validation")),
              .choices = read_choices(json.at("choices"))};
  if (model.preparation.radius_m < 0) fail("its radius is negative");
  for (const JsonIn& input : read_array(json.at("inputs"))) {
    model.inputs.push_back({.name = input.at("name"),
                            .wavelength_nm = read_optional<double>(input.at("wavelength_nm")),
                            .lowest = read_float(input.at("lowest")),
                            .highest = read_float(input.at("highest"))});
  }
  for (const JsonIn& sample : read_array(json.at("samples"))) {
    model.validation.samples.push_back(
        {.id = sample.at("id"), .observed = sample.at("observed"), .predicted = sample.at("held_out")});
  }
  model.graph = {.input_count = model.inputs.size(), .nodes = read_nodes(json.at("nodes"))};
  for (const char* name : output_names) model.graph.outputs.push_back(read_index(json.at("outputs").at(name)));
  check(model.graph);
  return model;
}

std::string dump(const JsonOut& json) { return json.dump(-1, ' ', false, JsonOut::error_handler_t::replace); }

[[noreturn]] void fail_damaged(std::string_view cause) {
  // The library starts its messages with a code in square brackets.
  if (cause.starts_with('[')) cause.remove_prefix(cause.find(']') + 2);
  fail("the model is damaged: {}. Restore it from a copy, or fit it again", cause.substr(0, 160));
}

}  // namespace

JsonOut write_inputs(const std::vector<Input>& inputs) {
  JsonOut list = JsonOut::array();
  for (const Input& input : inputs) {
    list.push_back({{"name", input.name},
                    {"wavelength_nm", or_null(input.wavelength_nm)},
                    {"lowest", shortest(input.lowest)},
                    {"highest", shortest(input.highest)}});
  }
  return list;
}

JsonOut write_preparation(const Preparation& preparation) {
  return {{"radius_m", preparation.radius_m}, {"ndwi_min", or_null(preparation.ndwi_min)}};
}

JsonOut write_choices(const Choices& choices) {
  JsonOut members = JsonOut::array();
  for (const MemberChoice& member : choices.members) {
    members.push_back({{"learner", member.learner},
                       {"features", member.features},
                       {"vif", or_null(member.vif)},
                       {"settings", member.settings},
                       {"sets_scored", member.sets_scored}});
  }
  return {{"combination", choices.combination}, {"top", choices.top}, {"members", members}, {"notes", choices.notes}};
}

JsonOut write_scores(const Scores& scores) {
  JsonOut json;
  for (const auto& [name, field] : score_fields) json[name] = scores.*field;
  return json;
}

std::string lay_out(const JsonOut& object) {
  std::vector<std::string> members;
  for (const auto& [key, value] : object.items()) {
    std::vector<std::string> elements;
    if (value.is_array() && !value.empty() && value.front().is_object()) {
      for (const JsonOut& element : value) elements.push_back(dump(element));
    }
    members.push_back(dump(key) + ": " +
                      (elements.empty() ? dump(value) : "[\n    " + join(elements, ",\n    ") + "\n  ]"));
  }
  return "{\n  " + join(members, ",\n  ") + "\n}\n";
}

std::string to_json(const Graph& graph) { return dump({{"outputs", graph.outputs}, {"nodes", write_nodes(graph)}}); }

std::string to_json(const Model& model) {
  JsonOut json{{"format", format_name},
               {"version", model_format_version},
               {"written_by", fmt::format("limno {}", version())},
               {"target", {{"name", model.target.name}, {"unit", or_null(model.target.unit)}}},
               {"recipe", model.recipe},
               {"settings", model.settings},
               {"seed", model.seed},
               {"preparation", write_preparation(model.preparation)},
               {"validation", write_validation(model.validation)},
               {"choices", write_choices(model.choices)},
               {"inputs", write_inputs(model.inputs)},
               {"samples", JsonOut::array()}};
  for (const HeldOutSample& sample : model.validation.samples) {
    json["samples"].push_back({{"id", sample.id}, {"observed", sample.observed}, {"held_out", sample.predicted}});
  }
  for (std::size_t i = 0; i < output::count; ++i) json["outputs"][output_names.at(i)] = model.graph.outputs.at(i);
  json["nodes"] = write_nodes(model.graph);
  json["checksum"] = Checksum(JsonIn::parse(dump(json))).text();
  std::string text = lay_out(json);
  // A model that could not be read back is no model.
  if (text.size() > max_model_mb * 1'000'000)
    fail("the model would be over the limit of {} MB. Use fewer samples, or fewer or shallower trees", max_model_mb);
  return text;
}

Model parse_model(std::string_view json_text) {
  if (!json_text.contains(format_name)) fail("this is not a limno model. Give a file that `limno fit` wrote");
  JsonIn json;
  std::uint32_t stored_version = 0;
  try {
    json = JsonIn::parse(json_text);
    stored_version = read_index(json.at("version"));
    if (json.at("format").get<std::string>() != format_name || stored_version == 0) fail("its format is unknown");
    if (stored_version <= model_format_version) {
      const auto stored_checksum = json.at("checksum").get<std::string>();
      json.erase("checksum");
      if (Checksum(json).text() != stored_checksum) fail("its contents do not match its checksum");
      return read_model(json);
    }
  } catch (const JsonIn::exception& error) {
    fail_damaged(error.what());
  } catch (const Error& error) {
    fail_damaged(error.what());
  }
  fail("the model has format version {}, and this limno reads up to version {}. Upgrade limno", stored_version,
       model_format_version);
}

Model load_model(const Path& path) {
  const std::string text = read_file(path, max_model_mb);
  return with_place(path.string(), [&] { return parse_model(text); });
}

}  // namespace limno
