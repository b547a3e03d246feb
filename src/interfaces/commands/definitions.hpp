#pragma once

#include "commands/command.hpp"
#include "core/json.hpp"
#include "options/general.hpp"
#include "samples/left_out.hpp"
#include "samples/table_inputs.hpp"

namespace limno {

// What the files that define the commands have in common.

struct FitOptions;

Command demo_command();
Command run_project_command();
Command inspect_command();
Command mosaic_command();
Command calibrate_command();
Command plan_command();
Command match_command();
Command fit_command();
Command compare_command();
Command predict_command();
Command map_command();
Command grade_command();
Command check_command();
Command import_command();
Command export_command();
Command mark_command();
Command correct_command();
Command propose_command();
Command recheck_command();
Command station_command();
Command undo_command();
Command summary_command();
Command backup_command();
Command grafana_command();

constexpr Option input(std::string_view name, std::string_view placeholder, std::string_view help) {
  return {.name = name, .type = Option::Type::path, .placeholder = placeholder, .help = help, .is_required = true};
}

constexpr Option output_option(std::string_view placeholder, std::string_view help) {
  return option::output.described(placeholder, help).required();
}

inline Summary summary_of(std::string text, const JsonOut& json) { return {std::move(text), lay_out(json)}; }

Summary summarise(const WrittenFile& result);

/// With their reasons as the job's front end spells them.
std::vector<LeftOut> spelled(std::vector<LeftOut> samples, const Job& job);

JsonOut left_out_entries(const std::vector<LeftOut>& samples);

/// The options for a table of spectra.
std::vector<Option> spectra_table_options();

BandScaling band_scaling_from(const Arguments& arguments);

/// The table, and the options, that `fit` and `compare` share.
inline constexpr Option matchups_input =
    input("table", "TABLE", "Matchups: a column whose header is a number is a band");
std::vector<Option> training_options();
FitOptions training_options_from(const Arguments& arguments);

/// The options for an image and its masks.
std::vector<Option> scene_options();

/// Stages the option `output`, and then writes there what `work` puts in its argument. So a bad name stops the command
/// before the work, and no output replaces one of `inputs`.
Summary write_output(const Arguments& arguments, std::vector<Path> inputs,
                     const std::function<Summary(std::string& content)>& work);

}  // namespace limno
