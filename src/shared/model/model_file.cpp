#include "model/model_file.hpp"

#include <bit>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "model/json.hpp"

namespace limno {
namespace {

constexpr std::string_view format_name = "limno-model";
constexpr int max_depth = 16;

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
    if (depth > max_depth) fail(Code::damaged_file, "it is nested more than {} deep", max_depth);
    if (json.is_number()) {
      // Adding zero makes -0 and 0 the same.
      const auto bits = std::bit_cast<std::uint64_t>(json.get<double>() + 0.0);
      for (unsigned shift = 0; shift < 64; shift += 8) add_bytes(std::string(1, static_cast<char>(bits >> shift)));
    } else if (json.is_string()) {
      add_bytes(json.get_ref<const std::string&>());
    } else if (json.is_boolean()) {
      add_bytes(json.dump());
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

JsonOut write_flight(const SampledFlight& flight) {
  return {{"name", flight.name},
          {"in_sampled_use", flight.in_sampled_model},
          {"dates", list_of(flight.dates, iso)},
          {"factors", to_text(flight.factors)},
          {"samples", list_of(flight.samples, [](const SamplePlace& sample) {
             return JsonOut::array({sample.lon, sample.lat, sample.signature});
           })}};
}

SampledFlight read_flight(const JsonIn& json) {
  SampledFlight flight{.name = json.at("name"),
                       .in_sampled_model = json.at("in_sampled_use"),
                       .factors = parse_level_factors(json.at("factors").get<std::string>())};
  for (const JsonIn& text : read_array(json.at("dates"))) {
    const auto date = find_date(text.get<std::string>());
    if (!date) fail(Code::damaged_file, "a flight has an impossible date");
    flight.dates.push_back(*date);
  }
  for (const JsonIn& sample : read_array(json.at("samples")))
    flight.samples.push_back({.lon = sample.at(0), .lat = sample.at(1), .signature = sample.at(2)});
  if (flight.name.empty() && flight.dates.empty()) fail(Code::damaged_file, "a flight has neither a name nor a date");
  return flight;
}

JsonOut write_ground(const Ground& ground) {
  return {{"wavelengths_nm", ground.wavelengths_nm},
          {"points", list_of(ground.points, [](const GroundPoint& point) {
             return JsonOut::array({point.lon, point.lat, point.has_plants, write_floats(point.reflectance)});
           })}};
}

Ground read_ground(const JsonIn& json) {
  Ground ground{.wavelengths_nm = json.at("wavelengths_nm")};
  for (const JsonIn& point : read_array(json.at("points"))) {
    ground.points.push_back(
        {.lon = point.at(0), .lat = point.at(1), .has_plants = point.at(2), .reflectance = read_floats(point.at(3))});
    const std::vector<float>& values = ground.points.back().reflectance;
    if (values.size() != ground.wavelengths_nm.size() ||
        std::ranges::any_of(values, [](float value) { return value <= 0; }))
      fail(Code::damaged_file, "a point of its ground lacks a band");
  }
  return ground;
}

Model read_model(const JsonIn& json) {
  const JsonIn& target = json.at("target");
  const JsonIn& preprocessing = json.at("preparation");
  Model model{.target = Target{.name = target.at("name"),
                               .unit = read_optional<std::string>(target.at("unit")),
                               .shift = target.at("shift")},
              .recipe = json.at("recipe"),
              .settings = json.at("settings"),
              .seed = read_index(json.at("seed")),
              .preprocessing = Preprocessing{.radius_m = preprocessing.at("radius_m"),
                                             .ndwi_min = read_optional<double>(preprocessing.at("ndwi_min"))}};
  model.preprocessing = with_steps(model.preprocessing, preprocessing.at("steps").get<std::string>());
  if (model.preprocessing.radius_m < 0) fail(Code::damaged_file, "its radius is negative");
  for (const JsonIn& input : read_array(json.at("inputs"))) {
    model.inputs.push_back({.name = input.at("name"),
                            .wavelength_nm = read_optional<double>(input.at("wavelength_nm")),
                            .lowest = read_float(input.at("lowest")),
                            .highest = read_float(input.at("highest"))});
  }
  for (const JsonIn& flight : read_array(json.at("flights"))) model.flights.push_back(read_flight(flight));
  model.ground = read_ground(json.at("ground"));
  model.new_flight = read_submodel(json.at("general"), model.inputs.size());
  if (!json.at("sampled").is_null()) model.sampled = read_submodel(json.at("sampled"), model.inputs.size());
  const auto lacks_origin = [](const SampledFlight& flight) {
    return flight.in_sampled_model && flight.samples.empty();
  };
  if (model.new_flight.anchored ||
      (model.model_for_sampled_flights().anchored && std::ranges::any_of(model.flights, lacks_origin)))
    fail(Code::damaged_file, "it is anchored to samples that it does not have");
  return model;
}

std::string sealed(const JsonOut& content) {
  JsonOut json{
      {"format", format_name}, {"version", model_format_version}, {"written_by", fmt::format("limno {}", version())}};
  json.update(content);
  json["checksum"] = checksum_of(JsonIn::parse(dump(json)));
  std::string text = lay_out(json);
  // A model that could not be read back is no model.
  if (text.size() > max_model_mb * 1'000'000)
    fail(Code::over_limit, "the model would be over the limit of {} MB. Use fewer samples, or fewer or shallower trees",
         max_model_mb);
  return text;
}

Model require_regression(AnyModel model) {
  if (std::holds_alternative<Classifier>(model)) refuse_classifier();
  return std::get<Model>(std::move(model));
}

[[noreturn]] void fail_damaged(std::string_view cause) {
  // The library starts its messages with a code in square brackets.
  if (cause.starts_with('[')) cause.remove_prefix(cause.find(']') + 2);
  fail(Code::damaged_file, "the model is damaged: {}. Restore it from a copy, or fit it again", cause.substr(0, 160));
}

}  // namespace

std::string checksum_of(const JsonIn& json) { return Checksum(json).text(); }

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

JsonOut write_preprocessing(const Preprocessing& preprocessing) {
  return {{"radius_m", preprocessing.radius_m},
          {"ndwi_min", or_null(preprocessing.ndwi_min)},
          {"steps", steps_text(preprocessing)}};
}

std::string to_json(const Graph& graph) { return dump({{"outputs", graph.outputs}, {"nodes", write_nodes(graph)}}); }

std::string to_json(const Model& model) {
  const JsonOut json{
      {"target", {{"name", model.target.name}, {"unit", or_null(model.target.unit)}, {"shift", model.target.shift}}},
      {"recipe", model.recipe},
      {"settings", model.settings},
      {"seed", model.seed},
      {"preparation", write_preprocessing(model.preprocessing)},
      {"inputs", write_inputs(model.inputs)},
      {"flights", list_of(model.flights, write_flight)},
      {"ground", write_ground(model.ground)},
      {"general", write_submodel(model.new_flight)},
      {"sampled", or_null(model.sampled.transform(write_submodel))}};
  return sealed(json);
}

std::string to_json(const Classifier& classifier) { return sealed(write_classifier(classifier)); }

void refuse_classifier() {
  fail(Code::wrong_file,
       "this model gives classes, and only limno predict takes it. To map grades, map each parameter and run limno "
       "grade");
}

AnyModel parse_any_model(std::string_view json_text) {
  if (!json_text.contains(format_name))
    fail(Code::wrong_file, "this is not a limno model. Give a file that `limno fit` wrote");
  JsonIn json;
  std::uint32_t stored_version = 0;
  try {
    json = JsonIn::parse(json_text);
    stored_version = read_index(json.at("version"));
    if (json.at("format").get<std::string>() != format_name || stored_version == 0)
      fail(Code::damaged_file, "its format is unknown");
    if (stored_version <= model_format_version) {
      const auto stored_checksum = json.at("checksum").get<std::string>();
      json.erase("checksum");
      if (checksum_of(json) != stored_checksum) fail(Code::damaged_file, "its contents do not match its checksum");
      migrate(json, stored_version);
      return json.contains("classes") ? AnyModel(read_classifier(json)) : read_model(json);
    }
  } catch (const JsonIn::exception& error) {
    fail_damaged(error.what());
  } catch (const Error& error) {
    fail_damaged(error.what());
  }
  fail(Code::newer_format, "the model has format version {}, and this limno reads up to version {}. Upgrade limno",
       stored_version, model_format_version);
}

Model parse_model(std::string_view json) { return require_regression(parse_any_model(json)); }

Model load_model(const Path& path) {
  AnyModel model = load_any_model(path);
  return with_context(path.string(), [&] { return require_regression(std::move(model)); });
}

AnyModel load_any_model(const Path& path) {
  const std::string text = read_file(path, max_model_mb);
  return with_context(path.string(), [&] { return parse_any_model(text); });
}

}  // namespace limno
