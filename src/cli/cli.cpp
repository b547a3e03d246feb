#include "cli/cli.hpp"

#include <CLI/CLI.hpp>
#include <cstdio>
#include <iostream>

#include "cli/console.hpp"
#include "cli/monitor_commands.hpp"
#include "cli/options.hpp"
#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "recipe/pipeline.hpp"
#include "workflow/summary.hpp"

namespace limno {
namespace {

constexpr int exit_bad_input = 1;
constexpr int exit_bad_usage = 2;
constexpr int exit_interrupted = 130;

BandScaling band_scaling(const Arguments& a) {
  return {.scale = a.image.scale.value_or(1), .offset = a.image.offset.value_or(0)};
}

std::vector<Flight> flights_of(const Arguments& a) {
  for (const auto& [flag, given] :
       {std::pair("--flight", a.flight_names.size()), std::pair("--date", a.flight_dates.size())}) {
    if (given != 0 && given != a.images.size())
      fail_usage("give {} once for each image, in order, or not at all", flag);
  }
  std::vector<Flight> flights;
  for (std::size_t i = 0; i < a.images.size(); ++i) {
    flights.push_back({.image = a.images[i],
                       .name = a.flight_names.empty() ? "" : a.flight_names[i],
                       .image_options = a.image,
                       .water = a.water});
    if (a.flight_dates.empty()) continue;
    flights.back().date = find_date(a.flight_dates[i]);
    if (!flights.back().date) fail_usage("--date {} is not a date. Write it as 2024-05-31", a.flight_dates[i]);
  }
  return flights;
}

Action define_demo(CLI::App& command, Arguments& a) {
  command.add_option("-o,--output", a.output, "The folder for the survey and its results (limno-demo)")
      ->type_name("DIR");
  return [&a](const Observer& observer) {
    return summarise(a, run_demo({.seed = a.seed.value_or(0)}, a.output.empty() ? "limno-demo" : a.output, observer));
  };
}

Action define_run(CLI::App& command, Arguments& a) {
  command.add_option("PROJECT", a.input, "A TOML file that names the flights, samples and targets")
      ->type_name("")
      ->required();
  add_output(command, a, "DIR", "The folder for the matchups, models, maps and report.html");
  add_overrides(command, a);
  return [&a](const Observer& observer) {
    return summarise(a, run_project(a.input, {.seed = a.seed, .extrapolate = a.map.extrapolate, .force = a.map.force},
                                    a.output, observer));
  };
}

Action define_inspect(CLI::App& command, Arguments& a) {
  command.add_option("FILE", a.input, "An image, a table or a model")->type_name("")->required();
  add_image_options(command, a);
  add_table_options(command, a);
  add_crs(command, a);
  command.add_option("-o,--output", a.output, "Draw an image and its masks")->type_name("LOOK.png");
  add_preparation(command, a);
  add_spectra(command, a);
  return [&a](const Observer& observer) {
    a.table.is_rrs = a.image.is_rrs;
    return summarise(a, inspect(a.input,
                                {.image = a.image,
                                 .table = a.table,
                                 .water = a.water,
                                 .preparation = a.preparation.over({}),
                                 .picture = a.output},
                                observer));
  };
}

Action define_match(CLI::App& command, Arguments& a) {
  command.add_option("IMAGE", a.images, "A reflectance image, or a folder of them, for each flight")
      ->type_name("")
      ->required();
  command.add_option("--samples", a.input, "The lab sheet: CSV, XLSX or a vector file")->type_name("FILE")->required();
  add_output(command, a, "TABLE", "The matchup table to write");
  add_radius(command, a, "1");
  add_preparation(command, a);
  command.add_option("--flight", a.flight_names, "The flight's name, once for each image (the file's name)")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command.add_option("--date", a.flight_dates, "The flight's date, once for each image (from the file)")
      ->type_name("DAY")
      ->allow_extra_args(false);
  command.add_option("--max-days", a.match.max_days, "The most days between a sample and its flight (3)")
      ->type_name("N")
      ->check(between(0, 3650));
  add_image_options(command, a);
  add_table_options(command, a);
  add_crs(command, a);
  return [&a](const Observer& observer) {
    const MatchOptions options{.flights = flights_of(a),
                               .samples = a.input,
                               .table = a.table,
                               .preparation = a.preparation.over({.radius_m = default_radius_m}),
                               .max_days = a.match.max_days};
    return summarise(a, match_to_file(options, a.output, observer));
  };
}

void add_fit_options(CLI::App& command, Arguments& a) {
  command.add_flag("--classify", a.classify, "The target holds classes, as numbers or text");
  command
      .add_option("--set", a.fit.settings,
                  "Change a step or a hyperparameter, as selector=pearson, svm.c=10 or svm.c=1:100; repeat for others")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_option("--group", a.fit.group, "Hold out together the samples that share this column")
      ->type_name("COLUMN");
  command.add_option("--features", a.fit.features, "bands, or columns and formulas such as 730/650,nd(560,450)")
      ->type_name("A,B");
  command.add_option("--wavelengths", a.wavelengths, "The bands to use, in nm (400-900)")->type_name("FROM-TO");
  add_spectra(command, a);
  add_rrs(command, a.table.is_rrs, "Table");
  add_to_camera(command, a.fit.to_camera, "Table");
  add_table_options(command, a);
  add_crs(command, a);
  add_scaling(command, a.image.scale, a.image.offset, "Table");
}

FitOptions fit_options(const Arguments& a) {
  FitOptions options = a.fit;
  options.seed = a.seed.value_or(0);
  options.scaling = band_scaling(a);
  if (!a.wavelengths.empty()) options.wavelengths = parse_wavelength_window(a.wavelengths);
  return options;
}

Action define_fit(CLI::App& command, Arguments& a) {
  command.add_option("TABLE", a.input, "Matchups: a column whose header is a number is a band")
      ->type_name("")
      ->required();
  command.add_option("--target", a.fit.target, "The parameter or column to learn")->type_name("NAME")->required();
  add_output(command, a, "MODEL", "The model file to write");
  command
      .add_option("--recipe", a.fit.recipe,
                  fmt::format("{}; for classes, {} (auto)", join(recipe_names()), join(class_recipe_names())))
      ->type_name("NAME");
  add_fit_options(command, a);
  return [&a](const Observer& observer) {
    if (a.classify) return summarise(a, fit_classes_to_file(a.input, a.table, fit_options(a), a.output, observer));
    if (!std::ranges::contains(recipe_names(), a.fit.recipe))
      fail_usage("--recipe {} {}", a.fit.recipe,
                 std::ranges::contains(class_recipe_names(), a.fit.recipe)
                     ? "learns classes. Add --classify"
                     : "is unknown. Choose from " + join(recipe_names()));
    return summarise(a, fit_to_file(a.input, a.table, fit_options(a), a.output, observer));
  };
}

Action define_compare(CLI::App& command, Arguments& a) {
  command.add_option("TABLE", a.input, "Matchups: a column whose header is a number is a band")
      ->type_name("")
      ->required();
  command.add_option("--target", a.compare.targets, "The parameter or column to learn; repeat for others")
      ->type_name("NAME")
      ->allow_extra_args(false)
      ->required();
  add_output(command, a, "DIR", "The folder for compare.html and its tables");
  command.add_option("--only", a.compare.families, join(contender_families()) + "; for classes, recipes (all)")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false);
  const auto hold_out = [&a](const std::string& split) {
    if (split != "3:1" && split != "80/20") fail_usage("--holdout takes 3:1 or 80/20, and not \"{}\"", split);
    a.compare.holdout = split == "3:1" ? Holdout::three_to_one : Holdout::eighty_twenty;
  };
  command
      .add_option_function<std::string>(
          "--holdout", hold_out,
          "One split instead of five folds: 3:1 within classes of the target, or 80/20 at random")
      ->type_name("SPLIT")
      ->expected(0, 1)
      ->default_str("3:1");
  add_fit_options(command, a);
  CLI::Option* test =
      command.add_option("--test", a.test, "For classes: learn from all of TABLE, and score on this one")
          ->type_name("TABLE")
          ->needs("--classify")
          ->excludes("--holdout");
  command.add_option("--truth", a.truth, "Its column of labels (the target's)")->type_name("COLUMN")->needs(test);
  return [&a](const Observer& observer) {
    a.compare.fit = fit_options(a);
    if (a.classify)
      return summarise(a, compare_classes(a.input, a.table, a.compare, a.test, a.truth, a.output, observer));
    return summarise(a, compare_to_folder(a.input, a.table, a.compare, a.output, observer));
  };
}

Action define_predict(CLI::App& command, Arguments& a) {
  command.add_option("MODEL", a.model, "A model from limno fit")->type_name("")->required();
  command.add_option("TABLE", a.input, "A table with the model's bands")->type_name("")->required();
  add_output(command, a, "TABLE", "The input's columns, then predicted, lower, upper and flags");
  add_spectra(command, a);
  add_rrs(command, a.table.is_rrs, "Table");
  add_limit(command, a);
  command
      .add_option("--truth", a.truth, "For classes: a column of labels to score against (the target's, if it is there)")
      ->type_name("COLUMN");
  add_table_options(command, a);
  add_crs(command, a);
  add_scaling(command, a.image.scale, a.image.offset, "Table");
  return [&a](const Observer& observer) {
    const PredictOptions options{.scaling = band_scaling(a), .limit = a.map.limit, .truth = a.truth};
    return std::visit([&](const auto& result) { return summarise(a, result); },
                      predict_to_file(a.model, a.input, a.table, options, a.output, observer));
  };
}

Action define_map(CLI::App& command, Arguments& a) {
  command.add_option("MODEL", a.model, "A model from limno fit")->type_name("")->required();
  command.add_option("IMAGE", a.input, "A reflectance image, or a folder of bands or strips")
      ->type_name("")
      ->required();
  add_output(command, a, "OUT.tif", "The estimate; the interval, flags and QGIS style go beside it");
  add_radius(command, a, "the model's");
  add_preparation(command, a);
  command.add_option("--flight", a.map.flight, "The flight's name; a sampled flight's map is anchored to its samples")
      ->type_name("NAME");
  add_limit(command, a);
  add_overrides(command, a);
  add_image_options(command, a);
  return [&a](const Observer& observer) {
    a.map.image = a.input;
    a.map.image_options = a.image;
    a.map.water = a.water;
    a.map.preparation = a.preparation;
    return summarise(a, map_to_file(a.model, a.map, a.output, observer));
  };
}

void add_scan_options(CLI::App& command, Arguments& a) {
  const std::string group = "Field spectra to Rrs";
  ScanOptions& scans = a.scans;
  command
      .add_option("--panel-reflectance", scans.panel_reflectance,
                  "Of the reference panel: a number, or a file of wavelengths and values")
      ->type_name("X|FILE")
      ->group(group);
  command.add_option("--water-scans", scans.named.water, "ASD text exports, in place of a list")
      ->type_name("FILE")
      ->group(group);
  command.add_option("--sky-scans", scans.named.sky, "The same, of the sky")->type_name("FILE")->group(group);
  command.add_option("--panel-scans", scans.named.panel, "The same, of the panel")->type_name("FILE")->group(group);
  command.add_option("--id", scans.named.id, "Those scans' station (the output's name)")
      ->type_name("NAME")
      ->group(group);
  CLI::Option* wind = command.add_option("--wind", scans.wind_m_s, "In m/s, which sets the sky factor")
                          ->type_name("X")
                          ->check(between(0, 100))
                          ->group(group);
  command.add_option("--sky-factor", scans.sky_factor, "The share of the sky that the surface reflects (0.028)")
      ->type_name("X")
      ->check(between(0, 0.2))
      ->excludes(wind)
      ->group(group);
}

Action define_calibrate(CLI::App& command, Arguments& a) {
  command.add_option("INPUT", a.images, "An image, or files that each list one station's scans")->type_name("");
  add_output(command, a, "FILE", "A GeoTIFF, or for field spectra a table");
  const std::string to_reflectance = "An image to reflectance";
  const std::string to_radiance = "Counts to radiance";
  CLI::Option* panels = command
                            .add_option("--panels", a.panels.panels,
                                        "Polygons or points with a reflectance, or field spectra with positions")
                            ->type_name("FILE")
                            ->group(to_reflectance);
  command.add_option("--radius", a.panels.radius_m, "Around a point, in metres (0.1)")
      ->type_name("M")
      ->check(between(0, 100))
      ->needs(panels)
      ->group(to_reflectance);
  command.add_flag("--rrs", a.table.is_rrs, "The field spectra are Rrs, under bare wavelengths")
      ->needs(panels)
      ->group(to_reflectance);
  CLI::Option* dark = command.add_option("--dark", a.radiance.dark, "A frame taken with the lens covered")
                          ->type_name("IMAGE")
                          ->excludes(panels)
                          ->group(to_radiance);
  dark->needs(
      command.add_option("--gains", a.radiance.gains, "A text file of wavelengths and gains, or an image of them")
          ->type_name("FILE")
          ->needs(dark)
          ->group(to_radiance));
  command.add_option("--exposure", a.radiance.exposure, "In the gains' unit of time (1)")
      ->type_name("X")
      ->check(between(1e-12, 1e12))
      ->needs(dark)
      ->group(to_radiance);
  add_scan_options(command, a);
  for (const char* name : {"--water-scans", "--sky-scans", "--panel-scans", "--id", "--wind", "--sky-factor"})
    command.get_option(name)->needs("--panel-reflectance");
  command.get_option("--panel-reflectance")->excludes(panels)->excludes(dark);
  add_image_options(command, a);
  add_table_options(command, a);
  add_crs(command, a);
  return [&a](const Observer& observer) {
    if (!a.scans.panel_reflectance.empty()) {
      a.scans.lists.assign(a.images.begin(), a.images.end());
      return summarise(a, calibrate_scans(a.scans, a.output, observer));
    }
    if (a.images.size() != 1 || (a.panels.panels.empty() && a.radiance.dark.empty()))
      fail_usage(
          "give one image with --panels, or with --dark and --gains; or field spectra with --panel-reflectance. See "
          "limno calibrate --help");
    a.panels.table = a.table;
    return summarise(a, a.radiance.dark.empty()
                            ? calibrate_on_panels(a.images.front(), a.image, a.panels, a.output, observer)
                            : calibrate_counts(a.images.front(), a.image, a.radiance, a.output, observer));
  };
}

Action define_grade(CLI::App& command, Arguments& a) {
  command.add_option("INPUT", a.images, "A table, or the parameter maps of one flight")->type_name("")->required();
  command.add_option("--standard", a.grade.standard, join(standard_names()) + ", or a TOML file of your own")
      ->type_name("NAME");
  add_output(command, a, "FILE", "A table with the grades added, or for maps a GeoTIFF of them");
  command.add_option("--index", a.grade.index, "wai, ccme, tli, carlson or none (the standard's own; for maps, tli)")
      ->type_name("NAME");
  command.add_option("--with", a.grade.with, "Also count parameters that the standard leaves out, such as tn")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--lakes", a.grade.lakes, "A list of the stations that take the limits for lakes")
      ->type_name("TABLE");
  command.add_option("--objective", a.grade.objective, "The grade that wai and ccme measure against (the standard's)")
      ->type_name("N")
      ->check(between(1, 20));
  command.add_option("--by", a.grade.by, "Rows that share this column share a CCME index (site)")->type_name("COLUMN");
  add_table_options(command, a);
  return [&a](const Observer& observer) {
    const auto is_map = [](const Path& path) { return fold(path.extension().string()).starts_with(".tif"); };
    if (is_map(a.output) && !a.table.units.empty())
      fail_usage("--unit is for tables. Give a map its unit with gdal_edit -units");
    if (std::ranges::all_of(a.images, is_map) && is_map(a.output))
      return summarise(a, grade_maps({a.images.begin(), a.images.end()}, a.grade, a.output, observer));
    if (a.images.size() > 1 || is_map(a.images.front()) || is_map(a.output))
      fail_usage("give one table and -o TABLE, or GeoTIFF maps and -o OUT.tif. See limno grade --help");
    return summarise(a, grade_table(a.images.front(), a.table, a.grade, a.output, observer));
  };
}

struct Command {
  const char* name;
  const char* purpose;
  const char* example;
  Action (*define)(CLI::App&, Arguments&);
};

constexpr auto commands = std::to_array<Command>({
    {"demo", "Simulate a reservoir survey, and map it", "", define_demo},
    {"run", "Match, fit, map and report a whole project", "project.toml -o results", define_run},
    {"inspect", "Show how limno reads an image, a table or a model", "lab.xlsx", define_inspect},
    {"calibrate", "Turn counts into radiance, an image into reflectance, or field spectra into Rrs",
     "flight.tif --panels panels.gpkg -o reflectance.tif", define_calibrate},
    {"match", "Pair lab samples with the spectra at their positions", "flight.tif --samples lab.xlsx -o matchups.csv",
     define_match},
    {"fit", "Fit a model, and measure its error on held-out samples", "matchups.csv --target chla -o chla.json",
     define_fit},
    {"compare", "Run every recipe on the same folds", "matchups.csv --target chla -o comparison", define_compare},
    {"predict", "Apply a model to a table", "chla.json spectra.csv -o predicted.csv", define_predict},
    {"map", "Apply a model to an image", "chla.json flight.tif --water lake.gpkg -o chla.tif", define_map},
    {"grade", "Grade a table or a flight's maps by a standard", "readings.csv --standard gb3838-river -o graded.csv",
     define_grade},
    {"check", "Flag the doubtful values of a logger's file", "sonde.csv --timezone UTC-7 -o checked.csv", define_check},
    {"serve", "Check, grade, store and show live readings, and raise alerts", "--db water.db", define_serve},
    {"import", "Add loggers' files to the monitor's store", "sonde.csv --timezone UTC-7 --station north --db water.db",
     define_import},
    {"export", "Write the store's readings as a table", "--db water.db --from 2024-05-01 -o may.csv", define_export},
    {"backup", "Copy the store, even while it is being served", "--db water.db -o copy.db", define_backup},
    {"pipe", "Add flags and grades to line protocol, as a processor for Telegraf", "< readings.lp", define_pipe},
    {"grafana", "Write Grafana dashboards whose colours follow your standards", "--config monitor.toml -o dashboards",
     define_grafana},
});

void add_common_options(CLI::App& command, Arguments& a) {
  command.add_option("--seed", a.seed, "The seed of every random choice (0)")
      ->type_name("N")
      ->check(between(0, UINT32_MAX))
      ->group("General");
  command.add_option("--threads", a.threads, "Results do not depend on it (every core)")
      ->type_name("N")
      ->check(between(0, 1024))
      ->group("General");
  command.add_flag("-q,--quiet", a.quiet, "No progress bar or warnings")->group("General");
  command.add_flag("--json", a.json, "Print the result as JSON")->group("General");
}

int complain(const std::string& message, int exit_code) {
  std::cerr << "limno: " << one_line(message) << '\n';
  return exit_code;
}

int run(int argc, char** argv) {
  CLI::App app("Water-quality maps with honest errors, and checked grades from live sensors.", "limno");
  app.set_version_flag("--version", fmt::format("limno {}", version()));
  app.require_subcommand(0, 1);
  Arguments arguments;
  Action chosen;
  for (const Command& command : commands) {
    CLI::App& parser = *app.add_subcommand(command.name, command.purpose)
                            ->footer(fmt::format("Example: limno {} {}", command.name, command.example));
    parser.callback([&chosen, action = command.define(parser, arguments)] { chosen = action; });
    add_common_options(parser, arguments);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto used = app.get_subcommands();
    fail_usage("{}. See limno {}--help", error.what(), used.empty() ? "" : used.front()->get_name() + " ");
  }
  if (!chosen) {
    std::cerr << app.help();
    return exit_bad_usage;
  }

  Console console(arguments.quiet);
  std::string summary;
  with_threads(arguments.threads, [&] { summary = chosen(console.observer()); });
  console.clear();
  if (!(std::cout << summary << std::flush))
    fail("the work is done, but its summary could not be written to standard output");
  return 0;
}

}  // namespace

int run_command_line(int argc, char** argv) {
  catch_interrupts();
  // The libtiff inside GDAL prints a line for every failed write, past any handler. std::cerr keeps the real stream.
  if (std::FILE* nowhere = std::fopen("/dev/null", "w")) stderr = nowhere;
  try {
    return run(argc, argv);
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::interrupted) return complain(error.what(), exit_interrupted);
    return complain(error.what(), error.kind() == Error::Kind::bad_usage ? exit_bad_usage : exit_bad_input);
  } catch (const std::bad_alloc&) {
    return complain("out of memory; nothing was written. Try fewer --threads", exit_bad_input);
  } catch (const std::exception& error) {
    return complain(error.what(), exit_bad_input);
  }
}

}  // namespace limno
