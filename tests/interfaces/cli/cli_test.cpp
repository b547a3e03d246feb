#include <fcntl.h>
#include <gdal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <thread>

#include "core/text.hpp"
#include "geo/gdal.hpp"
#include "model/model_file.hpp"
#include "support/check.hpp"
#include "support/folder.hpp"
#include "support/simulated.hpp"

namespace limno {
namespace {

struct Outcome {
  int code = 0;
  std::string out;
  std::string err;
};

struct Launch {
  /// Writes beyond it fail as they do on a full disk.
  rlim_t file_size_limit = RLIM_INFINITY;
  std::function<void(pid_t)> meanwhile = [](pid_t) {};
  /// Where standard error goes instead of into the outcome.
  std::string error_device;
  /// Each as NAME=VALUE.
  std::vector<std::string> environment;
};

/// Runs the built program in `folder`, with no variable set but those of `launch`.
Outcome run_limno(const Folder& folder, const std::string& command, const Launch& launch = {}) {
  Folder streams;
  const Path out = streams.write("out", "");
  const Path err = streams.write("err", "");
  std::vector<std::string> words = split("limno " + command, ' ');
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  std::vector<std::string> settings = launch.environment;
  std::vector<char*> variables(settings.size() + 1);
  std::ranges::transform(settings, variables.begin(), [](std::string& setting) { return setting.data(); });
  const pid_t child = fork();
  if (child == 0) {
    const rlimit limit{launch.file_size_limit, launch.file_size_limit};
    setrlimit(RLIMIT_FSIZE, &limit);
    dup2(open(out.c_str(), O_WRONLY), STDOUT_FILENO);
    dup2(open(launch.error_device.empty() ? err.c_str() : launch.error_device.c_str(), O_WRONLY | O_NOCTTY),
         STDERR_FILENO);
    if (chdir(folder.path().c_str()) == 0) execve(LIMNO_PROGRAM, arguments.data(), variables.data());
    _exit(127);
  }
  launch.meanwhile(child);
  int status = 0;
  waitpid(child, &status, 0);
  return {.code = WIFEXITED(status) ? WEXITSTATUS(status) : -1, .out = streams.read("out"), .err = streams.read("err")};
}

void write_inputs(Folder& folder) {
  folder.write("table.csv", matchup_csv(30));
  folder.write("model.json", to_json(fitted_model()));
  write_image(folder / "image.tif", {.width = 300, .height = 300, .value = [](int x, int y, int band) {
                                       return water((x * 31 + y * y) % 997 / 997.0, band);
                                     }});
}

void check_refused(const Folder& folder, const std::string& command, int code, const std::string& message,
                   const Launch& launch = {}) {
  INFO(command);
  const std::vector<std::string> before = folder.list();
  const Outcome outcome = run_limno(folder, command, launch);
  CHECK(outcome.code == code);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, ContainsSubstring(message));
  CHECK(std::ranges::count(outcome.err, '\n') == 1);
  CHECK(folder.list() == before);
}

}  // namespace

TEST_CASE("each step is a command that prints JSON, with nothing in the environment", "[cli]") {
  Folder folder;
  write_inputs(folder);
  const auto json = [&](const std::string& command, const std::string& warning = "") {
    const Outcome outcome = run_limno(folder, command + " --json");
    INFO(command);
    CHECK((warning.empty() ? outcome.err.empty() : outcome.err.contains(warning)));
    REQUIRE(outcome.code == 0);
    return nlohmann::json::parse(outcome.out);
  };
  folder.write("lab.csv", "id,lon,lat,secchi\nA,97.8590,19.2770,180\nB,0,0,90\n");
  const auto matched =
      json("match image.tif --samples lab.csv -o matchups.csv --unit secchi=cm --radius 2 --flight june");
  CHECK(matched["matched"] == 1);
  CHECK(matched["left_out"][0]["id"] == "B");
  CHECK_THAT(folder.read("matchups.csv"), ContainsSubstring("A,june,97.85900000,19.27700000,1.8,2,13,"));

  const auto fitted = json("fit table.csv --target chla -o chla.json --group lake --seed 3 --threads 1");
  CHECK(fitted["target"] == "chla");
  CHECK(fitted["rows"] == 30);
  CHECK(fitted["verdict"] == "usable");
  CHECK(fitted["validation"]["folds"] == 6);
  for (const char* key : {"r2", "rmse", "mae", "mre", "log_error", "coverage"}) CHECK(fitted["validation"][key] > 0);
  for (const char* baseline : {"mean", "best_ratio"}) CHECK(fitted["baselines"][baseline]["log_error"] > 0);

  const auto compared =
      json("compare table.csv --target chla -o compared --holdout --only learners --set learners=knn,svm");
  CHECK(compared["targets"][0]["folds"] == 1);
  CHECK(compared["targets"][0]["recipes"][4]["recipe"] == "svm");
  CHECK(json("fit table.csv --target chla -o tuned.json --recipe catboost --set trees=20")["choices"]["members"][0]
                                                                                          ["settings"]["trees"] == 20);

  CHECK(json("predict chla.json matchups.csv -o predicted.csv")["predicted"] == 1);
  CHECK(json("map chla.json image.tif -o maps/chla.tif --limit 9", "untested on a new flight")["mapped_pixels"] ==
        90'000);
  CHECK(json("inspect chla.json")["validation"] == fitted["validation"]);
  CHECK(json("inspect image.tif --bands _,560,650,730,840")["bands"][1]["wavelength_nm"] == 560);
  CHECK_THAT(json("inspect lab.csv")["problems"][0].get<std::string>(), ContainsSubstring("implausible"));
  for (const std::string file : {"chla.json", "image.tif", "table.csv"})
    CHECK_THAT(run_limno(folder, "inspect " + file).out, ContainsSubstring("560"));
}

TEST_CASE("bad input and bad usage give one message, their exit code and no output", "[cli]") {
  Folder folder;
  write_inputs(folder);
  folder.write("far.csv", "lon,lat,chla\n10,50,3\n");
  folder.write("few.csv", matchup_csv(5));
  folder.write("cut.json", folder.read("model.json").substr(0, 900));
  check_refused(folder, "map model.json image.tif --bands _,560,650,730,840 -o out/map.tif", 1,
                "450 nm, which is missing");
  check_refused(folder, "match image.tif --samples far.csv -o out.csv", 1, "none of the 1 sample");
  check_refused(folder, "fit few.csv --target chla --recipe knn -o out.json", 1, "few.csv: too few samples");
  check_refused(folder, "fit table.csv --target mercury -o out.json", 1, "no column \"mercury\"");
  check_refused(folder, "predict cut.json table.csv -o out.csv", 1, "cut.json: the model is damaged");
  check_refused(folder, "map model.json nowhere.tif -o out.tif", 1, "nowhere.tif: no such file");
  check_refused(folder, "map model.json image.tif -o image.tif", 1, "also an input");
  check_refused(folder, "fit table.csv -o out.json", 2, "--target");
  check_refused(folder, "fit table.csv --target chla -o out.json --recipe magic", 2, "magic");
  check_refused(folder, "map model.json image.tif -o out.tif --radius nan", 2, "--radius");
  check_refused(folder, "compare table.csv --target chla -o out --set svm.c=-1", 2, "svm.c=-1");
  check_refused(folder, "predict model.json table.csv -o out.XLSX", 2, "End the name in .csv");
  check_refused(folder, "paint", 2, "paint");
}

TEST_CASE("a write that fails at any point leaves the older output whole", "[cli]") {
  Folder folder;
  write_inputs(folder);
  folder.write("old.tif", "the older output");
  check_refused(folder, "fit table.csv --target chla -o old.tif", 1, "cannot write old.tif",
                {.file_size_limit = 20'000});
  check_refused(folder, "predict model.json table.csv -o old.tif", 1, "cannot write old.tif",
                {.file_size_limit = 1000});
  Folder unlimited;
  REQUIRE(run_limno(folder, "map model.json image.tif -o " + (unlimited.path() / "map.tif").string()).code == 0);
  const rlim_t largest = std::filesystem::file_size(unlimited.path() / "map_interval.tif");
  for (const rlim_t limit : {rlim_t{1000}, largest / 4, largest / 2, largest - 1}) {
    check_refused(folder, "map model.json image.tif -o old.tif", 1, "cannot write old", {.file_size_limit = limit});
  }
  CHECK(folder.read("old.tif") == "the older output");
}

TEST_CASE("Ctrl-C stops the work and leaves nothing behind", "[cli]") {
  const Folder folder;
  const auto interrupt_once_it_writes = [&](pid_t child) {
    for (int wait = 0; wait < 6000 && std::filesystem::is_empty(folder.path()); ++wait)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    kill(child, SIGINT);
  };
  check_refused(folder, "demo", 130, "interrupted", {.meanwhile = interrupt_once_it_writes});
}

TEST_CASE("a terminal gets a progress bar, unless it is quiet", "[cli]") {
  Folder folder;
  write_inputs(folder);
  const auto shown_by = [&](const std::string& command) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    REQUIRE((terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0));
    std::string shown;
    const auto watch = [&](pid_t) {
      std::array<char, 4096> buffer{};
      for (ssize_t count = 0; (count = read(terminal, buffer.data(), buffer.size())) > 0;)
        shown.append(buffer.data(), static_cast<std::size_t>(count));
    };
    // NOLINTNEXTLINE(concurrency-mt-unsafe): only this thread asks
    CHECK(run_limno(folder, command, {.meanwhile = watch, .error_device = ptsname(terminal)}).code == 0);
    close(terminal);
    return shown;
  };
  CHECK_THAT(shown_by("map model.json image.tif -o map.tif"),
             ContainsSubstring("Mapping chla [") && ContainsSubstring("50%") && ContainsSubstring("s<"));
  CHECK(shown_by("map model.json image.tif -o map.tif --quiet").empty());
}

TEST_CASE("a run in which a flight failed has an exit code of its own", "[cli]") {
  Folder folder;
  write_inputs(folder);
  const std::string project = "models = 'model.json'\n[[flights]]\nimage = 'image.tif'\n";
  folder.write("project.toml", project);
  CHECK(run_limno(folder, "run project.toml -o out").code == 0);
  folder.write("broken.tif", "not an image");
  folder.write("project.toml", project + "[[flights]]\nimage = 'broken.tif'\n");
  const Outcome outcome = run_limno(folder, "run project.toml -o out");
  CHECK(outcome.code == 3);
  CHECK_THAT(outcome.out, ContainsSubstring("The flight broken failed"));
}

TEST_CASE("other software's variables for GDAL and PROJ change nothing", "[cli]") {
  Folder folder;
  const Dataset source =
      try_open(write_image(folder / "a.tif", {.value = [](int, int, int) { return 500; }, .type = "UInt16"}),
               DatasetKind::raster);
  REQUIRE(GDALClose(GDALCreateCopy(GDALGetDriverByName("JP2OpenJPEG"), (folder / "a.jp2").c_str(), source.get(), FALSE,
                                   nullptr, nullptr, nullptr)) == CE_None);
  folder.write("lab.csv", "id,lat,lon,chla\nA,19.278020,97.858196,3\n");
  write_image(folder / "b.tif", {});
  folder.write("proj.db", "another version's");
  Launch stale;
  for (const char* name : {"PROJ_DATA", "PROJ_LIB", "GDAL_DATA", "GDAL_DRIVER_PATH"})
    stale.environment.push_back(fmt::format("{}={}", name, folder.path().string()));
  for (const auto& [command, expected] : {std::pair("inspect a.jp2 --scale 1e-4", "UTM zone 47N"),
                                          {"match b.tif --samples lab.csv -o out.csv", "Matched 1 of 1"}}) {
    const Outcome outcome = run_limno(folder, command, stale);
    CHECK(outcome.err.empty());
    CHECK_THAT(outcome.out, ContainsSubstring(expected));
    CHECK(outcome.out == run_limno(folder, command).out);
  }
}

}  // namespace limno
