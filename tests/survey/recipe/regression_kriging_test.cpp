#include "recipe/regression_kriging.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "commands/model_summary.hpp"
#include "core/parallel.hpp"
#include "mapping/map.hpp"
#include "matchup/match.hpp"
#include "model/model_file.hpp"
#include "predict/predict.hpp"
#include "predict/predict_file.hpp"
#include "support/check.hpp"
#include "support/folder.hpp"
#include "support/simulated.hpp"
#include "table/parts.hpp"
#include "training/fit.hpp"

namespace limno {
namespace {

constexpr int side = 150;

/// What the camera sees varies from west to east, and what it cannot see from north to south and between flights.
double level_at(int x) { return 0.5 + 0.45 * std::sin(x / 9.0); }
double chla_at(int x, int y, int flight) {
  return chla_of(0.3 * level_at(x)) * std::exp(0.5 * std::sin(y / 30.0 + 2 * flight) + 0.8 * flight);
}

TestImage flight_image(int flight) {
  return {.width = side, .height = side, .value = [flight](int x, int y, int band) {
            const auto item = ((flight * side + x) * side + y) * 5 + band;
            return water(level_at(x), band) * (1 + 0.01 * Random(derive_seed(1, static_cast<Seed>(item))).normal());
          }};
}

/// Simulated flights a month apart, f0.tif and so on, each with 30 samples, matched and fitted.
struct Survey {
  explicit Survey(int flights, const FitOptions& fit = {.target = "chla"}) {
    Random random(0);
    std::string sheet = "id,date,x,y,chla\n";
    MatchOptions options{.table = {.crs = "EPSG:32647"}};
    for (int flight = 0; flight < flights; ++flight) {
      options.flights.push_back({.image = write_image(folder / fmt::format("f{}.tif", flight), flight_image(flight)),
                                 .date = make_date(2024, 5 + flight, 10)});
      for (int sample = 0; sample < 30; ++sample) {
        const auto x = static_cast<int>(random.below(side));
        const auto y = static_cast<int>(random.below(side));
        sheet += fmt::format("s{},2024-0{}-10,{},{},{}\n", sample, 5 + flight, 380'000.5 + x, 2'131'999.5 - y,
                             chla_at(x, y, flight) * std::exp(0.03 * random.normal()));
      }
    }
    options.samples = folder.write("lab.csv", sheet);
    write_file(folder / "matchups.csv", to_csv(match_samples(options).matchups));
    const Table matchups = read_table(folder / "matchups.csv");
    result = fit_table(matchups, Columns(matchups), fit);
    write_file(folder / "model.json", to_json(result.model));
  }

  MapResult map(const std::string& image, MapOptions options = {}) {
    options.image = folder / image;
    warnings.clear();
    return map_to_file(load_model(folder / "model.json"), options, folder / "map.tif",
                       {.warn = [&](const Message& warning) { warnings += warning.worded() + "\n"; }});
  }

  [[nodiscard]] double true_error(int flight) const {
    const Pixels map(folder / "map.tif");
    std::vector<double> squares;
    for (int at = 0; at < side * side; at += 7) {
      const float estimate = map(at % side, at / side);
      if (!std::isnan(estimate))
        squares.push_back(std::pow(std::log(estimate / chla_at(at % side, at / side, flight)), 2));
    }
    return std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0) / static_cast<double>(squares.size()));
  }

  Folder folder;
  FitResult result;
  std::string warnings;
};

}  // namespace

TEST_CASE("a model can be good on its own flights and have no skill on a new one, and map obeys each verdict",
          "[recipe]") {
  Survey survey(3);
  const Model& model = survey.result.model;
  const Validation& own = model.model_for_sampled_flights().validation;
  CHECK(own.verdict == Verdict::usable);
  CHECK(own.scores.log_error < 0.6 * own.interpolation_baseline.value_or(Scores()).log_error);
  CHECK(model.new_flight.validation.scheme == CvScheme::flights);
  CHECK(model.new_flight.validation.verdict == Verdict::no_skill);
  CHECK_THAT(lay_out(model_summary(survey.result.model)), ContainsSubstring("\"verdict_anchored\": \"usable\"") &&
                                                              ContainsSubstring("\"verdict\": \"no_skill\"") &&
                                                              ContainsSubstring("\"validation_anchored\""));

  for (int flight = 0; flight < 3; ++flight) {
    CHECK(survey.map(fmt::format("f{}.tif", flight)).sampled_flight == fmt::format("f{}", flight));
    CHECK(survey.warnings.empty());
    CHECK(survey.true_error(flight) < 1.5 * own.scores.log_error);
  }
  write_image(survey.folder / "new.tif", flight_image(3));
  CHECK_THROWS_WITH(survey.map("new.tif"), ContainsSubstring("no skill on a new flight"));
  CHECK_FALSE(survey.map("new.tif", {.force = true}).anchored);
}

TEST_CASE("an image is anchored by its spectra or the flight's name, and never to another flight's samples",
          "[recipe]") {
  Survey survey(2);
  std::filesystem::rename(survey.folder / "f1.tif", survey.folder / "renamed.tif");
  CHECK(survey.map("renamed.tif").sampled_flight == "f1");
  CHECK_THROWS_WITH(survey.map("renamed.tif", {.flight = "f0"}), ContainsSubstring("image of the flight f1"));

  // Another flight, under the file name that was matched.
  write_image(survey.folder / "f1.tif", flight_image(2));
  const MapResult unnamed = survey.map("f1.tif", {.force = true});
  CHECK((!unnamed.anchored && !unnamed.tested));
  CHECK_THAT(survey.warnings, ContainsSubstring("untested on a new flight"));
  CHECK(survey.map("f1.tif", {.flight = "F1"}).anchored);
  CHECK_THAT(survey.warnings, ContainsSubstring("does not show the very spectra"));

  write_image(survey.folder / "2025-06-10.tif", flight_image(2));
  CHECK_THROWS_WITH(survey.map("2025-06-10.tif", {.flight = "f1"}), ContainsSubstring("dated 2025-06-10"));
  write_image(survey.folder / "far.tif", {.transform = {420'000, 1, 0, 2'132'000, 0, -1}});
  CHECK_THROWS_WITH(survey.map("far.tif", {.flight = "f1"}), ContainsSubstring("40 km from the samples"));

  write_image(survey.folder / "wide.tif", {.width = 400, .transform = {380'000, 20, 0, 2'132'000, 0, -20}});
  CHECK(survey.map("wide.tif", {.flight = "f1"}).anchored);
  const Pixels flags(survey.folder / "map_flags.tif");
  CHECK((flags(50, 0) == 0 && flags(300, 0) == flag::out_of_reach));
  CHECK(std::isnan(Pixels(survey.folder / "map.tif")(300, 0)));
}

TEST_CASE("a row is anchored only where its flight, date and position all fit, and then agrees with the map",
          "[recipe]") {
  Survey survey(2);
  const Table matchups = read_table(survey.folder / "matchups.csv");
  std::string spectrum;
  for (const char* band : {"450", "560", "650", "730", "840"}) spectrum += "," + cell(matchups, 0, band);
  const std::string here = cell(matchups, 0, "lon") + "," + cell(matchups, 0, "lat");
  const auto predict = [&](const std::string& where) {
    const Table table = table_from("flight,date,lon,lat,450,560,650,730,840\n" + where + spectrum + "\n");
    const PredictResult result = predict_table(RowPredictor(survey.result.model), table, Columns(table));
    return std::pair(result.anchored, static_cast<double>(result.values[0, output::estimate]));
  };
  const auto anchored = predict("f0,," + here);
  const auto alone = predict(",,,");
  CHECK((anchored.first == 1 && alone.first == 0));
  CHECK_THAT(anchored.second, near(number(matchups, 0, "chla"), 0.1));
  CHECK(predict(",2024-05-10," + here) == anchored);
  CHECK(predict("f1,," + here).second != anchored.second);
  for (const std::string& where : {",," + here, "other,2024-05-10," + here, "f0,2025-05-10," + here,
                                   ",2024-05-11," + here, std::string("f0,,,"), std::string("f0,,99,19")}) {
    INFO(where);
    CHECK(predict(where) == alone);
  }

  for (const std::string header : {"Flight date", "date"}) {
    const Table table =
        table_from(fmt::format("flight,{0},lon,lat,450,560,650,730,840\nf0,2025-05-10,{1}{2}\n{3}", header, here,
                               spectrum, header == "date" ? fmt::format("f0,soon,{}{}", here, spectrum) : ""));
    CHECK(predict_table(RowPredictor(survey.result.model), table, Columns(table)).anchored == 0);
  }

  survey.map("f0.tif");
  const Table sheet = read_table(survey.folder / "lab.csv");
  const float mapped = Pixels(survey.folder / "map.tif")(static_cast<int>(number(sheet, 0, "x") - 380'000),
                                                         static_cast<int>(2'132'000 - number(sheet, 0, "y")));
  CHECK_THAT(mapped, near(anchored.second, 1e-4));
}

TEST_CASE("an anchored model and its map have the same bytes on any number of threads, and survive the file",
          "[recipe]") {
  std::vector<std::string> bytes;
  for (const int threads : {1, 5}) {
    with_threads(threads, [&] {
      Survey survey(2);
      survey.map("f1.tif", {.preprocessing = {.radius_m = 4}});
      bytes.push_back(survey.folder.read("model.json") + survey.folder.read("map.tif") +
                      survey.folder.read("map_interval.tif"));
      CHECK((to_json(load_model(survey.folder / "model.json")) == to_json(survey.result.model)));
    });
  }
  CHECK((bytes[0] == bytes[1]));
}

TEST_CASE("other recipes, and auto with anchor=off, have errors for their own flights but use no position",
          "[recipe]") {
  for (const FitOptions& options :
       {FitOptions{.target = "chla", .recipe = "knn"}, {.target = "chla", .settings = {"anchor=off"}}}) {
    Survey survey(3, options);
    CHECK(survey.result.model.model_for_sampled_flights().validation.scheme == CvScheme::places);
    CHECK_THAT(lay_out(model_summary(survey.result.model)),
               ContainsSubstring("validation_sampled") && !ContainsSubstring("validation_anchored"));
    const MapResult map = survey.map("f0.tif", {.force = true});
    CHECK((map.tested && !map.anchored));
  }
}

TEST_CASE("far from a transect, anchoring gives way to the spectrum", "[recipe]") {
  // Along a line the water changes so smoothly that position alone explains it.
  Random random(0);
  const auto row_at = [&](double level, float east, float north) {
    std::vector<float> row(5);
    for (int band = 0; band < 5; ++band)
      row[static_cast<std::size_t>(band)] = water(level, band) * static_cast<float>(1 + 0.04 * random.normal());
    row.insert(row.end(), {east, north, 0});
    return row;
  };
  std::vector<std::vector<float>> inputs;
  TrainingSet rows{.groups = all_rows(40)};
  for (int step = 0; step < 40; ++step) {
    inputs.push_back(row_at(step / 40.0, 10.0F * static_cast<float>(step), 0));
    rows.target.push_back(chla_of(step / 40.0));
  }
  rows.inputs = Matrix::from_rows(inputs, 8);
  const Graph graph = regression_kriging_recipe(std::get<AutoRecipe>(recipe_spec("auto")),
                                                simulated_samples(10, 0).space())(rows, 0, ignore_progress)
                          .graph;
  CHECK_THAT(evaluate_row(graph, row_at(0.1, 45, 0)).front(), near(chla_of(0.11), 0.08));
  CHECK_THAT(evaluate_row(graph, row_at(0.9, 45, 150)).front(), near(chla_of(0.9), 0.3));
}

TEST_CASE("one flight's samples pull no other flight's map towards them", "[recipe]") {
  TrainingSet rows{.inputs = Matrix(24, place_inputs), .groups = all_rows(24)};
  for (std::size_t row = 0; row < 24; ++row) {
    const std::size_t station = row % 12;
    rows.inputs[row, 0] = 10.0F * static_cast<float>(station);
    rows.inputs[row, 2] = row < 12 ? 0 : 1;
    rows.target.push_back(row < 12 ? std::exp(std::sin(static_cast<double>(station) / 2)) : 3);
  }
  const Graph graph = interpolation_recipe()(rows, 0, ignore_progress).graph;
  const auto at = [&](float east, float flight) { return evaluate_row(graph, std::array{east, 0.0F, flight}).front(); };
  CHECK_THAT(at(35, 0), near(std::exp(std::sin(1.75)), 0.15));
  CHECK_THAT(at(95, 0), near(std::exp(std::sin(4.75)), 0.15));
  CHECK_THAT(at(35, 1), near(at(95, 1), 0.01));
}

TEST_CASE("a long table is predicted in parts as it is whole, though its first part leaves its dates open",
          "[recipe]") {
  Survey survey(2);
  const Table matchups = read_table(survey.folder / "matchups.csv");
  std::string rest;
  for (const char* header : {"lon", "lat", "450", "560", "650", "730", "840"}) rest += "," + cell(matchups, 0, header);
  std::string text = "date,lon,lat,450,560,650,730,840\n";
  while (text.size() < 3 * usual_part_bytes) text += "10/05/2024" + rest + "\n";
  const Path path = survey.folder.write("long.csv", text + "25/12/2024" + rest + "\n");
  const PredictionCounts counts =
      predict_file(RowPredictor(survey.result.model), path, {}, {}, survey.folder / "out.csv", {});
  CHECK(counts.anchored == counts.rows - 1);
  const bool is_same = survey.folder.read("out.csv") == to_csv(predicted_table(survey.result.model, read_table(path)));
  CHECK(is_same);
}

}  // namespace limno
