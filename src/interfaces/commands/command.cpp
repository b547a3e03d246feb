#include "commands/command.hpp"

#include <algorithm>

#include "commands/definitions.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace limno {
namespace {

void require_given(const Command& command, const Arguments& arguments) {
  for (const Option& input : command.inputs) {
    if (input.is_required && !arguments.has(input)) fail_usage("{} needs its {}", command.name, input.placeholder);
  }
  for (const Option& option : command.options) {
    if (option.is_required && !arguments.has(option)) fail_usage("{} needs {}", command.name, option);
  }
}

void refuse_workbook(const Path& output) {
  const std::string extension = casefold(output.extension().string());
  if (extension == ".xls" || extension == ".xlsx" || extension == ".ods")
    fail_usage("{}: tables are written as CSV, which a spreadsheet opens. End the name in .csv", option::output);
}

}  // namespace

const std::vector<Command>& commands() {
  static const std::vector<Command> all = [] {
    std::vector<Command> defined;
    for (const auto define :
         {demo_command,    run_project_command, inspect_command, mosaic_command,  calibrate_command, plan_command,
          match_command,   fit_command,         compare_command, predict_command, map_command,       grade_command,
          check_command,   import_command,      export_command,  mark_command,    correct_command,   propose_command,
          recheck_command, station_command,     undo_command,    summary_command, backup_command,    grafana_command})
      defined.push_back(with_general_options(define()));
    return defined;
  }();
  return all;
}

const Command& find_command(std::string_view name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  if (found != commands().end()) return *found;
  std::vector<std::string> names;
  for (const Command& command : commands()) names.emplace_back(command.name);
  fail_usage(
      "\"{}\" is not among the commands that a program can run, which are {}. "
      "Any other runs only from the command line",
      name, join(names));
}

Command with_general_options(Command command) {
  command.options.insert(command.options.end(), {option::seed, option::threads, option::quiet});
  return command;
}

void check_rules(const Command& command, const Arguments& arguments) {
  for (const auto& [option, kind, other] : command.rules) {
    if (!arguments.has(option)) continue;
    if (kind == OptionRule::Kind::needs && !arguments.has(other)) fail_usage("{} needs {}", option, other);
    if (kind == OptionRule::Kind::excludes && arguments.has(other))
      fail_usage("{} cannot be given with {}", option, other);
  }
}

Job job_for(const Arguments& arguments, Job job) {
  job.threads = static_cast<int>(arguments.number(option::threads).value_or(job.threads));
  if (!arguments.has(option::quiet)) return job;
  return {.wording = job.wording, .threads = job.threads, .stop = job.stop};
}

Summary run_command(const Command& command, const Arguments& arguments, const Job& job) {
  require_given(command, arguments);
  check_rules(command, arguments);
  refuse_workbook(arguments.path(option::output));
  const Job own = job_for(arguments, job);
  Summary summary;
  own.run([&] { summary = command.run(arguments, own); });
  return summary;
}

}  // namespace limno
