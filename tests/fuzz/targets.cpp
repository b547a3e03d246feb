#include "fuzz/targets.hpp"

#include <array>
#include <utility>

#include "calibrate/scans.hpp"
#include "calibrate/station.hpp"
#include "core/error.hpp"
#include "engine/engine.hpp"
#include "engine/row_engine.hpp"
#include "model/json.hpp"
#include "model/model_file.hpp"
#include "monitor/log_commands.hpp"
#include "monitor/monitor.hpp"
#include "monitor/views.hpp"
#include "project/project.hpp"
#include "raster/band_labels.hpp"
#include "standards/indices.hpp"
#include "table/dates.hpp"
#include "table/positions.hpp"

namespace limno {
namespace {

void expect(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

Path saved(const std::string& bytes, const Path& path) {
  write_file(path, bytes);
  return path;
}

void table(const std::string& bytes, const Path& scratch) {
  const Table read = read_table(saved(bytes, scratch / "table.csv"));
  const Columns columns(read);
  const auto dates = attempt([&] { sampling_dates(read, columns); });
  const auto positions = attempt([&] { read_positions(read, columns); });
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (std::size_t record = 0; record < read.records.size(); ++record)
      static_cast<void>(columns.read(record, column));
    columns.require_plausible(column);
  }
  or_fail(dates);
  if (columns.find(Role::x)) or_fail(positions);
}

void logger_file(const std::string& bytes, const Path& scratch) {
  check_log(saved(bytes, scratch / "log.csv"), {.timezone = "Europe/Paris"}, {}, scratch / "checked.csv");
}

void scans(const std::string& bytes, const Path& /*scratch*/) {
  for (const Scan& scan : parse_scans(bytes, "scan")) {
    expect(scan.values.size() > 1 && scan.values.size() == scan.wavelengths_nm.size(), "a value for each wavelength");
    expect(std::ranges::adjacent_find(scan.wavelengths_nm, std::greater_equal()) == scan.wavelengths_nm.end(),
           "ascending wavelengths");
  }
}

void scan_list(const std::string& bytes, const Path& scratch) { read_station(saved(bytes, scratch / "station.txt")); }

/// Whatever the parsers let through must be safe to check, grade and store.
void payload(const std::string& bytes, const Path& /*scratch*/) {
  constexpr Time now = 1'700'000'000 * one_second;
  const Batch batch = parse_message(bytes, {.arrival = now, .topic = "zigbee2mqtt/pond"});
  if (!batch.readings.empty()) Monitor(":memory:", MonitorConfig()).receive(batch, now);
  if (batch.refusals.count > 0) fail(Code::bad_reading, "{}", error_json(batch.refusals.first.front().reason));
}

void band_label(const std::string& bytes, const Path& /*scratch*/) {
  wavelength_in_label(bytes);
  label_in_name(bytes);
  find_date(bytes);
}

void formula(const std::string& bytes, const Path& /*scratch*/) {
  const Formula parsed = parse_formula(bytes, [](const std::string&) { return 0; });
  expect(is_well_formed(parsed, 1), "a well-formed formula");
  const float input = 0.02F;
  std::array<float, 1> result{};
  evaluate(parsed, std::array{&input}, result);
  to_text(parsed, std::array{std::string("560")});
}

/// Without the right checksum, no mutation would reach the model's reader.
std::string resealed(const std::string& bytes) {
  JsonIn json = JsonIn::parse(bytes, nullptr, false);
  if (!json.is_object()) return bytes;
  json.erase("checksum");
  const std::string checksum = checksum_of(json);
  json["checksum"] = checksum;
  return json.dump();
}

void predict_with(const Graph& graph) {
  const std::vector<float> row(graph.input_count, 0.02F);
  evaluate_row(graph, row);
  static_cast<void>(RowEngine(graph).predict(row));
  static_cast<void>(Engine(graph, Arithmetic::fused).predict(Matrix::from_rows({row}, row.size())));
}

void model(const std::string& bytes, const Path& /*scratch*/) {
  const AnyModel read = parse_any_model(resealed(bytes));
  if (const auto* regression = std::get_if<Model>(&read)) {
    predict_with(regression->new_flight.graph);
    if (regression->sampled) predict_with(regression->sampled->graph);
    to_json(*regression);
  } else {
    predict_with(std::get<Classifier>(read).complete.ensemble.graph);
    to_json(std::get<Classifier>(read));
  }
}

void standard(const std::string& bytes, const Path& /*scratch*/) {
  const Standard read = parse_standard(bytes, "standard");
  const std::vector<Reading> readings(read.limits.size(), {Reading::Kind::value, 1});
  grade_of(read, readings);
  weighted_arithmetic(read, readings);
}

void project(const std::string& bytes, const Path& scratch) {
  settings_of(load_project(saved(bytes, scratch / "project.toml")));
}

void monitor_settings(const std::string& bytes, const Path& scratch) {
  load_monitor_config(saved(bytes, scratch / "monitor.toml"));
}

constexpr auto targets = std::to_array<FuzzTarget>({{"table", table},
                                                    {"log", logger_file},
                                                    {"scan", scans},
                                                    {"scan-list", scan_list},
                                                    {"payload", payload},
                                                    {"band-label", band_label},
                                                    {"formula", formula},
                                                    {"model", model},
                                                    {"standard", standard},
                                                    {"project", project},
                                                    {"monitor-settings", monitor_settings}});

}  // namespace

std::span<const FuzzTarget> fuzz_targets() { return targets; }

}  // namespace limno
