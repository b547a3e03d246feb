#include <fmt/format.h>

#include <cmath>

#include "core/statistics.hpp"
#include "support/check.hpp"
#include "support/folder.hpp"
#include "support/simulated.hpp"
#include "validate/map_folds.hpp"
#include "validate/questions.hpp"
#include "workflow/study.hpp"
#include "workflow/whereabouts.hpp"

namespace limno {
namespace {

/// `cells` gives each row's values under `header`.
Study study_with(const std::string& header, const std::function<std::string(int)>& cells, int rows = 48,
                 const std::string& group = "") {
  std::string csv = header + ",chla,450,560\n";
  for (int row = 0; row < rows; ++row) csv += fmt::format("{},{},0.02,{}\n", cells(row), 1 + row, 0.03 + row * 1e-4);
  const Table table = table_from(csv);
  return prepare_study(table, Columns(table), {.target = "chla", .group = group}).study;
}

/// Metres from a point near the equator, as lon and lat.
std::string degrees(double east_m, double north_m) {
  return fmt::format("{},{}", 10 + east_m / 111'320, 1 + north_m / 110'574);
}

}  // namespace

TEST_CASE("whole flights are held out where there are three, and those within days of each other go together") {
  const auto ask = [](const std::vector<std::string>& dates) {
    const Question question = ask_of_new_flight(
        study_with("date", [&](int row) { return dates[static_cast<std::size_t>(row) % dates.size()]; }), 0, 0);
    return std::pair(question.withheld, count_groups(question.set.groups));
  };
  CHECK(ask({"2024-05-01", "2024-06-01"}) == std::pair(Withheld::samples, 48UZ));
  CHECK(ask({"2024-05-01", "2024-06-01", "2024-07-01"}) == std::pair(Withheld::flights, 3UZ));
  CHECK(ask({"2024-05-02", "2024-06-01", "2024-07-01", "2024-05-01"}) == std::pair(Withheld::flights, 3UZ));
  CHECK(ask({"2024-05-01", "2024-05-02", "2024-05-03"}) == std::pair(Withheld::close_flights, 3UZ));
  // Without its one large flight there is nothing to learn from.
  CHECK(ask_of_new_flight(study_with("flight", [](int row) { return std::to_string(std::min(row, 2)); }), 0, 0)
            .withheld == Withheld::samples);
}

TEST_CASE("the user's groups test a new flight only if they keep flights whole") {
  const auto cells = [](int row) { return fmt::format("f{},lake {},depth {}", row % 6, row % 3, row / 6); };
  CHECK(ask_of_new_flight(study_with("flight,lake,layer", cells, 48, "lake"), 0, 0).withheld == Withheld::flights);
  const Study by_layer = study_with(
      "flight,lake,layer", [](int row) { return fmt::format("f{},lake,depth {}", row % 2, row / 6); }, 48, "layer");
  CHECK(ask_of_new_flight(by_layer, 0, 0).withheld == Withheld::groups);
  // On their own flights they stay together too: eight layers on each of two.
  CHECK(count_groups(ask_of_sampled_flights(by_layer, 0, 0).value_or(Question()).set.groups) == 16);
}

TEST_CASE("replicates share an id or a place on one flight, and stay together") {
  const auto count = [](const std::string& header, const std::function<std::string(int)>& cells) {
    return count_groups(study_with(header, cells).rows.groups);
  };
  CHECK(count("id,flight", [](int row) { return fmt::format("{}{},a", row % 2 == 0 ? "s" : "S", row / 2); }) == 24);
  CHECK(count("id,flight", [](int row) { return fmt::format("s{},f{}", row / 2, row % 2); }) == 48);
  CHECK(count("site,flight", [](int row) { return fmt::format("station {},a", row / 3); }) == 16);
  CHECK(count("site,flight", [](int row) { return fmt::format("lake {},f{}", row % 4, row % 4); }) == 48);
  CHECK(count("id", [](int row) { return fmt::format("lake {}", row % 3); }) == 48);
  CHECK(count("flight,lon,lat", [](int row) { return "a," + degrees(50 * std::floor(row / 3.0), 0.3 * (row % 3)); }) ==
        16);
  CHECK(count("flight,lon,lat",
              [](int row) { return fmt::format("f{},", row % 3) + degrees(50 * std::floor(row / 3.0), 0); }) == 48);
  CHECK(count("flight,lon,lat", [](int row) { return "a," + degrees(0.7 * row, 0); }) == 24);
}

TEST_CASE("one lab sample on several flights stays together, so that they cannot test a new flight") {
  const Study study = study_with("id,flight,date,lon,lat", [](int row) {
    return fmt::format("s{},pass {},2024-05-01,{}", row / 3, row % 3, degrees(30 * std::floor(row / 3.0), 0));
  });
  CHECK(count_groups(study.rows.groups) == 16);
  CHECK(ask_of_new_flight(study, 0, 0).withheld == Withheld::samples);
  CHECK(count_groups(ask_of_sampled_flights(study, 0, 0).value_or(Question()).set.groups) == 16);
}

TEST_CASE("positions with no flight decide what is held out, and anchor nothing") {
  const Model model =
      train(preset("auto"),
            study_with("lon,lat", [](int row) { return degrees(100 * std::floor(row / 4.0), 2 * (row % 4)); }), 0);
  CHECK(model.general.validation.withheld == Withheld::places);
  CHECK((!model.sampled && model.flights.empty()));
}

TEST_CASE("a name that comes again months later is another flight") {
  const Study study =
      study_with("flight,date", [](int row) { return fmt::format("june,{}-06-1{}", 2022 + row % 3, row % 2); });
  REQUIRE(study.flights.size() == 3);
  CHECK(ask_of_new_flight(study, 0, 0).withheld == Withheld::flights);
  const std::vector flights{study.flights[0].known, study.flights[1].known};
  CHECK(FlightFinder(flights).find("June", make_date(2023, 6, 12)) == 1);
  CHECK_FALSE(FlightFinder(flights).find("June", make_date(2022, 12, 1)));
  CHECK_FALSE(FlightFinder(flights).find("June", std::nullopt));
}

TEST_CASE(
    "a mistyped position is not used, and a flight with few samples or no positions is not among the model's own") {
  const Study study = study_with("flight,lon,lat", [](int row) -> std::string {
    if (row >= 30) return row < 33 ? "few," + degrees(row, 0) : "unplaced,,";
    return "good," + degrees(row == 0 ? 900'000 : 20 * row, 0);
  });
  CHECK_FALSE(study.origins[0].place);
  CHECK(reach_m(study.flights[0].known) < 4000);
  const Model model = train(preset("knn"), study, 0);
  CHECK(model.own_use().validation.samples.size() == 29);
  CHECK((model.is_own(0) && !model.is_own(1) && !model.is_own(2)));
}

TEST_CASE("clustered samples are held out a cluster at a time, and scattered ones nearly singly") {
  for (Seed seed = 0; seed < 10; ++seed) {
    Random random(seed);
    const auto ask = [&](double cluster_m, const std::string& water_m) {
      const Study study = study_with("flight,lon,lat,water_to_sample_m", [&](int row) {
        const int cluster = row % 6;
        return fmt::format("a,{},{}",
                           degrees(400 * (cluster % 3) + cluster_m * random.uniform(),
                                   (cluster < 3 ? 0 : 400) + cluster_m * random.uniform()),
                           water_m);
      });
      const Question question = ask_of_sampled_flights(study, seed, 0).value_or(Question());
      for (const std::vector<Fold>& folds : question.plan) {
        Rows held;
        for (const Fold& fold : folds) held.append_range(fold.held_out);
        std::ranges::sort(held);
        CHECK(held == all_rows(48));
      }
      return question.spacings.value_or(Spacings());
    };
    const Spacings scattered = ask(400, "");
    CHECK(scattered.held_out_m < 1.6 * scattered.water_m);
    // Random folds would leave a neighbour within about 5 m.
    const Spacings clustered = ask(20, "600");
    CHECK_THAT(clustered.water_m, near(600, 0.1));
    CHECK(clustered.held_out_m > 350);
    CHECK(ask(400, "300").held_out_m > 2 * scattered.held_out_m);
  }
}

TEST_CASE("dates or positions that cannot be read cost the flights or the anchoring, with a warning") {
  const auto warnings_for = [](const std::string& header, const std::string& cells) {
    std::string csv = header + ",chla,560\n";
    for (int row = 0; row < 12; ++row)
      csv += fmt::format("{}{},{},{}\n", cells, cells.ends_with(",0") ? "" : fmt::format(".{:04}", row), 1 + row,
                         0.03 + row * 1e-4);
    const Table table = table_from(csv);
    std::string warnings;
    const Study study = prepare_study(table, Columns(table), {.target = "chla"},
                                      {.warn = [&](const std::string& text) { warnings += text; }})
                            .study;

    CHECK_FALSE((study.knows_flights() && study.origins.front().place));
    return warnings;
  };
  CHECK_THAT(warnings_for("date,lon,lat", "01/02/2024,10,1"), ContainsSubstring("--date-order"));
  CHECK_THAT(warnings_for("flight,x,y", "a,380000,2132000"), ContainsSubstring("--crs"));
  CHECK(warnings_for("flight,lon,lat", "a,0,0").empty());
}

}  // namespace limno
