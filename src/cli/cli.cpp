#include "cli/cli.hpp"

#include <CLI/CLI.hpp>
#include <cstdio>
#include <iostream>

#include "cli/console.hpp"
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

/// Every option of every command; a command binds those that it takes.
struct Arguments {
  std::string input;
  std::string model;
  std::string output;
  std::vector<std::string> images;
  std::vector<std::string> flight_names;
  std::vector<std::string> flight_dates;
  std::string water;
  std::string wavelengths;
  std::optional<std::uint32_t> seed;
  ImageOptions image;
  TableOptions table;
  MatchOptions match;
  FitOptions fit;
  CompareOptions compare;
  MapOptions map;
  int threads = 0;
  bool quiet = false;
  bool json = false;
};

/// Does a command's work, and returns what to print.
using Action = std::function<std::string(const Observer&)>;

template <typename Result>
std::string summarise(const Arguments& a, const Result& result) {
  return a.json ? summary_json(result) : summary_text(result);
}

/// As CLI::Range, but NaN does not pass.
CLI::Validator between(double least, double most) {
  return {[=](const std::string& text) {
            const auto value = parse_double(text);
            return value && *value >= least && *value <= most
                       ? ""
                       : fmt::format("{} is not a number from {:g} to {:g}", text, least, most);
          },
          ""};
}

void add_output(CLI::App& command, Arguments& a, const std::string& kind, const std::string& what) {
  command.add_option("-o,--output", a.output, what)->type_name(kind)->required();
}

void add_scaling(CLI::App& command, std::optional<double>& scale, std::optional<double>& offset,
                 const std::string& group) {
  command.add_option("--scale", scale, "reflectance = value × scale + offset")
      ->type_name("X")
      ->check(between(1e-12, 1e6))
      ->group(group);
  command.add_option("--offset", offset, "See --scale")->type_name("X")->check(between(-1e6, 1e6))->group(group);
}

void add_image_options(CLI::App& command, Arguments& a) {
  command.add_option("--bands", a.image.bands, "Each band's wavelength in nm, in the file's order; _ skips one")
      ->type_name("_,492,560")
      ->group("Image");
  add_scaling(command, a.image.scale, a.image.offset, "Image");
}

void add_water_options(CLI::App& command, Arguments& a, const std::string& default_radius) {
  command.add_option("--water", a.water, "A vector file with the water's outline")->type_name("OUTLINE");
  command
      .add_option("--ndwi", a.map.ndwi_min, "Water has an NDWI above this (0; -0.3 within an outline); -1 keeps all")
      ->type_name("X")
      ->check(between(-1, 1));
  command.add_option("--radius", a.map.radius_m, "The footprint's radius in metres (" + default_radius + ")")
      ->type_name("M")
      ->check(between(0, 10'000));
}

template <typename Choice>
void add_choice(CLI::App& command, const std::string& flag, Choice& choice, const std::vector<std::string>& names,
                const std::string& what) {
  // The first value of each of these enumerations is "unknown".
  const auto choose = [&choice, names](const std::string& name) {
    choice = static_cast<Choice>(std::ranges::find(names, name) - names.begin() + 1);
  };
  command.add_option_function<std::string>(flag, choose, what)
      ->type_name("")
      ->check(CLI::IsMember(names))
      ->group("Table");
}

void add_table_options(CLI::App& command, Arguments& a) {
  command.add_option("--unit", a.table.units, "Declare a column's unit, as secchi=cm; repeat for others")
      ->type_name("COLUMN=UNIT")
      ->allow_extra_args(false)
      ->group("Table");
  command.add_option("--sheet", a.table.sheet, "The sheet of a workbook, or layer of a vector file")
      ->type_name("NAME")
      ->group("Table");
  command.add_option("--encoding", a.table.encoding, "The text encoding, such as GB18030")
      ->type_name("NAME")
      ->group("Table");
  add_choice(command, "--decimal", a.table.decimal, {"point", "comma"}, "The decimal mark, where 1,234 is ambiguous");
  add_choice(command, "--date-order", a.table.date_order, {"dmy", "mdy"}, "Where 01/02/2024 is ambiguous");
}

void add_crs(CLI::App& command, Arguments& a) {
  command.add_option("--crs", a.table.crs, "The samples' coordinate system (WGS 84 degrees)")
      ->type_name("EPSG:N")
      ->group("Table");
}

void add_overrides(CLI::App& command, Arguments& a) {
  command.add_flag("--extrapolate", a.map.extrapolate, "Also map water that is unlike any sample");
  command.add_flag("--force", a.map.force, "Map even with a model that has no skill");
}

void add_limit(CLI::App& command, Arguments& a) {
  command.add_option("--limit", a.map.limit, "Also give the chance of a value above this, in the model's unit")
      ->type_name("X")
      ->check(between(-1e30, 1e30));
}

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
  return [&a](const Observer& /*observer*/) { return summarise(a, inspect(a.input, a.image, a.table)); };
}

Action define_match(CLI::App& command, Arguments& a) {
  command.add_option("IMAGE", a.images, "A reflectance image for each flight")->type_name("")->required();
  command.add_option("--samples", a.input, "The lab sheet: CSV, XLSX or a vector file")->type_name("FILE")->required();
  add_output(command, a, "TABLE", "The matchup table to write");
  add_water_options(command, a, "1");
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
    const MatchOptions options{
        .flights = flights_of(a),
        .samples = a.input,
        .table = a.table,
        .preparation = Preparation{.radius_m = a.map.radius_m.value_or(default_radius_m), .ndwi_min = a.map.ndwi_min},
        .max_days = a.match.max_days};
    return summarise(a, match_to_file(options, a.output, observer));
  };
}

void add_fit_options(CLI::App& command, Arguments& a) {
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
  command.add_option("--recipe", a.fit.recipe, join(recipe_names()) + " (auto)")
      ->type_name("NAME")
      ->check(CLI::IsMember(recipe_names()).description(""));
  add_fit_options(command, a);
  return [&a](const Observer& observer) {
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
  command.add_option("--only", a.compare.families, join(contender_families()) + " (all)")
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
  return [&a](const Observer& observer) {
    a.compare.fit = fit_options(a);
    return summarise(a, compare_to_folder(a.input, a.table, a.compare, a.output, observer));
  };
}

Action define_predict(CLI::App& command, Arguments& a) {
  command.add_option("MODEL", a.model, "A model from limno fit")->type_name("")->required();
  command.add_option("TABLE", a.input, "A table with the model's bands")->type_name("")->required();
  add_output(command, a, "TABLE", "The input's columns, then predicted, lower, upper and flags");
  add_limit(command, a);
  add_table_options(command, a);
  add_crs(command, a);
  add_scaling(command, a.image.scale, a.image.offset, "Table");
  return [&a](const Observer& observer) {
    return summarise(a, predict_to_file(a.model, a.input, a.table, {.scaling = band_scaling(a), .limit = a.map.limit},
                                        a.output, observer));
  };
}

Action define_map(CLI::App& command, Arguments& a) {
  command.add_option("MODEL", a.model, "A model from limno fit")->type_name("")->required();
  command.add_option("IMAGE", a.input, "A reflectance image")->type_name("")->required();
  add_output(command, a, "OUT.tif", "The estimate; the interval, flags and QGIS style go beside it");
  add_water_options(command, a, "the model's");
  command.add_option("--flight", a.map.flight, "The flight's name; a sampled flight's map is anchored to its samples")
      ->type_name("NAME");
  add_limit(command, a);
  add_overrides(command, a);
  add_image_options(command, a);
  return [&a](const Observer& observer) {
    a.map.image = a.input;
    a.map.image_options = a.image;
    a.map.water = a.water;
    return summarise(a, map_to_file(a.model, a.map, a.output, observer));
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
    {"match", "Pair lab samples with the spectra at their positions", "flight.tif --samples lab.xlsx -o matchups.csv",
     define_match},
    {"fit", "Fit a model, and measure its error on held-out samples", "matchups.csv --target chla -o chla.json",
     define_fit},
    {"compare", "Run every recipe on the same folds", "matchups.csv --target chla -o comparison", define_compare},
    {"predict", "Apply a model to a table", "chla.json spectra.csv -o predicted.csv", define_predict},
    {"map", "Apply a model to an image", "chla.json flight.tif --water lake.gpkg -o chla.tif", define_map},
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
  CLI::App app("Water-quality maps with honest errors, from reflectance imagery and lab samples.", "limno");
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
