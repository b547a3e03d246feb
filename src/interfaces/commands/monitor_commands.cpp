#include "commands/definitions.hpp"
#include "commands/text_layout.hpp"
#include "core/text.hpp"
#include "monitor/log_commands.hpp"
#include "monitor/record_requests.hpp"
#include "options/grading.hpp"
#include "options/monitoring.hpp"
#include "readings/config.hpp"
#include "serve/grafana.hpp"
#include "table/table_options.hpp"

namespace limno {
namespace {

constexpr Option log_input = input("file", "FILE", "A logger's export");
constexpr Option logs_input = input("files", "FILE", "Loggers' exports").repeated();
constexpr std::array log_options{option::timezone, option::station, option::config};

constexpr std::array<std::pair<Quality, const char*>, 5> qualities{{{Quality::good, "good"},
                                                                    {Quality::not_evaluated, "not_evaluated"},
                                                                    {Quality::suspect, "suspect"},
                                                                    {Quality::fail, "fail"},
                                                                    {Quality::missing, "missing"}}};

std::size_t count_of(const std::map<Quality, std::size_t>& counts, Quality quality) {
  return counts.contains(quality) ? counts.at(quality) : 0;
}

std::string summary_text(const CheckResult& result, const Wording& wording) {
  Cells rows{{"Field", "Good (1)", "Suspect (3)", "Fail (4)", "Missing (9)"}};
  std::vector<std::string> unchecked;
  for (const auto& [field, counts] : result.flags) {
    if (counts.contains(Quality::not_evaluated) || count_of(counts, Quality::missing) == result.readings) {
      unchecked.push_back(field);
      continue;
    }
    rows.push_back({field});
    for (const Quality quality : {Quality::good, Quality::suspect, Quality::fail, Quality::missing})
      rows.back().push_back(std::to_string(count_of(counts, quality)));
  }
  std::string text = line(fmt::format("Checked {}, from {} to {}", counted(result.readings, "reading"),
                                      iso_time(result.first), iso_time(result.last)));
  if (rows.size() > 1) text += aligned(rows);
  if (result.duplicates > 0)
    text += line(fmt::format("Flagged for a duplicate time: {}", counted(result.duplicates, "reading")));
  if (!unchecked.empty()) {
    const Text note =
        phrase("Kept, but not checked: {}. {} names one as a parameter", join_some(unchecked), option::column);
    text += line(note.worded(wording));
  }
  return text + line("Wrote " + result.file.string());
}

JsonOut summary_json(const CheckResult& result) {
  JsonOut json{{"file", result.file.string()},
               {"readings", result.readings},
               {"duplicates", result.duplicates},
               {"first", iso_time(result.first)},
               {"last", iso_time(result.last)}};
  for (const auto& [field, counts] : result.flags) {
    for (const auto& [quality, name] : qualities) json["flags"][field][name] = count_of(counts, quality);
  }
  return json;
}

std::string summary_text(const ImportResult& result) {
  std::string text = "Stored " + counted(result.stored, "reading");
  for (const auto& [count, what] :
       {std::pair(result.repeats, "there already"), {result.refused, "refused"}, {result.empty, "without any value"}}) {
    if (count > 0) text += fmt::format("; {} {}", count, what);
  }
  if (result.entry > 0)
    text += fmt::format(". This is entry {} of the log, which limno undo can take back", result.entry);
  return line(text);
}

JsonOut summary_json(const ImportResult& result) {
  return {{"stored", result.stored},
          {"repeats", result.repeats},
          {"refused", result.refused},
          {"empty", result.empty},
          {"entry", result.entry > 0 ? JsonOut(result.entry) : JsonOut()}};
}

LogOptions log_options_from(const Arguments& arguments) {
  LogOptions options;
  options.table = table_options_from(arguments);
  options.timezone = arguments.text(option::timezone);
  options.station = arguments.text(option::station);
  return options;
}

Summary run_check(const Arguments& arguments, const Job& job) {
  const CheckResult result = check_log(arguments.path(log_input), log_options_from(arguments),
                                       arguments.path(option::config), arguments.path(option::output), job);
  return summary_of(summary_text(result, job.wording), summary_json(result));
}

Summary run_import(const Arguments& arguments, const Job& job) {
  const ImportResult result =
      import_logs(arguments.paths(logs_input), log_options_from(arguments), arguments.path(option::config),
                  arguments.path(option::lakes), arguments.path(option::db), job, arguments.text(option::note));
  return summary_of(summary_text(result), summary_json(result));
}

Summary run_export(const Arguments& arguments, const Job& /*job*/) {
  const MonitorConfig config = load_monitor_config(arguments.path(option::config));
  ReadingsQuery query = query_from(arguments, config);
  query.interval = config.interval;
  if (arguments.has(option::interval)) query.interval = parse_interval(arguments.text(option::interval));
  return summarise(export_store(arguments.path(option::db), query, arguments.path(option::output)));
}

Summary run_backup(const Arguments& arguments, const Job& /*job*/) {
  return summarise(back_up_store(arguments.path(option::db), arguments.path(option::output)));
}

Summary run_grafana(const Arguments& arguments, const Job& /*job*/) {
  return summarise(write_grafana_dashboards(arguments.path(option::config), arguments.path(option::output)));
}

}  // namespace

Command check_command() {
  Command command{.name = "check",
                  .purpose = "Flag the doubtful values of a logger's file",
                  .inputs = {log_input},
                  .options = {output_option("TABLE", "Each reading, with a flag beside each value")},
                  .run = run_check};
  return command.take(log_options).take(sheet_options);
}

Command import_command() {
  Command command{.name = "import",
                  .purpose = "Add loggers' files to the monitor's store",
                  .inputs = {logs_input},
                  .options = {option::db.required(), option::lakes, option::note},
                  .run = run_import};
  return command.take(log_options).take(sheet_options);
}

Command export_command() {
  return {.name = "export",
          .purpose = "Write the store's readings as a table",
          .options = {option::db.required(), output_option("TABLE", "Each reading, with its flags and grade"),
                      option::station.described("NAME", "Only this station").by_default("all"), option::from,
                      option::to, option::timezone.described("ZONE", "For the period's ends; the table is in UTC"),
                      option::interval, option::config},
          .run = run_export};
}

Command backup_command() {
  return {.name = "backup",
          .purpose = "Copy the store, even while it is being served",
          .options = {option::db.required(), output_option("FILE", "The copy, which is a store like any other")},
          .run = run_backup};
}

Command grafana_command() {
  return {.name = "grafana",
          .purpose = "Write Grafana dashboards whose colours follow your standards",
          .options = {output_option("DIR", "The folder for the dashboards"), option::config},
          .run = run_grafana};
}

}  // namespace limno
